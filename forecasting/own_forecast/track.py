"""The track that a forecaster chose, bent through the positions that they gave."""

from itertools import pairwise

import numpy as np

from forecasting.forecasts.starts import Starts
from forecasting.guidance.paths import forecast_tracks
from forecasting.guidance.runs import HOURS
from forecasting.own_forecast.judgement import EXTRAPOLATED, Judgement, Position
from forecasting.predictors import path
from forecasting.predictors.inputs import LEADS_H
from forecasting.predictors.path import FORECAST_ERROR, GivenTrack, Path
from forecasting.support.errors import InputError
from forecasting.tracks.course import reach_km
from forecasting.tracks.fixes import distance_km, wrap

EDITED = "forecaster's"
"""The source of a track that has typed positions."""


def path_of(start: Starts) -> Path:
    """Where one start's storm is taken to go. It is NaN throughout if the fix has no position."""
    return path.expected(start.windows, start.given, moving=bool(start.windows.subtask[0] > 1))


def aid_tracks(start: Starts) -> dict[str, GivenTrack]:
    """The track of each loaded aid that has one to follow from this start."""
    each = (forecast_tracks(start.fixes, start.runs.take(start.runs.name == name)) for name in sorted(start.runs.name))
    return {source[0]: given for given, source in each if source[0]}


def track_name(start: Starts, typed: str) -> str:
    """A track's name as it is spelt, in whichever case it was typed."""
    names = [*aid_tracks(start), EXTRAPOLATED]
    for name in (typed, *names):
        if name in names and name.casefold() == typed.casefold():
            return name
    raise InputError(f"There is no {typed} track from this start. Choose from: {', '.join(names)}.")


def _on_named_track(start: Starts, typed: str) -> Starts:
    if (name := track_name(start, typed)) == EXTRAPOLATED:
        return start.with_track(GivenTrack.none(1), "")
    return start.with_track(aid_tracks(start)[name], name)


def _bent(start: Starts, positions: tuple[Position, ...]) -> GivenTrack:
    """The shift from the track grows evenly between typed positions, and after the last it stays as it is."""
    ahead = path_of(start)
    lat, lon = ahead.lat[0].astype(float), ahead.lon[0].astype(float)
    typed_h = [0, *(each.lead_h for each in positions)]
    at = np.searchsorted(HOURS, typed_h)
    typed_lat = [lat[0], *(each.lat for each in positions)]
    typed_lon = np.unwrap([lon[0], *(each.lon for each in positions)], period=360)
    lat += np.interp(HOURS, typed_h, typed_lat - lat[at])
    lon += np.interp(HOURS, typed_h, typed_lon - lon[at])
    is_typed = typed_h[-1] >= LEADS_H
    reaches = is_typed | np.isfinite(start.given.lat)
    error_rate = np.where(is_typed & np.isnan(start.given.error_rate), FORECAST_ERROR, start.given.error_rate)

    def while_it_reaches(by_lead: np.ndarray) -> np.ndarray:
        return np.where(reaches, by_lead, np.nan).astype(np.float32)

    return GivenTrack(while_it_reaches(lat[1:]), while_it_reaches(lon[1:]), while_it_reaches(error_rate))


def on_own_track(start: Starts, judgement: Judgement) -> Starts:
    """One start, on the track that the forecaster chose."""
    if (judgement.track or judgement.positions) and not start.windows.located[0]:
        raise InputError("This fix has no position, so it can have no track. Give the fix a position first.")
    chosen = _on_named_track(start, judgement.track) if judgement.track else start
    return chosen.with_track(_bent(chosen, judgement.positions), EDITED) if judgement.positions else chosen


def check_positions(start: Starts, positions: tuple[Position, ...]) -> None:
    """Refuse a position that no storm could reach from the one before."""
    here = Position(0, start.windows.lat[0, 0], wrap(start.windows.lon[0, 0]))
    for earlier, later in pairwise((here, *positions)):
        apart_km = distance_km(earlier.lat, earlier.lon, later.lat, later.lon)
        if apart_km > reach_km(later.lead_h - earlier.lead_h):
            other = f"the one at {earlier.lead_h} h" if earlier.lead_h else "the fix"
            raise InputError(
                f"The position at {later.lead_h} h is {apart_km:,.0f} km from {other}, "
                "and no cyclone moves so fast. Check it, and E or W."
            )
