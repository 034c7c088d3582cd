"""Scores as HTML tables that fit a phone, in the viewer's unit."""

import math
from collections.abc import Iterable, Sequence

import pandas as pd

from forecasting.verification import rapid
from forecasting.verification.cases import AID

from ..colours import faded
from ..display import Display
from ..markup import elements
from .names import forecast_name, rise_name

STYLE = """<style>
.cc-scores .cc-table tr > :first-child, .cc-scores .cc-table th { white-space: normal; }
.cc-scores.cc-named .cc-table td:first-child { overflow-wrap: anywhere; }
.cc-scores.cc-wordy .cc-table td { white-space: normal; }
@media screen and (max-width: 1000px) {
  .cc-scores .cc-table { font-size: 0.76rem; }
  .cc-scores .cc-table :is(th, td) { padding-inline: 0.14rem; }
}
</style>"""
_BEST = faded("#0072B2", 0.2)
_BLANK = "–"


def fitted(caption: str, heading: Sequence[str], rows: Iterable[Sequence[elements.Cell]], kind: str = "") -> str:
    """A table that shrinks on a narrow page. In `kind`, cc-named lets names break, and cc-wordy lets cells wrap."""
    return f'<div class="cc-scores {kind}">{elements.table(caption, heading, rows)}</div>'


def _error(error_kt: float, display: Display, sign: str = "") -> str:
    return _BLANK if math.isnan(error_kt) else f"{display.wind(error_kt):{sign}z.1f}".replace("-", "−")


def _share(share: float) -> str:
    return _BLANK if math.isnan(share) else f"{share:.0%}"


def _counts(name: str, numbers: Iterable[int]) -> list[elements.Cell]:
    return [name, *(f"{number:,}" for number in numbers)]


def _leads(leads_h: Iterable[int]) -> list[str]:
    return ["Lead (h)", *map(str, leads_h)]


def errors(scores: pd.DataFrame, display: Display) -> str:
    """A row for each forecast and a column for each lead, with the smallest error at each lead shaded."""
    error_kt = scores.pivot(index="forecast", columns="lead_h", values="mae_kt").loc[scores["forecast"].unique()]
    least = error_kt.min().map(lambda kt: _error(kt, display))
    rows: list[list[elements.Cell]] = []
    for forecast, each in error_kt.iterrows():
        texts = [_error(kt, display) for kt in each]
        cells = [(text, _BEST) if text == best else text for text, best in zip(texts, least, strict=True)]
        rows.append([forecast_name(str(forecast)), *cells])
    return fitted(f"Mean error ({display.label}); the smallest is shaded", _leads(error_kt.columns), rows)


def bands(scores: pd.DataFrame, forecast: str, display: Display) -> str:
    """One forecast's coverage and bias, and the size of the sample."""
    own = scores[scores["forecast"] == forecast]
    rows: list[list[elements.Cell]] = [
        ["In the 80% band", *map(_share, own["coverage_80"])],
        [f"Bias ({display.unit})", *(_error(bias_kt, display, "+") for bias_kt in own["bias_kt"])],
        _counts("Cases", own["cases"]),
        _counts("Storms", own["storms"]),
    ]
    return fitted(f"{forecast_name(forecast)}: a bias below 0 means too weak", _leads(own["lead_h"]), rows)


def sample(counts: pd.DataFrame) -> str:
    """Of `SeasonReport.sample`."""
    names = {"with_outcome": "With an outcome", "not_issued": "None issued", "lacking_an_aid": "An aid lacking"}
    rows = [_counts(name, counts[column]) for column, name in names.items() if counts[column].any()]
    rows.append(_counts("Shared", counts["shared"]))
    return fitted("Cases dropped to share the sample", _leads(counts["lead_h"]), rows)


def apart(scores: pd.DataFrame, display: Display) -> str:
    """Of `SeasonReport.apart` at one lead."""
    rows = [
        [forecast_name(row.forecast), str(row.cases), _error(row.mae_kt, display), _error(row.beside_mae_kt, display)]
        for row in scores.itertuples()
    ]
    heading = ["Aid", "Cases", "Its error", forecast_name(scores["beside"].iloc[0])]
    return fitted(f"Aids too sparse to share the sample, on their own cases ({display.label})", heading, rows)


def _best_aid(scores: pd.DataFrame, display: Display) -> str:
    best = scores[scores["forecast"].str.startswith(AID)].nsmallest(1, "mae_kt").iloc[0]
    return f"{forecast_name(best['forecast']).removesuffix(' members')[:8]} {_error(best['mae_kt'], display)}"


def storms(scores: pd.DataFrame, display: Display) -> str:
    """Of `SeasonReport.storms` at one lead. One column stands for all the aids, however many."""
    is_aid = scores["forecast"].str.startswith(AID)
    ours = [name for name in scores.loc[~is_aid, "forecast"].unique() if name != "persistence"]
    rows = []
    for (storm, name), each in scores.groupby(["storm", "name"]):
        error_kt = each.set_index("forecast")["mae_kt"]
        row = [str(name or storm), str(each["cases"].iloc[0]), *(_error(error_kt[own], display) for own in ours)]
        rows.append([*row, _best_aid(each, display)] if is_aid.any() else row)
    heading = ["Storm", "Cases", *map(forecast_name, ours)]
    if is_aid.any():
        heading.append("Best aid")
    return fitted(f"Mean error by storm ({display.label})", heading, rows, "cc-named")


def rapid_rises(counts: pd.DataFrame, display: Display) -> str:
    """Of `SeasonReport.rapid`."""
    ways = {rapid.BY_WIND: "by its wind", rapid.BY_CHANCE: "by its chance"}
    rows = [
        [f"{forecast_name(row.forecast)}, {ways[row.called_by]}", *map(str, (row.hits, row.misses, row.false_alarms))]
        for row in counts.itertuples()
    ]
    caption = f"Rapid intensification: {rise_name(rapid.RISE_KT, rapid.LEAD_H, display)} ({display.minutes}-min)"
    remark = (
        f"A forecast calls it when its wind rises that much, or when its chance is {rapid.ALERT_CHANCE:.0%} or more."
    )
    return fitted(caption, ["Forecast", "Hits", "Misses", "False alarms"], rows) + elements.note(remark)
