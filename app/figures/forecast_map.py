"""One start's map: the chance of gales, the tracks that the storm may take, and the places in its way."""

from collections.abc import Iterator
from html import escape, unescape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.guidance.runs import HOURS
from forecasting.predictors.inputs import STEP_H
from forecasting.support.wording import percent, position
from forecasting.threats.assessment import Threats
from forecasting.threats.gale_field import Polygon
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks.fixes import instants, wrap

from ..colours import GALES, INK, INK_EDGE, OBSERVED, SUBTASK_COLOURS, faded
from ..display import Display
from ..snapshots.case import Case
from ..snapshots.threats import PLACE_TILES, leading
from . import intensity
from .base import BUNDLED_NAME, Trace, bundle, line
from .labels import Labels, Mark
from .lettering import FONT_PX, LINE_PX, shortened
from .maps import View, dots, joined, least_plot_px, over_land, wind_hover

HEIGHT = intensity.HEIGHT - LINE_PX
"""The page puts the key to the categories above it, where that can wrap to any width."""
LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)
MOST_MEMBERS, SAMPLE_TRACKS, MARKED_PLACES = 51, 20, 6
_LAYER_OPACITY, _KEY_TITLE_PX, _KEY_ENTRY_PX, _LONGEST_NAME_PX = 0.17, 78, 40, 130
RECENT = np.timedelta64(36, "h")
"""Older fixes are drawn small, to leave the eye to what lies ahead."""
_OLD_FIX_PX, _DIAMOND_PX, _SQUARE_PX, _RING_PX = 4, 9, 10, 15
_MOST_LED_PLACES = 9
"""More leaders than this would hide the map."""
_DAY = 24 // STEP_H
_NAMED_BY_POINTING: dict[str, Any] = {"hovertemplate": "%{fullData.name}<extra></extra>"}


def _with_holes(polygon: Polygon) -> np.ndarray:
    """Plotly fills every ring, so each hole is joined to the outline by a cut of no width."""
    outline, *holes = polygon
    return np.concatenate([outline, *(part for hole in holes for part in (hole, outline[:1]))])


def _gales(contours: dict[float, list[Polygon]]) -> Iterator[Trace]:
    """Each level is one more veil of the same colour, so the chance reads alike on light and dark."""
    for level, polygons in contours.items():
        if polygons:
            lon, lat = joined([_with_holes(polygon) for polygon in polygons])
            veil = faded(GALES, _LAYER_OPACITY)
            yield line(f"Gales {level:.0%}", lon, lat, veil, 0, fill="toself", fillcolor=veil, hoverinfo="skip")


def _key(has_gales: bool) -> list[dict[str, Any]]:
    under_axis = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "xanchor": "left", "yanchor": "top", "yshift": -22}
    entry = under_axis | {"showarrow": False, "font": {"size": FONT_PX}}
    if not has_gales:
        return [entry | {"text": f"The chance of gales is under {LEVELS[0]:.0%} everywhere"}]
    swatches: list[dict[str, Any]] = [
        {
            "text": f"{level:.0%}",
            "bgcolor": faded(GALES, 1 - (1 - _LAYER_OPACITY) ** (1 + below)),
            "width": _KEY_ENTRY_PX - 6,
            "xshift": _KEY_TITLE_PX + _KEY_ENTRY_PX * below,
        }
        for below, level in enumerate(LEVELS)
    ]
    return [entry | {"text": "Gales, 120 h"}, *(entry | swatch for swatch in swatches)]


def _spread(scenarios: Scenarios) -> Trace:
    """The members, or else a sample of the futures, each for as long as it lasts."""
    shown = scenarios.first(min(scenarios.members, MOST_MEMBERS) or SAMPLE_TRACKS)
    name, each = ("Members", "Member") if scenarios.members else ("Spread", "Possible track")
    names = [f"{each} {number + 1}" for number in range(len(shown))]
    lat = np.where(shown.wind_kt > 0, shown.lat, np.nan)
    lines = bundle(name, names, shown.lon.astype(np.float32), lat, faded(OBSERVED, 0.32), 0.7)
    return lines | {"hovertemplate": f"{BUNDLED_NAME}<extra></extra>"}


def _later_fixes(case: Case) -> Iterator[Trace]:
    later = case.storm.observed[case.storm.observed["time"] >= case.time]
    if len(later) > 1:
        lat, lon = later["lat"].to_numpy(), later["lon"].to_numpy() % 360
        yield line(case.storm.later_label, lon, lat, OBSERVED, 1.6, "dot", **_NAMED_BY_POINTING)


def _fixes(case: Case, display: Display) -> Trace:
    fixes = case.storm.observed
    lat, lon, wind_kt = fixes["lat"].to_numpy(), fixes["lon"].to_numpy() % 360, fixes["wind_kt"].to_numpy()
    time = instants(fixes["time"])
    past = time <= case.hours[0]
    marker = dots(wind_kt[past], display)
    marker["size"] = np.where(time[past] < case.hours[0] - RECENT, _OLD_FIX_PX, marker["size"]).tolist()
    marks = {"mode": "lines+markers", "marker": marker, "connectgaps": True}
    hover = {"hovertext": wind_hover(wind_kt[past], display), "hoverinfo": "text"}
    return line("Fixes", lon[past], lat[past], OBSERVED, 1.5) | marks | hover


def _central(threats: Threats, points: int, colour: str) -> Iterator[Trace]:
    """Solid as far as someone forecast it, and dashed from there on."""
    starts, lat, lon = threats.forecast.starts, threats.scenarios.centre_lat, threats.scenarios.centre_lon
    reach = int(np.isfinite(starts.given.lat[0]).sum())
    rest = "Extrapolated" if reach or threats.forecast.subtask[0] > 1 else "Climatological"
    legs = (starts.track_source[0], slice(min(reach + 1, points)), "solid"), (rest, slice(reach, points), "dash")
    for name, leg, dash in legs:
        if len(lat[leg]) > 1:
            yield line(name, lon[leg], lat[leg], colour, 2.2, dash, **_NAMED_BY_POINTING)


def _markers(name: str, lon: Any, lat: Any, marker: dict[str, Any], hover: list[str]) -> Trace:
    pointed: dict[str, Any] = {"hovertext": hover, "hoverinfo": "text"}
    return line(name, np.round(lon, 2), np.round(lat, 2), OBSERVED, mode="markers", marker=marker, **pointed)


def _now(case: Case, scenarios: Scenarios, display: Display, colour: str) -> Trace:
    ring = {"symbol": "circle-open", "size": _RING_PX, "color": colour, "line": {"width": 2.5}}
    hover = wind_hover(np.array([case.wind_kt]), display)
    return _markers("Now", scenarios.centre_lon[:1], scenarios.centre_lat[:1], ring, hover)


def _days(threats: Threats, daily: np.ndarray, display: Display) -> Trace:
    median_kt = threats.forecast.outlook.median_kt[0, daily - 1]
    hover = [f"+{lead_h} h: {wind}" for lead_h, wind in zip(HOURS[daily], wind_hover(median_kt, display), strict=True)]
    lon, lat = threats.scenarios.centre_lon[daily], threats.scenarios.centre_lat[daily]
    return _markers("Days", lon, lat, dots(median_kt, display) | {"symbol": "square"}, hover)


def _places(shown: pd.DataFrame) -> Trace:
    hover = [
        escape(f"{place.place}: {percent(place.p34)} chance of gales", quote=False) for place in shown.itertuples()
    ]
    marker = {"symbol": "diamond", "size": 7, "color": INK, "line": {"color": INK_EDGE, "width": 1}}
    return _markers("Places", shown["lon"].to_numpy(), shown["lat"].to_numpy(), marker, hover)


def _marked_places(threats: Threats) -> pd.DataFrame:
    """In the order of their claim on the room for names: those with a tile, the office's, and then the largest."""
    tiled = leading(threats.places, PLACE_TILES)
    others = leading(threats.places, MARKED_PLACES, with_own=True).drop(tiled.index, errors="ignore")
    marked = pd.concat([tiled, others.sort_values(["is_own", "population"], ascending=False)])
    now_lon, has_tile = threats.scenarios.centre_lon[0], marked.index.isin(tiled.index)
    return marked.assign(lon=now_lon + wrap(marked["lon"].to_numpy() - now_lon), has_tile=has_tile)


def _place_marks(places: pd.DataFrame) -> list[Mark]:
    names = (shortened(name, _LONGEST_NAME_PX) for name in places["place"])
    return [
        Mark(name, lon, lat, _DIAMOND_PX) for name, lon, lat in zip(names, places["lon"], places["lat"], strict=True)
    ]


def _track_marks(scenarios: Scenarios, daily: np.ndarray) -> list[Mark]:
    """The present position, and then each day's."""
    lon, lat = scenarios.centre_lon, scenarios.centre_lat
    days = (Mark(f"+{HOURS[at]}", lon[at], lat[at], _SQUARE_PX) for at in daily)
    return [Mark("Now", lon[0], lat[0], _RING_PX), *days]


def _name_line(trace: Trace, labels: Labels) -> None:
    """At the furthest point along it that has room."""
    name = shortened(unescape(trace["name"]), _LONGEST_NAME_PX)
    for lon, lat in np.c_[trace["x"], trace["y"]][-2:0:-1]:
        if labels.offer(Mark(name, lon, lat)):
            return


def _named(on_track: list[Mark], places: pd.DataFrame, lines: list[Trace], fixes: Trace, view: View) -> list[Trace]:
    """The places' markers, and every name. A place with no tile that is not the office's is marked only if named."""
    marks, is_own = _place_marks(places), places["is_own"].to_numpy()
    tiles, foremost = places["has_tile"].sum(), min((places["has_tile"] | is_own).sum(), _MOST_LED_PLACES)
    labels = Labels(view, least_plot_px(HEIGHT), [*marks[:tiles], *on_track, *marks[tiles:foremost]], [*lines, fixes])
    shown = [row for row, mark in enumerate(marks) if row < foremost or labels.offer(mark) or is_own[row]]
    for trace in lines:
        _name_line(trace, labels)
    return [*labels.leaders(), _places(places.iloc[shown]), labels.names()]


def _in_words(case: Case, scenarios: Scenarios, points: int) -> str:
    now, last = (position(scenarios.centre_lat[at], wrap(scenarios.centre_lon[at])) for at in (0, points - 1))
    return (
        f"Map of {case.storm.title}'s track, from {now} now to {last} at {HOURS[points - 1]} h, "
        "and of the chance of gales. The table of places gives the chances."
    )


def _view(case: Case, scenarios: Scenarios, points: int, places: pd.DataFrame) -> View:
    windows = case.start.windows
    recent_lon = scenarios.centre_lon[0] + wrap(windows.lon[0] - scenarios.centre_lon[0])
    return View.around(
        np.r_[windows.lat[0], scenarios.centre_lat[:points], places["lat"]],
        np.r_[recent_lon, scenarios.centre_lon[:points], places["lon"]],
    )


def forecast_map(case: Case, threats: Threats, display: Display, *, hindsight: bool = True) -> go.Figure:
    """The central track ends, after a day at least, once the system is more likely gone than not."""
    scenarios, colour = threats.scenarios, SUBTASK_COLOURS[threats.forecast.subtask[0]]
    points = 1 + max(case.likely_leads, _DAY)
    daily, places = np.arange(_DAY, points, _DAY), _marked_places(threats)
    view, gales = _view(case, scenarios, points, places), list(_gales(threats.gale_field.contours(LEVELS)))
    later = list(_later_fixes(case)) if hindsight else []
    fixes, central = _fixes(case, display), list(_central(threats, points, colour))
    tracks = [_spread(scenarios), *later, fixes, *central, _now(case, scenarios, display, colour)]
    named = _named(_track_marks(scenarios, daily), places, [*central, *later], fixes, view)
    traces, alt = [*tracks, _days(threats, daily, display), *named], _in_words(case, scenarios, points)
    return over_land(traces, view, HEIGHT, gales, annotations=_key(bool(gales)), alt=alt)
