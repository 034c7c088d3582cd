"""Cells from lines that have no heading, for many files at once.

Season zips hold thousands of small decks, and one a-deck can have a million lines.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from forecasting.tracks.readers.columns import parsed

_BATCH = 4096
"""Lines split at once: few enough to stay in the processor's cache."""


def cells(
    files: Iterable[list[str]], split: Callable[[pa.Array], pa.ListArray], places: Mapping[str, int]
) -> pd.DataFrame:
    """The fields at these places as categories, with each line's `count` of fields, for a `Sieve`.

    The first place must be 0: blank lines and comments are known by it, and left out.
    """
    texts = list(files)
    sizes, lines = np.array([len(each) for each in texts]), list(chain.from_iterable(texts))
    counts, chunks = [], []
    for start in range(0, len(lines), _BATCH):
        fields = split(pa.array(lines[start : start + _BATCH], pa.large_string()))
        firsts, count = fields.offsets.to_numpy()[:-1], np.diff(fields.offsets)
        counts.append(count)
        chunks.append([fields.values.take(pa.array(firsts + at, mask=count <= at)) for at in places.values()])
    columns = (pa.chunked_array(column).fill_null("").dictionary_encode() for column in zip(*chunks, strict=True))
    table = pd.DataFrame({name: column.to_pandas() for name, column in zip(places, columns, strict=True)}, copy=False)
    table = table.assign(
        count=np.concatenate(counts),
        job=np.repeat(np.arange(len(texts)), sizes),
        line=np.arange(len(lines)) + 1 - np.repeat(sizes.cumsum() - sizes, sizes),
    )
    return table[parsed(table.iloc[:, 0], lambda text: text.strip(",")[:1] not in ("", "#"))].reset_index(drop=True)
