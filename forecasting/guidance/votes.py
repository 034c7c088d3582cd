"""Which runs count towards the consensus. Each independent model votes once."""

from dataclasses import dataclass

import numpy as np

from forecasting.guidance.aids import AidKind, Role
from forecasting.guidance.runs import MAX_AGE_H, Runs

MEASURED_FAMILIES = ("FNV3", "GenCast")
"""The only models whose skill was measured. Every other is assumed to be like one of them, with these votes."""
KIND_WEIGHTS = {
    AidKind.OFFICIAL: 1.0,
    AidKind.SKILLED: 1.0,
    AidKind.CONSENSUS: 1.0,
    AidKind.OTHER: 0.5,
    AidKind.GLOBAL: 1.0,
}
AGEING_H = 24
"""Beside newer runs, a run's vote falls by a factor of e in this time."""
_NEVER = {
    AidKind.TRACK: "a consensus of tracks",
    AidKind.BASELINE: "a baseline",
    AidKind.CHANCE: "not a forecast of the expected wind",
    AidKind.OWN: "this office's own forecast",
}
BY_CHOICE = "at your request"


@dataclass(frozen=True)
class Votes:
    """One entry for each row of `Runs`."""

    weight: np.ndarray
    """Among the runs of its class at its start; 0 for one that is left out."""
    is_global: np.ndarray
    """Whether it is weighed as GenCast is. The others are weighed as FNV3 is."""
    spread_kt: np.ndarray
    """(pair, 1 + lead) from the members of its family, where those are loaded."""
    reason: np.ndarray
    """Why it is left out, or ""."""


def _unusable(runs: Runs, unwanted: np.ndarray) -> np.ndarray:
    reason = np.array([_NEVER.get(aid.kind, "") for aid in runs.aid], object)
    reason[(reason == "") & np.isnan(runs.wind_kt[:, 1:]).all(axis=1)] = "it gives no wind ahead"
    reason[runs.age_h > MAX_AGE_H] = f"older than {MAX_AGE_H} h"
    reason[unwanted] = BY_CHOICE
    return reason


def votes(runs: Runs, unwanted: np.ndarray) -> Votes:
    """Each family's newest usable run votes, and shares that vote with the family's members.

    `unwanted` marks the runs that the forecaster left out.
    """
    reason, age_h = _unusable(runs, unwanted), runs.age_h + runs.facts("delay_h").astype(float)
    weight = np.array([KIND_WEIGHTS.get(aid.kind, 0) for aid in runs.aid]) * np.exp(-age_h / AGEING_H)
    preference = np.array([list(Role).index(aid.role) for aid in runs.aid], int)
    spread_kt = runs.spread_kt.copy()
    voters: dict[tuple[int, str], int] = {}
    for pair in np.lexsort((runs.name.astype(str), preference, age_h)).tolist():
        if reason[pair] or (voter := voters.setdefault((runs.start[pair], runs.aid[pair].family), pair)) == pair:
            continue
        if runs.members[pair]:
            weight[[voter, pair]] *= weight[voter] / (weight[voter] + weight[pair])
            spread_kt[voter] = spread_kt[pair]
        else:
            reason[pair] = f"{runs.name[voter]} votes for its family"
    # Another's consensus is made of the same models, so it counts only in place of them.
    has_models = np.isin(runs.start, runs.start[(reason == "") & runs.are(AidKind.SKILLED, AidKind.OFFICIAL)])
    reason[(reason == "") & runs.are(AidKind.CONSENSUS) & has_models] = "a consensus of other aids"
    return Votes(np.where(reason == "", weight, 0), runs.are(AidKind.GLOBAL), spread_kt, reason)
