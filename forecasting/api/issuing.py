"""The ledger of issued forecasts."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forecasting.api import own
from forecasting.api.preparing import Choices, Prepared, prepare
from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change
from forecasting.forecasts.predict import QUANTILE_COLUMNS, Forecast, predict
from forecasting.issuing import ledger
from forecasting.issuing.ledger import Issued
from forecasting.model_files.model import Model
from forecasting.own_forecast.forecast import with_own_columns
from forecasting.predictors.inputs import LEADS_H
from forecasting.reading.formats.base import ReadOptions
from forecasting.support.errors import InputError
from forecasting.verification import issued as scoring

_LISTED = ["number", "storm", "base_time", "method", "subtask", "agency", "wind_kt", "author", "saved_at"]
_MARKS = ["amendment", "hindsight", "withdrawn"]


@dataclass(frozen=True)
class IssuedForecast:
    entry: pd.Series
    """Its row in `issued()`."""
    by_lead: pd.DataFrame
    """The forecast as it was issued, beside what has happened since."""
    inputs: dict[str, Any]
    """Its `fixes`, `shear`, `track`, `aids` and `model`. A forecaster's own has `guidance_kt` too.

    Empty if it was issued under desk format 1.
    """
    made_from: str


def check_issuable(storm: str | None) -> None:
    """Refuse a storm that is not on the desk, such as a bundled one."""
    if storm is not None:
        catalogue.on_desk(Desk(), storm)


def issue_made(made: Sequence[Forecast], prepared: Prepared, author: str) -> list[Issued]:
    """Issue forecasts, each from one of the prepared starts."""
    storms = [forecast.starts.fixes["storm"].item() for forecast in made]
    if not prepared.entries.keys() >= set(storms):
        raise InputError("The desk's storms changed a moment ago, so nothing was issued. Try again.")
    receipts = []
    for storm, forecast in zip(storms, made, strict=True):
        entry = prepared.entries[storm]
        fixes = prepared.tracks.only([storm]).fixes
        receipts.append(ledger.issue(Desk(), entry.key, forecast, fixes, entry.change, author))
    return receipts


def issue_each(prepared: Prepared, author: str) -> list[Issued]:
    """Issue the model's forecast from each start."""
    each_start = map(prepared.starts.take, range(len(prepared.starts)))
    made = [predict(start, prepared.method, model=prepared.model) for start in each_start]
    return issue_made(made, prepared, author)


def issue(
    storm: str | None = None,
    *,
    at: str | datetime | None = None,
    method: str | None = None,
    model: Model | str | Path | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
    without: Sequence[str] = (),
    winds: own.Winds | None = None,
    track: str | None = None,
    positions: own.Positions | None = None,
    start_from: str | None = None,
    draft: bool = False,
    author: str = "",
) -> list[Issued]:
    """Forecast a desk storm, or each one, and keep the forecast in the ledger.

    With any of `winds`, `track`, `positions`, `start_from` and `draft`, which `my_forecast` describes, it is your
    own forecast of one storm, under the office's `aid_name`.
    """
    check_issuable(storm)
    prepared = prepare(
        storm=storm,
        at=at,
        method=method,
        model=model,
        agency=agency,
        options=options,
        choices=Choices(without),
        may_keep=True,
    )
    if edits := own.Edits(winds, track, positions, start_from, draft):
        return issue_made([own.edited(prepared, edits, author)], prepared, author)
    return issue_each(prepared, author)


def issued(storm: str | None = None) -> pd.DataFrame:
    """The forecasts issued on one storm or on all, the oldest first."""
    key = None if storm is None else catalogue.on_desk(Desk(), storm).key
    return ledger.issues(Desk(), key)[_LISTED + _MARKS]


def issued_forecast(number: int) -> IssuedForecast:
    """One issued forecast, against what happened."""
    every = ledger.issues(Desk())
    if (table := every[every["number"] == number].reset_index(drop=True)).empty:
        raise InputError(f"There is no issued forecast {number}.")
    outlook, [observed_kt] = ledger.outlooks(table)["issued"], scoring.outcomes(Desk(), table)[0]
    winds = dict(zip(QUANTILE_COLUMNS, outlook.quantiles_kt[0].T.astype(float), strict=True))
    by_lead = pd.DataFrame(
        {
            "lead_h": LEADS_H,
            "valid_time": table["base_time"].iloc[0] + pd.to_timedelta(LEADS_H, unit="h"),
            "wind_kt": winds["wind_kt"],
            "observed_kt": observed_kt,
            "error_kt": winds.pop("wind_kt") - observed_kt,
            **winds,
            "p_ri": np.float64(outlook.p_rapid[0, 0]),
            "p_dissipated": outlook.p_ended[0].astype(float),
        }
    )
    inputs = json.loads(table["inputs"].iloc[0])
    decimals = dict.fromkeys(by_lead.columns[2:], 2) | {"p_ri": 4, "p_dissipated": 4}
    by_lead = by_lead.round(decimals)
    if table["own"].item() and (own_forecast := ledger.as_issued(table.iloc[0])):
        by_lead = with_own_columns(by_lead, own_forecast.judgement, own_forecast.lat, own_forecast.lon)
    return IssuedForecast(table[_LISTED + _MARKS].iloc[0], by_lead, inputs, ledger.made_from(table.iloc[0], inputs))


def withdraw(number: int, *, author: str = "") -> Change:
    """Leave an issued forecast out of the scores. It stays in the ledger."""
    return ledger.withdraw(Desk(), number, author)
