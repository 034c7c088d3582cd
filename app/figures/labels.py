"""Placing names beside points on a map, so that none prints over another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from .lettering import LINE_PX, width_px

_GAP_PX, _MARKER_PX, _SPARE_PX = 6, 9, 3
_SIDES = {
    "middle right": (1, 0),
    "middle left": (-1, 0),
    "top center": (0, 1),
    "bottom center": (0, -1),
    "top right": (1, 1),
    "top left": (-1, 1),
    "bottom right": (1, -1),
    "bottom left": (-1, -1),
}
"""Plotly's text positions, in our order of preference."""


@dataclass(frozen=True)
class _Box:
    x: float
    y: float
    width: float
    height: float

    def meets(self, other: "_Box") -> bool:
        return (
            2 * abs(self.x - other.x) < self.width + other.width
            and 2 * abs(self.y - other.y) < self.height + other.height
        )

    def is_within(self, width: float, height: float) -> bool:
        return self.width <= 2 * min(self.x, width - self.x) and self.height <= 2 * min(self.y, height - self.y)


def _beside(x: float, y: float, text: str, side: str) -> _Box:
    (across, up), width = _SIDES[side], width_px(text) + _SPARE_PX
    return _Box(x + across * (_GAP_PX + width / 2), y + up * (_GAP_PX + LINE_PX / 2), width, LINE_PX)


def sides(
    points_px: np.ndarray,
    texts: Sequence[str],
    plot_px: tuple[float, float],
    track_px: np.ndarray,
    marks: int | None = None,
) -> list[str | None]:
    """Each text's side of its point, or None where there is no room. Earlier texts choose first.

    `points_px` is (point, 2), from the lower left corner of a plot whose width and height are `plot_px`.
    A text covers the points of `track_px` only if it has no other side. The points beyond the first `marks` lie
    along lines and have no marker. A text that is offered at several of those goes at the first that has room.
    """
    taken = [_Box(x, y, _MARKER_PX, _MARKER_PX) for x, y in points_px[:marks].tolist()]
    track = [_Box(x, y, 0, 0) for x, y in track_px.tolist()]
    chosen: list[str | None] = []
    lines_named: set[str] = set()
    for number, ((x, y), text) in enumerate(zip(points_px.tolist(), texts, strict=True)):
        if text in lines_named:
            chosen.append(None)
            continue
        boxes = {side: _beside(x, y, text, side) for side in _SIDES}
        free = [side for side, box in boxes.items() if box.is_within(*plot_px) and not any(map(box.meets, taken))]
        clear = (side for side in free if not any(map(boxes[side].meets, track)))
        chosen.append(side := next(chain(clear, free), None))
        if side:
            taken.append(boxes[side])
        if side and marks is not None and number >= marks:
            lines_named.add(text)
    return chosen
