"""Placing names beside points on a map, so that none prints over another or over a marker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain
from math import hypot

import numpy as np

from ..colours import INK, INK_EDGE
from .base import Trace, line
from .lettering import FONT_PX, LINE_PX, width_px
from .maps import View, joined

_SPARE_PX, _TRACK_PX, _LEADER_STEP_PX = 3, 5, 4
_LEADERS_PX = (16, 28, 44, 64, 88)
"""The lengths that are tried, for a name that must be shown and has no room beside its point."""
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
class Mark:
    """A point to be named. One that lies along a line has no marker, and so no size."""

    name: str
    lon: float
    lat: float
    size_px: float = 0


@dataclass(frozen=True)
class _Box:
    """Pixels count from the middle of the plot."""

    x: float
    y: float
    width: float = 0
    height: float = 0

    def meets(self, other: "_Box") -> bool:
        return (
            2 * abs(self.x - other.x) < self.width + other.width
            and 2 * abs(self.y - other.y) < self.height + other.height
        )

    def is_within(self, width: float, height: float) -> bool:
        return 2 * abs(self.x) + self.width <= width and 2 * abs(self.y) + self.height <= height


@dataclass(frozen=True)
class _Spot:
    """A place for a name: on one side of its anchor, which is the marker or else the end of a leader."""

    side: str
    anchor: _Box
    box: _Box
    leader: tuple[_Box, ...] = ()


def _beside(anchor: _Box, text_px: float, side: str) -> _Box:
    across, up = _SIDES[side]
    gap_px = 1 + anchor.width / 1.6  # As in plotly.js.
    return _Box(anchor.x + across * (gap_px + text_px / 2), anchor.y + up * (gap_px + LINE_PX / 2), text_px, LINE_PX)


def _leader(marker: _Box, across: int, up: int, length_px: int) -> tuple[_Box, ...]:
    """Points along it, from the marker outwards."""
    steps_px = [px / hypot(across, up) for px in range(_LEADER_STEP_PX, length_px + 1, _LEADER_STEP_PX)]
    return tuple(_Box(marker.x + across * step_px, marker.y + up * step_px) for step_px in steps_px)


def _spots(marker: _Box, text_px: float, leader_px: int) -> Iterator[_Spot]:
    """On each side. Near the plot's edge, a name above or below its marker may also need to run off to one side."""
    for side, (across, up) in _SIDES.items():
        leader = _leader(marker, across, up, leader_px)
        anchor = leader[-1] if leader else marker
        yield _Spot(side, anchor, _beside(anchor, text_px, side), leader)
        if leader and not across:
            for turned in (side.replace("center", "right"), side.replace("center", "left")):
                yield _Spot(turned, anchor, _beside(anchor, text_px, turned), leader)


class Labels:
    """The names on one map, each given the best of the room that the earlier ones have left.

    They are laid out for a plot whose width and height are `plot_px`. Those of `marks` come first, on leaders if need
    be. A name covers the points of `lines` only where it has no other side.
    """

    def __init__(self, view: View, plot_px: tuple[int, int], marks: Sequence[Mark], lines: Sequence[Trace]) -> None:
        self._plot_px, self._middle = plot_px, (view.low + view.high) / 2
        self._px_per_degree = view.px_per_degree(plot_px)
        degrees = np.concatenate([np.empty((0, 2)), *(np.c_[each["x"], each["y"]] for each in lines)])
        self._track = [_Box(x, y, _TRACK_PX, _TRACK_PX) for x, y in self._pixels(degrees).tolist()]
        self._obstacles = [self._marker(mark) for mark in marks]
        self._placed: list[tuple[Mark, _Spot]] = []
        for mark in marks:
            self._insist(mark)

    def _pixels(self, degrees: np.ndarray) -> np.ndarray:
        return (degrees - self._middle) * self._px_per_degree

    def _degrees(self, box: _Box) -> np.ndarray:
        return self._middle + (box.x, box.y) / self._px_per_degree

    def _marker(self, mark: Mark) -> _Box:
        x, y = self._pixels(np.array([mark.lon, mark.lat])).tolist()
        return _Box(x, y, mark.size_px, mark.size_px)

    def _is_free(self, box: _Box) -> bool:
        return box.is_within(*self._plot_px) and not any(map(box.meets, self._obstacles))

    def _leads_through_a_name(self, spot: _Spot) -> bool:
        return any(other.box.meets(point) for point in spot.leader for _, other in self._placed)

    def _place(self, mark: Mark, leader_px: int) -> bool:
        marker = self._marker(mark)
        spots = _spots(marker, width_px(mark.name) + _SPARE_PX, leader_px)
        free = [spot for spot in spots if self._is_free(spot.box) and not self._leads_through_a_name(spot)]
        clear = (spot for spot in free if not any(map(spot.box.meets, self._track)))
        if best := next(chain(clear, free), None):
            self._placed.append((mark, best))
            self._obstacles += [marker, best.box, *best.leader]
        return best is not None

    def _insist(self, mark: Mark) -> bool:
        """Beside its marker, or else on the shortest leader that reaches some room."""
        return any(self._place(mark, leader_px) for leader_px in (0, *_LEADERS_PX))

    def offer(self, mark: Mark) -> bool:
        """Add a further mark, if there is room for both its marker and its name."""
        return self._is_free(self._marker(mark)) and self._place(mark, 0)

    def leaders(self) -> list[Trace]:
        """Dark with a light edge, which shows on land, sea and shading in either theme."""
        led = [(mark, spot) for mark, spot in self._placed if spot.leader]
        lon, lat = joined([np.array([(mark.lon, mark.lat), self._degrees(spot.anchor)]) for mark, spot in led])
        pens = ((INK_EDGE, 2.6), (INK, 1.1)) if led else ()
        return [line("Leaders", lon, lat, colour, width, hoverinfo="skip") for colour, width in pens]

    def names(self) -> Trace:
        """Those of lines are in italics. Unseen markers hold each name at its distance."""
        marks, spots = [mark for mark, _ in self._placed], [spot for _, spot in self._placed]
        lon, lat = np.reshape([self._degrees(spot.anchor) for spot in spots], (-1, 2)).round(2).T
        return line("Names", lon, lat, INK, hoverinfo="skip") | {
            "mode": "markers+text",
            "marker": {"size": [spot.anchor.width for spot in spots], "opacity": 0},
            "text": [escape(mark.name, quote=False) for mark in marks],
            "textposition": [spot.side for spot in spots],
            "textfont": {"size": FONT_PX, "style": ["normal" if mark.size_px else "italic" for mark in marks]},
        }
