"""The cells under a table's heading, by column."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from operator import itemgetter

import numpy as np
import pyarrow as pa

from forecasting.tracks.readers.columns import Cells, Column
from forecasting.tracks.readers.grid import DELIMITERS, Grid

_BATCH = 512
"""Rows held as Python objects at once: few enough that the garbage collector leaves them alone."""
_CATEGORY = pa.dictionary(pa.int32(), pa.string())


def _by_row(grid: Grid, places: list[int]) -> pa.Table:
    rows, width, pick = islice(grid.rows(), len(grid.above) + 1, None), len(grid.heading), itemgetter(*places)
    schema = pa.schema({"line": pa.int64(), "width": pa.int64()} | dict.fromkeys(map(str, places), pa.large_string()))
    batches = []
    while batch := list(islice(rows, _BATCH)):
        lines, cells = zip(*batch, strict=True)
        widths = [len(row) if len(row) <= width or "".join(row[width:]).strip() else width for row in cells]
        picked = (pick(row if len(row) >= width else row + [""] * width) for row in cells)
        batches.append(pa.record_batch([lines, widths, *zip(*picked, strict=True)], schema))
    return pa.Table.from_batches(batches, schema)


def _in_bulk(grid: Grid, places: list[int]) -> pa.Table:
    """The same, for a file in which every line has every column. All of IBTrACS is read twenty times as fast."""
    from pyarrow import csv

    skipped, names, width = len(grid.above) + 1, list(map(str, places)), len(grid.heading)
    # As a stream: read whole, every block would be held in memory at once.
    table = csv.open_csv(
        pa.BufferReader(grid.file.data),
        csv.ReadOptions(column_names=list(map(str, range(width))), skip_rows=skipped),
        csv.ParseOptions(delimiter=grid.delimiter, ignore_empty_lines=False),
        csv.ConvertOptions(include_columns=names, column_types=dict.fromkeys(names, _CATEGORY)),
    ).read_all()
    lines = np.arange(len(table)) + skipped + 1
    return table.append_column("line", [lines]).append_column("width", [np.full(len(table), width)])


def _columns(grid: Grid, places: list[int]) -> pa.Table:
    data = grid.file.data
    if grid.delimiter in DELIMITERS and data.isascii() and b'"' not in data:
        with suppress(pa.ArrowException):
            return _in_bulk(grid, places)
    return _by_row(grid, places)


def cells(grid: Grid, places: Mapping[str, int]) -> Cells:
    """The columns at these places, blank for -1. Blank rows, comments and repeats of the heading are left out."""
    read = sorted({0, 1, *places.values()} - {-1})
    table = _columns(grid, read)
    columns = {place: Column.of(table[str(place)]) for place in read}
    unwanted = columns[0].matches("^# ") | (columns[0].equals(grid.heading[0]) & columns[1].equals(grid.heading[1]))
    unwanted |= np.all([column.equals("") for column in columns.values()], axis=0)
    columns[-1] = Column.blank(len(table))
    named = {name: columns[place] for name, place in places.items()}
    return Cells(named, np.zeros(len(table), int), table["line"].to_numpy(), table["width"].to_numpy()).take(~unwanted)
