"""Keeping account of the rows that fail while columns are parsed."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.parsing.row_fields import DEFAULTS, FIELDS, OPTIONAL, REQUIRED
from forecasting.tracks import groups
from forecasting.tracks.notes import Code


def _of(values: Any, rows: np.ndarray) -> Any:
    """A field in these rows, from a column of cells, an array, or one value for all."""
    if isinstance(values, CellColumn):
        return pd.array(values.texts.take(values.codes[rows]), dtype="str")
    if isinstance(values, str):
        return pd.array(pa.repeat(pa.scalar(values, pa.large_string()), len(rows)), dtype="str")
    return values.take(rows) if np.ndim(values) and len(rows) < len(values) else values


class Sieve:
    """Takes rows out as they fail, and reports each with the first reason that it met."""

    def __init__(self, jobs: Sequence[Job], cells: Cells) -> None:
        self._jobs, self._cells = jobs, cells
        self.good = np.ones(len(cells), bool)

    def _report(self, rows: np.ndarray, reason: str, code: Code = Code.BAD_LINE) -> None:
        if len(rows):
            for job, own in groups.places(self._cells.job[rows]).items():
                self._jobs[job].note(code, reason, *self._cells.line[rows[own]].tolist())

    def _report_each(self, rows: np.ndarray, reasons: Sequence[str]) -> None:
        jobs, lines = self._cells.job[rows].tolist(), self._cells.line[rows].tolist()
        for job, line, reason in zip(jobs, lines, reasons, strict=True):
            self._jobs[job].note(Code.BAD_LINE, reason, line)

    def skip(self, reason: str, unwanted: np.ndarray, code: Code = Code.BAD_LINE) -> None:
        rows = np.flatnonzero(unwanted & self.good)
        self._report(rows, reason, code)
        self.good[rows] = False

    def report(self, reason: str, faulty: np.ndarray) -> None:
        """Say what is wrong with these rows, and keep them."""
        self._report(np.flatnonzero(faulty & self.good), reason)

    def numbers(self, column: CellColumn, parse: Callable[[str], float]) -> np.ndarray:
        """As `parse`, for a column that may already hold numbers."""
        return self.parse(column, parse) if column.values is None else column.values

    def parse(
        self, column: CellColumn, parse: Callable[[str], Any], dtype: Any = float, among: np.ndarray | bool = True
    ) -> np.ndarray:
        """The values of the good rows among those chosen, and NaN or NaT for the rest.

        A row for which `parse` raises ValueError is skipped, with the error as the reason.
        """
        rows = np.flatnonzero(self.good & among)
        values = np.full(len(self.good), np.array(None, dtype))
        values[rows], reasons = column[rows].attempt(parse, dtype)
        if reasons:
            failed = rows[np.isin(column.codes[rows], list(reasons))]
            self._report_each(failed, [reasons[code] for code in column.codes[failed].tolist()])
            self.good[failed] = False
        return values

    def optional(
        self, column: CellColumn, parse: Callable[[str], float], reason: str, among: np.ndarray | bool = True
    ) -> np.ndarray:
        """Numbers that a row can do without. One that cannot be parsed is reported and left NaN, and its row stays."""
        values, errors = column.attempt(parse, float)
        if errors:
            self.report(reason, np.isin(column.codes, list(errors)) & among)
        return values if among is True else np.where(among, values, np.nan)

    def by_job(self, value: Callable[[Job], Any], dtype: Any = object) -> np.ndarray:
        """For each row, something that depends only on its file."""
        return np.array([value(job) for job in self._jobs], dtype)[self._cells.job]

    def rows(self, **fields: Any) -> pd.DataFrame:
        """The good rows, for `Reader.read`. `fields` are those in `row_fields.py`: columns or single values."""
        if wrong := (fields.keys() - FIELDS) | (set(REQUIRED) - fields.keys()):
            raise TypeError(f"Unknown or missing fields: {', '.join(sorted(wrong))}.")
        if not self.good.any():
            return pd.DataFrame()
        origin = {"file": self.by_job(lambda job: job.number, int), "line": self._cells.line}
        given = {name: values for name, values in fields.items() if name not in OPTIONAL or not np.isnan(values).all()}
        rows = np.flatnonzero(self.good)
        return pd.DataFrame(
            {name: _of(values, rows) for name, values in (origin | DEFAULTS | given).items()}, copy=False
        )
