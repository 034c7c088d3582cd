"""Verification of files, of the archive and of the desk."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from forecasting import methods
from forecasting.api.forecasts import opened
from forecasting.api.stores import Sources, load_tracks, log, with_final
from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.forecasts.starts import Starts, starts
from forecasting.issuing import ledger
from forecasting.model_files.model import Model, default_method
from forecasting.predictors.inputs import USUAL_LEADS_H
from forecasting.predictors.windows import usable
from forecasting.reading.formats.base import ReadOptions
from forecasting.support.errors import InputError
from forecasting.tracks.fixes import instants, season
from forecasting.tracks.tables import Tracks
from forecasting.verification import cases, expected, issued, scores
from forecasting.verification.scores import Verification

FIRST_REPORTING_SEASON = 2016
"""Every setting was chosen on the seasons before this."""
HINDSIGHT = "These forecasts were issued in hindsight, with later fixes on the desk. No other has a later fix yet."


def in_seasons(tracks: Tracks, seasons: tuple[int, int]) -> Tracks:
    first = tracks.fixes.drop_duplicates("storm")
    formed = season(instants(first["time"]))
    if (chosen := first[(formed >= seasons[0]) & (formed <= seasons[1])]).empty:
        covered = f" The tracks cover {formed.min()}-{formed.max()}." if len(formed) else ""
        raise InputError(f"No storm formed in those seasons.{covered}")
    return tracks.only(chosen["storm"])


def synoptic_starts(tracks: Tracks) -> Starts:
    """Only a start on the cycle has fixes at its leads."""
    return starts(replace(tracks, fixes=usable(tracks.fixes)), every_fix=True)


def _usual_methods(found: Starts, model: Model | None) -> list[str]:
    own = default_method(model)
    return [own] + [methods.CONSENSUS] * bool(own in methods.NETWORKS and found.is_guided.any())


def expected_skill() -> pd.DataFrame:
    """The measured errors of forecasts from real-time fixes. Nothing is scored now: the figures are shipped.

    Returns
    -------
    DataFrame
        A row for each `sample` ("fixes", "shear" or "guidance"), `basin` ("both", "SI" or "SP"), `forecast` and
        `lead_h`. The forecasts of one sample share their cases; those of two samples do not. `mae_kt` and `bias_kt`
        are in 1-minute knots, and `coverage_80` is the share of outcomes inside the 80% band.

    Examples
    --------
    >>> expected_skill().query("sample == 'shear'")["forecast"].unique().tolist()
    ['shear', 'fixes', 'cliper', 'persistence']
    """
    return expected.load()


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
        tracks, seasons = Tracks(catalogue.final_tracks(Desk())), seasons or (FIRST_REPORTING_SEASON, 9999)
    else:
        tracks = load_tracks(sources, options=with_final(options, final))
    tracks = in_seasons(tracks, seasons) if seasons else tracks
    found, actual = synoptic_starts(tracks), tracks.fixes
    if true_track:
        found = cases.with_true_tracks(found, tracks.fixes)
        log.warning("These forecasts were given the true future track, so they are better than any real one.")
    if truth is not None:
        actual = cases.under_same_ids(load_tracks(truth, options=with_final(options, True)).fixes, tracks.fixes)
    names = [method] if isinstance(method, str) else list(method or _usual_methods(found, model))
    return scores.summarise(cases.make(found, actual, names, model), leads_h)


def verify_desk(names: Sequence[str] = (methods.DEFAULT,), leads_h: Sequence[int] = USUAL_LEADS_H) -> Verification:
    """Score forecasts from the desk's real-time tracks, and their guidance, against their later fixes."""
    kept = catalogue.desk_storms(Desk())
    tracks = catalogue.desk_tracks(Desk(), kept.loc[~kept["final"], "key"])
    if tracks.fixes.empty:
        raise InputError("The desk has no real-time track yet. Add a storm first.")
    found = synoptic_starts(tracks)
    return scores.summarise(cases.make(found, tracks.fixes, [*_usual_methods(found, None), *names]), leads_h)


def verify_issued(leads_h: Sequence[int] = USUAL_LEADS_H) -> Verification:
    """Score the first forecast issued from each start against the desk's present fixes.

    Amendments and withdrawn forecasts are left out. So are those made in hindsight, unless there are no others.
    The `guidance` table sets forecasters' own forecasts beside the guidance that they had.
    """
    issues = ledger.issues(Desk())
    if issues["withdrawn"].all():
        raise InputError("No forecast has been issued yet." if issues.empty else "Every issued forecast is withdrawn.")
    found, hindsight = issued.scored(Desk(), issues)
    if hindsight:
        log.warning(HINDSIGHT)
    summary = scores.summarise(found, leads_h)
    guidance = issued.own_against_guidance(Desk(), issues, leads_h, hindsight=hindsight)
    return replace(summary, hindsight=hindsight, guidance=guidance)
