"""Errors by lead and group. Every row compares a method with the baselines on that method's own cases."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.bands.outlook import Outlook
from forecasting.predictors.inputs import SUBTASKS, lead_index
from forecasting.verification import metrics
from forecasting.verification.bootstrap import SAMPLE, Storms, ratio, with_interval
from forecasting.verification.cases import ScoredCases

GROUPINGS = ("basin", "subtask", "intensity")
Sums = dict[str, np.ndarray]
"""(stretch, lead) totals of each term. A stretch is the starts of one storm that are alike in every grouping."""


def _terms(cases: ScoredCases, outlook: Outlook, lead: int) -> dict[str, np.ndarray]:
    """What each start adds to each score at one lead."""
    observed_kt = cases.observed_kt[:, lead]
    median_kt, quantiles_kt = outlook.median_kt[:, lead], outlook.quantiles_kt[:, lead]
    terms = {
        "cases": np.ones(len(observed_kt)),
        "mae_kt": metrics.absolute_error(median_kt, observed_kt),
        "bias_kt": metrics.error(median_kt, observed_kt),
        "quantile_score_kt": metrics.quantile_score(quantiles_kt, observed_kt),
    }
    for percent in metrics.BANDS:
        terms[f"coverage_{percent}"] = metrics.inside_band(quantiles_kt, observed_kt, percent=percent)
    for name in (*methods.BASELINES[::-1], cases.tested):
        terms[f"{name}_mae_kt"] = metrics.absolute_error(cases.forecasts[name].median_kt[:, lead], observed_kt)
    is_case = np.isfinite(terms["mae_kt"])
    return {name: np.where(is_case, values, 0) for name, values in terms.items()}


def _sums(cases: ScoredCases, outlook: Outlook, leads_h: Sequence[int], stretch: np.ndarray) -> Sums:
    by_lead = [
        {name: np.bincount(stretch, values) for name, values in _terms(cases, outlook, lead).items()}
        for lead in lead_index(leads_h)
    ]
    return {name: np.column_stack([each[name] for each in by_lead]) for name in by_lead[0]}


def _scores(sums: Sums, rows: np.ndarray, storms: Storms) -> dict[str, np.ndarray]:
    side_by_side = np.hstack([each[rows] for each in sums.values()])
    totals = dict(zip(sums, np.split(storms.totals(side_by_side), len(sums), axis=1), strict=True))
    mean = {name: ratio(total, totals["cases"]) for name, total in totals.items()}
    return {
        "cases": totals["cases"][SAMPLE].astype(int),
        **with_interval("mae_kt", mean["mae_kt"]),
        **{name: values[SAMPLE] for name, values in mean.items() if name.endswith("_mae_kt")},
        **with_interval("bias_kt", mean["bias_kt"]),
        **with_interval("skill_persistence", 1 - ratio(mean["mae_kt"], mean["persistence_mae_kt"])),
        **with_interval("skill_cliper", 1 - ratio(mean["mae_kt"], mean["cliper_mae_kt"])),
        **with_interval("quantile_score_kt", mean["quantile_score_kt"]),
        **with_interval("coverage_80", mean["coverage_80"]),
        "coverage_50": mean["coverage_50"][SAMPLE],
        "coverage_90": mean["coverage_90"][SAMPLE],
    }


def _groups(stretches: pd.DataFrame) -> Iterator[tuple[str, str, np.ndarray]]:
    yield "all", "all", np.arange(len(stretches))
    for by in GROUPINGS:
        for group, rows in stretches.groupby(by).indices.items():
            yield by, str(group), rows


def errors(cases: ScoredCases, leads_h: Sequence[int]) -> pd.DataFrame:
    """`subtask` groups starts by the cascade that answered; `cascade` tries each on the same starts."""
    stretch = cases.starts.groupby(["storm", *GROUPINGS], sort=False).ngroup().to_numpy()
    stretches = cases.starts.iloc[np.unique(stretch, return_index=True)[1]]
    sums = {method: _sums(cases, outlook, leads_h, stretch) for method, outlook in cases.forecasts.items()}
    tables = []

    def add(method: str, by: str, group: str, scores: dict[str, np.ndarray]) -> None:
        tables.append(pd.DataFrame({"method": method, "by": by, "group": group, "lead_h": leads_h} | scores))

    for by, group, rows in _groups(stretches):
        storms = Storms.of(stretches["storm"].iloc[rows])
        for method in sums:
            add(method, by, group, _scores(sums[method], rows, storms))
    if cases.cascade and len(rows := np.flatnonzero(stretches["subtask"] == SUBTASKS[-1])):
        storms = Storms.of(stretches["storm"].iloc[rows])
        smaller = [_sums(cases, cases.cascade(subtask), leads_h, stretch) for subtask in SUBTASKS[:-1]]
        for subtask, each in zip(SUBTASKS, [*smaller, sums[cases.tested]], strict=True):
            add(cases.tested, "cascade", str(subtask), _scores(each, rows, storms))
    table = pd.concat(tables)
    return table[table["cases"] > 0].reset_index(drop=True)
