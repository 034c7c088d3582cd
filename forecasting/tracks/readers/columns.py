"""Parsing whole columns, for the formats that come in bulk.

Cells are held as categories, so each distinct text is parsed once however many rows have it.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from forecasting.tracks.readers.base import NO_TIME, Job, Row


def _attempt(cells: pd.Series, parse: Callable[[str], Any], unreadable: Any) -> tuple[pd.Series, dict[int, str]]:
    """The values, and the reason for each category that failed."""
    codes, texts = cells.array.codes, cells.array.categories
    used = np.bincount(codes, minlength=len(texts)) > 0
    values, reasons = [], {}
    # A blank comes last, so that even an empty column gets its type.
    for code, text in zip([*np.flatnonzero(used).tolist(), -1], [*texts[used].tolist(), ""], strict=True):
        try:
            values.append(parse(text.strip()))
        except ValueError as error:
            values.append(unreadable)
            reasons[code] = str(error)
    return pd.Series(pd.Series(values).array.take(np.cumsum(used)[codes] - 1), cells.index), reasons


def parsed(cells: pd.Series, parse: Callable[[str], Any]) -> pd.Series:
    """NaN where `parse` raises ValueError."""
    return _attempt(cells, parse, np.nan)[0]


def joined(parts: Sequence[pd.Series], join: Callable[..., str]) -> pd.Series:
    """One column of cells from several, joining each distinct combination once."""
    combination = np.zeros(len(parts[0]), int)
    for part in parts:
        combination = pd.factorize(combination * len(part.array.categories) + part.array.codes)[0]
    firsts = np.unique(combination, return_index=True)[1]
    texts = [join(*cells) for cells in zip(*(part.iloc[firsts].tolist() for part in parts), strict=True)]
    return pd.Series(pd.Categorical(pd.array(texts, dtype="str")).take(combination), parts[0].index)


class Sieve:
    """Takes rows out as they fail, and reports each with the first reason that it met.

    `cells` has a `line` column and, for several files, a `job` column. Its index counts its rows.
    """

    def __init__(self, jobs: Sequence[Job], cells: pd.DataFrame) -> None:
        self._jobs, self._line = jobs, cells["line"].to_numpy()
        self._job = cells["job"].to_numpy() if "job" in cells else np.zeros(len(cells), int)
        self.good = np.ones(len(cells), bool)

    def _drop(self, rows: np.ndarray, reasons: Sequence[str]) -> None:
        lines = defaultdict(list)
        for job, line, reason in zip(self._job[rows].tolist(), self._line[rows].tolist(), reasons, strict=True):
            lines[job, reason].append(line)
        for (job, reason), numbers in lines.items():
            self._jobs[job].note("skipped", reason, *numbers)
        self.good[rows] = False

    def skip(self, reason: str, unwanted: pd.Series | np.ndarray) -> None:
        """A Series may cover only some of the rows."""
        rows = np.flatnonzero(unwanted)
        rows = unwanted.index[rows].to_numpy() if isinstance(unwanted, pd.Series) else rows
        rows = rows[self.good[rows]]
        self._drop(rows, [reason] * len(rows))

    def parse(self, cells: pd.Series, parse: Callable[[str], Any], unreadable: Any = np.nan) -> pd.Series:
        """Rows for which `parse` raises ValueError are skipped, with the error as the reason."""
        values, reasons = _attempt(cells, parse, unreadable)
        if reasons.keys() - {-1}:
            codes, rows = cells.array.codes, cells.index.to_numpy()
            failed = np.isin(codes, list(reasons)) & self.good[rows]
            self._drop(rows[failed], [reasons[code] for code in codes[failed].tolist()])
        return values

    def rows(self, **fields: Any) -> pd.DataFrame:
        """What is left, as `Reader.read` gives it. `fields` are those of `Row`, for every row or for all alike."""
        origin = {"file": np.array([job.number for job in self._jobs])[self._job], "line": self._line}
        defaults = Row._field_defaults | {"base_time": np.full(len(self.good), NO_TIME)}
        return pd.DataFrame(origin | defaults | fields, copy=False)[self.good]
