"""A forecaster's own forecast, its draft on the desk, and the office's aid name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pandas as pd

from forecasting.api.preparing import Choices, Prepared, prepare
from forecasting.api.tracks import Sources, log
from forecasting.desk import catalogue, office
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change
from forecasting.desk.loading import Entry
from forecasting.forecasts import ingredients
from forecasting.forecasts.starts import Starts
from forecasting.issuing import aid_names, drafts
from forecasting.issuing.beginnings import beginnings
from forecasting.model_files.model import Model
from forecasting.own_forecast.carrying import Units
from forecasting.own_forecast.forecast import OwnForecast, check, own_forecast
from forecasting.own_forecast.judgement import Judgement, Position, Wind
from forecasting.products.table import export_table
from forecasting.products.units import ExportUnits
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.user import LOGIN_NAME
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


def _typed_units(prepared: Prepared) -> Units:
    """The units in which the forecaster gives winds."""
    options = prepared.options or ReadOptions()
    factor = float(prepared.starts.fixes["factor"].iloc[0])
    return Units(options.unit or "kt", 10 if options.ten_minute else 1, factor)


def _judgement(prepared: Prepared, edits: Edits, kept: Entry | None, drafted: Judgement) -> Judgement:
    """The edits, laid over what they start from, or else over the draft."""
    units = _typed_units(prepared)
    beneath = drafted
    if edits.start_from:
        offered = beginnings(Desk(), kept, prepared.predict(), units)
        beneath = _beginning(edits.start_from, offered)
    judgement = edits.judgement(units).over(beneath)
    if judgement == Judgement():
        time = prepared.starts.fixes["time"].iloc[0]
        raise InputError(f"Nothing is drafted from {iso(time)}. Give a wind, a track or where to start from.")
    return judgement


def _following(prepared: Prepared, judgement: Judgement) -> OwnForecast:
    factor = _typed_units(prepared).factor
    check(prepared.starts, judgement, factor)
    return own_forecast(prepared.starts, judgement, factor, aid_name(), prepared.method, prepared.model)


def _redrafted(prepared: Prepared, edits: Edits, kept: Entry, author: str) -> OwnForecast:
    """The forecast that the edits make of the desk's draft, which is saved if they change it."""
    seen = drafts.drafts(Desk(), kept).get(prepared.starts.fixes["time"].iloc[0])
    drafted = seen.content.judgement if seen else Judgement()
    forecast = _following(prepared, _judgement(prepared, edits, kept, drafted))
    if seen:
        by_whom = f" by {seen.author}" if seen.author else ""
        log.info("The draft on the desk was saved at %s%s.", iso(seen.saved_at), by_whom)
    if seen is None or forecast.judgement != drafted:
        log.info("%s", drafts.save(Desk(), kept.key, forecast, seen, author))
    return forecast


def edited(prepared: Prepared, edits: Edits, author: str) -> OwnForecast:
    """The forecast that these edits give."""
    fix = prepared.starts.fixes.iloc[0]
    kept = prepared.entries.get(fix["storm"])
    _check_is_one(prepared.starts, edits, kept)
    if kept and edits.draft:
        forecast = _redrafted(prepared, edits, kept, author)
    else:
        forecast = _following(prepared, _judgement(prepared, edits, kept, Judgement()))
    log.info("Your own forecast, from %s. %s", iso(fix["time"]), ingredients.track(forecast, 0))
    return forecast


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
    author: str = LOGIN_NAME,
    units: ExportUnits | None = None,
) -> pd.DataFrame:
    """Make one storm's forecast pass through your own winds and track. Only `draft` stores anything.

    `help(forecasting)` describes the other parameters.

    Args:
        winds: Your winds by lead in hours, such as {24: 95}. They are 1-minute knots, unless `options` give a `unit` or
            `ten_minute`.
        track: A loaded aid whose track to follow, or "extrapolated".
        positions: Your latitude and longitude by lead in hours, such as {48: ("17.5S", "178.2W")}.
        start_from: What your values are laid over: an aid's name, "model", "cascade", "issued" (the last forecast
            issued) or "draft" (the last from an earlier start).
        draft: Lay your values over the desk's draft from this start, and save the result as the draft.

    Returns:
        The table of `forecast`, with the `lat` and `lon` at each lead, and your winds as they were given.

    Example:
        >>> table = forecasting.my_forecast(storm="Tessa", winds={24: 95}, positions={48: ("17.5S", "168.2E")})
        >>> by_lead = table.set_index("lead_h")
        >>> print(by_lead.loc[24, "wind_kt"], by_lead.loc[48, "lat"])
        95.0 -17.5
    """
    prepared = prepare(
        sources,
        storm=storm,
        at=at,
        method=method,
        model=model,
        agency=agency,
        options=options,
        choices=Choices(without),
        may_keep=True,
    )
    forecast = edited(prepared, Edits(winds, track, positions, start_from, draft), author)
    return export_table(forecast, units or ExportUnits())


def discard_draft(storm: str, *, at: str | datetime | None = None, author: str = LOGIN_NAME) -> Change:
    """Discard a desk storm's draft from one start.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> drafted = forecasting.my_forecast(storm="Tessa", winds={24: 95}, draft=True)
        >>> change = forecasting.discard_draft("Tessa")
        >>> forecasting.board()["cycle"].tolist()
        ['not issued']
    """
    kept = catalogue.on_desk(Desk(), storm)
    fix = prepare(storm=storm, at=at).starts.fixes.iloc[0]
    if (seen := drafts.drafts(Desk(), kept).get(fix["time"])) is None:
        raise InputError(f"{kept.title} has no draft from {iso(fix['time'])}, so nothing was discarded.")
    return drafts.discard(Desk(), kept.key, fix, seen, author)


def aid_name(name: str | None = None) -> str:
    """Get or set the name under which the office issues its own forecasts.

    Args:
        name: Four characters, which the desk remembers for everyone. Without it, nothing is changed.

    Returns:
        The name now in force, or a blank if there is none.

    Example:
        >>> forecasting.aid_name()
        ''
        >>> forecasting.aid_name("VMGD")
        'VMGD'
    """
    return office.aid_name(Desk()) if name is None else aid_names.choose(Desk(), name)
