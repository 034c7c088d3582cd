"""A pandas frame given to the Python functions, laid out like a plain table. Its typed columns are not parsed."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from forecasting.reading.files import File, digest_of
from forecasting.reading.formats import plain_table
from forecasting.reading.parsing import table_finder
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.jobs import Job, Reader, one_by_one
from forecasting.reading.plain_tables import table_rows
from forecasting.reading.plain_tables.layout import Layout, is_heading, layout


@dataclass(frozen=True)
class NamedFrame(File):
    table: pd.DataFrame = field(default_factory=pd.DataFrame, compare=False)
    first_line: int = 2
    """The number of its first row in messages. In a file, that row would be under the heading."""

    @staticmethod
    def of(frame: pd.DataFrame, name: str = "table", first_line: int = 2) -> "NamedFrame":
        return NamedFrame(name, b"", table=frame, first_line=first_line)

    @cached_property
    def digest(self) -> str:
        return digest_of(pd.util.hash_pandas_object(self.table.astype("str"), index=False).to_numpy().tobytes())


def _column(values: pd.Series, *, numbers: bool, times: bool) -> CellColumn:
    if numbers and values.dtype.kind in "iuf":
        return CellColumn.typed(values.to_numpy(float, na_value=np.nan))
    if times and values.dtype.kind == "M":
        return CellColumn.typed(values.dt.round("min").to_numpy("datetime64[us]"), zoned=values.dt.tz is not None)
    if values.dtype.kind == "f" and (values.dropna() % 1 == 0).all() and not (values.abs() > 2**53).any():
        values = values.astype("Int64")  # A blank cell makes pandas hold whole numbers as floats.
    return CellColumn.of(pa.chunked_array([pa.array(values.astype("str").fillna(""), pa.large_string())]))


def _columns(frame: pd.DataFrame, plan: Layout) -> dict[str, CellColumn]:
    columns = {}
    for role, place in table_rows.places(plan).items():
        if place < 0:
            columns[role] = CellColumn.blank(len(frame))
        else:
            is_whole_time = role == "base_time" or (role.startswith("time") and len(plan.time_places) == 1)
            columns[role] = _column(frame.iloc[:, place], numbers=role in table_rows.NUMBERS, times=is_whole_time)
    return columns


def read(job: Job) -> pd.DataFrame:
    assert isinstance(job.file, NamedFrame)
    frame = job.file.table
    heading = [str(name).strip() for name in frame.columns]
    if not is_heading(heading, job.options.wind_column):
        raise plain_table.missing_column(job, heading)
    lines = np.flatnonzero(frame.notna().any(axis=1))
    if (frame := frame.iloc[lines]).empty:
        return pd.DataFrame()
    found = table_finder.Grid(
        job.file, delimiter="", rows=lambda: iter(()), above=[], heading=heading, first=table_finder.NO_LINE
    )
    plan = layout(job, found)
    cells = Cells(
        _columns(frame, plan),
        job=np.zeros(len(frame), int),
        line=lines + job.file.first_line,
        width=np.full(len(frame), len(heading)),
    )
    final = frame["final"].eq(True).to_numpy(bool, na_value=False) if "final" in frame else False
    return table_rows.rows(job, found, plan, cells, final=final)


READER = Reader("table", lambda file: isinstance(file, NamedFrame), one_by_one(read))
