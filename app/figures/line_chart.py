"""A chart whose lines are named at their ends. It has no legend, so a narrow page has nothing to cut off.

A chart's height is fixed and its labels all run rightwards, so labels that keep apart on a phone do so anywhere.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from . import lettering
from .base import LEFT_PX, Trace, figure, plot_height_px, top_px
from .lettering import FONT_PX, LINE_PX, Swatch

LABEL_PX, LEADER_PX = 94, 10
LEAST_PLOT_PX = 156
"""The width that is left for the lines on a phone."""
USUAL_WIDENING = 4
"""How many times wider the plot is on a laptop."""
_DOT_PX = 18
"""A dot in the line's colour and a space, before its label."""


@dataclass(frozen=True)
class _Label:
    """Pixels count from the lower left corner of the narrowest plot."""

    rows: list[str]
    colour: str
    end: tuple[Any, float]
    end_px: tuple[float, float]
    left_px: float

    @property
    def right_px(self) -> float:
        return self.left_px + max(map(lettering.width_px, self.rows)) + _DOT_PX

    @property
    def height_px(self) -> int:
        return LINE_PX * len(self.rows)


def _numbers(values: Any) -> np.ndarray:
    """Times, which traces hold as text, become minutes."""
    values = np.asarray(values)
    return (values.astype("datetime64[m]") if values.dtype.kind == "U" else values).astype(float)


def _is_listed(trace: Trace) -> bool:
    return bool(trace["name"]) and trace.get("showlegend", True)


def _swatch(band: Trace) -> Swatch:
    """A band that lies over others gives, as its `meta`, the colour that they make together."""
    return "■", band.get("meta") or band["fillcolor"], unescape(band["name"])


def _leader_px(x_px: float, rows: list[str]) -> float:
    """A line that stops just short of the edge has a longer leader, so that its label clears the others' leaders."""
    short_px, spare_px = LEAST_PLOT_PX - x_px, LABEL_PX - max(map(lettering.width_px, rows))
    return LEADER_PX + (min(USUAL_WIDENING * short_px, spare_px) if short_px < LEADER_PX else 0)


def _label(trace: Trace, spans: np.ndarray, plot_px: np.ndarray) -> _Label | None:
    """At the line's last point within the axes, if it has one."""
    shares = (np.c_[_numbers(trace["x"]), trace["y"]] - spans[:, 0]) / (spans[:, 1] - spans[:, 0])
    if not len(inside := np.flatnonzero(((shares >= 0) & (shares <= 1)).all(axis=1))):
        return None
    last = inside[-1]
    x_px, y_px = (shares[last] * plot_px).tolist()
    rows = lettering.wrapped(trace.get("meta") or unescape(trace["name"]), LABEL_PX)
    end = np.asarray(trace["x"][last]).item(), float(trace["y"][last])
    return _Label(rows, trace["line"]["color"], end, (x_px, y_px), x_px + _leader_px(x_px, rows))


def _that_fit(labels: list[_Label], room_px: float) -> list[_Label]:
    """The lines that are drawn last, and so on top, have first claim."""
    needed_px = np.cumsum([label.height_px for label in reversed(labels)])[::-1]
    return [label for label, needed in zip(labels, needed_px, strict=True) if needed <= room_px]


def _columns(labels: list[_Label]) -> list[list[_Label]]:
    """The groups of labels that could run into one another, each from the lowest up."""
    columns: list[list[_Label]] = []
    for label in sorted(labels, key=lambda label: label.left_px):
        if not columns or label.left_px > max(other.right_px for other in columns[-1]):
            columns.append([])
        columns[-1].append(label)
    return [sorted(column, key=lambda label: label.end_px[1]) for column in columns]


def spaced(wanted_px: Sequence[float], heights_px: Sequence[float], room_px: float) -> np.ndarray:
    """The middles of boxes stacked in order between 0 and `room_px`, as near as can be to where they are wanted.

    Less the room that the boxes below take, this is isotonic regression, solved by pooling adjacent violators.
    """
    packed_px = np.cumsum(heights_px) - np.divide(heights_px, 2)
    pools: list[list[float]] = []
    for lift_px in (wanted_px - packed_px).tolist():
        pools.append([lift_px])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    lifts_px = np.repeat([np.mean(pool) for pool in pools], [len(pool) for pool in pools])
    return packed_px + lifts_px.clip(0, room_px - sum(heights_px))


def _annotations(column: list[_Label], room_px: float) -> Iterator[dict[str, Any]]:
    """The words take the page's own colour, and a leader and a dot in the line's colour tie them to it."""
    middles_px = spaced([label.end_px[1] for label in column], [label.height_px for label in column], room_px)
    for label, middle_px in zip(column, middles_px.tolist(), strict=True):
        text = f"{lettering.coloured('●', label.colour)} " + "<br>\u2003".join(
            escape(row, quote=False) for row in label.rows
        )
        offset = {"ax": round(label.left_px - label.end_px[0]), "ay": round(label.end_px[1] - middle_px, 1)}
        leader = {"arrowhead": 0, "arrowwidth": 1.2, "arrowcolor": label.colour}
        words = {"text": text, "xanchor": "left", "align": "left", "borderpad": 0, "font": {"size": FONT_PX}}
        yield {"x": label.end[0], "y": label.end[1]} | offset | leader | words


def _ranged(axis: dict[str, Any], traces: list[Trace], name: str) -> dict[str, Any]:
    """Labels are placed by the axis's range, so it cannot be left for the browser to choose."""
    if "range" in axis:
        return axis
    values = np.concatenate([[np.nan], *(trace[name] for trace in traces)])
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    starts_at_zero = axis.get("rangemode") == "tozero" and values.min() >= 0
    low, high = 0.0 if starts_at_zero else float(values.min()), float(values.max())
    spare = (0.02 if name == "x" else 0.06) * (high - low) or 1
    return axis | {"range": [low - spare * (not starts_at_zero), high + spare]}


def _key(rows: list[str], left_px: int) -> list[dict[str, Any]]:
    """The annotation, if there are any rows, that puts them above the plot from the figure's left edge."""
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
    words = {"text": "<br>".join(rows), "align": "left", "showarrow": False, "font": {"size": FONT_PX}}
    return [corner | {"xshift": 2 - left_px, "yshift": 4} | words] if rows else []


def line_chart(
    traces: list[Trace],
    height: int,
    *,
    xaxis: dict[str, Any],
    yaxis: dict[str, Any],
    title: str = "",
    swatches: Sequence[Swatch] = (),
    left_px: int = LEFT_PX,
    **layout: Any,
) -> go.Figure:
    """Like `figure`, with each line labelled at its end and each band in a key above the plot.

    A line's label is its `meta`, or else its name. One with `showlegend=False` is named only by pointing.
    A time axis needs a `range`. The `title` and the `swatches` begin the key, and `left_px` is the left margin.
    """
    xaxis, yaxis = _ranged(xaxis, traces, "x"), _ranged(yaxis, traces, "y")
    listed = list(filter(_is_listed, traces))
    bands = [_swatch(each) for each in listed if "fill" in each]
    rows = [*lettering.key_rows(swatches, title), *lettering.key_rows(bands)]
    room_px = plot_height_px(height, len(rows))
    spans, plot_px = np.array([_numbers(xaxis["range"]), yaxis["range"]]), np.array([LEAST_PLOT_PX, room_px])
    labels = [label for each in listed if "fill" not in each and (label := _label(each, spans, plot_px))]
    placed = [each for column in _columns(_that_fit(labels, room_px)) for each in _annotations(column, room_px)]
    margin = {"l": left_px, "r": LEADER_PX + LABEL_PX + _DOT_PX, "t": top_px(len(rows))}
    annotations = [*placed, *_key(rows, left_px), *layout.pop("annotations", ())]
    return figure(traces, height, xaxis=xaxis, yaxis=yaxis, annotations=annotations, margin=margin, **layout)
