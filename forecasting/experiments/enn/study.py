"""Each variant of ENN and each baseline on one problem, and the table that sums them up."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from forecasting.experiments.choices import choose
from forecasting.experiments.enn.problems import INPUTS, PAPER_INPUTS, EnnProblem
from forecasting.experiments.runs import Runner, ci95
from forecasting.methods.enn.evolution import Search, evolve
from forecasting.methods.enn.interval import Schedule
from forecasting.methods.enn.readout import Readout, answer, least_squares, nmse

POPULATION = 50
ROUNDS = 30


@dataclass(frozen=True)
class Variant:
    readout: Readout
    inputs: int
    adaptive: bool


def output_node(states: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The paper's readout: the last node as it stands, so that the chromosome holds every weight."""
    return np.eye(1, len(states) + 1, len(states) - 1)


VARIANTS = {
    "enn": Variant(least_squares, INPUTS, adaptive=True),
    "enn-fixed": Variant(least_squares, INPUTS, adaptive=False),
    "enn-4-inputs": Variant(least_squares, PAPER_INPUTS, adaptive=True),
    "enn-paper": Variant(output_node, PAPER_INPUTS, adaptive=True),
    "enn-paper-fixed": Variant(output_node, PAPER_INPUTS, adaptive=False),
}
METHODS = (*VARIANTS, "persistence", "autoregression")


def run(
    problem: EnnProblem,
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
    table = _summary(pd.DataFrame(rows, columns=["method", "nmse", "nodes", "training_cases"]))
    table = table.loc[methods].reset_index()
    table.insert(0, "problem", problem.name)
    return table


def _summary(results: pd.DataFrame) -> pd.DataFrame:
    table = results.groupby("method").agg(
        nmse=("nmse", "mean"),
        ci95=("nmse", ci95),
        best=("nmse", "min"),
        nodes=("nodes", "mean"),
        training_cases=("training_cases", "mean"),
        runs=("nmse", "size"),
    )
    is_baseline = ~table.index.isin(list(VARIANTS))
    table.loc[is_baseline, "ci95"] = 0.0
    return table


def _schedule(known: int) -> Schedule:
    return Schedule(first=known // 10, step=max(1, known // 20), most=known // 2)


def _trial(problem: EnnProblem, variant: Variant, rounds: int, seed: tuple[int, int]) -> dict[str, float]:
    known, unseen = problem.known, problem.unseen
    schedule = _schedule(len(known)) if variant.adaptive else None
    search = Search(variant.readout, schedule, POPULATION, rounds)
    evolved = evolve(known.inputs[: variant.inputs], known.targets, search, np.random.default_rng(seed))
    readout = variant.readout(evolved.network.states(known.inputs[: variant.inputs]), known.targets)
    predicted = answer(readout, evolved.network.states(unseen.inputs[: variant.inputs]))
    return {
        "nmse": nmse(predicted, unseen.targets),
        "nodes": len(evolved.network.biases),
        "training_cases": evolved.interval.size,
    }


def _baseline(problem: EnnProblem, method: str) -> float:
    known, unseen = problem.known, problem.unseen
    if method == "persistence":
        return nmse(unseen.inputs[:1], unseen.targets)
    return nmse(answer(least_squares(known.inputs, known.targets), unseen.inputs), unseen.targets)
