"""Read a user's own time series from a text file or a spreadsheet."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from forecasting.experiments.cells import DECIMAL_COMMA, read_cells
from forecasting.reading import files
from forecasting.support.errors import InputError

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "?", ".")
CLOCKS = ("t", "time", "timestamp", "date", "datetime", "ds", "year", "month", "day", "hour", "step", "index")
IDS = ("series", "series_id", "series_name", "unique_id", "item_id", "id")
_THOUSANDS = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"


def read_series(path: Path, column: str | None = None) -> dict[str, np.ndarray]:
    """Every series in a file, by name, oldest value first, with NaN for each gap.

    The file may be bare numbers, a table with a series in each column, or a long table whose
    `series` column says which series a row belongs to. `column` picks one column of values.
    """
    found = list(files.unpack(files.load(path)))
    if len(found) != 1:
        raise InputError(f"{path}: holds {len(found)} files. Unpack it, and name the one with the series.")
    try:
        return _split(_with_header(read_cells(found[0])), path.stem, column)
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from None


def read_one(path: Path, column: str | None = None) -> np.ndarray:
    """The only series in a file, or the one that `column` names."""
    found = read_series(path, column)
    if len(found) > 1:
        raise InputError(f"{path} holds {len(found)} series ({_some(found)}). Choose one with --column.")
    return next(iter(found.values()))


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:8]) + (", ..." if len(listed) > 8 else "")


def _with_header(cells: pd.DataFrame) -> pd.DataFrame:
    """Name the columns by the last row before the numbers start, passing over any title above it."""
    numeric = cells.apply(_numbers).notna()
    values = numeric.loc[:, numeric.sum() > 0.5 * (~cells.apply(_is_missing)).sum()]
    if values.empty:
        raise InputError("has no column of numbers.")
    worded = (~values & ~cells[values.columns].apply(_is_missing)).any(axis=1)
    # pandas heads an unnamed series ",0".
    worded.iloc[0] |= cells.iloc[0].tolist()[:2] == ["", "0"]
    start = int((values.any(axis=1) & ~worded).to_numpy().argmax())
    headers = np.flatnonzero(worded.iloc[:start])
    if not len(headers):
        return cells.set_axis([f"column {place + 1}" for place in range(cells.shape[1])], axis=1)
    names = pd.Series([name or f"column {at + 1}" for at, name in enumerate(cells.iloc[headers[-1]])])
    repeats = names.groupby(names).cumcount()
    return cells.iloc[headers[-1] + 1 :].set_axis(names.mask(repeats > 0, names + "." + repeats.astype(str)), axis=1)


def _is_missing(texts: pd.Series) -> pd.Series:
    return texts.str.lower().isin(MISSING)


def _numbers(texts: pd.Series) -> pd.Series:
    with_comma = texts[texts.str.contains(",")]
    if with_comma.str.fullmatch(_THOUSANDS).all():
        texts = texts.str.replace(",", "")
    else:
        european = texts.str.fullmatch(DECIMAL_COMMA)
        texts = texts.mask(european, texts.str.replace(".", "").str.replace(",", "."))
    return pd.to_numeric(texts, errors="coerce").astype(float)


def _split(table: pd.DataFrame, stem: str, column: str | None) -> dict[str, np.ndarray]:
    key = next((name for name in table if str(name).lower() in IDS and table[name].duplicated().any()), None)
    names = [column] if column in table else _value_columns(table.drop(columns=[key] if key else []))
    values = pd.DataFrame({name: _checked(table[name]) for name in names})
    found = {}
    for label, rows in table.groupby(table[key], sort=False) if key else [("", table)]:
        order = _oldest_first(rows.drop(columns=names))
        for name in names:
            parts = [str(label)] * bool(key) + [str(name)] * (len(names) > 1)
            found[" ".join(parts) or column or stem] = values.loc[order, name].to_numpy(copy=True)
    if column is None or column in table:
        return found
    if column not in found:
        raise InputError(f"has no column {column!r}. It has: {_some(map(str, table.columns))}.")
    return {column: found[column]}


def _value_columns(table: pd.DataFrame) -> list[str]:
    """The columns of numbers, less those that only count or date the rows."""
    numbers = {str(name): _numbers(table[name]) for name in table}
    names = [name for name in numbers if numbers[name].count() > 0.5 * (~_is_missing(table[name])).sum()]
    if not names:
        raise InputError("has no column of numbers.")
    steps = numbers[names[0]].diff().dropna()
    counters = names[:1] if len(steps) and steps.iloc[0] and np.allclose(steps, steps.iloc[0]) else []
    return [name for name in names if name.lower() not in CLOCKS and name not in counters] or names[-1:]


def _checked(texts: pd.Series) -> pd.Series:
    numbers = _numbers(texts)
    wrong = texts[~np.isfinite(numbers) & ~_is_missing(texts)]
    if len(wrong):
        raise InputError(f"line {wrong.index[0]} has {wrong.iloc[0][:40]!r} where a number should be.")
    return numbers


def _oldest_first(labels: pd.DataFrame) -> pd.Index:
    """The rows in the order of their first column of dates or steps, or else as they stand."""
    for name in labels:
        steps = _numbers(labels[name])
        if steps.notna().all():
            if str(name).lower() in CLOCKS and steps.is_unique and steps.is_monotonic_decreasing:
                return labels.index[::-1]
        elif readings := _dates(labels[name]):
            # 01/02/2020 has two readings; the right one is the one that runs in a single direction.
            steady = [x for x in readings if x.is_monotonic_increasing or x.is_monotonic_decreasing]
            return (steady or readings)[0].sort_values(kind="stable").index
    return labels.index


def _dates(texts: pd.Series) -> list[pd.Series]:
    """The month-first and day-first readings under which every cell is a date."""
    if not re.search(r"\d{4}|\d+[-/.]\w+[-/.]\d", texts.iloc[0]):
        return []
    with warnings.catch_warnings(action="ignore"):
        readings = [pd.to_datetime(texts, errors="coerce", dayfirst=day, utc=True) for day in (False, True)]
    return [times for times in readings if times.notna().all()]
