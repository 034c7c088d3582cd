"""What all figures share."""

from collections.abc import Sequence
from html import escape
from os.path import commonprefix
from typing import Any

import numpy as np
import plotly.graph_objects as go

from .lettering import FONT_PX, LINE_PX

Trace = dict[str, Any]

_BUTTONS = ["zoom2d", "pan2d", "resetScale2d", "toImage"]
CONFIG = {"displaylogo": False, "showSendToCloud": False, "modeBarButtons": [_BUTTONS]}
BUNDLED_NAME = "%{meta[0]}%{hovertext}"
"""For a hover template, the name of the line in a `bundle` that is pointed at."""
GRID = "rgba(128,128,128,0.18)"
_TICK_STEPS_H = (6, 12, 24, 48, 72, 168, 336)
LEFT_PX, BOTTOM_PX, _BARE_TOP_PX = 48, 44, 10


def plotted(values: Any) -> Any:
    """Times as text in UTC. Numbers stay in an array, which Plotly copies and sends far faster than a list."""
    values = np.asarray(values)
    return values if values.dtype.kind in "fi" else np.datetime_as_string(values, "m").tolist()


def line(name: str, x: Any, y: Any, colour: str, width: float = 2, dash: str = "solid", **more: Any) -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": escape(name, quote=False),
        "x": plotted(x),
        "y": plotted(y),
        "line": style,
    } | more


def band(name: str, x: Any, low: Any, high: Any, fill: str, **more: Any) -> Trace:
    x = np.asarray(x)
    return line(
        name,
        np.r_[x, x[::-1]],
        np.r_[high, np.asarray(low)[::-1]],
        fill,
        0,
        fill="toself",
        fillcolor=fill,
        hoverinfo="skip",
        **more,
    )


def bundle(name: str, names: Sequence[str], x: np.ndarray, y: np.ndarray, colour: str, width: float) -> Trace:
    """Many quiet lines as one trace, which draws far faster than a trace each. Pointing at one gives its name.

    `y` is (line, point), and `x` is either that or (point,).
    """
    y = np.c_[y, np.full(len(y), np.nan)]
    x = np.broadcast_to(np.concatenate([x, x[..., -1:]], axis=-1), y.shape)
    is_drawn = np.isfinite(y)
    is_kept = is_drawn | np.roll(is_drawn, 1, axis=1)  # One blank after each piece lifts the pen.
    # Every point carries its line's name, so what the names begin with is sent only once.
    stem = commonprefix([each[:-1] for each in names])  # noqa: RUF071 (These are not paths.)
    endings = np.repeat([escape(each.removeprefix(stem), quote=False) for each in names], is_kept.sum(axis=1))
    named: dict[str, Any] = {"meta": [escape(stem, quote=False)], "hovertext": endings.tolist(), "showlegend": False}
    return line(name, x[is_kept], y[is_kept].astype(np.float32), colour, width, **named)


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6},
        "automargin": False,
        "zeroline": False,
        "showgrid": True,
        "gridcolor": GRID,
    } | more


def time_axis(span: np.ndarray) -> dict[str, Any]:
    """Plotly allows for five ticks on the narrowest plot. Where their dates would then touch, it is told four."""
    span_h = (span[1] - span[0]) / np.timedelta64(1, "h")
    is_crowded = any(span_h / 5 <= step_h < span_h / 4.1 for step_h in _TICK_STEPS_H)
    formats = {"tickformat": "%HZ<br>%-d %b", "hoverformat": "%-d %b %H:%M UTC"}
    ticks = {"tickangle": 0, "tickfont": {"size": FONT_PX}, "nticks": 4 if is_crowded else 0}
    return axis(type="date", range=plotted(span)) | ticks | formats


def top_px(key_rows: int) -> int:
    """The margin above a plot whose key has so many rows."""
    return _BARE_TOP_PX + LINE_PX * key_rows


def plot_height_px(height: int, key_rows: int = 0) -> int:
    """What the margins leave of a figure's height."""
    return height - top_px(key_rows) - BOTTOM_PX


def figure(traces: list[Trace], height: int, *, alt: str = "", **layout: Any) -> go.Figure:
    """`alt` says what the figure shows, for someone who cannot see it."""
    margin = {"l": LEFT_PX, "r": 10, "t": _BARE_TOP_PX, "b": BOTTOM_PX, "pad": 1} | layout.pop("margin", {})
    # With no drag mode, a swipe scrolls the page. The mode bar still offers zooming and panning.
    usual = {"height": height, "margin": margin, "showlegend": False, "dragmode": False, "meta": {"alt": alt}}
    # Plotly takes several times as long to validate a figure as we take to forecast. The tests validate them.
    return go.Figure(traces, usual | layout, _validate=False)


def alt_text(figure: go.Figure) -> str:
    """The text alternative that `figure` was given."""
    return (figure.layout.meta or {}).get("alt") or "A chart"
