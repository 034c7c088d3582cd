"""One start's map: the chance of gales, the tracks that the storm may take, and the places in its way."""

from collections.abc import Iterator
from html import escape, unescape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.guidance.runs import HOURS
from forecasting.predictors.inputs import STEP_H
from forecasting.support.wording import position
from forecasting.threats.assessment import Threats
from forecasting.threats.gale_field import Polygon
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks.fixes import instants, wrap

from ..colours import GALES, OBSERVED, SUBTASK_COLOURS, faded
from ..display import Display, percent
from ..snapshots.case import Case
from ..snapshots.threats import PLACE_TILES, leading
from . import labels
from .base import BUNDLED_NAME, Trace, bundle, line
from .intensity import HEIGHT
from .lettering import FONT_PX, shortened
from .maps import View, category_key, dots, joined, least_plot_px, over_land, wind_hover

LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)
MOST_MEMBERS, SAMPLE_TRACKS, MARKED_PLACES = 51, 20, 6
_LAYER_OPACITY, _KEY_TITLE_PX, _KEY_ENTRY_PX, _LONGEST_NAME_PX = 0.17, 78, 40, 130
RECENT = np.timedelta64(36, "h")
"""Older fixes are drawn small, to leave the eye to what lies ahead."""
_OLD_FIX_PX, _OFFERS = 4, 6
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


def _marks(name: str, lon: np.ndarray, lat: np.ndarray, marker: dict[str, Any], hover: list[str]) -> Trace:
    style = {"mode": "markers+text", "marker": marker, "textfont": {"size": FONT_PX}}
    return line(name, lon.round(2), lat.round(2), OBSERVED, hovertext=hover, hoverinfo="text") | style


def _now(case: Case, scenarios: Scenarios, display: Display, colour: str) -> Trace:
    ring = {"symbol": "circle-open", "size": 15, "color": colour, "line": {"width": 2.5}}
    hover = wind_hover(np.array([case.wind_kt]), display)
    return _marks("Now", scenarios.centre_lon[:1], scenarios.centre_lat[:1], ring, hover) | {"text": ["Now"]}


def _days(threats: Threats, points: int, display: Display) -> Trace:
    daily = np.arange(_DAY, points, _DAY)
    median_kt, leads = threats.forecast.outlook.median_kt[0, daily - 1], [f"+{lead_h}" for lead_h in HOURS[daily]]
    hover = [f"{lead} h: {wind}" for lead, wind in zip(leads, wind_hover(median_kt, display), strict=True)]
    lon, lat = threats.scenarios.centre_lon[daily], threats.scenarios.centre_lat[daily]
    return _marks("Days", lon, lat, dots(median_kt, display) | {"symbol": "square"}, hover) | {"text": leads}


def _marked(places: pd.DataFrame) -> pd.DataFrame:
    """In the order of their claim on the room for names: the office's, those with a tile, and then the largest."""
    marked, tiled = leading(places, MARKED_PLACES, with_own=True), leading(places, PLACE_TILES)
    others = marked.drop(tiled.index, errors="ignore").sort_values("population", ascending=False)
    return pd.concat([tiled, others]).sort_values("is_own", ascending=False, kind="stable")


def _places(threats: Threats) -> Trace:
    marked, now_lon = _marked(threats.places), threats.scenarios.centre_lon[0]
    hover = [
        f"{escape(place.place, quote=False)}: {escape(percent(place.p34))} chance of gales"
        for place in marked.itertuples()
    ]
    names = [shortened(name, _LONGEST_NAME_PX) for name in marked["place"]]
    marker = {"symbol": "diamond", "size": 7, "color": "#222", "line": {"color": "#fff", "width": 1}}
    lon = now_lon + wrap(marked["lon"].to_numpy() - now_lon)
    return _marks("Places", lon, marked["lat"].to_numpy(), marker, hover) | {"text": names}


def _line_names(lines: list[Trace], view: View) -> Trace:
    """Each line's name, offered at a few of its points within the view, the furthest along first."""
    offers: list[np.ndarray] = []
    names: list[str] = []
    for trace in lines:
        points = np.c_[trace["x"], trace["y"]][1:]
        within = points[((view.low < points) & (points < view.high)).all(axis=1)]
        offers.append(within[-2::-2][:_OFFERS])
        names += [shortened(unescape(trace["name"]), _LONGEST_NAME_PX)] * len(offers[-1])
    lon, lat = np.concatenate([np.empty((0, 2)), *offers]).round(2).T
    style = {
        "mode": "markers+text",
        "text": names,
        "textfont": {"size": FONT_PX, "style": "italic"},
        "hoverinfo": "skip",
    }
    return line("Line names", lon, lat, OBSERVED, marker={"size": 7, "opacity": 0}) | style


def _pixels(traces: list[Trace], view: View, plot_px: tuple[int, int]) -> np.ndarray:
    lon, lat = (np.concatenate([trace[name] for trace in traces]) for name in "xy")
    return view.pixels(lat, lon, plot_px)


def _labelled(
    marks: list[Trace], lines: list[Trace], fixes: Trace, view: View, plot_px: tuple[int, int]
) -> Iterator[Trace]:
    """The marks and the lines' names, with each text on a free side, or left to the hover where it has none."""
    traces = [*marks, _line_names(lines, view)]
    points_px, track_px = _pixels(traces, view, plot_px), _pixels([*lines, fixes], view, plot_px)
    texts = [text for trace in traces for text in trace["text"]]
    free = iter(labels.sides(points_px, texts, plot_px, track_px, sum(len(mark["text"]) for mark in marks)))
    for trace in traces:
        placed = [(text, next(free)) for text in trace["text"]]
        yield trace | {
            "text": [escape(text, quote=False) if side else "" for text, side in placed],
            "textposition": [side or "top center" for _, side in placed],
        }


def _in_words(case: Case, scenarios: Scenarios, points: int) -> str:
    now, last = (position(scenarios.centre_lat[at], wrap(scenarios.centre_lon[at])) for at in (0, points - 1))
    return (
        f"Map of {case.storm.title}'s track, from {now} now to {last} at {HOURS[points - 1]} h, "
        "and of the chance of gales. The table of places gives the chances."
    )


def _view(case: Case, scenarios: Scenarios, points: int, places: Trace) -> View:
    windows = case.start.windows
    recent_lon = scenarios.centre_lon[0] + wrap(windows.lon[0] - scenarios.centre_lon[0])
    return View.around(
        np.r_[windows.lat[0], scenarios.centre_lat[:points], places["y"]],
        np.r_[recent_lon, scenarios.centre_lon[:points], places["x"]],
    )


def forecast_map(case: Case, threats: Threats, display: Display, *, hindsight: bool = True) -> go.Figure:
    """The central track ends, after a day at least, once the system is more likely gone than not."""
    scenarios, colour = threats.scenarios, SUBTASK_COLOURS[threats.forecast.subtask[0]]
    points = 1 + max(case.likely_leads, _DAY)
    gales, places = list(_gales(threats.gale_field.contours(LEVELS))), _places(threats)
    view = _view(case, scenarios, points, places)
    marks = [_now(case, scenarios, display, colour), places, _days(threats, points, display)]
    central, later = list(_central(threats, points, colour)), list(_later_fixes(case)) if hindsight else []
    fixes, rows = _fixes(case, display), category_key(display)
    named = _labelled(marks, [*central, *later], fixes, view, least_plot_px(HEIGHT, rows))
    traces = [_spread(scenarios), *later, fixes, *central, *named]
    alt = _in_words(case, scenarios, points)
    return over_land(traces, view, HEIGHT, rows, gales, annotations=_key(bool(gales)), alt=alt)
