"""Verification as charts."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting import methods
from forecasting.support.wording import count
from forecasting.tracks.fixes import instants
from forecasting.verification import expected
from forecasting.verification.cases import AID
from forecasting.verification.season_cases import OFFICE

from ..colours import GUIDANCE_COLOURS, METHOD_COLOURS, METHOD_DASHES, OBSERVED, OWN, SUBTASK_COLOURS, faded
from ..display import Display
from ..scores.names import event_name, forecast_name
from .base import Trace, axis, band, line
from .intensity import wind_chart
from .line_chart import line_chart

HEIGHT = 300
AIDS_DRAWN = 3
_LEAD_AXIS = axis("Lead (h)", tickvals=[0, 24, 48, 72, 96, 120], tickangle=0, range=[0, 123])
_COLOURS = METHOD_COLOURS | {
    OFFICE: OWN,
    expected.FIXES: METHOD_COLOURS[methods.DEFAULT],
    expected.SHEAR: "#009E73",
    expected.GUIDANCE: METHOD_COLOURS[methods.CONSENSUS],
}
_AID_COLOURS = GUIDANCE_COLOURS[1:]
_EVENT_COLOURS = {"30 kt in 24 h": "#D55E00", "45 kt in 36 h": "#A6761D", "dissipated by 48 h": "#8E6BD6"}


def _dotted(name: str, x: Any, y: Any, colour: str, dash: str = "solid", **marker: Any) -> Trace:
    return line(name, x, y, colour, 2, dash, mode="lines+markers", marker={"size": 5} | marker)


def _curve(forecast: str, x: pd.Series, y: Any, number: int = 0) -> Trace:
    colour = _COLOURS.get(forecast, _AID_COLOURS[number % len(_AID_COLOURS)])
    return _dotted(forecast_name(forecast), x, y, colour, METHOD_DASHES.get(forecast, "solid"))


def _curves(rows: pd.DataFrame, by: str, values: Any) -> list[Trace]:
    """A line for each forecast in the column `by`. The first is drawn last, and so on top."""
    groups = rows.assign(value=values).groupby(by, sort=False)
    curves = [_curve(str(name), each["lead_h"], each["value"], number) for number, (name, each) in enumerate(groups)]
    return curves[::-1]


def _errors(traces: list[Trace], display: Display) -> go.Figure:
    error_axis = axis(f"Mean error ({display.label})", rangemode="tozero")
    alt = "The mean error of each forecast against its lead"
    return line_chart(traces, HEIGHT, xaxis=_LEAD_AXIS, yaxis=error_axis, hovermode="x unified", alt=alt)


def _ideal(share: float, **more: Any) -> Trace:
    return line(f"Ideal: {share:.0%}", [0, 120], [share] * 2, OBSERVED, 1, "dot", hoverinfo="skip", **more)


def _shares(traces: list[Trace], title: str, least: float) -> go.Figure:
    share_axis = axis(title, range=[least, 1.02], tickformat=".0%")
    alt = "The share of outcomes that fell inside the bands, against the lead"
    return line_chart(traces, HEIGHT, xaxis=_LEAD_AXIS, yaxis=share_axis, hovermode="x unified", alt=alt)


def _without_weaker_aids(scores: pd.DataFrame) -> pd.DataFrame:
    """Aids are ranked by how many leads they cover, and then by their mean error."""
    aids = scores[scores["forecast"].str.startswith(AID)].groupby("forecast")["mae_kt"].agg(["size", "mean"])
    weaker = aids.sort_values(["size", "mean"], ascending=[False, True]).index[AIDS_DRAWN:]
    return scores[~scores["forecast"].isin(weaker)]


def shared_errors(scores: pd.DataFrame, display: Display) -> go.Figure:
    """From a row for each `forecast` and lead, on shared cases. Of many aids, only the best few are drawn."""
    rows = _without_weaker_aids(scores)
    return _errors(_curves(rows, "forecast", display.wind(rows["mae_kt"])), display)


def shared_coverage(scores: pd.DataFrame) -> go.Figure:
    traces = [_ideal(0.8), *_curves(scores, "forecast", scores["coverage_80"])]
    return _shares(traces, "Outcomes in the 80% band", min(0.5, scores["coverage_80"].min() - 0.05))


def _interval(rows: pd.DataFrame, display: Display) -> list[Trace]:
    """None where the storms are too few to give one."""
    known = rows.dropna(subset="mae_kt_low")
    low, high = display.wind(known["mae_kt_low"]), display.wind(known["mae_kt_high"])
    shade = faded(_COLOURS[rows["method"].iloc[0]], 0.25)
    return [band("95% interval", known["lead_h"], low, high, shade)] if len(known) else []


def error_by_lead(errors: pd.DataFrame, display: Display) -> go.Figure:
    """Only the methods that forecast every case: an aid's error on a few of them would not compare."""
    rows = errors[errors["by"] == "all"]
    first = rows[rows["method"] == rows["method"].iloc[0]]
    complete = rows[rows.groupby("method")["cases"].transform("sum") == first["cases"].sum()]
    drawn = _without_weaker_aids(complete.rename(columns={"method": "forecast"}))
    return _errors([*_interval(first, display), *_curves(drawn, "forecast", display.wind(drawn["mae_kt"]))], display)


def error_by_subtask(errors: pd.DataFrame, display: Display) -> go.Figure:
    rows = errors[errors["by"] == "cascade"]
    once = rows.drop_duplicates("lead_h")
    traces = [_curve(name, once["lead_h"], display.wind(once[f"{name}_mae_kt"])) for name in methods.BASELINES]
    for group, each in rows.groupby("group"):
        fixes = int(str(group))
        traces.append(line(count(fixes, "fix"), each["lead_h"], display.wind(each["mae_kt"]), SUBTASK_COLOURS[fixes]))
    return _errors(traces, display)


def coverage(errors: pd.DataFrame) -> go.Figure:
    method = errors["method"].iloc[0]
    rows, traces = errors[(errors["by"] == "all") & (errors["method"] == method)], []
    for level, symbol in ((90, "square"), (80, "circle"), (50, "diamond")):
        inside = rows[f"coverage_{level}"]
        traces.append(_ideal(level / 100, showlegend=False))
        traces.append(_dotted(f"{level}% band", rows["lead_h"], inside, _COLOURS[method], symbol=symbol, size=8))
    return _shares(traces, "Outcomes inside the band", -0.02)


def _reliability_curve(bins: pd.DataFrame, name: str, colour: str) -> Trace:
    sizes = (4 + bins["cases"] ** 0.3).round(1).tolist()
    curve = _dotted(name, bins["forecast_rate"], bins["observed_rate"], colour, size=sizes)
    return curve | {"hovertext": [count(cases, "case") for cases in bins["cases"]]}


def reliability(curves: pd.DataFrame, display: Display) -> go.Figure:
    """For the first method: a dot for each bin of forecast chance, larger with more cases."""
    rows = curves[curves["method"] == curves["method"].iloc[0]]
    traces = [line("Ideal", [0, 1], [0, 1], OBSERVED, 1, "dot")]
    for event, colour in _EVENT_COLOURS.items():
        if len(bins := rows[rows["event"] == event]):
            traces.append(_reliability_curve(bins, event_name(event, display), colour))
    share = {"range": [-0.02, 1.02], "tickformat": ".0%", "tickvals": [0, 0.5, 1]}
    chances, rates = axis("Forecast chance", **share), axis("How often it happened", **share)
    alt = "How often each event happened, against its forecast chance"
    return line_chart(traces, HEIGHT, xaxis=chances, yaxis=rates, alt=alt)


def issued_chart(by_lead: pd.DataFrame, base_time: pd.Timestamp, wind_kt: float, display: Display) -> go.Figure:
    """One issued forecast, against the fixes that have come since."""
    time = np.r_[base_time.to_datetime64(), instants(by_lead["valid_time"])]
    low, median, high, observed = (
        display.wind(np.r_[wind_kt, by_lead[name]]) for name in ("q10", "wind_kt", "q90", "observed_kt")
    )
    colour = _COLOURS[OFFICE]
    traces = [
        band("80% band", time, low, high, faded(colour, 0.18)),
        line("Issued median", time, median, colour, 3.5),
        line("What happened", time, observed, OBSERVED, mode="lines+markers", connectgaps=True),
    ]
    alt = "The issued median and its 80% band, against the fixes that have come since"
    return wind_chart(traces, display, time[[0, -1]], HEIGHT, time[0], alt=alt)
