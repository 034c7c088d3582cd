"""A drawing of the cascade. Evidence feeds modules, and each module builds on the one above it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from forecasting.methods.cmtl.network import EVOLVED_UNITS, RAMP_UNITS
from forecasting.predictors.inputs import STEP_H, SUBTASKS

from ..colours import OBSERVED, faded
from ..snapshots import stages
from .base import Trace, figure, line
from .lettering import FONT_PX
from .subtasks import HEIGHT

_MODULE_YS = (0, -1.5, -3, -4.4, -5.8, -7.3, -8.7)
_TITLE_XS = {"Inputs": 0, "Modules": 1, "Forecasts": 2.05}
_FIRST_LAGS = (0, *SUBTASKS)
_UNITS_ADDED = np.diff(np.add(EVOLVED_UNITS, RAMP_UNITS), prepend=0)


def _label(x: float, y: float, text: str, is_lit: bool = True, anchor: str = "center") -> dict[str, Any]:
    looks = {"showarrow": False, "xanchor": anchor, "opacity": 1 if is_lit else 0.6, "font": {"size": FONT_PX}}
    return {"x": x, "y": y, "text": text} | looks


@dataclass(frozen=True)
class _Row:
    """One module, with its inputs and its forecast."""

    number: int
    stage: stages.Stage
    is_lit: bool
    is_last: bool

    @property
    def y(self) -> float:
        return _MODULE_YS[self.number]

    @property
    def inputs(self) -> dict[float, str]:
        """Their names, by height."""
        if self.stage not in stages.BY_FIXES:
            return {self.y: "Shear" if self.stage is stages.SHEAR else "Aids"}
        lags = range(_FIRST_LAGS[self.number], _FIRST_LAGS[self.number + 1])
        return {-lag: f"−{STEP_H * lag} h" if lag else "Now" for lag in lags}

    def traces(self) -> Iterator[Trace]:
        colour = self.stage.colour if self.is_lit else faded(OBSERVED, 0.3)
        dot = {"size": [11, 0], "opacity": 1}
        for input_y in self.inputs:
            yield line("", [0, 1], [input_y, self.y], colour, 1.5, mode="lines+markers", marker=dot)
        if self.number:
            yield line("", [1, 1], [_MODULE_YS[self.number - 1] - 0.4, self.y], colour, 3)
        box_and_arrow = {"size": [24, 12], "symbol": ["square", "triangle-right"], "opacity": 1}
        width = 4 if self.is_last else 1.5
        yield line("", [1, 1.75], [self.y, self.y], colour, width, mode="lines+markers", marker=box_and_arrow)

    def labels(self) -> Iterator[dict[str, Any]]:
        if self.stage in stages.BY_FIXES:
            yield _label(1.17, self.y + 0.35, f"+{_UNITS_ADDED[self.number]} units", self.is_lit, "left")
        for input_y, name in self.inputs.items():
            yield _label(-0.15, input_y, name, self.is_lit, "right")
        name = self.stage.label.replace("With ", "+ ")
        yield _label(1.87, self.y, f"<b>{name}</b>" if self.is_last else name, self.is_lit, "left")


def drawing(active: Sequence[stages.Stage]) -> go.Figure:
    """The modules that are in use are lit."""
    rows = [_Row(number, stage, stage in active, stage is active[-1]) for number, stage in enumerate(stages.STAGES)]
    labels = [label for row in rows for label in row.labels()]
    titles = [_label(x, 0.85, f"<b>{title}</b>") for title, x in _TITLE_XS.items()]
    in_use = ", ".join(stage.label for stage in active)
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        [trace for row in rows for trace in row.traces()],
        HEIGHT,
        xaxis=hidden | {"range": [-0.7, 2.8]},
        yaxis=hidden | {"range": [-9.3, 1.3]},
        margin=dict.fromkeys("lrtb", 4),
        annotations=labels + titles,
        hovermode=False,
        alt=f"Diagram of the cascade, in which each module builds on the last. In use: {in_use}.",
    )
