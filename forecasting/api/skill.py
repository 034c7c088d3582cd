"""Verification of files, of the archive and of the desk."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import MAXYEAR
from pathlib import Path

import pandas as pd

from forecasting import methods
from forecasting.api.models import opened
from forecasting.api.tracks import Sources, load_tracks, log, with_final
from forecasting.desk import catalogue, stored_tracks
from forecasting.desk.database import Desk
from forecasting.forecasts.starts import Starts, starts
from forecasting.issuing import ledger
from forecasting.model_files.model import Model, default_method
from forecasting.predictors.inputs import USUAL_LEADS_H
from forecasting.predictors.windows import usable
from forecasting.reading.options import ReadOptions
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
    earliest, latest = seasons
    chosen = first[(formed >= earliest) & (formed <= latest)]
    if chosen.empty:
        covered = f" The tracks cover {formed.min()}-{formed.max()}." if len(formed) else ""
        raise InputError(f"No storm formed in those seasons.{covered}")
    return tracks.only(chosen["storm"])


def synoptic_starts(tracks: Tracks) -> Starts:
    """Only a start on the cycle has fixes at its leads."""
    return starts(replace(tracks, fixes=usable(tracks.fixes)), every_fix=True)


def _usual_methods(found: Starts, model: Model | None) -> list[str]:
    from_fixes = default_method(model)
    has_consensus = from_fixes in methods.NETWORKS and found.is_guided.any()
    return [from_fixes, methods.CONSENSUS] if has_consensus else [from_fixes]


def expected_skill() -> pd.DataFrame:
    """Give the measured errors of forecasts from real-time fixes. The figures are shipped: nothing is scored now.

    Returns:
        A row for each `sample` ("fixes", "shear" or "guidance"), `basin` ("both", "SI" or "SP"), `forecast` and
        `lead_h`. The forecasts of one sample share their cases; those of two samples do not. `mae_kt` and `bias_kt` are
        in 1-minute knots, and `coverage_80` is the share of outcomes inside the 80% band.

    Source:
        docs/skill.md says how each sample was drawn and scored.

    Example:
        >>> forecasting.expected_skill().query("sample == 'shear'")["forecast"].unique().tolist()
        ['shear', 'fixes', 'cliper', 'persistence']
    """
    return expected.load()


def _tracks_to_score(sources: Sources | None, seasons: tuple[int, int] | None, options: ReadOptions | None) -> Tracks:
    if sources is None:
        final_tracks = Tracks(stored_tracks.final_tracks(Desk()))
        return in_seasons(final_tracks, seasons or (FIRST_REPORTING_SEASON, MAXYEAR))
    tracks = load_tracks(sources, options=options)
    return in_seasons(tracks, seasons) if seasons else tracks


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
    """Forecast from every fix, and score that beside persistence and CLIPER on identical cases. Stores nothing.

    `help(forecasting)` describes the other parameters.

    Args:
        sources: Tracks and guidance to forecast from. The default is the final tracks of the archive and the desk.
        truth: Final tracks to score against. The default is the later fixes of `sources`.
        seasons: The first and the last season to score. Without `sources`, the default is 2016 onward.
        method: One method, or a list of them.
        leads_h: The leads to score, in hours: multiples of 6, up to 120.
        true_track: Give each forecast its storm's real future positions, to measure what a perfect track is worth.

    Returns:
        Three tables. `errors` has the mean absolute error and the bias in knots, by method and lead. `events` scores
        the chances, and `reliability` sets them beside how often the event came.

    Example:
        >>> errors = forecasting.verify(fixes, leads_h=[12]).errors
        >>> errors.query("method == 'persistence' and by == 'all'")["mae_kt"].tolist()
        [15.0]
    """
    model = opened(model)
    tracks = _tracks_to_score(sources, seasons, with_final(options, final))
    found = synoptic_starts(tracks)
    if true_track:
        found = cases.with_true_tracks(found, tracks.fixes)
        log.warning("These forecasts were given the true future track, so they are better than any real one.")
    actual = tracks.fixes
    if truth is not None:
        final_tracks = load_tracks(truth, options=with_final(options, True))
        actual = cases.under_same_ids(final_tracks.fixes, tracks.fixes)
    names = [method] if isinstance(method, str) else list(method or _usual_methods(found, model))
    return scores.summarise(cases.make(found, actual, names, model), leads_h)


def verify_desk(names: Sequence[str] = (methods.DEFAULT,), leads_h: Sequence[int] = USUAL_LEADS_H) -> Verification:
    """Score forecasts from the desk's real-time tracks, and their guidance, against their later fixes."""
    kept = catalogue.desk_storms(Desk())
    tracks = stored_tracks.desk_tracks(Desk(), kept.loc[~kept["final"], "key"])
    if tracks.fixes.empty:
        raise InputError("The desk has no real-time track yet. Add a storm first.")
    found = synoptic_starts(tracks)
    return scores.summarise(cases.make(found, tracks.fixes, [*_usual_methods(found, None), *names]), leads_h)


def verify_issued(leads_h: Sequence[int] = USUAL_LEADS_H) -> Verification:
    """Score the first forecast issued from each start against the desk's present fixes.

    Amendments and withdrawn forecasts are left out. So are those made in hindsight, unless there are no others.

    Args:
        leads_h: The leads to score, in hours: multiples of 6, up to 120.

    Returns:
        The tables of `verify`, and `guidance`, which sets forecasters' own forecasts beside the guidance that they had.
        `hindsight` is true if the forecasts were issued after their outcomes could be seen.

    Example:
        >>> receipts = forecasting.issue("Tessa")
        >>> change = forecasting.set_fix("Tessa", "2027-01-25T06:00Z", wind=70, lat=-15.5, lon=170.0)
        >>> errors = forecasting.verify_issued(leads_h=[6]).errors
        >>> errors.query("method == 'persistence' and by == 'all'")["mae_kt"].tolist()
        [5.0]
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
