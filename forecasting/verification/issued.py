"""Issued forecasts set beside what happened."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecasting.desk import stored_tracks
from forecasting.desk.database import Desk
from forecasting.issuing import ledger
from forecasting.predictors.inputs import LEADS_H
from forecasting.verification import cases, own


def _truth(desk: Desk, key: int, storm: str, agency: str | None, factor: float | None) -> pd.DataFrame:
    """The track that a forecast was issued on and, where that has no fix, the working track. Lead 0 is no truth."""
    if not key:
        return stored_tracks.bundled_tracks(desk, storm).fixes
    own, working = (stored_tracks.kept_fixes(desk, key, each, factor) for each in (agency, None))
    both = pd.concat([own, working])
    return both[~both["stand_in"]].drop_duplicates("time").assign(storm=storm)


def outcomes(desk: Desk, issues: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """`ScoredCases.observed_kt` and `ScoredCases.ended` for a table of `ledger.ISSUES`."""
    observed_kt, ended = np.full((2, len(issues), len(LEADS_H)), np.nan)
    by_track = issues.groupby(["key", "storm", "agency", "factor"], dropna=False)
    for (key, storm, agency, factor), rows in by_track.indices.items():
        label = None if pd.isna(agency) else agency or "own"
        truth = _truth(desk, key, storm, label, None if math.isnan(factor) else factor)
        observed_kt[rows], ended[rows] = cases.outcomes(issues.iloc[rows].rename(columns={"base_time": "time"}), truth)
    return observed_kt, ended


def first_standing(issues: pd.DataFrame) -> pd.DataFrame:
    return issues[~issues["withdrawn"]].drop_duplicates(["key", "storm", "base_time"]).reset_index(drop=True)


def scored(desk: Desk, issues: pd.DataFrame) -> tuple[cases.ScoredCases, bool]:
    """The first forecast that stands from each start, and whether those were made in hindsight.

    Hindsight is no test of skill, so it is scored only while there is nothing else to score.
    """
    first = first_standing(issues)
    observed_kt, ended = outcomes(desk, first)
    on_time = ~first["hindsight"].to_numpy()
    hindsight = bool(np.isnan(observed_kt[on_time]).all() and not on_time.all())
    rows = ~on_time if hindsight else on_time
    chosen = first[rows].rename(columns={"base_time": "time"}).reset_index(drop=True)
    groups = cases.grouped(chosen, chosen["subtask"].to_numpy())
    return cases.ScoredCases(groups, observed_kt[rows], ended[rows], ledger.outlooks(chosen)), hindsight


def own_against_guidance(desk: Desk, issues: pd.DataFrame, leads_h: Sequence[int], *, hindsight: bool) -> pd.DataFrame:
    """The forecasters' first from each start. Those made in hindsight count only if the other scores are of such."""
    first = first_standing(issues[issues["own"]])
    first = first[first["hindsight"] == hindsight].reset_index(drop=True)
    return own.against_guidance(first, outcomes(desk, first)[0], leads_h)
