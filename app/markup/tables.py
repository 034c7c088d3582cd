"""A forecast's tables: by lead, the aids, the drivers and similar storms."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from forecasting.api import browsing
from forecasting.forecasts import ingredients
from forecasting.forecasts.similar import SHOWN_LEADS_H
from forecasting.guidance.votes import MEASURED_FAMILIES
from forecasting.predictors.inputs import USUAL_LEADS_H, lead_index
from forecasting.products.categories import category_chances
from forecasting.support.wording import position

from ..colours import faded
from ..display import METHOD_NAMES, Display, moment, percents
from ..snapshots.case import Case
from .elements import ALERT, Cell, note, table, unbroken

SIMILAR_STORMS = 7
_LEADS = lead_index(USUAL_LEADS_H)
_DRIVER_NAMES = (
    *("Usual at this strength", "Recent trend", "Ocean", "Land", "Position and motion", "Season"),
    *("Shear", "Guidance", "Limits of sea and land"),
)
_DRIVER_LEADS_H = (12, 24, 48, 72, 120)
_WEAKENING = "#0072B2"
_WEIGHTS = [f"weight_{lead_h}h" for lead_h in ingredients.WEIGHT_LEADS_H]

Columns = dict[str, list[Cell]]
"""Each column's heading, and its cell at each of the usual leads."""


def _spans(low_kt: np.ndarray, high_kt: np.ndarray, display: Display) -> list[Cell]:
    return [f"{display.text(low)}–{display.text(high)}" for low, high in zip(low_kt, high_kt, strict=True)]


def _wind_columns(case: Case, display: Display, hindsight: bool) -> Columns:
    _, q10, q25, median_kt, q75, q90, _ = case.forecast.outlook.quantiles_kt[0, _LEADS].T
    columns: Columns = {
        "Lead": [unbroken(f"+{lead_h} h") for lead_h in USUAL_LEADS_H],
        "Valid (UTC)": [moment(case.time + pd.Timedelta(hours=lead_h)) for lead_h in USUAL_LEADS_H],
        "Median": list(map(display.text, median_kt)),
        "50% band": _spans(q25, q75, display),
        "80% band": _spans(q10, q90, display),
    }
    if hindsight and np.isfinite(outcome_kt := case.storm.outcome_kt[case.row]).any():
        columns["Observed"] = list(map(display.text, outcome_kt[_LEADS]))
    return columns


def _chance_columns(case: Case, display: Display) -> Columns:
    outlook = case.forecast.outlook
    of_categories = category_chances(outlook, display.bounds_kt)[:, 0]
    chances = np.vstack([of_categories, outlook.p_ended])[:, _LEADS]
    *shares, gone = zip(*map(percents, chances.T), strict=True)
    columns: Columns = {}
    for category, name in enumerate(display.categories):
        shades = (faded(display.colour(category), 0.6 * chance) for chance in chances[category])
        columns[name] = list(zip(shares[category], shades, strict=True))
    return columns | {"Dissipated": list(gone)}


def _lead_table(columns: Columns, display: Display) -> str:
    return table(f"By lead ({display.label})", list(columns), zip(*columns.values(), strict=True))


def by_lead(case: Case, display: Display, hindsight: bool) -> str:
    """One table, or on a narrow page two, with the chances turned on their side."""
    winds, chances = _wind_columns(case, display, hindsight), _chance_columns(case, display)
    rows: list[list[Cell]] = [[name, *cells] for name, cells in chances.items()]
    turned = table("Chances by lead (h)", ["", *(f"+{lead_h}" for lead_h in USUAL_LEADS_H)], rows)
    wide = f'<div class="cc-wide">{_lead_table(winds | chances, display)}</div>'
    narrow = f'<div class="cc-narrow">{_lead_table(winds, display)}{turned}</div>'
    caveat = note("The winds apply if the system lasts. The chances of the categories and of dissipation sum to 100%.")
    return wide + narrow + caveat


def _change_cell(change: float, display: Display) -> Cell:
    text = f"{change:+.0f}" if abs(change) > 0.5 else "0"
    shade = min(abs(change) / display.per_knot / 50, 0.5)
    return text, faded(ALERT if change > 0 else _WEAKENING, shade)


def _driver_changes(case: Case, display: Display) -> dict[str, np.ndarray]:
    """By name, in the page's unit. A driver that has no evidence is left out, unless it moves the forecast."""
    parts = display.per_knot * browsing.driver_changes_kt(case.model_on_track)[:, lead_index(_DRIVER_LEADS_H)]
    forecast = case.forecast
    is_used = {"Shear": forecast.has_shear[0], "Guidance": forecast.has_guidance[0], "Limits of sea and land": False}
    shown = {
        name: changes
        for name, changes in zip(_DRIVER_NAMES, parts, strict=True)
        if is_used.get(name, True) or np.abs(changes).max() > 0.5
    }
    return shown | {"Forecast change": parts.sum(axis=0)}


def drivers(case: Case, display: Display) -> str:
    rows: list[list[Cell]] = [
        [name, *(_change_cell(change, display) for change in changes)]
        for name, changes in _driver_changes(case, display).items()
    ]
    heading = ["", *(f"+{lead_h} h" for lead_h in _DRIVER_LEADS_H)]
    return table(f"What drives the {METHOD_NAMES[case.method]} forecast ({display.label})", heading, rows)


def similar(case: Case, display: Display) -> str:
    storms = browsing.similar_past_storms(case.start, SIMILAR_STORMS)
    if storms.empty:
        return note("The archive has no earlier storm to compare.")
    rows = [
        [f"{name or storm}, {moment(time, year=True)}", position(lat, lon), *map(display.text, winds_kt)]
        for storm, name, time, lat, lon, *winds_kt in storms.itertuples(index=False)
    ]
    heading = ["Storm", "Position", "Then", *(f"+{lead_h} h" for lead_h in SHOWN_LEADS_H)]
    return table(f"Similar past storms ({display.label})", heading, rows)


def _aid_row(aid: dict[Any, Any]) -> list[str]:
    name = f"{aid['aid']} ({aid['members']})" if aid["members"] else aid["aid"]
    kind = aid["kind"] if aid["family"] in MEASURED_FAMILIES else f"{aid['kind']}, weight assumed"
    return [name, kind, f"{aid['age_h']:g} h", *(f"{aid[weight]:z.0%}" for weight in _WEIGHTS)]


def _weight_table(voting: pd.DataFrame, case: Case) -> str:
    if voting.empty:
        return ""
    rows = [_aid_row(aid) for aid in voting.to_dict("records")]
    rows.append(["The cascade", "", "", *(f"{1 - voting[weight].sum():z.0%}" for weight in _WEIGHTS)])
    heading = ["Aid", "Kind", "Age", *(f"+{lead_h} h" for lead_h in ingredients.WEIGHT_LEADS_H)]
    median = f"{METHOD_NAMES[case.method]} median" if case.judgement else "median"
    return table(f"Each aid's weight in the {median}", heading, rows)


def _aid_notes(voting: pd.DataFrame, left_out: pd.DataFrame) -> Iterator[str]:
    is_weightless = voting[_WEIGHTS].sum(axis=1) == 0
    if (is_weightless & (voting["kind"] == "global")).any():
        yield note("Beside a skilled aid, a global model only widens the bands where the two disagree.")
    for reason, group in left_out.groupby("left_out", sort=False):
        names = ", ".join(f"{row.aid} ({row.age_h:g} h old)" for row in group.itertuples())
        yield note(f"Not counted ({reason}): {names}.")


def aids(case: Case) -> str:
    if (listed := ingredients.aids(case.forecast)).empty:
        return ""
    is_voting = listed["left_out"] == ""
    notes = "".join(_aid_notes(listed[is_voting], listed[~is_voting]))
    return f'<div class="cc-aids">{_weight_table(listed[is_voting], case)}{notes}</div>'


def details(case: Case, display: Display, *, hindsight: bool = True) -> str:
    pair = f'<div class="cc-pair">{drivers(case, display)}{similar(case, display)}</div>'
    return by_lead(case, display, hindsight) + aids(case) + pair
