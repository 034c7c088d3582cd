"""The messages of a BUFR file of cyclone tracks, decoded by pybufrkit."""

import re
from collections.abc import Callable, Iterator
from typing import Any

ECMWF, SYNOPTIC_FEATURES = 98, 7
"""The originating centre and the data category."""
STORM_ID = 1025
MAX_RUNS = 1000
"""Compression lets a few bytes claim 65,535 runs."""
START = re.compile(rb"BUFR(...)[\x03\x04]", re.DOTALL)

Subset = list[tuple[int, Any]]
"""One run, as descriptors and their values in order. A missing value is None."""


class UnwantedError(Exception):
    """The message is about a storm that was not asked for. The argument is its id."""


def messages(data: bytes) -> Iterator[bytes]:
    """Each message, without any bulletin heading. One that is not whole is empty."""
    end = 0
    while start := START.search(data, end):
        stated_end = start.start() + int.from_bytes(start[1])
        is_whole = stated_end > start.end() and data[stated_end - 4 : stated_end] == b"7777"
        end = stated_end if is_whole else start.end()
        yield data[start.start() : end] if is_whole else b""


def text(value: bytes | None) -> str:
    return (value or b"").decode("ascii", "ignore").strip(" \0")


def decoder(wanted: Callable[[str], bool]) -> Callable[[bytes], list[Subset]]:
    """A function from a message to its runs, which raises ValueError with the reason if it cannot be read.

    Decoding is slow, and most of a global file is about other storms. So it stops at an id that is not `wanted`.
    """
    from pybufrkit.decoder import Decoder

    class Selective(Decoder):
        def process_string(self, state: Any, bit_reader: Any, descriptor: Any, nbytes: int) -> None:
            super().process_string(state, bit_reader, descriptor, nbytes)
            if descriptor.id == STORM_ID and not wanted(storm := text(state.decoded_values[-1])):
                raise UnwantedError(storm)

    process = Selective().process

    def parsed(message: bytes, *, info_only: bool) -> Any:
        try:
            return process(message, info_only=info_only, wire_template_data=False)
        except UnwantedError:
            raise
        except Exception:  # On damaged input, pybufrkit raises anything from AssertionError to OSError.
            raise ValueError("is cut short or damaged") from None

    def decode(message: bytes) -> list[Subset]:
        heading = parsed(message, info_only=True)
        if (heading.originating_centre.value, heading.data_category.value) != (ECMWF, SYNOPTIC_FEATURES):
            raise ValueError("is not one of ECMWF's cyclone tracks")
        if heading.n_subsets.value > MAX_RUNS:
            raise ValueError(f"holds more than the limit of {MAX_RUNS:,} runs")
        data = parsed(message, info_only=False).template_data.value
        subsets = zip(data.decoded_descriptors_all_subsets, data.decoded_values_all_subsets, strict=True)
        return [[(descriptor.id, value) for descriptor, value in zip(*each, strict=True)] for each in subsets]

    return decode
