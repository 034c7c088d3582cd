"""Scores for the chances of rapid intensification and of dissipation."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from forecasting.bands.outcomes import intensified_rapidly
from forecasting.bands.spread import RAPID
from forecasting.predictors.inputs import LEADS_H, lead_index
from forecasting.verification import metrics
from forecasting.verification.bootstrap import SAMPLE, Storms, ratio, with_interval
from forecasting.verification.cases import ScoredCases

ENDING_LEADS_H = (24, 48, 72, 120)
RELIABILITY_EDGES = (0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1)


def _events(cases: ScoredCases) -> Iterator[tuple[str, str, np.ndarray, np.ndarray]]:
    """Method, event, forecast chances and outcomes (NaN where unknown)."""
    rapid = intensified_rapidly(cases.starts["wind_kt"].to_numpy(), cases.observed_kt, cases.ended)
    for method, outlook in cases.forecasts.items():
        for column, (knots, lead_h) in enumerate(RAPID):
            yield method, f"{knots} kt in {lead_h} h", outlook.p_rapid[:, column], rapid[:, column]
        for lead in lead_index(ENDING_LEADS_H):
            yield method, f"dissipated by {LEADS_H[lead]} h", outlook.p_ended[:, lead], cases.ended[:, lead]


def _brier(chance: np.ndarray, outcome: np.ndarray, storms: Storms) -> dict[str, float]:
    score = metrics.brier_score(chance, outcome)
    terms = np.column_stack([np.ones_like(chance), chance, outcome, score])
    count, forecast, happened, total_score = storms.totals(np.where(np.isnan(score)[:, None], 0, terms)).T
    rate, brier = ratio(happened, count), ratio(total_score, count)
    brier_of_climatology = rate * (1 - rate)
    skill = with_interval("brier_skill", 1 - ratio(brier, brier_of_climatology))
    return {
        "cases": int(count[SAMPLE]),
        "forecast_rate": forecast[SAMPLE] / count[SAMPLE],
        "observed_rate": rate[SAMPLE],
        "brier": brier[SAMPLE],
        **{name: float(value) for name, value in skill.items()},
    }


def _reliability(chance: np.ndarray, outcome: np.ndarray) -> pd.DataFrame:
    known = pd.DataFrame({"chance": chance.astype(float), "outcome": outcome}).dropna()
    bins = known.groupby(np.searchsorted(RELIABILITY_EDGES[1:-1], known["chance"]))
    return bins.agg(cases=("chance", "size"), forecast_rate=("chance", "mean"), observed_rate=("outcome", "mean"))


def events(cases: ScoredCases) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The Brier scores and the reliability curves of the events whose outcome is known."""
    storms, scores, curves = Storms.of(cases.starts["storm"]), [], {}
    for method, event, chance, outcome in _events(cases):
        if np.isfinite(chance + outcome).any():
            scores.append({"method": method, "event": event, **_brier(chance, outcome, storms)})
            curves[method, event] = _reliability(chance, outcome)
    if not curves:
        return pd.DataFrame(), pd.DataFrame()
    return pd.DataFrame(scores), pd.concat(curves, names=["method", "event", "bin"]).reset_index().drop(columns="bin")
