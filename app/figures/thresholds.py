"""What lies behind a chart of wind: the categories' thresholds and names, and the start time.

They are traces, which draw far faster than shapes or a second axis.
"""

from itertools import pairwise

import numpy as np

from ..colours import OBSERVED, faded
from ..display import Display
from .base import BOTTOM_PX, Trace, line, top_px
from .lettering import FONT_PX, LINE_PX, width_px
from .line_chart import LEAST_PLOT_PX, USUAL_WIDENING

_DOT_RADIUS_PX = 5


def _dots(lines: list[Trace], span: np.ndarray, px_per_unit: float) -> tuple[np.ndarray, np.ndarray]:
    """The pixels of the lines' markers, from the lower left corner of a phone's plot."""
    dotted = [each for each in lines if "marker" in each]
    times = np.array([time for each in dotted for time in each["x"]], "datetime64[m]")
    winds = np.array([wind for each in dotted for wind in each["y"]], float)
    is_shown = times >= span[0]
    return LEAST_PLOT_PX * (times[is_shown] - span[0]) / (span[1] - span[0]), px_per_unit * winds[is_shown]


def _clearest_px(name: str, low_px: float, high_px: float, dots_px: tuple[np.ndarray, np.ndarray]) -> float:
    """The lowest place between two thresholds at which a name covers the fewest dots: on a laptop, then on a phone."""
    x_px, y_px = dots_px
    right_px = width_px(name) + _DOT_RADIUS_PX

    def dots_covered(foot_px: float) -> tuple[int, int]:
        level_px = x_px[(foot_px - _DOT_RADIUS_PX < y_px) & (y_px < foot_px + LINE_PX + _DOT_RADIUS_PX)]
        return (USUAL_WIDENING * level_px < right_px).sum(), (level_px < right_px).sum()

    return min(np.arange(low_px, high_px - LINE_PX, _DOT_RADIUS_PX).tolist(), key=dots_covered)


def _names(display: Display, lines: list[Trace], span: np.ndarray, top: float, height: int) -> Trace:
    """A category that is too thin for its name has none."""
    px_per_unit = (height - top_px(["key"]) - BOTTOM_PX) / top
    edges_px = px_per_unit * np.r_[display.wind(display.bounds_kt), top].clip(max=top)
    dots_px = _dots(lines, span, px_per_unit)
    feet_px = {
        name: _clearest_px(name, low_px, high_px, dots_px)
        for name, (low_px, high_px) in zip(display.scale.categories, pairwise(edges_px), strict=True)
        if high_px - low_px >= LINE_PX + 2
    }
    winds = np.round(np.array(list(feet_px.values()), float) / px_per_unit, 1)
    words = {"mode": "text", "text": list(feet_px), "textposition": "top right", "textfont": {"size": FONT_PX}}
    return line("", span[:1].repeat(len(winds)), winds, OBSERVED, hoverinfo="skip", opacity=0.75) | words


def traces(
    display: Display, lines: list[Trace], span: np.ndarray, now: np.datetime64, top: float, height: int
) -> list[Trace]:
    """For a chart of `lines`, whose wind axis ends at `top`."""
    bounds = display.wind(display.bounds_kt)
    # Each threshold runs from edge to edge, and a blank then lifts the pen.
    times = np.r_[np.tile(span[[0, 1, 1]], len(bounds)), now, now]
    winds = np.r_[np.outer(bounds, [1, 1, np.nan]).ravel(), 0, top]
    rules = line("", times, winds, faded(OBSERVED, 0.55), 1, "dot", hoverinfo="skip")
    return [rules, _names(display, lines, span, top, height)]
