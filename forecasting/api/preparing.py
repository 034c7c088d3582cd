"""From what is asked for to all that a forecast is made from: the tracks, the starts and the model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import pandas as pd

from forecasting.api.models import opened
from forecasting.api.tracks import Sources, load_tracks
from forecasting.desk import catalogue, stored_tracks
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.starts import Starts, starts
from forecasting.guidance.runs import MAX_AGE
from forecasting.model_files.model import Model
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.times import utc
from forecasting.support.errors import InputError
from forecasting.tracks.tables import Tracks
from forecasting.tracks.units import MAX_SHEAR_KT

_AIDS_LISTED = 40


@dataclass(frozen=True)
class Choices:
    """What a forecaster can vary in a forecast without saving anything."""

    without: Sequence[str] = ()
    """Aids, or their families, to leave out."""
    shear_kt: float | None = None
    """In place of the present shear."""
    later_shear_kt: float | None = None
    """What the shear is to reach in a day, and then keep."""
    follow_tracks: bool = True

    def __post_init__(self) -> None:
        for shear_kt in (self.shear_kt, self.later_shear_kt):
            if shear_kt is not None and not 0 <= shear_kt <= MAX_SHEAR_KT:
                raise InputError(f"Shear must be from 0 to {MAX_SHEAR_KT} kt, not {shear_kt}.")


@dataclass(frozen=True)
class Prepared:
    """All that a forecast is made from."""

    tracks: Tracks
    starts: Starts
    method: str | None
    model: Model | None
    options: ReadOptions | None
    entries: dict[str, Entry]
    """The desk's storms by id, from before `tracks` were loaded. Empty unless the forecast may be kept."""

    def predict(self) -> Forecast:
        return predict(self.starts, self.method, model=self.model)


def _check_are_loaded(aids: Sequence[str], found: Starts) -> None:
    for aid in aids:
        if not found.runs.called([aid]).any():
            loaded = sorted(set(found.runs.name))[:_AIDS_LISTED]
            raise InputError(
                f"There is no aid {aid!r} to leave out. The aids loaded are: {', '.join(loaded) or 'none'}."
            )


def find_starts(tracks: Tracks, at: pd.Timestamp | None, every_fix: bool, choices: Choices | None = None) -> Starts:
    if at is not None and every_fix:
        raise InputError("Choose either one start time or every fix.")
    choices = choices or Choices()
    without = [choices.without] if isinstance(choices.without, str) else choices.without
    found = starts(tracks, at, every_fix=every_fix, follow_tracks=choices.follow_tracks, without=without)
    _check_are_loaded(without, found)
    if choices.shear_kt is None and choices.later_shear_kt is None:
        return found
    return replace(found, shear=found.shear.tried(choices.shear_kt, choices.later_shear_kt))


def prepare(
    sources: Sources | None = None,
    *,
    storm: str | None = None,
    at: str | datetime | None = None,
    every_fix: bool = False,
    method: str | None = None,
    model: Model | str | Path | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
    choices: Choices | None = None,
    archive: bool = False,
    may_keep: bool = False,
) -> Prepared:
    """Load the tracks, with only as much of the desk's guidance as the starts can use.

    Args:
        archive: Take every bundled storm, in place of `sources` or `storm`.
        may_keep: The forecast may be drafted or issued, so the desk must be able to tell if a storm changes meanwhile.
    """
    entries = catalogue.desk_entries(Desk()) if may_keep and sources is None else []
    time = None if at is None else utc(at)
    if archive:
        tracks = stored_tracks.bundled_tracks(Desk())
    else:
        runs_within = None if every_fix else MAX_AGE
        tracks = load_tracks(sources, storm=storm, agency=agency, options=options, at=time, runs_within=runs_within)
    found = find_starts(tracks, time, every_fix, choices)
    by_id = {entry.storm: entry for entry in entries}
    return Prepared(tracks, found, method, opened(model), options, by_id)
