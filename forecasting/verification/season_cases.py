"""A season's cases: what the office issued, and what the models and aids would have given at the same starts."""

import json

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.bands.outlook import Outlook
from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import Starts
from forecasting.guidance.aids import AidKind
from forecasting.issuing import ledger
from forecasting.tracks.tables import Tracks
from forecasting.verification import cases
from forecasting.verification.availability import Recorded, available_runs
from forecasting.verification.issued import first_standing

OFFICE = "issued"


def scored_issues(issues: pd.DataFrame, found: Starts, observed_kt: np.ndarray) -> pd.DataFrame:
    """The first that stands from each `start` with an outcome. Hindsight counts only for want of any other."""
    with_outcome = np.flatnonzero(np.isfinite(observed_kt).any(axis=1))
    starts = found.fixes.iloc[with_outcome][["storm", "time"]].assign(start=with_outcome)
    first = first_standing(issues).merge(starts.rename(columns={"time": "base_time"}), on=["storm", "base_time"])
    first = first.drop_duplicates("start", keep="last")  # A storm that has left the desk may have had the same id.
    return first if first["hindsight"].all() else first[~first["hindsight"]]


def _recorded(issues: pd.DataFrame) -> Recorded:
    """Desk format 1 kept no inputs."""
    inputs_at = dict(zip(issues["start"], map(json.loads, issues["inputs"]), strict=True))
    return {
        start: {aid["aid"]: aid["age_h"] for aid in inputs["aids"]} for start, inputs in inputs_at.items() if inputs
    }


def _office(issues: pd.DataFrame, start_count: int) -> dict[str, Outlook]:
    if issues.empty:
        return {}
    outlook = Outlook.blank(start_count)
    outlook.put(issues["start"].to_numpy(), ledger.outlooks(issues)[OFFICE])
    return {OFFICE: outlook}


def _models_and_aids(found: Starts) -> dict[str, Outlook]:
    ours = [methods.CONSENSUS, methods.DEFAULT] if found.is_guided.any() else [methods.DEFAULT]
    runs = found.runs.take(~found.runs.are(AidKind.OWN, AidKind.CHANCE, AidKind.TRACK))
    return (
        {name: predict(found, name).outlook for name in ours}
        | cases.aid_outlooks(runs, len(found))
        | {name: predict(found, name).outlook for name in methods.BASELINES}
    )


def make(tracks: Tracks, found: Starts, issues: pd.DataFrame, delay_h: float) -> cases.ScoredCases:
    """`found` are the starts of `tracks`, and `issues` a table of `ledger.ISSUES`. An aid's lead 0 is no outcome."""
    observed_kt, ended = cases.outcomes(found.fixes, tracks.fixes[~tracks.fixes["stand_in"]])
    issues = scored_issues(issues, found, observed_kt)
    found = found.with_runs(available_runs(found.fixes, tracks.guidance, _recorded(issues), delay_h))
    ledger_entries = issues.set_index("start")[["number", "hindsight"]].astype({"number": "Int64"})
    starts = cases.grouped(found.fixes, found.windows.subtask).assign(
        name=found.fixes["name"],
        ten_minute_factor=found.fixes["factor"],
        final=found.fixes["final"],
        issue=ledger_entries["number"],
        hindsight=ledger_entries["hindsight"].reindex(found.fixes.index, fill_value=False),
    )
    return cases.ScoredCases(starts, observed_kt, ended, _office(issues, len(found)) | _models_and_aids(found))
