"""Wind against time, from one start."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go

from forecasting import methods
from forecasting.guidance.aids import Kind
from forecasting.prediction.predict import Forecast
from forecasting.tracks.fixes import CYCLE, instants

from ..case import Case
from ..colours import GUIDANCE_COLOURS, METHOD_COLOURS, OBSERVED, OWN, SUBTASK_COLOURS, TRIAL, faded
from ..display import METHOD_NAMES, Display
from ..storm import Recipe
from .base import Trace, axis, band, figure, line, plotted, time_axis

HEIGHT = 430
PAST = np.timedelta64(72, "h")
NAMED_AIDS = 5
"""Beyond so many, aids are drawn alike and share one entry in the legend."""
FADED = 0.35
"""How much is left of the forecast's colours once the system is more likely gone than not."""
_BANDS = (("90%", 0, 0.1), ("80%", 1, 0.16), ("50%", 2, 0.24))


def fixes(case: Case, display: Display, hindsight: bool) -> Iterator[Trace]:
    time, wind_kt = instants(case.storm.observed["time"]), case.storm.observed["wind_kt"].to_numpy()
    known = time <= case.hours[0]
    marker = {
        "color": [display.colour(each) for each in display.category(wind_kt[known])],
        "size": 8,
        "line": {"color": OBSERVED, "width": 1},
    }
    marker["symbol"] = np.where(
        (time[known] - np.datetime64(0, "h")) % CYCLE > np.timedelta64(0), "diamond", "circle"
    ).tolist()
    yield line("Fixes", time[known], display.wind(wind_kt[known]), OBSERVED, mode="lines+markers", marker=marker)
    if hindsight and not known.all():
        later = time >= case.hours[0]
        marker = {"symbol": "circle-open", "size": 6}
        yield line(
            case.storm.later_label,
            time[later],
            display.wind(wind_kt[later]),
            OBSERVED,
            1.5,
            mode="lines+markers",
            marker=marker,
        )


def _guidance(case: Case, display: Display) -> Iterator[Trace]:
    runs, votes = case.start.runs, case.start.votes
    order = np.lexsort(
        (runs.name.astype(str), -votes.weight, votes.is_global, ~runs.are(Kind.OFFICIAL), votes.weight == 0)
    )
    named, others = cycle(GUIDANCE_COLOURS), 0
    for number, run in enumerate(run for run in order if np.isfinite(runs.wind_kt[run]).any()):
        name, winds = (
            runs.name[run] + (f" ({runs.age_h[run]:.0f} h old)" if runs.age_h[run] else ""),
            display.wind(runs.wind_kt[run]),
        )
        if number < NAMED_AIDS and votes.weight[run]:
            yield line(name, case.hours, winds, next(named), 1.8, "dash")
        elif not runs.are(Kind.CHANCE, Kind.TRACK)[run]:
            shared: dict[str, Any] = {"legendgroup": "aids", "showlegend": not others, "hoverinfo": "skip"}
            yield line("Other aids", case.hours, winds, faded(OBSERVED, 0.4), 1, **shared)
            others += 1
    if case.start.is_guided[0]:
        other = methods.DEFAULT if case.method == methods.CONSENSUS else methods.CONSENSUS
        label = "Cascade alone" if other == methods.DEFAULT else METHOD_NAMES[other]
        yield line(label, case.hours, display.wind(case.median_kt(Recipe(other))), METHOD_COLOURS[other], 2)


def wind_chart(traces: list[Trace], display: Display, span: Any, height: int, now: np.datetime64) -> go.Figure:
    """Traces of wind against time, over the category thresholds."""
    first, last = plotted(span)
    shown = [y for trace in traces for x, y in zip(trace["x"], trace["y"], strict=True) if first <= x <= last]
    top = np.nanmax([*shown, display.wind(70)]) * 1.06
    # The thresholds are the grid of a second axis, which draws far faster than shapes and annotations.
    thresholds = axis(
        overlaying="y",
        side="right",
        matches="y",
        gridcolor=faded(OBSERVED, 0.5),
        griddash="dot",
        tickfont={"size": 11},
        tickvals=display.wind(display.bounds_kt).tolist(),
        ticktext=list(display.scale.categories),
    )
    start = line(
        "",
        np.array([now, now]),
        [0, 2 * top],
        faded(OBSERVED, 0.6),
        1,
        "dot",
        yaxis="y2",
        showlegend=False,
        hoverinfo="skip",
    )
    return figure(
        [start, *traces],
        height,
        width_px=760,
        right=14 + 6 * max(map(len, display.scale.categories)),
        xaxis=time_axis(range=[first, last]),
        yaxis=axis(f"Wind ({display.label})", range=[0, float(top)], showgrid=False, hoverformat=".0f"),
        yaxis2=thresholds | {"range": [0, float(top)]},
        hovermode="x unified",
    )


def start_chart(traces: list[Trace], case: Case, display: Display, height: int = HEIGHT) -> go.Figure:
    first = max(case.hours[0] - PAST, case.storm.timeline.windows.time[0]) - CYCLE / 2
    return wind_chart(traces, display, np.array([first, case.hours[-1]]), height, case.hours[0])


def intensity_chart(
    case: Case, display: Display, *, hindsight: bool = True, trial: Forecast | None = None
) -> go.Figure:
    colour = (
        SUBTASK_COLOURS[case.forecast.subtask[0]] if case.method == methods.DEFAULT else METHOD_COLOURS[case.method]
    )
    model_colour, colour = colour, OWN if case.judgement else colour
    winds = [display.wind(case.from_now(level)) for level in case.forecast.outlook.quantiles_kt[0].T]
    likely, unlikely = slice(case.likely_leads + 1), slice(case.likely_leads, None)
    traces = [
        band(
            name,
            case.hours[part],
            winds[outer][part],
            winds[-1 - outer][part],
            faded(colour, strength * opacity),
            legendrank=2000 - outer,
            legendgroup=name,
            showlegend=part is likely,
        )
        for part, strength in ((likely, 1), (unlikely, FADED))
        for name, outer, opacity in _BANDS
        if part is likely or len(case.hours[part]) > 1
    ]
    traces += fixes(case, display, hindsight)
    if case.row:
        earlier = Case(case.storm, case.row - 1, case.recipe)
        traces.append(
            line(
                "Previous forecast",
                earlier.hours,
                display.wind(earlier.median_kt()),
                faded(model_colour, 0.8),
                1.5,
                "dot",
            )
        )
    traces += _guidance(case, display)
    if case.judgement:
        traces.append(line(METHOD_NAMES[case.method], case.hours, display.wind(case.median_kt()), model_colour, 2))
    if trial:
        tried_kt = np.r_[trial.starts.wind_kt, trial.outlook.median_kt[0]]
        traces.append(line("Trial (not saved)", case.hours, display.wind(tried_kt), TRIAL, 3, "dashdot"))
    traces.append(
        line(
            case.label if case.judgement else f"{case.label} median",
            case.hours[likely],
            winds[3][likely],
            colour,
            3.5,
            legendrank=1500,
        )
    )
    if len(case.hours[unlikely]) > 1:
        traces.append(
            line(
                "If it lasts (unlikely)",
                case.hours[unlikely],
                winds[3][unlikely],
                faded(colour, FADED),
                2.5,
                legendrank=1600,
            )
        )
    return start_chart(traces, case, display)
