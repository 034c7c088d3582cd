"""The study in the ENN paper: predict five steps ahead, with and without the adaptive learning interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from forecasting.experiments import chaos
from forecasting.experiments.choices import choose, refuse_column
from forecasting.experiments.runs import Runner, ci95
from forecasting.experiments.series import read_one
from forecasting.methods.enn.evolution import Search, evolve
from forecasting.methods.enn.interval import Schedule
from forecasting.methods.enn.readout import Readout, answer, least_squares, nmse, output_node
from forecasting.support.errors import InputError

PAPER_INPUTS = 4
INPUTS = 8
"""The paper's four reach back 15 steps, but its series is driven by the value 30 steps back."""
DELAY = 5
"""Both the gap between inputs and how far ahead the target lies: D and I in equation 5."""
POPULATION = 50
ROUNDS = 30
FEWEST_CASES = 100


@dataclass(frozen=True)
class Variant:
    readout: Readout
    inputs: int
    adaptive: bool


VARIANTS = {
    "enn": Variant(least_squares, INPUTS, adaptive=True),
    "enn-fixed": Variant(least_squares, INPUTS, adaptive=False),
    "enn-4-inputs": Variant(least_squares, PAPER_INPUTS, adaptive=True),
    "enn-paper": Variant(output_node, PAPER_INPUTS, adaptive=True),
    "enn-paper-fixed": Variant(output_node, PAPER_INPUTS, adaptive=False),
}
METHODS = (*VARIANTS, "persistence", "autoregression")


@dataclass(frozen=True)
class Cases:
    inputs: np.ndarray
    """(input, case), newest first."""
    targets: np.ndarray
    """(1, case)."""

    @classmethod
    def of(cls, series: np.ndarray, delay: int) -> "Cases":
        """Every case that has no gap."""
        ends = np.arange(INPUTS * delay, len(series))
        values = series[ends - delay * np.arange(INPUTS + 1)[:, None]]
        values = np.ascontiguousarray(values[:, np.isfinite(values).all(axis=0)])
        return cls(values[1:], values[:1])

    def __len__(self) -> int:
        return self.inputs.shape[1]


@dataclass(frozen=True)
class Problem:
    name: str
    known: Cases
    unseen: Cases
    """Later than every known case. Neither the evolution nor the interval ever meets them."""

    @classmethod
    def of(cls, name: str, series: np.ndarray, delay: int = DELAY) -> "Problem":
        """The first two thirds are known, and are scaled to lie well inside the output node's range."""
        split = 2 * len(series) // 3
        known, unseen = Cases.of(series[:split], delay), Cases.of(series[split:], delay)
        if len(known) < FEWEST_CASES or len(unseen) < FEWEST_CASES // 5:
            raise InputError(
                f"{name} is too short, or has too many gaps: it gives {len(known)} cases to learn from and "
                f"{len(unseen)} to score, and {FEWEST_CASES} and {FEWEST_CASES // 5} are needed."
            )
        if not np.ptp(known.targets) or not np.ptp(unseen.targets):
            raise InputError(f"{name} never changes in one of its two spans, so its NMSE is undefined.")
        low, high = known.targets.min(), known.targets.max()
        scaled = (series - (low + high) / 2) / (high - low)
        return cls(name, Cases.of(scaled[:split], delay), Cases.of(scaled[split:], delay))


def load(
    data: Path | None = None, names: Sequence[str] | None = None, column: str | None = None, delay: int = DELAY
) -> Problem:
    """The series in the file `data`. Otherwise the paper's, which is generated and needs no folder."""
    if data and not data.is_dir():
        choose("problem", names, [data.stem])
        return Problem.of(data.stem, read_one(data, column), delay)
    refuse_column(column)
    choose("problem", names, ["mackey_glass"])
    return Problem.of("mackey_glass", chaos.mackey_glass(1500, tau=30), delay)


def run(
    problem: Problem,
    methods: Sequence[str] | None = None,
    *,
    runs: int = 10,
    seed: int = 0,
    rounds: int = ROUNDS,
    runner: Runner | None = None,
) -> pd.DataFrame:
    """Each method's NMSE on the unseen span: the mean over the runs, its interval, and the best run."""
    methods = choose("method", methods, METHODS)
    plan = list(product(range(runs), [method for method in methods if method in VARIANTS]))
    calls = [(problem, VARIANTS[method], rounds, (seed, run)) for run, method in plan]
    scores = (runner or Runner()).map("Evolving", _trial, calls)
    rows = [{"method": method, **score} for (_, method), score in zip(plan, scores, strict=True)]
    rows += [{"method": method, "nmse": _baseline(problem, method)} for method in methods if method not in VARIANTS]
    results = pd.DataFrame(rows, columns=["method", "nmse", "nodes", "training_cases"])
    table = results.groupby("method").agg(
        nmse=("nmse", "mean"),
        ci95=("nmse", ci95),
        best=("nmse", "min"),
        nodes=("nodes", "mean"),
        training_cases=("training_cases", "mean"),
        runs=("nmse", "size"),
    )
    table.loc[~table.index.isin(list(VARIANTS)), "ci95"] = 0.0
    table = table.loc[methods].reset_index()
    table.insert(0, "problem", problem.name)
    return table


def _trial(problem: Problem, variant: Variant, rounds: int, seed: tuple[int, int]) -> dict[str, float]:
    known, unseen = problem.known, problem.unseen
    schedule = Schedule.for_cases(len(known)) if variant.adaptive else None
    search = Search(variant.readout, schedule, POPULATION, rounds)
    evolved = evolve(known.inputs[: variant.inputs], known.targets, search, np.random.default_rng(seed))
    seen, later = (evolved.network.states(cases.inputs[: variant.inputs]) for cases in (known, unseen))
    return {
        "nmse": nmse(answer(variant.readout(seen, known.targets), later), unseen.targets),
        "nodes": len(evolved.network.biases),
        "training_cases": evolved.interval.size,
    }


def _baseline(problem: Problem, method: str) -> float:
    known, unseen = problem.known, problem.unseen
    if method == "persistence":
        return nmse(unseen.inputs[:1], unseen.targets)
    return nmse(answer(least_squares(known.inputs, known.targets), unseen.inputs), unseen.targets)
