"""Every method on every problem, many times over, and the tables that sum it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import pandas as pd

from forecasting.experiments.choices import choose
from forecasting.experiments.cmtl import trials
from forecasting.experiments.cmtl.problems import CmtlProblem
from forecasting.experiments.cmtl.training import EVALUATIONS
from forecasting.experiments.runs import Runner, ci95

METHODS = (*trials.EVOLVERS, *trials.BASELINES)
_COLUMNS = ["problem", "method", "run", "subtask", "rmse", "train_rmse", "evaluations", "trial"]


@dataclass(frozen=True)
class Study:
    problems: Sequence[CmtlProblem]
    results: pd.DataFrame
    """A row for each problem, method, run and subtask, with its `rmse` and its whole `trial`."""

    def table(self) -> pd.DataFrame:
        """The mean test RMSE over the runs, for each problem, method and subtask."""
        return _summary(self.results, ["problem", "method", "subtask"])

    def overall(self) -> pd.DataFrame:
        """The same with each run averaged over its subtasks, as in the paper's Table 1."""
        runs = self.results.drop(columns="trial").groupby(["problem", "method", "run"], sort=False).mean()
        return _summary(runs.reset_index(), ["problem", "method"]).drop(columns="evaluations")


def run(
    problems: Sequence[CmtlProblem],
    methods: Sequence[str] | None = None,
    *,
    runs: int = 30,
    seed: int = 0,
    evaluations: int = EVALUATIONS,
    runner: Runner | None = None,
) -> Study:
    """Run k has the same seed whatever else is asked for, so a study can be extended or done in parts."""
    methods = choose("method", methods, METHODS)
    evolving = [method for method in methods if method in trials.EVOLVERS]
    plan = list(product(range(runs), range(len(problems)), evolving))
    calls = [(problems[at], trials.EVOLVERS[method], (seed, run), evaluations) for run, at, method in plan]
    evolved = (runner or Runner()).map("Evolving", trials.evolved, calls)
    done = dict(zip(plan, evolved, strict=True))
    for at, method in product(range(len(problems)), set(methods) - set(evolving)):
        done[0, at, method] = trials.baseline(problems[at], method)
    rows = []
    for (at, problem), method, run in product(enumerate(problems), methods, range(runs)):
        keys = {"problem": problem.name, "method": method, "run": run}
        rows += [keys | _outcome(trial) for trial in done.get((run, at, method), ())]
    return Study(problems, pd.DataFrame(rows, columns=_COLUMNS))


def _outcome(trial: trials.SubtaskTrial) -> dict[str, object]:
    return {
        "subtask": trial.timespan,
        "rmse": trial.test_rmse,
        "train_rmse": trial.train_rmse[-1],
        "evaluations": trial.evaluations[-1],
        "trial": trial,
    }


def _summary(results: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    summary = results.groupby(keys, sort=False, as_index=False).agg(
        rmse=("rmse", "mean"),
        ci95=("rmse", ci95),
        evaluations=("evaluations", "max"),
        train_rmse=("train_rmse", "mean"),
        train_ci95=("train_rmse", ci95),
        runs=("run", "size"),
    )
    # A baseline has no chance in it, whereas a single evolved run has an interval that is unknown.
    summary.loc[summary.method.isin(trials.BASELINES), ["ci95", "train_ci95"]] = 0.0
    return summary
