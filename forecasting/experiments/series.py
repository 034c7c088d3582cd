"""Read a user's own time series from a text file or a spreadsheet."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from forecasting.experiments.series_cells import DECIMAL_COMMA, read_cells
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
    cells = read_cells(found[0])
    try:
        return _split(_with_header(cells), path.stem, column)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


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
    """The rows below the header, under its names. A column that has no name is given its number."""
    numbered = [f"column {place + 1}" for place in range(cells.shape[1])]
    header = _header_row(cells)
    if header is None:
        return cells.set_axis(numbered, axis=1)
    names = pd.Series([name or number for name, number in zip(cells.iloc[header], numbered, strict=True)])
    repeats = names.groupby(names).cumcount()
    distinct = names.mask(repeats > 0, names + "." + repeats.astype(str))
    return cells.iloc[header + 1 :].set_axis(distinct, axis=1)


def _header_row(cells: pd.DataFrame) -> int | None:
    """The last row of words before the numbers start. Any title lies above it."""
    values = cells[_number_columns(cells)]
    numeric = values.apply(_numbers).notna()
    worded = (~numeric & ~values.apply(_is_missing)).any(axis=1)
    # pandas heads an unnamed series ",0".
    worded.iloc[0] |= cells.iloc[0].tolist()[:2] == ["", "0"]
    first_numbers = int((numeric.any(axis=1) & ~worded).to_numpy().argmax())
    headers = np.flatnonzero(worded.iloc[:first_numbers])
    return int(headers[-1]) if len(headers) else None


def _number_columns(table: pd.DataFrame) -> list:
    """The columns in which most of the filled cells are numbers."""
    names = [name for name in table if _numbers(table[name]).count() > 0.5 * (~_is_missing(table[name])).sum()]
    if not names:
        raise InputError("has no column of numbers.")
    return names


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
    """Every series, or those that `column` picks: it names a column of values, or one series of a long table."""
    key = _series_key(table)
    if column in table:
        return _named_series(table, key, [column], column or stem)
    found = _named_series(table, key, _value_columns(table.drop(columns=key or [])), column or stem)
    if column is None:
        return found
    if column not in found:
        raise InputError(f"has no column {column!r}. It has: {_some(map(str, table.columns))}.")
    return {column: found[column]}


def _series_key(table: pd.DataFrame) -> str | None:
    """The column of a long table that says which series a row belongs to."""
    return next((name for name in table if str(name).lower() in IDS and table[name].duplicated().any()), None)


def _named_series(table: pd.DataFrame, key: str | None, columns: list, lone_name: str) -> dict[str, np.ndarray]:
    """A series' name holds its key, if there is one, and its column, if there are several."""
    values = pd.DataFrame({column: _checked(table[column]) for column in columns})
    groups = table.groupby(table[key], sort=False) if key else [("", table)]
    found = {}
    for label, rows in groups:
        order = _oldest_first(rows.drop(columns=columns))
        for column in columns:
            parts = [str(label)] if key else []
            if len(columns) > 1:
                parts.append(column)
            found[" ".join(parts) or lone_name] = values.loc[order, column].to_numpy(copy=True)
    return found


def _value_columns(table: pd.DataFrame) -> list[str]:
    """The columns of numbers, less those that only count or date the rows."""
    names = _number_columns(table)
    candidates = names[1:] if _counts_rows(table[names[0]]) else names
    return [name for name in candidates if name.lower() not in CLOCKS] or names[-1:]


def _counts_rows(texts: pd.Series) -> bool:
    steps = _numbers(texts).diff().dropna()
    return len(steps) > 0 and steps.iloc[0] != 0 and np.allclose(steps, steps.iloc[0])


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
            steady = [times for times in readings if times.is_monotonic_increasing or times.is_monotonic_decreasing]
            return (steady or readings)[0].sort_values(kind="stable").index
    return labels.index


def _dates(texts: pd.Series) -> list[pd.Series]:
    """The month-first and day-first readings under which every cell is a date."""
    if not re.search(r"\d{4}|\d+[-/.]\w+[-/.]\d", texts.iloc[0]):
        return []
    with warnings.catch_warnings(action="ignore"):
        readings = [pd.to_datetime(texts, errors="coerce", dayfirst=day, utc=True) for day in (False, True)]
    return [times for times in readings if times.notna().all()]
