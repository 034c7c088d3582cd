"""Cells from lines that an Arrow function splits in bulk, such as those with spaces between their fields."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain

import numpy as np
import pyarrow as pa

from forecasting.reading.parsing.cells import CellColumn, Cells

_BATCH = 4096
"""Lines split at once: few enough to stay in the processor's cache."""


def cells(files: Iterable[list[str]], split: Callable[[pa.Array], pa.ListArray], places: Mapping[str, int]) -> Cells:
    """The fields at these places. Blank lines and comments are known by the first, and left out."""
    texts = list(files)
    sizes = [len(each) for each in texts]
    lines = list(chain.from_iterable(texts))
    counts, chunks = [], []
    for start in range(0, len(lines), _BATCH):
        fields = split(pa.array(lines[start : start + _BATCH], pa.large_string()))
        firsts = fields.offsets.to_numpy()[:-1]
        count = np.diff(fields.offsets)
        counts.append(count)
        chunks.append([fields.values.take(pa.array(firsts + at, mask=count <= at)) for at in places.values()])
    columns = [CellColumn.of(pa.chunked_array(column).fill_null("")) for column in zip(*chunks, strict=True)]
    return Cells.of_lines(dict(zip(places, columns, strict=True)), sizes, np.concatenate(counts))
