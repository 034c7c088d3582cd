"""The runs that a forecaster had at each start. A model's run arrives hours after the time from which it begins."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecasting.guidance.aids import Aid, AidKind
from forecasting.guidance.runs import Runs, latest_runs
from forecasting.support import array_records

USUAL_DELAY_H = 6
_PROMPT_KINDS = (AidKind.OFFICIAL, AidKind.CONSENSUS, AidKind.TRACK, AidKind.BASELINE)
_STATISTICAL_FAMILIES = ("SHIPS", "LGEM")
Recorded = Mapping[int, Mapping[str, float]]
"""For each start at which a forecast was issued, the age in hours of each aid that was on the desk."""


def _is_prompt(aid: Aid) -> bool:
    """Whether it is made within its own cycle. An interpolated copy is, as it comes from an earlier run."""
    return aid.kind in _PROMPT_KINDS or aid.family in _STATISTICAL_FAMILIES or aid.delay_h > 0


def _least_ages_h(runs: Runs, recorded: Recorded, delay_h: float) -> np.ndarray:
    """For each row; NaN for an aid that the forecaster did not have."""

    def least_age_h(start: int, name: str, aid: Aid) -> float:
        if start in recorded:
            return recorded[start].get(name, np.nan)
        return 0 if _is_prompt(aid) else delay_h

    return np.array(list(map(least_age_h, runs.start.tolist(), runs.name, runs.aid)), float)


def available_runs(start_fixes: pd.DataFrame, guidance: pd.DataFrame, recorded: Recorded, delay_h: float) -> Runs:
    """The runs that the ledger recorded; at other starts, those that had had `delay_h` in which to arrive."""
    ages_h = _least_ages_h(latest_runs(start_fixes, guidance), recorded, delay_h)
    parts = [Runs.none()]
    for age_h in np.unique(ages_h[np.isfinite(ages_h)]):
        runs = latest_runs(start_fixes, guidance, age_h)
        parts.append(runs.take(_least_ages_h(runs, recorded, delay_h) == age_h))
    joined = array_records.concatenate(parts)
    return joined.take(np.argsort(joined.start, kind="stable"))
