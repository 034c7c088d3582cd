"""Which runs count towards the consensus. Each independent model votes once."""

from collections.abc import Iterator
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


def _outvoted(runs: Runs, age_h: np.ndarray, is_usable: np.ndarray) -> Iterator[tuple[int, int]]:
    """Each usable run that is not its family's voter at its start, and the run that is: the newest, then by role."""
    preference = np.array([list(Role).index(aid.role) for aid in runs.aid], int)
    best_first = np.lexsort((runs.name.astype(str), preference, age_h))
    voters: dict[tuple[int, str], int] = {}
    for run in best_first[is_usable[best_first]].tolist():
        voter = voters.setdefault((runs.start[run], runs.aid[run].family), run)
        if voter != run:
            yield run, voter


def _needless_consensus(runs: Runs, is_voting: np.ndarray) -> np.ndarray:
    """Another's consensus is made of the same models, so it counts only in place of them."""
    starts_with_models = runs.start[is_voting & runs.are(AidKind.SKILLED, AidKind.OFFICIAL)]
    return is_voting & runs.are(AidKind.CONSENSUS) & np.isin(runs.start, starts_with_models)


def votes(runs: Runs, unwanted: np.ndarray) -> Votes:
    """Each family's newest usable run votes, and shares that vote with the family's members.

    `unwanted` marks the runs that the forecaster left out.
    """
    reason = _unusable(runs, unwanted)
    age_h = runs.age_h + runs.facts("delay_h").astype(float)
    weight = np.array([KIND_WEIGHTS.get(aid.kind, 0) for aid in runs.aid]) * np.exp(-age_h / AGEING_H)
    spread_kt = runs.spread_kt.copy()
    for run, voter in _outvoted(runs, age_h, is_usable=reason == ""):
        if runs.members[run]:
            weight[[voter, run]] *= weight[voter] / (weight[voter] + weight[run])
            spread_kt[voter] = spread_kt[run]
        else:
            reason[run] = f"{runs.name[voter]} votes for its family"
    reason[_needless_consensus(runs, is_voting=reason == "")] = "a consensus of other aids"
    return Votes(np.where(reason == "", weight, 0), runs.are(AidKind.GLOBAL), spread_kt, reason)
