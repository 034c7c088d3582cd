"""Grouping, ordering and picking a table's rows in NumPy.

pandas takes about a millisecond to begin each such step, which is most of the cost of reading one storm's file.
"""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from forecasting.tracks.fixes import instants

Values: TypeAlias = pd.Series | np.ndarray
_MANY_ROWS = 2000


def _plain(column: pd.Series) -> Any:
    """Texts stay in Arrow, where they need no Python object each."""
    if column.dtype.kind == "M":
        return instants(column)
    return column.array if column.dtype == "str" else column.to_numpy()


def _run_starts(values: Any) -> np.ndarray:
    """The places of the values that differ from the one above."""
    if isinstance(values, np.ndarray):
        values = values.view(np.int64) if values.dtype.kind == "M" else values
    elif (texts := pa.array(values))[1:].equals(texts[:-1]):
        return np.zeros(1, np.intp)
    return np.flatnonzero(np.append(True, values[1:] != values[:-1]))


def coded(column: Values) -> tuple[np.ndarray, Any]:
    """As `pandas.factorize`, with a missing value like any other. It is quick where rows repeat the one above."""
    values = _plain(column) if isinstance(column, pd.Series) else column
    if len(values) < _MANY_ROWS or len(starts := _run_starts(values)) > len(values) / 4:
        return pd.factorize(values, use_na_sentinel=False)
    codes, distinct = pd.factorize(values[starts], use_na_sentinel=False)
    return codes.repeat(np.diff(starts, append=len(values))), distinct


def _key(columns: Iterable[tuple[np.ndarray, int]]) -> np.ndarray:
    key, span = np.zeros(1, np.int64), 1
    for codes, size in columns:
        if span * size >= 2**63:
            key, span = pd.factorize(key)[0], len(key)
        key, span = key * size + codes, span * size
    return key


def combined(columns: Iterable[tuple[np.ndarray, int]]) -> np.ndarray:
    """As `numbered`, from each column's codes and how many codes it has."""
    return coded(_key(columns))[0]


def numbered(*columns: Values) -> np.ndarray:
    """Each row's group: the rows that are alike in these columns. Groups are numbered from 0 as they appear."""
    varied = [(codes, len(distinct)) for codes, distinct in map(coded, columns) if len(distinct) > 1]
    if len(varied) > 1:
        return combined(varied)
    return varied[0][0] if varied else np.zeros(len(columns[0]), np.intp)


def by(table: pd.DataFrame, names: Iterable[str]) -> np.ndarray:
    """As `numbered`, for a table's columns."""
    return numbered(*(table[name] for name in names))


def count(group: np.ndarray) -> int:
    return int(group.max(initial=-1)) + 1


def firsts(group: np.ndarray) -> np.ndarray:
    """The place of each group's first row. The groups must be numbered as they appear."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))


def greatest(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row, the greatest of its group's integers or times."""
    found = np.full(count(group), np.iinfo(np.int64).min)
    np.maximum.at(found, group, values.view(np.int64))
    return found[group].view(values.dtype)


def first_known(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each group's first number that is not NaN, if it has one."""
    known, found = ~np.isnan(values), np.full(count(group), np.nan)
    having, first = np.unique(group[known], return_index=True)
    found[having] = values[known][first]
    return found


def places(group: np.ndarray) -> dict[int, np.ndarray]:
    """The places of each group's rows, in order of group. No group's number may be negative."""
    rows = np.argsort(group, kind="stable")
    edges = np.flatnonzero(np.diff(group[rows], prepend=-1, append=-1)).tolist()
    return {int(group[rows[first]]): rows[first:end] for first, end in pairwise(edges)}


def is_last(group: np.ndarray) -> np.ndarray:
    rows = np.arange(len(group), dtype=np.int64)
    return rows == greatest(group, rows)


def ranks(column: pd.Series) -> np.ndarray:
    """Integers that sort as the values do, with missing values first."""
    if column.dtype.kind == "M":
        return instants(column).view(np.int64)
    codes, distinct = coded(column)
    return pd.factorize(distinct, sort=True)[0][codes]


def order(*columns: pd.Series) -> np.ndarray:
    """The places of the rows, sorted by these columns. Ties stay as they are."""
    return np.lexsort([ranks(column) for column in reversed(columns)])


def where(table: pd.DataFrame, wanted: Values) -> pd.DataFrame:
    """The wanted rows, with no copy if that is all of them."""
    return table if wanted.all() else table[wanted]


def looked_up(keys: pd.Series, texts: Mapping[Any, str]) -> pd.api.extensions.ExtensionArray:
    """Each row's text, blank if its key has none."""
    codes, distinct = coded(keys)
    return pd.array([texts.get(key, "") for key in distinct.tolist()], dtype="str").take(codes)


def first_of(keys: pd.Series, values: pd.Series) -> dict[Any, Any]:
    """Each key's first value that is not missing."""
    group, known = numbered(keys), np.flatnonzero(pd.notna(values.array))
    rows = firsts(group) if len(known) == len(group) else known[firsts(numbered(group[known]))]
    return dict(zip(keys.array[rows].tolist(), values.array[rows].tolist(), strict=True))
