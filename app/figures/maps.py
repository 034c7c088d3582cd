"""Maps on plain axes, with bundled coastlines. Longitude runs from 0 to 360, so nothing breaks at 180°."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.predictors.geography import coastlines
from forecasting.support.wording import count

from ..colours import OBSERVED, faded
from ..display import Display
from .base import GRID, LEFT_PX, Trace, axis, figure, line, plot_height_px
from .lettering import FONT_PX

LEAST_SPAN, MARGIN, LAND_MARGIN = 14, 2, 20
"""Degrees: of the view, around the track, and the least of land beyond the view, for wide screens and panning."""
LEAST_WIDTH_PX = 280
"""Of a map's plot on a phone."""
_GRID_DEGREES, _MERIDIAN_PX, _PARALLEL_PX = (5, 10, 20, 30, 60), 46, 20
_LAND_STEPS = {28: 5 / 64, 80: 10 / 64, np.inf: 20 / 64}
"""The grid of the coastlines, for views of under so many degrees."""
_DOT_CELLS = 0.5 * np.array([[0, 0], [1, 0], [0, 1], [0, 0]])
_STRETCH = 1.05
"""How much longer a degree of latitude is than one of longitude, in the tropics."""


@cache
def _extents() -> np.ndarray:
    return np.array([[*ring.min(axis=0), *ring.max(axis=0)] for ring in coastlines()])


def joined(pieces: list[np.ndarray]) -> np.ndarray:
    """Several (point, 2) lines as one trace's x and y, with gaps between them."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap, *(part for piece in pieces for part in (piece, gap))], dtype=np.float32).T


def _thinned(ring: np.ndarray, step: float) -> np.ndarray:
    """On a grid of `step` degrees. However small an island is, it leaves a dot."""
    cells = np.round(ring / step)
    cells = cells[np.r_[True, np.diff(cells, axis=0).any(axis=1)]]
    return step * (cells if len(cells) > 3 else cells[0] + _DOT_CELLS)


@lru_cache(maxsize=64)
def _land(west: int, south: int, east: int, north: int, step: float) -> Trace:
    """Coastlines, clamped to a box and thinned."""
    lows, highs = np.hsplit(_extents(), 2)
    is_in_box = (lows < (east, north)).all(axis=1) & (highs > (west, south)).all(axis=1)
    rings = [coastlines()[index].astype(float) for index in np.flatnonzero(is_in_box)]
    lon, lat = joined([_thinned(ring.clip((west, south), (east, north)), step) for ring in rings])
    fill: dict[str, Any] = {"fill": "toself", "fillcolor": faded(OBSERVED, 0.4)}
    return line("Land", lon, lat, OBSERVED, 1, hoverinfo="skip", showlegend=False, **fill)


@dataclass(frozen=True)
class View:
    """The least that a map shows, by its corners' longitude and latitude. A plot of another shape shows more."""

    low: np.ndarray
    high: np.ndarray

    @staticmethod
    def around(lat: np.ndarray, lon: np.ndarray) -> "View":
        low, high = np.nanmin([lon, lat], axis=1), np.nanmax([lon, lat], axis=1)
        half = np.maximum(0.55 * (high - low) + MARGIN, LEAST_SPAN / 2)
        return View((low + high) / 2 - half, (low + high) / 2 + half)

    def panorama(self) -> "View":
        """At least twice as wide as it is high, but no larger than the area whose coastlines are bundled."""
        middle, half = (self.low + self.high) / 2, (self.high - self.low) / 2
        half[0] = max(half[0], 2 * half[1])
        first, last = _extents()[:, :2].min(axis=0), _extents()[:, 2:].max(axis=0)
        if ((middle < first) | (middle > last)).any():
            return self
        return View(np.maximum(middle - half, first), np.minimum(middle + half, last))

    def px_per_degree(self, plot_px: tuple[int, int]) -> np.ndarray:
        """Of longitude and of latitude, in a plot of this width and height."""
        stretch = np.array([1, _STRETCH])
        return stretch * (np.array(plot_px) / (stretch * (self.high - self.low))).min()


def least_plot_px(height: int) -> tuple[int, int]:
    """Names that keep apart on a phone's map do so on any larger one."""
    return LEAST_WIDTH_PX, plot_height_px(height)


def _spacing(px_per_degree: float, least_px: int) -> int:
    return next((degrees for degrees in _GRID_DEGREES if degrees * px_per_degree >= least_px), _GRID_DEGREES[-1])


def _tick(degrees: int, positive: str, negative: str) -> str:
    if abs(degrees) in (0, 180):
        return f"{abs(degrees)}°"
    return f"{abs(degrees)}°{positive if degrees > 0 else negative}"


def _axes(view: View, plot_px: tuple[int, int], is_framed: bool) -> dict[str, Any]:
    across_px, up_px = view.px_per_degree(plot_px)
    meridians = list(range(0, 360, _spacing(across_px, _MERIDIAN_PX)))
    parallels = list(range(-60, 61, _spacing(up_px, _PARALLEL_PX)))
    longitudes = [_tick((x + 180) % 360 - 180, "E", "W") for x in meridians]
    latitudes = [_tick(y, "N", "S") for y in parallels]
    (west, south), (east, north) = view.low.tolist(), view.high.tolist()
    frame: dict[str, Any] = {"showline": True, "mirror": True, "linecolor": GRID, "tickfont": {"size": FONT_PX}}
    frame["constrain"] = "domain" if is_framed else "range"
    scale: dict[str, Any] = {
        "scaleanchor": "x",
        "scaleratio": _STRETCH,
        "constraintoward": "top" if is_framed else "middle",
    }
    return {
        "xaxis": axis(range=[west, east], tickvals=meridians, ticktext=longitudes, tickangle=0, **frame),
        "yaxis": axis(range=[south, north], tickvals=parallels, ticktext=latitudes, **scale, **frame),
    }


def _land_around(view: View) -> Trace:
    span = float((view.high - view.low).max())
    margin = max(LAND_MARGIN, 0.8 * span)
    corners = (10 * np.round(np.r_[view.low - margin, view.high + margin] / 10)).astype(int).tolist()
    step = next(step for widest, step in _LAND_STEPS.items() if span < widest)
    return _land(*corners, step)


def over_land(
    traces: list[Trace], view: View, height: int, under: Sequence[Trace] = (), *, is_framed: bool = False, **layout: Any
) -> go.Figure:
    """The traces over the land, and the land over those in `under`. A framed map never shows more than its view."""
    return figure(
        [*under, _land_around(view), *traces],
        height,
        margin={"l": LEFT_PX - 6, "r": 16},
        **_axes(view, least_plot_px(height), is_framed),
        **layout,
    )


def _category_name(category: int, display: Display) -> str:
    return display.categories[category] if category else "Weaker"


def category_key(display: Display) -> list[tuple[str, str]]:
    """Each colour of `dots`, with its name."""
    return [(display.colour(each), _category_name(each, display)) for each in range(len(display.categories))]


def dots(wind_kt: np.ndarray, display: Display) -> dict[str, Any]:
    categories = display.category(wind_kt)
    return {
        "color": [display.colour(each) for each in categories],
        "size": (6 + categories).tolist(),
        "opacity": 1,
        "line": {"color": OBSERVED, "width": 1},
    }


def wind_hover(wind_kt: np.ndarray, display: Display) -> list[str]:
    categories = display.categories
    return [
        f"{display.observed(wind)} {display.label}: {categories[index]}"
        for wind, index in zip(wind_kt, display.category(wind_kt), strict=True)
    ]


def _peaks(fixes: pd.DataFrame, display_of: Mapping[str, Display]) -> pd.DataFrame:
    """Each storm's strongest fix, the weakest first. `strength` counts so that all scales' top categories are alike."""
    rows = []
    for peak in fixes.sort_values("wind_kt", kind="stable").drop_duplicates("storm", keep="last").itertuples():
        display = display_of[peak.storm]
        category = int(display.category(peak.wind_kt))
        [wind] = wind_hover(np.array([peak.wind_kt]), display)
        strength = category + 6 - len(display.scale.categories) if category else 0
        kind = strength, display.colour(category), _category_name(category, display)
        rows.append((*kind, peak.storm, peak.lat, peak.lon % 360, f"{escape(peak.name or peak.storm)}<br>{wind}"))
    return pd.DataFrame(rows, columns=["strength", "colour", "label", "storm", "lat", "lon", "hover"])


def _peak_dots(storms: pd.DataFrame, name: str, colour: str, strength: int) -> Trace:
    marker = {"color": colour, "size": 4 + strength, "opacity": 1, "line": {"color": OBSERVED, "width": 1}}
    pointed = {"customdata": list(storms["storm"]), "hovertext": list(storms["hover"]), "hoverinfo": "text"}
    return line(name, storms["lon"], storms["lat"], OBSERVED, mode="markers", marker=marker) | pointed


def storms_map(fixes: pd.DataFrame, display_of: Mapping[str, Display], height: int) -> go.Figure:
    """Tracks, each with a dot at its peak whose custom data is the storm's id. Every fix has a position.

    Each storm is shown as on its own page. Categories of two scales that share a colour share a trace.
    """
    breaks = np.flatnonzero(fixes["storm"] != fixes["storm"].shift())
    lat, lon = (np.insert(values.to_numpy().round(1), breaks, np.nan) for values in (fixes["lat"], fixes["lon"] % 360))
    traces = [line("Tracks", lon, lat, faded(OBSERVED, 0.35), 1, hoverinfo="skip")]
    for (strength, colour), storms in _peaks(fixes, display_of).groupby(["strength", "colour"]):
        name = " / ".join(sorted(set(storms["label"])))
        traces.append(_peak_dots(storms, name, colour, int(strength)))
    view = View.around(lat, lon).panorama()
    alt = f"Map of the tracks of {count(len(breaks), 'storm')}. The table below lists them."
    return over_land(traces, view, height, is_framed=True, clickmode="event+select", alt=alt)
