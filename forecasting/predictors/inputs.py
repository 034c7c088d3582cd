"""The predictors of many fixes, laid out so that each subtask's columns extend the one before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

SUBTASKS = (1, 2, 3, 5, 7)
"""How many consecutive fixes each cascade uses."""
STEP_H = 6
LEADS_H = np.arange(STEP_H, 121, STEP_H)
USUAL_LEADS_H = (6, 12, 24, 36, 48, 72, 96, 120)
"""The first, and those that warnings give."""


def lead_index(lead_h: int | Sequence[int] | np.ndarray) -> Any:
    """The place in `LEADS_H` of one lead, or of each of several."""
    return np.searchsorted(LEADS_H, lead_h)


def between_knots(knots_h: Sequence[int]) -> np.ndarray:
    """(knot, lead) weights that interpolate values at these few leads, linearly, to all of `LEADS_H`."""
    return np.array([np.interp(LEADS_H, knots_h, only_one) for only_one in np.eye(len(knots_h))])


@dataclass(frozen=True)
class PredictorColumn:
    name: str
    subtask: int
    """The smallest subtask that knows this predictor."""
    group: str
    """The driver that it counts towards; or "intensity", which is part of the usual change."""


@dataclass(frozen=True)
class Inputs:
    values: np.ndarray
    """(case, column) float32, each of order 1, and 0 in the columns beyond the case's subtask."""
    columns: tuple[PredictorColumn, ...]
    subtask: np.ndarray
    """How many fixes each case uses: one of `SUBTASKS`."""
    history_kt: np.ndarray
    """(case, 7) winds, newest first, and NaN beyond the case's subtask."""

    @staticmethod
    def joined(parts: Sequence["Inputs"]) -> "Inputs":
        return Inputs(
            values=np.concatenate([part.values for part in parts]),
            columns=parts[0].columns,
            subtask=np.concatenate([part.subtask for part in parts]),
            history_kt=np.concatenate([part.history_kt for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.subtask)

    @property
    def widths(self) -> tuple[int, ...]:
        """How many leading columns each of `SUBTASKS` uses."""
        return tuple(sum(column.subtask <= subtask for column in self.columns) for subtask in SUBTASKS)

    def column(self, name: str) -> np.ndarray | None:
        """One predictor's values, or None if these inputs, being wind-only, lack it."""
        return next((self.values[:, index] for index, each in enumerate(self.columns) if each.name == name), None)

    def named(self, names: tuple[str, ...]) -> "Inputs":
        """Only these columns, in this order. Raises KeyError for one that is not among them."""
        if names == (own := tuple(column.name for column in self.columns)):
            return self
        place_of = {name: place for place, name in enumerate(own)}
        places = [place_of[name] for name in names]
        return replace(self, values=self.values[:, places], columns=tuple(self.columns[place] for place in places))

    def take(self, rows: np.ndarray | slice) -> "Inputs":
        return Inputs(self.values[rows], self.columns, self.subtask[rows], self.history_kt[rows])

    def limit(self, subtask: int | np.ndarray) -> "Inputs":
        """The same cases as they look with at most `subtask` fixes (one number, or one for each case)."""
        limited = np.minimum(self.subtask, subtask)
        known = np.array([column.subtask for column in self.columns]) <= limited[:, None]
        history_kt = np.where(np.arange(SUBTASKS[-1]) < limited[:, None], self.history_kt, np.nan)
        return replace(self, values=self.values * known, subtask=limited, history_kt=history_kt)
