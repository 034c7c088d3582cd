"""The cells of a file of numbers. Unlike a track's, it need have no heading to be known by."""

import re
from itertools import zip_longest

import numpy as np
import pandas as pd

from forecasting.reading.files import File
from forecasting.reading.parsing import table_finder
from forecasting.support.errors import InputError

DECIMAL_COMMA = r"[-+]?(?:\d+|\d{1,3}(?:\.\d{3})+),\d+(?:[eE][-+]?\d+)?"


def read_cells(file: File) -> pd.DataFrame:
    """The text, or a workbook's first sheet, as stripped cells indexed by line number."""
    cells = pd.DataFrame(file.sheets[0]).rename(lambda row: row + 1) if file.is_workbook else _delimited(file)
    cells = cells.fillna("").astype("str").apply(lambda texts: texts.str.strip())
    filled = cells != ""
    if not filled.any(axis=None):
        raise InputError(f"{file.name}: is empty. Give one number a line, or a table with a column of numbers.")
    cells = cells.loc[_rows_that_count(filled), filled.any(axis=0)]
    if len(cells) == 1:  # A series written along one line.
        return cells.T.reset_index(drop=True).rename(lambda row: row + 1)
    return cells


def _rows_that_count(filled: pd.DataFrame) -> pd.Series:
    """In a lone column a blank row is a gap, unless there are so many that they only space the lines."""
    used = filled.any(axis=1)
    inside = used.cummax() & used[::-1].cummax()
    is_lone_column = filled.any(axis=0).sum() == 1
    return inside if is_lone_column and used[inside].mean() > 0.6 else used


def _delimited(file: File) -> pd.DataFrame:
    text = file.text
    if "\0" in text:
        raise InputError(f"{file.name}: is not text. Save the series as CSV or as a spreadsheet.")
    lines = [line.strip(" ") for line in text.splitlines()]
    filled = [line for line in lines if line.strip() and not line.startswith("#")]
    undivided = not filled or (len(filled) > 1 and _one_column_with_decimal_commas(filled))
    delimiter = ";" if undivided else table_finder.delimiter_of(file, filled[-1])
    numbered = table_finder.split(file, "\n".join(lines), delimiter)
    rows = {number: cells for number, cells in numbered if not lines[number - 1].startswith("#")}
    columns = zip_longest(*rows.values())
    return pd.DataFrame(dict(enumerate(columns)), index=list(rows), dtype=object)


def _one_column_with_decimal_commas(lines: list[str]) -> bool:
    """Whether "3,25" is one number. It is two under a header of two, or if its first part counts the rows."""
    if "," in lines[0] and not re.fullmatch(DECIMAL_COMMA, lines[0]):
        return False
    numbers = [re.fullmatch(r"([-+]?\d+)(,\d+)?", line) for line in lines]
    wholes = [float(number[1]) for number in numbers if number]
    counts_rows = "," in lines[0] and set(np.diff(wholes)) == {1}
    return len(wholes) >= len(lines) / 2 and not counts_rows
