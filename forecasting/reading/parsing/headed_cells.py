"""The cells under a table's heading, by column."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import dropwhile, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.table_finder import DELIMITERS, Grid, quote_mark

_BATCH = 512
"""Rows held as Python objects at once: few enough that the garbage collector leaves them alone."""


def _first_line(grid: Grid) -> int:
    return grid.first[0] or grid.heading_line + 1


def _by_row(grid: Grid, places: list[int]) -> pa.Table:
    rows = dropwhile(lambda row: row[0] < _first_line(grid), grid.rows())
    width, pick = len(grid.heading), itemgetter(*places)
    schema = pa.schema({"line": pa.int64(), "width": pa.int64()} | dict.fromkeys(map(str, places), pa.large_string()))
    batches = []
    while batch := list(islice(rows, _BATCH)):
        lines, cells = zip(*batch, strict=True)
        widths = [len(row) if len(row) <= width or "".join(row[width:]).strip() else width for row in cells]
        picked = (pick(row if len(row) >= width else row + [""] * width) for row in cells)
        batches.append(pa.record_batch([lines, widths, *zip(*picked, strict=True)], schema))
    return pa.Table.from_batches(batches, schema)


def _in_bulk(grid: Grid, start: int, places: list[int], numeric: set[int]) -> pa.Table:
    """The same, for a file in which every line has every column. All of IBTrACS is read twenty times as fast."""
    from pyarrow import csv

    names, width = list(map(str, places)), len(grid.heading)
    types = {str(place): pa.float64() if place in numeric else pa.string() for place in places}
    # As a stream: read whole, every block would be held in memory at once.
    table = csv.open_csv(
        pa.BufferReader(pa.py_buffer(grid.file.data)[start:]),
        csv.ReadOptions(column_names=list(map(str, range(width)))),
        csv.ParseOptions(delimiter=grid.delimiter, ignore_empty_lines=False),
        csv.ConvertOptions(include_columns=names, column_types=types),
    ).read_all()
    lines = np.arange(len(table)) + _first_line(grid)
    return table.append_column("line", [lines]).append_column("width", [np.full(len(table), width)])


def _columns(grid: Grid, places: list[int], numeric: set[int]) -> pa.Table:
    data = grid.file.data
    above = re.match(rb"(?:[^\r\n]*+(?:\r\n?+|\n)){%d}" % (_first_line(grid) - 1), data)
    if grid.delimiter in DELIMITERS and above:
        # Quotes, and the zero bytes of UTF-16, need the slow way. Arrow itself refuses what is not UTF-8.
        marks = (quote_mark(grid.file.head).encode(), b"\0")
        if all(data.find(mark, above.end()) < 0 for mark in marks):
            with suppress(pa.ArrowException):
                return _in_bulk(grid, above.end(), places, numeric)
    return _by_row(grid, places)


def _column(cells: pa.ChunkedArray) -> CellColumn:
    return CellColumn.typed(cells.to_numpy()) if cells.type == pa.float64() else CellColumn.of(cells)


def _with_first_two(places: Mapping[str, int]) -> list[int]:
    """The first two columns show which rows are comments, or repeats of the heading."""
    return sorted({0, 1, *places.values()} - {-1})


class RawColumns(NamedTuple):
    """Columns as the file has them. Rows that go at this stage are spared the cost of becoming `Cells`."""

    heading: list[str]
    table: pa.Table
    """Each column under its place, with `line` and `width`."""

    @staticmethod
    def of(grid: Grid, places: Mapping[str, int], numbers: Collection[str] = ()) -> "RawColumns":
        numeric = {places[name] for name in numbers} - {0, 1}
        return RawColumns(grid.heading, _columns(grid, _with_first_two(places), numeric))

    def only(self, lines: np.ndarray) -> "RawColumns":
        return RawColumns(self.heading, self.table.filter(np.isin(self.table["line"].to_numpy(), lines)))

    def _unwanted(self, columns: dict[int, CellColumn]) -> np.ndarray:
        is_heading = columns[0].equals(self.heading[0]) & columns[1].equals(self.heading[1])
        unwanted = is_heading | columns[0].matches("^# ")
        if len(doubtful := np.flatnonzero(columns[0].equals(""))):
            unwanted[doubtful] |= np.all([column[doubtful].equals("") for column in columns.values()], axis=0)
        return unwanted

    def cells(self, places: Mapping[str, int]) -> Cells:
        columns = {place: _column(self.table[str(place)]) for place in _with_first_two(places)}
        blank = CellColumn.blank(len(self.table))
        every = Cells(
            {name: columns.get(place, blank) for name, place in places.items()},
            job=np.zeros(len(self.table), int),
            line=self.table["line"].to_numpy(),
            width=self.table["width"].to_numpy(),
        )
        return every.take(~self._unwanted(columns))


def cells(grid: Grid, places: Mapping[str, int], numbers: Collection[str] = ()) -> Cells:
    """The columns at these places, blank for -1. Blank rows, comments and repeats of the heading are left out.

    The columns named in `numbers` may come as values, if all their cells are plain numbers.
    """
    return RawColumns.of(grid, places, numbers).cells(places)
