"""Run both ways of training on every problem and architecture, and compare them in pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel

from forecasting.experiments.choices import choose
from forecasting.experiments.evolearn.architectures import ARCHITECTURES
from forecasting.experiments.evolearn.problems import EvoLearnProblem
from forecasting.experiments.evolearn.trial import METHODS, run_trial, score
from forecasting.experiments.runs import Runner, ci95

MEASURES = ("validation_mse", "test_mse", "test_mae")
_KEYS = ["problem", "architecture", "method"]


@dataclass(frozen=True)
class Results:
    errors: pd.DataFrame
    """Means over the runs, on the series scaled to [0, 1], with a 95% interval for test MSE."""
    curves: pd.DataFrame
    """Mean errors after each cycle. `compute` is 1 where EvoLearn stops."""


def run(
    problems: Sequence[EvoLearnProblem],
    architectures: Sequence[str] | None = None,
    methods: Sequence[str] | None = None,
    *,
    runs: int = 2,
    seed: int = 0,
    effort: float = 1,
    runner: Runner | None = None,
) -> Results:
    chosen = choose("method", methods, (*METHODS, "persistence"))
    trained = [method for method in chosen if method in METHODS]
    pairs = list(product(choose("architecture", architectures, ARCHITECTURES), trained))
    errors, curves = [], []
    for problem in problems:
        calls = [(problem, *pair, (seed, number), effort) for pair in pairs for number in range(runs)]
        trials = (runner or Runner()).map(problem.name, run_trial, calls)
        for (_, architecture, method, *_), trial in zip(calls, trials, strict=True):
            keys = dict(zip(_KEYS, (problem.name, architecture, method), strict=True))
            errors.append(keys | trial.scores)
            curves += [keys | row for row in trial.curve.to_dict("records")]
        if "persistence" in chosen:
            errors.append(_persistence(problem))
    return Results(_mean_errors(pd.DataFrame(errors)), _mean_curves(curves))


def paired_tests(errors: pd.DataFrame) -> pd.DataFrame:
    """The paper's one-tailed paired t-test, that EvoLearn's error is lower, for each measure.

    A pair is one architecture on one problem. `ratio` is the geometric mean of EvoLearn's error over
    back-propagation's. The table is empty unless both were run.
    """
    by_pair = errors.set_index(["problem", "architecture"])
    evolearn, backprop = (by_pair[by_pair["method"] == method] for method in METHODS)
    evolearn, backprop = evolearn.align(backprop, join="inner")
    rows = [(name, *_compare(evolearn[name], backprop[name])) for name in MEASURES if len(evolearn)]
    return pd.DataFrame(rows, columns=["measure", "pairs", "evolearn_wins", "ratio", "t", "p"])


def _compare(ours: pd.Series, theirs: pd.Series) -> tuple[int, int, float, float, float]:
    testable = (ours - theirs).nunique() > 1
    t, p = ttest_rel(ours, theirs, alternative="less") if testable else (np.nan, np.nan)
    wins = int((ours < theirs).sum())
    ratio = float(np.exp(np.log(ours / theirs).mean()))
    return len(ours), wins, ratio, t, p


def _persistence(problem: EvoLearnProblem) -> dict[str, str | float]:
    validation, test = (score(windows[:, -1], seen) for windows, seen in (problem.validation, problem.test))
    keys = dict(zip(_KEYS, (problem.name, "none", "persistence"), strict=True))
    return {**keys, "validation_mse": validation["test_mse"], **test, "epochs": np.nan, "cpu_s": np.nan}


def _mean_errors(errors: pd.DataFrame) -> pd.DataFrame:
    groups = errors.groupby(_KEYS, sort=False)
    table = groups.mean().assign(runs=groups.size(), ci95=groups["test_mse"].agg(ci95))
    return table[["runs", "validation_mse", "test_mse", "ci95", "test_mae", "epochs", "cpu_s"]].reset_index()


def _mean_curves(rows: list[dict]) -> pd.DataFrame:
    curves = pd.DataFrame(rows, columns=[*_KEYS, "epoch", "compute", "training_mse", "validation_mse"])
    return curves.groupby([*_KEYS, "epoch"], sort=False).mean().reset_index()
