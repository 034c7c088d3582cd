"""The subtasks side by side, and the cascade that they make up."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from forecasting.api.browsing import Recipe
from forecasting.methods.cmtl.network import EVOLVED_UNITS, RAMP_UNITS
from forecasting.predictors.inputs import STEP_H, SUBTASKS, lead_index
from forecasting.tracks.fixes import CYCLE

from ..colours import METHOD_COLOURS, METHOD_DASHES, OBSERVED, faded
from ..display import METHOD_NAMES, Display, moment
from ..snapshots import stages
from ..snapshots.case import Case
from . import intensity
from .base import Trace, figure, line

HEIGHT = 400
_TOLD_LEAD_H = 48
_MODULE_ROWS = (0, 1.5, 3, 4.4, 5.8, 7.3, 8.7)


def _method(method: str, x: np.ndarray, y: np.ndarray) -> Trace:
    return line(METHOD_NAMES[method], x, y, METHOD_COLOURS[method], 2, METHOD_DASHES.get(method, "solid"))


def _ends_in_words(traces: list[Trace], case: Case, display: Display) -> str:
    forecasts = [trace for trace in traces if trace["mode"] == "lines"]
    winds = "; ".join(f"{trace['name']}, {trace['y'][_TOLD_LEAD_H // STEP_H]:.0f}" for trace in forecasts)
    return f"Chart of each forecast from {moment(case.time, True)}. At {_TOLD_LEAD_H} h ({display.label}): {winds}."


def overlay(case: Case, display: Display, others: Sequence[str], levels: dict[int, np.ndarray]) -> go.Figure:
    """Every subtask from one start. `levels` are HLNet's, smoothest first."""
    traces, active = list(intensity.fixes(case, display, True)), stages.active(case.start)
    for stage in stages.STAGES:
        if stage in active:
            width = 4 if stage is active[-1] else 2
            traces.append(
                line(stage.label, case.hours, display.wind(case.median_kt(stage.recipe)), stage.colour, width)
            )
    traces += [_method(method, case.hours, display.wind(case.median_kt(Recipe(method)))) for method in others]
    for number, (window, wind_kt) in enumerate(levels.items(), 1):
        name = f"HLNet, {window}-fix mean" if window > 1 else "HLNet, unsmoothed"
        traces.append(
            line(
                name,
                case.hours,
                display.wind(case.from_now(wind_kt)),
                faded(METHOD_COLOURS["hlnet"], 0.25 + 0.6 * number / len(levels)),
                1.5,
            )
        )
    return intensity.start_chart(traces, case, display, HEIGHT, alt=_ends_in_words(traces, case, display))


def at_lead(case: Case, recipe: Recipe, lead_h: int) -> np.ndarray:
    """The forecast from every start."""
    return case.storm.forecast(None, replace(recipe, without=case.recipe.without)).outlook.median_kt[
        :, lead_index(lead_h)
    ]


def through_storm(case: Case, display: Display, others: Sequence[str], lead_h: int) -> go.Figure:
    """Forecasts at one lead against the wind that they were for, like the paper's figures 13 and 14."""
    windows = case.storm.timeline.windows
    valid = windows.time + np.timedelta64(lead_h, "h")
    traces = [
        line("Observed", windows.time, display.wind(case.storm.timeline.wind_kt), OBSERVED, 4, mode="lines+markers")
    ]
    every = case.storm.start(None, case.recipe.without)
    for stage in stages.active(every):
        winds = display.wind(np.where(stage.is_active(every), at_lead(case, stage.recipe, lead_h), np.nan))
        traces.append(line(stage.label, valid, winds, stage.colour, mode="lines+markers", marker={"size": 4}))
    traces += [_method(method, valid, display.wind(at_lead(case, Recipe(method), lead_h))) for method in others]
    span = np.array([windows.time[0] - CYCLE, valid[-1] + CYCLE])
    alt = f"Chart of every {lead_h} h forecast of {case.storm.title} against its wind. The next table gives the errors."
    return intensity.wind_chart(traces, display, span, HEIGHT, case.hours[0], alt=alt)


def cascade_drawing(active: Sequence[stages.Stage]) -> go.Figure:
    """Evidence feeds modules, and each module builds on the one above it. Those in use are lit."""
    traces, labels = [], []
    units = np.diff(np.add(EVOLVED_UNITS, RAMP_UNITS), prepend=0)

    def label(x: float, y: float, text: str, lit: bool, anchor: str = "center") -> None:
        labels.append(
            {
                "x": x,
                "y": y,
                "text": text,
                "showarrow": False,
                "xanchor": anchor,
                "opacity": 1 if lit else 0.6,
                "font": {"size": 11},
            }
        )

    firsts = (0, *SUBTASKS)
    for module, stage in enumerate(stages.STAGES):
        lit, is_last = stage in active, stage is active[-1]
        y, colour = -_MODULE_ROWS[module], stage.colour if lit else faded(OBSERVED, 0.3)
        if stage in stages.BY_FIXES:
            inputs: dict[float, str] = {
                -lag: f"−{STEP_H * lag} h" if lag else "Now" for lag in range(firsts[module], firsts[module + 1])
            }
            label(1.17, y + 0.35, f"+{units[module]} units", lit, "left")
        else:
            inputs = {y: "Shear" if stage is stages.SHEAR else "Aids"}
        for height, name in inputs.items():
            traces.append(
                line("", [0, 1], [height, y], colour, 1.5, mode="lines+markers", marker={"size": [11, 0], "opacity": 1})
            )
            label(-0.15, height, name, lit, "right")
        if module:
            traces.append(line("", [1, 1], [-_MODULE_ROWS[module - 1] - 0.4, y], colour, 3))
        marker = {"size": [24, 12], "symbol": ["square", "triangle-right"], "opacity": 1}
        traces.append(line("", [1, 1.75], [y, y], colour, 4 if is_last else 1.5, mode="lines+markers", marker=marker))
        name = stage.label.replace("With ", "+ ")
        label(1.87, y, f"<b>{name}</b>" if is_last else name, lit, "left")
    for x, title in ((0, "Inputs"), (1, "Modules"), (2.05, "Forecasts")):
        label(x, 0.85, f"<b>{title}</b>", True)
    in_use = ", ".join(stage.label for stage in active)
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        traces,
        HEIGHT,
        xaxis=hidden | {"range": [-0.7, 2.8]},
        yaxis=hidden | {"range": [-9.3, 1.3]},
        margin=dict.fromkeys("lrtb", 4),
        annotations=labels,
        hovermode=False,
        alt=f"Diagram of the cascade, in which each module builds on the last. In use: {in_use}.",
    )
