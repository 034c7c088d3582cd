"""Wind against time, from one start."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import plotly.graph_objects as go

from forecasting import methods
from forecasting.api.browsing import Recipe
from forecasting.forecasts.predict import Forecast
from forecasting.predictors.inputs import lead_index
from forecasting.tracks.fixes import CYCLE, instants

from ..colours import METHOD_COLOURS, OBSERVED, OWN, TRIAL, faded
from ..display import METHOD_NAMES, Display, moment
from ..snapshots.case import Case
from . import guidance, thresholds
from .base import BUNDLED_NAME, Trace, axis, band, line, plot_height_px, plotted, time_axis
from .line_chart import line_chart

HEIGHT = 430
PAST = np.timedelta64(72, "h")
FADED = 0.4
"""How much is left of the forecast's colours once the system is more likely gone than not."""
_BANDS = (("90% band", 0, 0.2), ("80% band", 1, 0.14), ("50% band", 2, 0.2))
"""Each band's name, its lower quantile's place, and its opacity. The outer one must show on a dark page too."""
_MEDIAN = 3
_TOLD_LEADS_H = (24, 48, 72, 120)
_TICKS_PX, _MOST_KEY_ROWS = 28, 2


def fixes(case: Case, display: Display, hindsight: bool) -> Iterator[Trace]:
    time, wind_kt = instants(case.storm.observed["time"]), case.storm.observed["wind_kt"].to_numpy()
    known, later = time <= case.hours[0], time >= case.hours[0]
    is_off_cycle = (time[known] - np.datetime64(0, "h")) % CYCLE > np.timedelta64(0)
    marker = {
        "color": [display.colour(each) for each in display.category(wind_kt[known])],
        "symbol": np.where(is_off_cycle, "diamond", "circle").tolist(),
        "size": 8,
        "line": {"color": OBSERVED, "width": 1},
    }
    dotted: dict[str, Any] = {"mode": "lines+markers", "marker": marker, "showlegend": False}
    yield line("Fixes", time[known], display.wind(wind_kt[known]), OBSERVED, **dotted)
    if hindsight and not known.all():
        ringed: dict[str, Any] = {"mode": "lines+markers", "marker": {"symbol": "circle-open", "size": 6}}
        ringed["showlegend"] = False  # It is in the key, since a leader from its end would look like more fixes.
        yield line(case.storm.later_label, time[later], display.wind(wind_kt[later]), OBSERVED, 1.5, **ringed)


def _top(traces: list[Trace], first: str, last: str, display: Display) -> float:
    """Of the wind axis, which leaves room for every line within the time shown."""
    highest = [float(display.wind(70))]
    for trace in traces:
        times = np.asarray(trace["x"], str)
        highest.append(np.nanmax(trace["y"][(first <= times) & (times <= last)], initial=0))
    return 1.06 * float(max(highest))


def _pointable(trace: Trace, display: Display) -> Trace:
    if trace.get("hoverinfo") == "skip":
        return trace
    name = BUNDLED_NAME if "hovertext" in trace else "%{fullData.name}"
    return {"hovertemplate": f"<b>{name}</b><br>%{{y}} {display.label}<br>%{{x}}<extra></extra>"} | trace


def wind_chart(
    traces: list[Trace], display: Display, span: np.ndarray, height: int, now: np.datetime64, **layout: Any
) -> go.Figure:
    """Traces of wind against time, over the category thresholds, labelled as in `line_chart`."""
    first, last = plotted(span)
    top = _top(traces, first, last, display)
    strip_px = thresholds.strip_px(display)
    return line_chart(
        [thresholds.rules(display, span, now, top), *(_pointable(trace, display) for trace in traces)],
        height,
        xaxis=time_axis(span),
        yaxis=axis(range=[0, top], showgrid=False, hoverformat=".0f", ticklabelstandoff=strip_px + 1),
        title=f"Wind ({display.label})",
        left_px=_TICKS_PX + strip_px,
        shapes=list(thresholds.strip(display, top, plot_height_px(height, _MOST_KEY_ROWS))),
        hovermode="closest",
        **layout,
    )


def start_chart(traces: list[Trace], case: Case, display: Display, height: int = HEIGHT, **layout: Any) -> go.Figure:
    first = max(case.hours[0] - PAST, case.storm.timeline.windows.time[0]) - CYCLE / 2
    span = np.array([first, case.hours[-1]])
    swatches = [("●", OBSERVED, "Fixes")]
    if any(trace["name"] == case.storm.later_label for trace in traces):
        swatches.append(("○", OBSERVED, case.storm.later_label))
    return wind_chart(traces, display, span, height, case.hours[0], swatches=swatches, **layout)


def _parts(case: Case) -> list[tuple[slice, float]]:
    """The times at which the system is likely to last, and any at which it is not, each with its colour's strength."""
    likely, unlikely = slice(case.likely_leads + 1), slice(case.likely_leads, None)
    return [(likely, 1), (unlikely, FADED)] if len(case.hours[unlikely]) > 1 else [(likely, 1)]


def _bands(case: Case, winds: np.ndarray, colour: str) -> Iterator[Trace]:
    for part, strength in _parts(case):
        clear = 1.0
        for name, lower, opacity in _BANDS:
            clear *= 1 - opacity
            fill, as_seen = faded(colour, strength * opacity), faded(colour, 1 - clear)
            low, high = winds[lower][part], winds[-1 - lower][part]
            yield band(name, case.hours[part], low, high, fill, meta=as_seen, showlegend=strength == 1)


def _median(case: Case, median: np.ndarray, colour: str) -> Iterator[Trace]:
    name = case.label if case.judgement else f"{case.label} median"
    (likely, _), *rest = _parts(case)
    yield line(name, case.hours[likely], median[likely], colour, 3.5, showlegend=not rest)
    for unlikely, strength in rest:
        label = f"{'My forecast' if case.judgement else case.label}, if\u00a0it\u00a0lasts"
        yield line(
            "If it lasts (unlikely)", case.hours[unlikely], median[unlikely], faded(colour, strength), 3, meta=label
        )


def _alternatives(case: Case, display: Display) -> Iterator[Trace]:
    """Our own other forecasts: the last one, the one with or without guidance, and the one behind a draft."""
    if case.row:
        earlier = Case(case.storm, case.row - 1, case.recipe)
        winds = display.wind(earlier.median_kt())
        yield line(
            "Previous forecast", earlier.hours, winds, faded(case.model_colour, 0.8), 1.5, "dot", meta="Previous"
        )
    if case.start.is_guided[0]:
        other = methods.DEFAULT if case.method == methods.CONSENSUS else methods.CONSENSUS
        label = "Cascade alone" if other == methods.DEFAULT else METHOD_NAMES[other]
        yield line(label, case.hours, display.wind(case.median_kt(Recipe(other))), METHOD_COLOURS[other], 2)
    if case.judgement:
        yield line(METHOD_NAMES[case.method], case.hours, display.wind(case.median_kt()), case.model_colour, 2)


def _in_words(case: Case, display: Display) -> str:
    median_kt = case.forecast.outlook.median_kt[0]
    ahead = ", ".join(f"{display.text(median_kt[lead_index(lead_h)])} at {lead_h} h" for lead_h in _TOLD_LEADS_H)
    return (
        f"Chart of {case.storm.title}'s wind ({display.label}) from {moment(case.time, True)}: "
        f"{display.observed(case.wind_kt)} now and, if it lasts, {ahead}. The table by lead gives the bands."
    )


def intensity_chart(
    case: Case, display: Display, *, hindsight: bool = True, trial: Forecast | None = None
) -> go.Figure:
    colour = OWN if case.judgement else case.model_colour
    winds = display.wind([case.from_now(level) for level in case.forecast.outlook.quantiles_kt[0].T])
    traces = [
        *_bands(case, winds, colour),
        *guidance.traces(case, display),
        *fixes(case, display, hindsight),
        *_alternatives(case, display),
    ]
    if trial:
        tried_kt = np.r_[trial.starts.wind_kt, trial.outlook.median_kt[0]]
        traces.append(line("Trial (not saved)", case.hours, display.wind(tried_kt), TRIAL, 3, "dashdot"))
    return start_chart([*traces, *_median(case, winds[_MEDIAN], colour)], case, display, alt=_in_words(case, display))
