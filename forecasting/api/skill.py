"""Verification of files, of the archive and of the desk."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from forecasting import methods
from forecasting.api.forecasts import opened
from forecasting.api.stores import Sources, log, read_tracks, with_final
from forecasting.desk import catalogue, issued
from forecasting.desk.database import Desk
from forecasting.errors import InputError
from forecasting.models.model import Model
from forecasting.prediction.predict import default_method
from forecasting.prediction.starts import starts
from forecasting.predictors.inputs import USUAL_LEADS_H
from forecasting.tracks import fixes as tracks
from forecasting.tracks.readers.base import ReadOptions
from forecasting.tracks.selection import one_track
from forecasting.verification import cases, scores
from forecasting.verification.scores import Verification

FIRST_REPORTING_SEASON = 2016
"""Every setting was chosen on the seasons before this."""


def _in_seasons(fixes: pd.DataFrame, seasons: tuple[int, int]) -> pd.DataFrame:
    formed = tracks.season(tracks.instants(fixes.groupby("storm")["time"].transform("min")))
    chosen = fixes[(formed >= seasons[0]) & (formed <= seasons[1])]
    if chosen.empty:
        raise InputError(f"No storm formed in those seasons. The tracks cover {formed.min()}-{formed.max()}.")
    return chosen


def verify(
    sources: Sources | None = None,
    *,
    truth: Sources | None = None,
    seasons: tuple[int, int] | None = None,
    method: str | Sequence[str] | None = None,
    model: Model | str | Path | None = None,
    leads_h: Sequence[int] = USUAL_LEADS_H,
    final: bool = False,
    true_track: bool = False,
    options: ReadOptions | None = None,
) -> Verification:
    """Forecast from every fix, and score that against the later fixes, or against those in `truth`.

    Without files it scores the final tracks since 2016. `true_track` hands each forecast its storm's
    real future positions, to measure what a perfect track forecast would be worth.
    """
    model = opened(model)
    if sources is None:
        fixes, seasons = catalogue.final_tracks(Desk()), seasons or (FIRST_REPORTING_SEASON, 9999)
    else:
        fixes = read_tracks(sources, options=with_final(options, final))
    fixes = _in_seasons(fixes, seasons) if seasons else fixes
    found = starts(fixes, every_fix=True)
    if true_track:
        found = cases.with_true_tracks(found, fixes)
        log.warning("These forecasts were given the true future track, so they are better than any real one.")
    actual = (
        fixes if truth is None else cases.under_same_ids(read_tracks(truth, options=with_final(options, True)), fixes)
    )
    names = [method] if isinstance(method, str) else list(method or [default_method(model)])
    return scores.summarise(cases.make(found, actual, names, model), leads_h)


def verify_desk(names: Sequence[str] = (methods.DEFAULT,), leads_h: Sequence[int] = USUAL_LEADS_H) -> Verification:
    """Score forecasts from the desk's real-time tracks, and their guidance, against their later fixes."""
    kept = catalogue.desk_storms(Desk())
    fixes = one_track(catalogue.desk_tracks(Desk(), list(kept.loc[~kept["final"], "storm"]))).fixes
    if fixes.empty:
        raise InputError("The desk has no real-time track yet. Add a storm first.")
    return scores.summarise(cases.make(starts(fixes, every_fix=True), fixes, list(names)), leads_h)


def verify_issued(leads_h: Sequence[int] = USUAL_LEADS_H) -> Verification:
    """Score the forecasts issued to the desk against its present fixes. A reissue replaces the one before."""
    desk = Desk()
    table, outlooks = issued.issued(desk)
    if table.empty:
        raise InputError("No forecast has been issued yet. Issue one from the Forecast page, or with --issue.")
    table = table.drop_duplicates(["storm", "base_time"], keep="last").rename(columns={"base_time": "time"})
    truth = one_track(pd.concat([catalogue.track(desk, storm) for storm in table["storm"].unique()])).fixes
    observed_kt, ended = cases.outcomes(table, truth)
    forecasts = {name: outlook.take(table.index.to_numpy()) for name, outlook in outlooks.items()}
    groups = cases.grouped(table, table["subtask"].to_numpy()).reset_index(drop=True)
    return scores.summarise(cases.Cases(groups, observed_kt, ended, forecasts), leads_h)
