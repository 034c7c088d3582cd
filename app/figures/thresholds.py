"""What frames a chart of wind: the categories' thresholds, the start time, and a strip that names the categories.

The strip lies outside the plot, so that no storm can print over a name.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ..colours import OBSERVED, faded
from ..display import Display
from .base import Trace, line
from .lettering import FONT_PX, LINE_PX, width_px, wrapped

_STRIP_OPACITY = 0.24


def rules(display: Display, span: np.ndarray, now: np.datetime64, top: float) -> Trace:
    """For a wind axis that ends at `top`. One trace draws far faster than a shape for each."""
    bounds = display.wind(display.bounds_kt)
    # Each threshold runs from edge to edge, and a blank then lifts the pen.
    times = np.r_[np.tile(span[[0, 1, 1]], len(bounds)), now, now]
    winds = np.r_[np.outer(bounds, [1, 1, np.nan]).ravel(), 0, top]
    return line("", times, winds, faded(OBSERVED, 0.55), 1, "dot", hoverinfo="skip")


def strip_px(display: Display) -> int:
    """The strip is as wide as its longest word, or as "Cat 1" and a little to spare."""
    words = " ".join(display.scale.categories).split()
    return round(max(map(width_px, [*words, " Cat 1 "])))


def _name(category: str, room_px: int, height_px: float) -> str:
    """On two rows if need be. A thin category has a shorter name, or else none."""
    for name in (category, category.removesuffix(" storm")):
        rows = wrapped(name, room_px)
        if FONT_PX + LINE_PX * (len(rows) - 1) <= height_px:
            return "<br>".join(rows)
    return ""


def strip(display: Display, top: float, plot_height_px: int) -> Iterator[dict[str, Any]]:
    """Plotly's shapes, against the plot's left edge: a block for each category, in the colour of its fixes."""
    room_px = strip_px(display)
    across = {"xref": "paper", "xsizemode": "pixel", "xanchor": 0, "x0": -room_px, "x1": 0}
    looks = {"type": "rect", "layer": "below", "line": {"width": 0}}
    lows = [low for low in display.wind(display.bounds_kt).tolist() if low < top]
    for category, (low, high) in enumerate(pairwise([*lows, top]), 1):
        name = _name(display.categories[category], room_px, plot_height_px * (high - low) / top)
        label = {"text": name, "font": {"size": FONT_PX}, "padding": 0}
        fill = faded(display.colour(category), _STRIP_OPACITY)
        yield across | looks | {"y0": low, "y1": high, "fillcolor": fill, "label": label}
