"""Cells from lines of comma-separated fields, however many each line has.

One a-deck can have a million lines. So fields are found by their offsets in the file's bytes, and no Python string is
made but for each distinct text.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forecasting.reading.parsing.cells import CellColumn, Cells

_COMMA, _NEWLINE = b",\n"
_BLOCK_BYTES = 1 << 18
"""Split at once: few enough to stay in the processor's cache."""
_NONE = pa.array([], pa.large_string())
_WORD = 8
_MASKS = np.array([*((1 << 8 * size) - 1 for size in range(_WORD + 1)), 0], np.uint64)
"""What to keep of a word, by the size of its field. Of a longer field nothing is kept."""


def _blocks(data: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        end = data.find(b"\n", start + _BLOCK_BYTES) + 1 or len(data)
        yield data[start:end]
        start = end


class _Block(NamedTuple):
    """Some fields of some lines. A field of up to eight bytes is held as one integer, which is quick to hash."""

    width: np.ndarray
    words: np.ndarray
    """By field and line."""
    is_long: np.ndarray
    long_texts: list[pa.Array]
    """By field, those that do not fit in a word."""


def _split(lines: bytes, places: np.ndarray) -> _Block:
    padded = lines + b"\n" + bytes(_WORD)  # With an empty field, which stands for those that a line lacks.
    octets = np.frombuffer(padded, np.uint8)
    ends = np.flatnonzero((octets == _COMMA) | (octets == _NEWLINE))
    offsets = np.append(0, ends + 1)
    line_ends = np.flatnonzero(octets.take(ends[:-1]) == _NEWLINE) + 1
    width = np.diff(line_ends, prepend=0)
    fields = line_ends - width + places[:, None]
    fields[fields >= line_ends] = len(ends) - 1
    starts = offsets.take(fields)
    sizes = ends.take(fields) - starts
    word_at_each_byte = np.ndarray(len(lines) + 1, f"V{_WORD}", padded, strides=(1,))
    words = word_at_each_byte[starts].view("<u8")
    words &= _MASKS.take(sizes, mode="clip")
    is_long = sizes > _WORD
    texts = pa.LargeStringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(padded))
    long_texts = [texts.take(row[long]) if long.any() else _NONE for row, long in zip(fields, is_long, strict=True)]
    return _Block(width, words, is_long, long_texts)


def _encoded(chunks: list[Any]) -> pa.DictionaryArray:
    return pa.chunked_array(chunks).dictionary_encode().combine_chunks()


def _column(blocks: list[_Block], field: int) -> CellColumn:
    short = _encoded([block.words[field] for block in blocks])
    texts = pa.array(short.dictionary.to_numpy().view(f"S{_WORD}").tolist(), pa.large_string())
    codes = short.indices.to_numpy()
    if len(long := _encoded([block.long_texts[field] for block in blocks])):
        codes = codes.copy()
        codes[np.concatenate([block.is_long[field] for block in blocks])] = len(texts) + long.indices.to_numpy()
        texts = pa.concat_arrays([texts, pc.utf8_rtrim(long.dictionary, ",")])
    return CellColumn(pc.utf8_trim_whitespace(texts), codes)


def cells(files: Iterable[bytes], places: Mapping[str, int]) -> Cells:
    """The fields at these places, from UTF-8. Blank lines and comments are known by the first, and left out."""
    texts = [data if data.endswith(b"\n") else data + b"\n" for data in files]
    blocks = [_split(lines, np.array(list(places.values()))) for lines in _blocks(b"".join(texts))]
    columns = {name: _column(blocks, field) for field, name in enumerate(places)}
    width = np.concatenate([block.width for block in blocks])
    sizes = [data.count(b"\n") for data in texts[:-1]]
    return Cells.of_lines(columns, [*sizes, len(width) - sum(sizes)], width)
