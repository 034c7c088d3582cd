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

from ..colours import OBSERVED, faded
from ..display import Display
from .base import Trace, axis, figure, line

LEAST_SPAN, MARGIN, LAND_MARGIN = 14, 2, 20
"""Degrees: of the view, around the track, and of land drawn beyond the view for wide screens and panning."""
_STRETCH = 1.05
"""How much longer a degree of latitude is than one of longitude, in the tropics."""


@cache
def _extents() -> np.ndarray:
    return np.array([[*ring.min(axis=0), *ring.max(axis=0)] for ring in coastlines()])


@lru_cache(maxsize=64)
def _land(west: int, south: int, east: int, north: int, step: float) -> Trace:
    """Coastlines clamped to a box and thinned to a grid. However small an island is, it leaves a dot."""
    extents, pieces = _extents(), [np.full((1, 2), np.nan)]
    for index in np.flatnonzero(
        (extents[:, :2] < (east, north)).all(axis=1) & (extents[:, 2:] > (west, south)).all(axis=1)
    ):
        cells = np.round(coastlines()[index].astype(float).clip((west, south), (east, north)) / step)
        cells = cells[np.r_[True, np.diff(cells, axis=0).any(axis=1)]]
        pieces += [
            step * (cells if len(cells) > 3 else cells[0] + 0.5 * np.array([[0, 0], [1, 0], [0, 1], [0, 0]])),
            pieces[0],
        ]
    lon, lat = np.concatenate(pieces).astype(np.float32).T
    return line(
        "Land", lon, lat, OBSERVED, 1, fill="toself", fillcolor=faded(OBSERVED, 0.4), hoverinfo="skip", showlegend=False
    )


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

    def pixels(self, lat: np.ndarray, lon: np.ndarray, plot_px: tuple[int, int]) -> np.ndarray:
        """(point, 2) from the lower left corner of a plot of this width and height."""
        stretch, size_px = np.array([1, _STRETCH]), np.array(plot_px)
        per_degree = stretch * (size_px / (stretch * (self.high - self.low))).min()
        return size_px / 2 + per_degree * (np.c_[lon, lat] - (self.low + self.high) / 2)


def over_land(traces: list[Trace], view: View, height: int, under: Sequence[Trace] = (), **layout: Any) -> go.Figure:
    """The traces over the land, and the land over those in `under`."""
    low, high = view.low, view.high
    half = (high - low) / 2
    corners = (10 * np.round(np.r_[low - LAND_MARGIN, high + LAND_MARGIN] / 10)).astype(int).tolist()
    spacing = 5 if half.max() < 14 else 10 if half.max() < 40 else 20
    meridians, parallels = range(0, 360, spacing), range(-60, 21, spacing)
    return figure(
        [*under, _land(*corners, spacing / 64), *traces],
        height,
        xaxis=axis(
            range=[low[0], high[0]],
            tickvals=list(meridians),
            tickangle=0,
            ticktext=[f"{min(x, 360 - x)}°{'E' * (x < 180)}{'W' * (x > 180)}" for x in meridians],
        ),
        yaxis=axis(
            range=[low[1], high[1]],
            scaleanchor="x",
            scaleratio=_STRETCH,
            tickvals=list(parallels),
            ticktext=[f"{abs(y)}°{'S' * (y < 0)}{'N' * (y > 0)}" for y in parallels],
        ),
        **layout,
    )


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


def storms_map(fixes: pd.DataFrame, display_of: Mapping[str, Display], height: int) -> go.Figure:
    """Tracks, each with a dot at its peak whose custom data is the storm's id. Every fix has a position.

    Each storm is shown as on its own page. Categories of two scales that share a colour share an entry in the legend.
    """
    breaks = np.flatnonzero(fixes["storm"] != fixes["storm"].shift())
    lat, lon = (np.insert(values.to_numpy().round(1), breaks, np.nan) for values in (fixes["lat"], fixes["lon"] % 360))
    peaks = []
    for peak in fixes.sort_values("wind_kt", kind="stable").drop_duplicates("storm", keep="last").itertuples():
        display = display_of[peak.storm]
        category = int(display.category(peak.wind_kt))
        [wind] = wind_hover(np.array([peak.wind_kt]), display)
        strength = category and category + 6 - len(display.scale.categories)
        label = display.categories[category] if category else "Weaker"
        peaks.append(
            (
                strength,
                display.colour(category),
                label,
                peak.storm,
                peak.lat,
                peak.lon % 360,
                f"{escape(peak.name or peak.storm)}<br>{wind}",
            )
        )
    table = pd.DataFrame(peaks, columns=["strength", "colour", "label", "storm", "lat", "lon", "hover"])
    traces = [line("Tracks", lon, lat, faded(OBSERVED, 0.35), 1, hoverinfo="skip", showlegend=False)]
    for (strength, colour), storms in table.groupby(["strength", "colour"]):
        marker = {"color": colour, "size": 5 + int(strength), "opacity": 1, "line": {"color": OBSERVED, "width": 1}}
        traces.append(
            line(
                " / ".join(sorted(set(storms["label"]))),
                storms["lon"],
                storms["lat"],
                OBSERVED,
                mode="markers",
                marker=marker,
                customdata=list(storms["storm"]),
                hovertext=list(storms["hover"]),
                hoverinfo="text",
            )
        )
    return over_land(traces, View.around(lat, lon), height, clickmode="event+select")
