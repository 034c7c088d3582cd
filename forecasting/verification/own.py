"""Forecasters' own forecasts beside the guidance that they had, on identical cases."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from forecasting.issuing import ledger
from forecasting.predictors.inputs import LEADS_H, lead_index
from forecasting.verification import metrics
from forecasting.verification.bootstrap import SAMPLE, Storms, ratio, with_interval

TIE_KT = 0.5
"""Errors that differ by less than this are equal, as forecasters round."""


def _guidance_kt(issues: pd.DataFrame) -> dict[str, np.ndarray]:
    """By name, (issue, lead) winds: NaN where the forecaster did not have that guidance."""
    found: dict[str, np.ndarray] = {}
    for row, inputs in enumerate(issues["inputs"]):
        for name, wind_kt in json.loads(inputs)["guidance_kt"].items():
            found.setdefault(name, np.full((len(issues), len(LEADS_H)), np.nan))[row] = np.array(wind_kt, float)
    return found


def _scores(own_miss_kt: np.ndarray, their_miss_kt: np.ndarray, storms: Storms) -> dict[str, np.ndarray]:
    gain_kt = their_miss_kt - own_miss_kt
    shared = np.isfinite(gain_kt)
    terms = shared, own_miss_kt, their_miss_kt, gain_kt > TIE_KT, gain_kt < -TIE_KT
    cases, own_kt, their_kt, better, worse = (storms.totals(np.where(shared, each, 0.0)) for each in terms)
    return {
        "cases": cases[SAMPLE].astype(int),
        "own_mae_kt": ratio(own_kt, cases)[SAMPLE],
        "guidance_mae_kt": ratio(their_kt, cases)[SAMPLE],
        **with_interval("gain_kt", ratio(their_kt - own_kt, cases)),
        "better": better[SAMPLE].astype(int),
        "worse": worse[SAMPLE].astype(int),
    }


def _tables(issues: pd.DataFrame, observed_kt: np.ndarray, leads_h: Sequence[int]) -> Iterator[pd.DataFrame]:
    leads, storms = lead_index(leads_h), Storms.of(issues["storm"])
    own_miss_kt = metrics.absolute_error(ledger.outlooks(issues)["issued"].median_kt, observed_kt)[:, leads]
    for name, wind_kt in _guidance_kt(issues).items():
        scores = _scores(own_miss_kt, metrics.absolute_error(wind_kt, observed_kt)[:, leads], storms)
        yield pd.DataFrame({"guidance": name, "lead_h": leads_h} | scores)


def against_guidance(issues: pd.DataFrame, observed_kt: np.ndarray, leads_h: Sequence[int]) -> pd.DataFrame:
    """A row for each guidance and lead, on the cases that it shares with these own forecasts of `ledger.ISSUES`.

    `gain_kt` is the guidance's mean error less the forecaster's, in 1-minute knots: above 0, the forecaster won.
    """
    if issues.empty:
        return pd.DataFrame()
    table = pd.concat(_tables(issues, observed_kt, leads_h))
    return table[table["cases"] > 0].reset_index(drop=True)
