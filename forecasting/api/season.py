"""The season report."""

from dataclasses import replace

import pandas as pd

from forecasting.api.skill import in_seasons, synoptic_starts
from forecasting.api.tracks import Sources, load_tracks
from forecasting.desk import catalogue, stored_tracks
from forecasting.desk.database import Desk
from forecasting.guidance.runs import MAX_AGE_H
from forecasting.issuing import ledger
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.tracks import fixes
from forecasting.tracks.tables import GUIDANCE, Tracks
from forecasting.verification import season_cases
from forecasting.verification.availability import USUAL_DELAY_H
from forecasting.verification.season import SeasonReport, report


def desk_seasons() -> list[int]:
    """The seasons that have a storm on the desk, the latest first. A season ends on 30 June of its year."""
    return sorted(set(catalogue.desk_storms(Desk())["season"].tolist()), reverse=True)


def _from_desk(season: int | None) -> tuple[int, Tracks]:
    if not (seasons := desk_seasons()):
        raise InputError("The desk has no storm to report on. Add a storm first.")
    if season is not None and season not in seasons:
        raise InputError(f"The desk has no storm of season {season}. It has {', '.join(map(str, seasons))}.")
    season = season or seasons[0]
    storms = catalogue.desk_storms(Desk())
    return season, stored_tracks.desk_tracks(Desk(), storms.loc[storms["season"] == season, "key"].tolist())


def _from_files(season: int | None, tracks: Tracks) -> tuple[int, Tracks]:
    if tracks.fixes.empty:
        raise InputError("There is guidance but no observed fix to score it against. Add the storms' tracks.")
    if season is None:
        formed = tracks.fixes.groupby("storm")["time"].min()
        season = int(fixes.season(fixes.instants(formed)).max())
    return season, in_seasons(tracks, (season, season))


def season_report(
    sources: Sources | None = None,
    *,
    season: int | None = None,
    issued: bool = True,
    delay_h: float = USUAL_DELAY_H,
    options: ReadOptions | None = None,
) -> SeasonReport:
    """Compare the office's forecasts, the models and each aid over one season, on the cases that they share.

    `help(forecasting)` describes the other parameters.

    Args:
        sources: Tracks and guidance to score. The default is the desk's storms, with its issued forecasts.
        season: The year in which the season ends, on 30 June. The default is the latest.
        issued: Whether to score the issued forecasts. That narrows the sample to the starts which have one.
        delay_h: Hours that a model's run takes to arrive. Where a forecast was issued, the ledger says what had
            arrived.

    Returns:
        The tables `errors`, `sample`, `apart`, `storms`, `worst` and `rapid`, in 1-minute knots, with `notes` and
        `warnings` on what they rest on. docs/skill.md explains each.

    Example:
        >>> errors = forecasting.season_report(season=2027).errors
        >>> errors.loc[errors["forecast"] == "persistence", ["lead_h", "mae_kt"]].to_numpy().tolist()
        [[6.0, 7.5], [12.0, 15.0], [24.0, 30.0]]
    """
    if not 0 <= delay_h <= MAX_AGE_H:
        raise InputError(f"The delay of a model's run must be from 0 to {MAX_AGE_H} hours, not {delay_h:g}.")
    on_desk = sources is None
    season, tracks = _from_desk(season) if on_desk else _from_files(season, load_tracks(sources, options=options))
    issues: pd.DataFrame = ledger.issues(Desk()) if on_desk and issued else ledger.ISSUES.empty()
    issues = issues[issues["storm"].isin(tracks.fixes["storm"])]
    found = synoptic_starts(replace(tracks, guidance=GUIDANCE.empty()))
    return report(season, season_cases.make(tracks, found, issues, delay_h), delay_h, len(issues))
