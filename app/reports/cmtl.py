"""The report of `cyclocast experiment cmtl`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from forecasting.experiments.cmtl import CmtlProblem, Study

from . import cmtl_figures as figures
from .document import chart, document, table, text


def page(study: Study) -> str:
    results = study.results
    setting = (
        "One-step prediction from the last 3, 5 and 7 values, scaled to [0, 1]. Each cell is the test "
        "RMSE, averaged over the three timespans, with its 95% interval over the runs. Methods that end in "
        "“-paper” follow the recipe as published; the others predict the change, under a weight penalty."
    )
    if results.evaluations.any():
        setting += (
            f" Runs of each evolved method: {results.run.nunique()}."
            f" Evaluations for each subtask: up to {results.evaluations.max():,}."
        )
    sections = [part for problem in study.problems for part in _section(study, problem)]
    return document("Co-evolutionary multi-task learning", [text("p", setting), table(_overview(study)), *sections])


def _overview(study: Study) -> pd.DataFrame:
    overall = study.overall()
    overall["cell"] = list(map(_with_interval, overall.rmse, overall.ci95))
    grid = overall.pivot(index="problem", columns="method", values="cell")
    grid = grid.reindex(index=overall.problem.unique(), columns=overall.method.unique())
    return grid.reset_index().rename_axis(columns=None)


def _with_interval(mean: float, half_width: float) -> str:
    """The mean to three significant figures, and any interval to as many decimal places."""
    places = 2 - int(np.floor(np.log10(max(mean, 1e-6))))
    return f"{mean:.{places}f}" + (f" ±{half_width:.{places}f}" if half_width > 0 else "")


def _section(study: Study, problem: CmtlProblem) -> Iterator[str]:
    results = study.results[study.results.problem == problem.name]
    yield text("h2", problem.name)
    yield text("p", f"{len(problem.train):,} training windows and {len(problem.test):,} test windows.")
    yield text("h3", "Mean error, with 95% intervals")
    yield chart(figures.errors(Study([problem], results).table()))
    if results.evaluations.any():
        yield text("h3", "Convergence: median training error")
        yield chart(figures.convergence(results[results.evaluations > 0]))
    method = results.method.iloc[0]
    yield text("h3", f"Predictions of a typical run of {method}")
    yield chart(figures.predictions(_median_run(results[results.method == method]), problem.test.target))


def _median_run(results: pd.DataFrame) -> pd.DataFrame:
    ranked = results.groupby("run").rmse.mean().sort_values().index
    return results[results.run == ranked[len(ranked) // 2]]
