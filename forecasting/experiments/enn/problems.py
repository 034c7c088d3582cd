"""The series of the ENN study, cut into a known span and an unseen one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forecasting.experiments import chaos
from forecasting.experiments.choices import choose, refuse_column
from forecasting.experiments.series import read_one
from forecasting.support.errors import InputError

PAPER_INPUTS = 4
INPUTS = 8
"""The paper's four reach back 15 steps, but its series is driven by the value 30 steps back."""
DELAY = 5
"""Both the gap between inputs and how far ahead the target lies: D and I in equation 5."""
FEWEST_CASES = 100


@dataclass(frozen=True)
class DelayCases:
    inputs: np.ndarray
    """(input, case), newest first."""
    targets: np.ndarray
    """(1, case)."""

    @classmethod
    def of(cls, series: np.ndarray, delay: int) -> "DelayCases":
        """Every case that has no gap."""
        ends = np.arange(INPUTS * delay, len(series))
        values = series[ends - delay * np.arange(INPUTS + 1)[:, None]]
        values = np.ascontiguousarray(values[:, np.isfinite(values).all(axis=0)])
        return cls(values[1:], values[:1])

    def __len__(self) -> int:
        return self.inputs.shape[1]


@dataclass(frozen=True)
class EnnProblem:
    name: str
    known: DelayCases
    unseen: DelayCases
    """Later than every known case. Neither the evolution nor the interval ever meets them."""

    @classmethod
    def of(cls, name: str, series: np.ndarray, delay: int = DELAY) -> "EnnProblem":
        """The first two thirds are known, and are scaled to lie well inside the output node's range."""
        split = 2 * len(series) // 3
        known, unseen = DelayCases.of(series[:split], delay), DelayCases.of(series[split:], delay)
        if len(known) < FEWEST_CASES or len(unseen) < FEWEST_CASES // 5:
            raise InputError(
                f"{name} is too short, or has too many gaps: it gives {len(known)} cases to learn from and "
                f"{len(unseen)} to score, and {FEWEST_CASES} and {FEWEST_CASES // 5} are needed."
            )
        if not np.ptp(known.targets) or not np.ptp(unseen.targets):
            raise InputError(f"{name} never changes in one of its two spans, so its NMSE is undefined.")
        low, high = known.targets.min(), known.targets.max()
        scaled = (series - (low + high) / 2) / (high - low)
        return cls(name, DelayCases.of(scaled[:split], delay), DelayCases.of(scaled[split:], delay))


def load(
    data: Path | None = None, names: Sequence[str] | None = None, column: str | None = None, delay: int = DELAY
) -> EnnProblem:
    """The series in the file `data`. Otherwise the paper's, which is generated and needs no folder."""
    if data and not data.is_dir():
        choose("problem", names, [data.stem])
        return EnnProblem.of(data.stem, read_one(data, column), delay)
    refuse_column(column)
    choose("problem", names, ["mackey_glass"])
    return EnnProblem.of("mackey_glass", chaos.mackey_glass(1500, tau=30), delay)
