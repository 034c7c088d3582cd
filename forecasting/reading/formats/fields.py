"""Cells from files that have no heading, for many files at once: a zip may hold thousands."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa

from forecasting.reading.formats.base import Job, each_file
from forecasting.reading.formats.columns import Cells, Column, Entry

_BATCH = 4096
"""Lines split at once: few enough to stay in the processor's cache."""


def cells(files: Iterable[list[str]], split: Callable[[pa.Array], pa.ListArray], places: Mapping[str, int]) -> Cells:
    """The fields at these places. Blank lines and comments are known by the first, and left out."""
    texts = list(files)
    sizes, lines = [len(each) for each in texts], list(chain.from_iterable(texts))
    counts, chunks = [], []
    for start in range(0, len(lines), _BATCH):
        fields = split(pa.array(lines[start : start + _BATCH], pa.large_string()))
        firsts, count = fields.offsets.to_numpy()[:-1], np.diff(fields.offsets)
        counts.append(count)
        chunks.append([fields.values.take(pa.array(firsts + at, mask=count <= at)) for at in places.values()])
    columns = [Column.of(pa.chunked_array(column).fill_null("")) for column in zip(*chunks, strict=True)]
    return Cells.of_lines(dict(zip(places, columns, strict=True)), sizes, np.concatenate(counts))


def gathered(jobs: Sequence[Job], entries: Callable[[Job], Iterable[Entry]], names: Iterable[str]) -> Cells:
    """The named cells of the entries that a function finds in each file."""
    nothing: list[Entry] = []
    return Cells.of(names, *each_file(jobs, lambda job: list(entries(job)), nothing))
