"""Landfall and the threatened places as HTML, for the Forecast page and the briefing alike."""

from collections.abc import Iterable
from html import escape
from typing import Any

import pandas as pd

from forecasting.predictors.inputs import LEADS_H
from forecasting.support.wording import percent
from forecasting.threats.assessment import Threats
from forecasting.threats.at_places import LEAST_CHANCE
from forecasting.threats.gazetteer import CREDIT
from forecasting.tracks.radii import THRESHOLDS_KT
from forecasting.tracks.units import PER_KNOT, whole

from ..colours import GALES, faded
from ..display import Display, moment
from ..snapshots.threats import NOTABLE, PLACE_TILES, leading
from .elements import NEUTRAL, Cell, note, sentences, table, tile, unbroken

PLACES_SHOWN, COASTS_SHOWN = 6, 3
_WITHIN = f"within {LEADS_H[-1]} h"
_PLACE_HEADING = ("Place", "Gale", "Storm", "Hurricane", "Earliest gales", "Likeliest onset", "Closest approach")
_COAST_HEADING = ("Coast", "Chance", "Wind", "80% band", "Earliest", "Likeliest", "Latest")


def _hour(time: pd.Timestamp) -> str:
    return unbroken(moment(time))


def _times(coast: Any) -> list[str]:
    """Whole hours, with the window rounded outwards."""
    return [_hour(coast.earliest.floor("h")), _hour(coast.likeliest.round("h")), _hour(coast.latest.ceil("h"))]


def _gales_begin(time: pd.Timestamp, threats: Threats) -> str:
    return "now" if time <= threats.base_time else _hour(time.floor("h"))


def _band(coast: Any, display: Display) -> str:
    return f"{display.text(coast.q10)}–{display.text(coast.q90)}"


def _landfall_tile(threats: Threats, display: Display, prefix: str) -> str:
    landfall = threats.landfall
    title = f"{prefix}{'Ashore now. Another landfall' if landfall.is_ashore else 'Landfall'} {_WITHIN}"
    if landfall.coasts.empty:
        return tile(title, percent(landfall.chance), "on any land", "No single coast is at much risk.", NEUTRAL)
    coast = next(landfall.coasts.itertuples())
    earliest, _, latest = _times(coast)
    return tile(
        f"{title}: {percent(landfall.chance)} on any land",
        percent(coast.chance),
        coast.where,
        f"{earliest} to {latest} · {display.text(coast.wind_kt)} {display.label}, 80% band {_band(coast, display)}",
        display.colour(display.category(coast.wind_kt)) if coast.chance >= NOTABLE else NEUTRAL,
    )


def _place_tile(place: Any, threats: Threats) -> str:
    is_later = place.likeliest_onset > threats.base_time
    return tile(
        _named(place),
        percent(place.p34),
        f"gales, onset {_hour(place.likeliest_onset)}" if is_later else "gales, onset now",
        f"{percent(place.p50)} storm · {percent(place.p64)} hurricane force",
        GALES if place.p34 >= NOTABLE else NEUTRAL,
    )


def _named(place: Any) -> str:
    return f"{place.place}, {place.country}" if place.country else place.place


def _speeds(per_knot: float) -> str:
    gale, storm, hurricane = (f"{whole(knots * per_knot):.0f}" for knots in THRESHOLDS_KT)
    return f"{gale}, {storm} and {hurricane}"


def _thresholds(display: Display) -> str:
    """The chances are of 1-minute winds, whichever period is on screen."""
    given = f"Gale, storm and hurricane force are 1-minute winds of {_speeds(PER_KNOT[display.unit])} {display.unit}"
    return f"{given} (about {_speeds(display.per_knot)} over 10 minutes)." if display.ten_minute else f"{given}."


def summary(threats: Threats | None, display: Display, *, is_trial: bool = False) -> str:
    """Tiles for the landfall and the most threatened places, and what they rest on."""
    if threats is None:
        return note("This fix has no position, so nothing can be said of landfall or of the places at risk.")
    places = [_place_tile(place, threats) for place in leading(threats.places, PLACE_TILES).itertuples()]
    calm = tile(
        f"Gales {_WITHIN}",
        "No listed place",
        f"has a chance of {percent(LEAST_CHANCE)} or more",
        "Ships, and places that are not listed, may still get gales.",
        NEUTRAL,
    )
    tiles = _landfall_tile(threats, display, "Trial. " if is_trial else "") + ("".join(places) or calm)
    trial = "Landfall, the places and the map follow the trial. " if is_trial else ""
    return f'<div class="cc-threats">{tiles}</div>' + note(f"{trial}{threats.scenarios.basis} {_thresholds(display)}")


def _shaded(chance: float) -> Cell:
    return percent(chance), faded(GALES, 0.55 * chance)


def _closest(place: Any) -> str:
    """To 10 km, which is finer than any track forecast."""
    distance = f"{round(place.closest_km, -1):,}" if place.closest_km >= 10 else "<10"
    return f"{distance}\u00a0km, {_hour(place.closest_time)}"


def _place_rows(places: pd.DataFrame, threats: Threats) -> Iterable[list[Cell]]:
    for place in places.itertuples():
        onsets = (_gales_begin(time, threats) for time in (place.earliest_onset, place.likeliest_onset))
        chances = map(_shaded, (place.p34, place.p50, place.p64))
        name = f"{_named(place)} ★" if place.is_own else _named(place)
        yield [name, *chances, *onsets, _closest(place)]


def _coast_table(coasts: pd.DataFrame, display: Display) -> str:
    rows = (
        [coast.where, _shaded(coast.chance), display.text(coast.wind_kt), _band(coast, display), *_times(coast)]
        for coast in coasts.itertuples()
    )
    return table(f"Landfall {_WITHIN}, and the peak wind at the coast ({display.label})", _COAST_HEADING, rows)


def _place_table(places: pd.DataFrame, threats: Threats) -> str:
    return table(f"Chance of each wind {_WITHIN} (1-min)", _PLACE_HEADING, _place_rows(places, threats))


def _folded(label: str, rows: pd.DataFrame, content: str) -> str:
    return f"<details><summary>{escape(label)} ({len(rows)})</summary>{content}</details>" if len(rows) else ""


def _leading_table(shown: pd.DataFrame, threats: Threats) -> str:
    if shown.empty:
        return ""
    is_partial = len(shown) < len(threats.places)
    remarks = sentences(
        f"These are {len(shown)} of {len(threats.places)} threatened places." if is_partial else "",
        "Where the chances are close, larger towns come first.",
        "If gales come, there is one chance in ten that they begin before the earliest time.",
        "The closest approach is that of the central track.",
        "★ is one of the office's places." if shown["is_own"].any() else "",
        f"{CREDIT}.",
    )
    return _place_table(shown, threats) + note(remarks)


def tables(threats: Threats, display: Display) -> str:
    """The leading places, with the others and the coasts folded away."""
    shown, coasts = leading(threats.places, PLACES_SHOWN, with_own=True), threats.landfall.coasts
    others = threats.places.drop(shown.index)
    parts = (
        _leading_table(shown, threats),
        _folded("Other threatened places", others, _place_table(others, threats)),
        _folded("Coasts that may be struck", coasts, _coast_table(coasts, display)),
    )
    return f'<div class="cc-places">{"".join(parts)}</div>'


def printed_tables(threats: Threats, display: Display) -> str:
    """The leading places, and the likeliest coasts if the tile's is not the only one."""
    shown, coasts = leading(threats.places, PLACES_SHOWN, with_own=True), threats.landfall.coasts
    likeliest = _coast_table(coasts.head(COASTS_SHOWN), display) if len(coasts) > 1 else ""
    return f'<div class="cc-places">{_leading_table(shown, threats)}{likeliest}</div>'
