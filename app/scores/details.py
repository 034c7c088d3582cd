"""A `Verification`'s long tables, with plain headings and in the viewer's unit."""

from itertools import pairwise

import pandas as pd

from forecasting.support.wording import count
from forecasting.verification.cases import INTENSITY_EDGES_KT, INTENSITY_LABELS

from ..display import Display
from .names import BASINS, event_name, forecast_name

_ERRORS = {
    "mae_kt": "Mean error",
    "mae_kt_low": "95% interval from",
    "mae_kt_high": "95% interval to",
    "cliper_mae_kt": "CLIPER's error",
    "persistence_mae_kt": "Persistence's error",
    "bias_kt": "Bias",
}


def _intensity_name(group: str, display: Display) -> str:
    edges, place = [display.text(edge_kt) for edge_kt in INTENSITY_EDGES_KT], INTENSITY_LABELS.index(group)
    spans = [f"below {edges[0]}", *(f"{low} to under {high}" for low, high in pairwise(edges)), f"at least {edges[-1]}"]
    return f"Starting {spans[place]} {display.unit}"


def _group_name(by: str, group: str, display: Display) -> str:
    match by:
        case "basin":
            return BASINS.get(group, "No position")
        case "subtask":
            return f"Starts with {count(int(group), 'fix')}"
        case "cascade":
            return f"Full starts, cut to {count(int(group), 'fix')}"
        case "intensity":
            return _intensity_name(group, display)
    return "All"


def errors(table: pd.DataFrame, display: Display) -> pd.DataFrame:
    labels = {
        "Forecast": table["method"].map(forecast_name),
        "Sample": [_group_name(by, group, display) for by, group in zip(table["by"], table["group"], strict=True)],
        "Lead (h)": table["lead_h"],
        "Cases": table["cases"],
    }
    winds = {f"{name} ({display.unit})": display.wind(table[column]) for column, name in _ERRORS.items()}
    return pd.DataFrame(labels | winds | {"In the 80% band (%)": (100 * table["coverage_80"]).round()})


def events(table: pd.DataFrame, display: Display) -> pd.DataFrame:
    columns = {
        "Forecast": table["method"].map(forecast_name),
        "Event": [event_name(event, display) for event in table["event"]],
        "Cases": table["cases"],
        "Mean chance (%)": (100 * table["forecast_rate"]).round(1),
        "Happened (%)": (100 * table["observed_rate"]).round(1),
        "Brier skill": table["brier_skill"].round(2),
        "95% interval from": table["brier_skill_low"].round(2),
        "95% interval to": table["brier_skill_high"].round(2),
    }
    return pd.DataFrame(columns)
