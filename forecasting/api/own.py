"""A forecaster's own forecast, its draft on the desk, and the office's aid name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pandas as pd

from forecasting.api import forecasts
from forecasting.api.stores import Sources, log
from forecasting.desk import catalogue, office
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change
from forecasting.desk.loading import Entry
from forecasting.forecasts import ingredients
from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import Starts
from forecasting.issuing import aid_names, drafts
from forecasting.issuing.beginnings import beginnings
from forecasting.model_files.model import Model
from forecasting.own_forecast import forecast as own
from forecasting.own_forecast.carrying import Units
from forecasting.own_forecast.forecast import OwnForecast
from forecasting.own_forecast.judgement import Judgement, Position, Wind
from forecasting.products.table import export_table
from forecasting.products.units import ExportUnits
from forecasting.reading.formats.base import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.wording import iso

Winds = Mapping[int, float | str]
Positions = Mapping[int, Sequence[float | str]]


@dataclass(frozen=True)
class Edits:
    """What a forecaster asks for. `my_forecast` describes the fields."""

    winds: Winds | None = None
    track: str | None = None
    positions: Positions | None = None
    start_from: str | None = None
    draft: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def judgement(self, units: Units) -> Judgement:
        winds = (Wind.read(lead_h, value, units.unit, units.minutes) for lead_h, value in (self.winds or {}).items())
        positions = (_position(lead_h, pair) for lead_h, pair in (self.positions or {}).items())
        return Judgement(tuple(winds), self.track or "", tuple(positions))


def _position(lead_h: int, pair: Sequence[float | str]) -> Position:
    if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
        raise InputError(f"The position at {lead_h} h must be a latitude and a longitude, such as 17.5S and 178.2W.")
    return Position.read(lead_h, *pair)


def _beginning(name: str, offered: dict[str, Judgement]) -> Judgement:
    for each, judgement in offered.items():
        if each.casefold() == name.casefold():
            return judgement
    raise InputError(f"There is no {name!r} to start from. Choose from: {', '.join(offered)}.")


def _check_is_one(start: Starts, edits: Edits, kept: Entry | None) -> None:
    if len(start) != 1:
        raise InputError(f"Your own forecast is of one storm, and there are {len(start)}. Name one.")
    if edits.draft and kept is None:
        raise InputError("Drafts are kept only for the desk's own storms. Save the storm to the desk, and name it.")


def made(
    start: Starts,
    edits: Edits,
    entries: dict[str, Entry],
    method: str | None,
    model: Model | None,
    options: ReadOptions | None,
    author: str,
) -> OwnForecast:
    """The forecast that these edits give. `entries` are the desk's storms, from before `start` was loaded."""
    kept = entries.get(start.fixes["storm"].iloc[0])
    _check_is_one(start, edits, kept)
    fix, options = start.fixes.iloc[0], options or ReadOptions()
    units = Units(options.unit or "kt", 10 if options.ten_minute else 1, float(fix["factor"]))
    seen = drafts.drafts(Desk(), kept).get(fix["time"]) if kept and edits.draft else None
    beneath = seen.content.judgement if seen else Judgement()
    if edits.start_from:
        beneath = _beginning(edits.start_from, beginnings(Desk(), kept, predict(start, method, model=model), units))
    if (judgement := edits.judgement(units).over(beneath)) == Judgement():
        raise InputError(f"Nothing is drafted from {iso(fix['time'])}. Give a wind, a track or where to start from.")
    own.check(start, judgement, units.factor)
    forecast = own.own_forecast(start, judgement, units.factor, office.aid_name(Desk()), method, model)
    if seen:
        log.info("The draft on the desk was saved at %s%s.", iso(seen.saved_at), seen.author and f" by {seen.author}")
    if kept and edits.draft and (seen is None or forecast.judgement != seen.content.judgement):
        log.info("%s", drafts.save(Desk(), kept.key, forecast, seen, author))
    log.info("Your own forecast, from %s. %s", iso(fix["time"]), ingredients.track(forecast, 0))
    return forecast


def desk_entries() -> dict[str, Entry]:
    """The desk's storms by id."""
    return {entry.storm: entry for entry in catalogue.desk_entries(Desk())}


def my_forecast(
    sources: Sources | None = None,
    *,
    storm: str | None = None,
    winds: Winds | None = None,
    track: str | None = None,
    positions: Positions | None = None,
    start_from: str | None = None,
    draft: bool = False,
    at: str | datetime | None = None,
    method: str | None = None,
    model: Model | str | Path | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
    without: Sequence[str] = (),
    author: str = "",
    units: ExportUnits | None = None,
) -> pd.DataFrame:
    """One storm's forecast through your own winds and track: the table of `forecast`, with positions.

    `winds` are by lead in hours, in 1-minute knots unless `options` give a `unit` or `ten_minute`. `track` is a
    loaded aid's name or "extrapolated", and `positions` are (latitude, longitude) by lead. They are laid over
    `start_from`: an aid's name, "model", "cascade", "issued" (the last issued) or "draft" (the last from an earlier
    start). With `draft`, they are laid over the desk's draft from this start, which is then saved.

    >>> my_forecast(storm="Tessa", winds={24: 95}, positions={48: ("17.5S", "178.2W")})  # doctest: +SKIP
    """
    seen = desk_entries() if sources is None else {}
    tracks = forecasts.tracks_for(sources, storm, at, False, agency, options)
    start = forecasts.find_starts(tracks, at, False, forecasts.Choices(without))
    edits = Edits(winds, track, positions, start_from, draft)
    forecast = made(start, edits, seen, method, forecasts.opened(model), options, author)
    return export_table(forecast, units or ExportUnits())


def discard_draft(storm: str, *, at: str | datetime | None = None, author: str = "") -> Change:
    """Discard a desk storm's draft from its latest fix, or its latest by `at`. It can be undone."""
    kept = catalogue.on_desk(Desk(), storm)
    fix = forecasts.find_starts(forecasts.tracks_for(None, storm, at, False, None, None), at, False).fixes.iloc[0]
    if (seen := drafts.drafts(Desk(), kept).get(fix["time"])) is None:
        raise InputError(f"{kept.title} has no draft from {iso(fix['time'])}, so nothing was discarded.")
    return drafts.discard(Desk(), kept.key, fix, seen, author)


def aid_name(name: str | None = None) -> str:
    """The four characters under which the office issues its own forecasts; blank if none. Give `name` to set it."""
    return office.aid_name(Desk()) if name is None else aid_names.choose(Desk(), name)
