"""Comparing several forecasts on the cases that they share. A case is one start at one lead."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecasting.bands.outlook import Outlook
from forecasting.bands.spread import MEDIAN, Q10, Q90
from forecasting.predictors.inputs import lead_index
from forecasting.verification import metrics
from forecasting.verification.cases import ScoredCases

LEAST_SHARE = 0.5
"""An aid joins the shared sample only while this share of the cases is left."""


def _forecast_columns(
    outlook: Outlook, start: np.ndarray, lead_h: np.ndarray, observed_kt: np.ndarray
) -> dict[str, np.ndarray]:
    """One forecast of each case, and its scores."""
    quantiles_kt = outlook.quantiles_kt[start, lead_index(lead_h)].astype(float)
    return {
        "wind_kt": quantiles_kt[:, MEDIAN],
        "q10": quantiles_kt[:, Q10],
        "q90": quantiles_kt[:, Q90],
        "p_ri": outlook.p_rapid[start, 0],
        "error_kt": metrics.error(quantiles_kt[:, MEDIAN], observed_kt),
        "inside": metrics.inside_band(quantiles_kt, observed_kt),
    }


def per_case(cases: ScoredCases, leads_h: Sequence[int]) -> pd.DataFrame:
    """A row for each forecast of each case that has an outcome. `case` numbers the cases."""
    observed_kt = cases.observed_kt[:, lead_index(leads_h)]
    start, column = np.nonzero(np.isfinite(observed_kt))
    lead_h = np.asarray(leads_h)[column]
    known = cases.starts.iloc[start].rename(columns={"time": "base_time", "wind_kt": "start_kt"})
    known = known.assign(case=np.arange(len(start)), lead_h=lead_h, observed_kt=observed_kt[start, column])
    tables = [
        known.assign(forecast=name, **_forecast_columns(outlook, start, lead_h, known["observed_kt"].to_numpy()))
        for name, outlook in cases.forecasts.items()
    ]
    rows = pd.concat(tables, ignore_index=True).dropna(subset="wind_kt")
    return rows.assign(forecast=pd.Categorical(rows["forecast"], list(cases.forecasts)))


def common(rows: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The rows of `per_case` in the cases that all these forecasts have."""
    forecasts_given = rows["forecast"].isin(names).groupby(rows["case"]).transform("sum")
    return rows[forecasts_given == len(names)]


def shared_at_one_lead(rows: pd.DataFrame, aids: Sequence[str]) -> pd.DataFrame:
    """The rows of the shared sample. Aids join it, the most complete first, unless they would leave too little."""
    cases_of = {aid: set(rows.loc[rows["forecast"] == aid, "case"]) for aid in aids}
    kept, sparse = set(rows["case"]), []
    least = LEAST_SHARE * len(kept)
    for aid in sorted(aids, key=lambda aid: -len(cases_of[aid])):
        if len(kept & cases_of[aid]) >= least:
            kept &= cases_of[aid]
        else:
            sparse.append(aid)
    return rows[rows["case"].isin(kept) & ~rows["forecast"].isin(sparse)]


def mean_errors(rows: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The scores of each group of rows. A forecast without a band has no coverage."""
    groups = rows.assign(miss_kt=rows["error_kt"].abs()).groupby(list(by), observed=True)
    scores = groups.agg(
        cases=("case", "size"),
        storms=("storm", "nunique"),
        mae_kt=("miss_kt", "mean"),
        bias_kt=("error_kt", "mean"),
        coverage_80=("inside", "mean"),
    )
    return scores.reset_index().astype({"forecast": "str"})
