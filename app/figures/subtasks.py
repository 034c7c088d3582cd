"""The subtasks' forecasts side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from forecasting.api.browsing import Recipe
from forecasting.predictors.inputs import STEP_H, lead_index
from forecasting.tracks.fixes import CYCLE

from ..colours import METHOD_COLOURS, METHOD_DASHES, OBSERVED, faded
from ..display import METHOD_NAMES, Display, moment
from ..snapshots import stages
from ..snapshots.case import Case
from . import intensity
from .base import Trace, line

HEIGHT = 400
_TOLD_LEAD_H = 48


def _method(method: str, x: np.ndarray, y: np.ndarray) -> Trace:
    return line(METHOD_NAMES[method], x, y, METHOD_COLOURS[method], 2, METHOD_DASHES.get(method, "solid"))


def _ends_in_words(traces: list[Trace], case: Case, display: Display) -> str:
    forecasts = [trace for trace in traces if trace["mode"] == "lines"]
    winds = "; ".join(f"{trace['name']}, {trace['y'][_TOLD_LEAD_H // STEP_H]:.0f}" for trace in forecasts)
    return f"Chart of each forecast from {moment(case.time, True)}. At {_TOLD_LEAD_H} h ({display.label}): {winds}."


def _stage_lines(case: Case, display: Display) -> Iterator[Trace]:
    """The last, which has the most evidence, is the thickest."""
    active = stages.active(case.start)
    for stage in active:
        winds = display.wind(case.median_kt(stage.recipe))
        yield line(stage.label, case.hours, winds, stage.colour, 4 if stage is active[-1] else 2)


def _level_lines(case: Case, display: Display, levels: dict[int, np.ndarray]) -> Iterator[Trace]:
    for number, (window, wind_kt) in enumerate(levels.items(), 1):
        name = f"HLNet, {window}-fix mean" if window > 1 else "HLNet, unsmoothed"
        colour = faded(METHOD_COLOURS["hlnet"], 0.25 + 0.6 * number / len(levels))
        yield line(name, case.hours, display.wind(case.from_now(wind_kt)), colour, 1.5)


def overlay(case: Case, display: Display, others: Sequence[str], levels: dict[int, np.ndarray]) -> go.Figure:
    """Every subtask from one start. `levels` are HLNet's, smoothest first."""
    traces = [*intensity.fixes(case, display, hindsight=True), *_stage_lines(case, display)]
    traces += [_method(method, case.hours, display.wind(case.median_kt(Recipe(method)))) for method in others]
    traces += _level_lines(case, display, levels)
    return intensity.start_chart(traces, case, display, HEIGHT, alt=_ends_in_words(traces, case, display))


def at_lead(case: Case, recipe: Recipe, lead_h: int) -> np.ndarray:
    """The forecast from every start."""
    forecast = case.storm.forecast(None, replace(recipe, without=case.recipe.without))
    return forecast.outlook.median_kt[:, lead_index(lead_h)]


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
