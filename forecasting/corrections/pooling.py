"""The voting runs of one class at each start, pooled as if they were one run."""

from dataclasses import dataclass

import numpy as np

from forecasting.guidance.runs import Runs, joined_to_now
from forecasting.guidance.votes import Votes
from forecasting.predictors.inputs import LEADS_H, STEP_H

FADE_H = 24
"""Past its last point, a run keeps its distance from the cascade, and its vote falls by a factor of e in this time."""
REMNANT_KT = 35
"""A run that ends below this wind forecasts dissipation. One that ends above it has only stopped."""


@dataclass(frozen=True)
class PooledRuns:
    """Weighted means over the voters. Arrays are (case, lead), but for `shares`."""

    presence: np.ndarray
    """1 where one of them reaches, fading to 0 beyond."""
    pull_kt: np.ndarray
    """Their wind less the cascade's."""
    offset_kt: np.ndarray
    """The present wind less theirs for the present time."""
    variance: np.ndarray
    """Of their winds, in square knots."""
    spread_kt: np.ndarray
    """Of their ensembles' members."""
    age_h: np.ndarray
    dissipated: np.ndarray
    """The share of them that have forecast the system's end."""
    shares: np.ndarray
    """(run, lead) each run's weight in these means."""


def _presence_and_shares(
    start: np.ndarray, weight: np.ndarray, beyond_h: np.ndarray, cases: int
) -> tuple[np.ndarray, np.ndarray]:
    fade = np.exp(-beyond_h / FADE_H) * (weight > 0)[:, None]
    faded_weight = weight[:, None] * fade
    presence, total = np.zeros((2, cases, len(LEADS_H)))
    np.maximum.at(presence, start, fade)
    np.add.at(total, start, faded_weight)
    return presence, faded_weight / np.maximum(total[start], 1e-12)


def pooled(runs: Runs, votes: Votes, weight: np.ndarray, cascade_kt: np.ndarray, wind_kt: np.ndarray) -> PooledRuns:
    """Pool the runs whose `weight` is above 0, given the cascade's (case, lead) medians and the present winds."""
    series_kt = joined_to_now(runs.wind_kt, wind_kt[runs.start])
    run_now_kt, run_ahead_kt = series_kt[:, :1], series_kt[:, 1:]
    pull_kt = run_ahead_kt - cascade_kt[runs.start]
    last_lead = np.maximum(np.isfinite(pull_kt).sum(axis=1, keepdims=True) - 1, 0)
    beyond_h = STEP_H * np.maximum(np.arange(len(LEADS_H)) - last_lead, 0)
    pull_kt = np.where(beyond_h > 0, np.take_along_axis(pull_kt, last_lead, 1), pull_kt)
    ends_as_remnant = np.take_along_axis(run_ahead_kt, last_lead, 1) < REMNANT_KT
    presence, shares = _presence_and_shares(runs.start, weight, beyond_h, len(cascade_kt))

    def mean(values: np.ndarray) -> np.ndarray:
        result = np.zeros(cascade_kt.shape)
        np.add.at(result, runs.start, shares * np.nan_to_num(values))
        return result

    mean_pull_kt = mean(pull_kt)
    return PooledRuns(
        presence=presence,
        pull_kt=mean_pull_kt,
        offset_kt=mean(wind_kt[runs.start, None] - run_now_kt),
        variance=mean((pull_kt - mean_pull_kt[runs.start]) ** 2),
        spread_kt=mean(votes.spread_kt[:, 1:]),
        age_h=mean(runs.age_h[:, None]),
        dissipated=mean((beyond_h > 0) & ends_as_remnant),
        shares=shares,
    )
