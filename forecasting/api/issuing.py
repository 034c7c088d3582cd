"""The ledger of issued forecasts."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forecasting.api import own_forecast
from forecasting.api.desk_keys import key_of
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
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.user import LOGIN_NAME
from forecasting.verification.issued import outcomes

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
    winds: own_forecast.Winds | None = None,
    track: str | None = None,
    positions: own_forecast.Positions | None = None,
    start_from: str | None = None,
    draft: bool = False,
    author: str = LOGIN_NAME,
) -> list[Issued]:
    """Forecast a desk storm, or each one, and keep the forecast in the ledger, to be verified later.

    With any of `winds`, `track`, `positions`, `start_from` and `draft`, which `my_forecast` describes, it is your own
    forecast of one storm, under the office's `aid_name`.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name. The default is every storm on the desk.

    Returns:
        For each forecast, its `number` in the ledger, whether it is an `amendment` of one from the same start, and
        whether it was made in `hindsight`.

    Example:
        >>> [first] = forecasting.issue("Tessa")
        >>> print(first)
        Issued the forecast of Tessa from 2027-01-25T00:00Z as number 1.
        >>> name = forecasting.aid_name("VMGD")
        >>> [mine] = forecasting.issue("Tessa", winds={24: 95})
        >>> forecasting.issued_forecast(mine.number).by_lead.query("lead_h == 24")["wind_kt"].item()
        95.0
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
    if edits := own_forecast.Edits(winds, track, positions, start_from, draft):
        return issue_made([own_forecast.edited(prepared, edits, author)], prepared, author)
    return issue_each(prepared, author)


def issued(storm: str | None = None) -> pd.DataFrame:
    """List the forecasts in the ledger.

    Args:
        storm: A desk storm's id, ATCF id or name. The default is every storm.

    Returns:
        A row for each forecast, the oldest first: its `number`, `storm`, `base_time`, `method` and `author`, and
        whether it is an `amendment`, made in `hindsight` or `withdrawn`.

    Example:
        >>> receipts = forecasting.issue("Tessa", author="Mere")
        >>> forecasting.issued()[["number", "storm", "method", "author"]]
           number  storm method author
        0       1  Tessa   cmtl   Mere
    """
    key = None if storm is None else key_of(storm)
    return ledger.issues(Desk(), key)[_LISTED + _MARKS]


def _beside_outcome(one_issue: pd.DataFrame) -> pd.DataFrame:
    outlook = ledger.outlooks(one_issue)["issued"]
    observed_kt = outcomes(Desk(), one_issue)[0].ravel()
    quantiles_kt = dict(zip(QUANTILE_COLUMNS, outlook.quantiles_kt[0].T.astype(float), strict=True))
    median_kt = quantiles_kt.pop("wind_kt")
    winds = {"wind_kt": median_kt, "observed_kt": observed_kt, "error_kt": median_kt - observed_kt, **quantiles_kt}
    chances = {"p_ri": np.float64(outlook.p_rapid[0, 0]), "p_dissipated": outlook.p_ended[0].astype(float)}
    valid_time = one_issue["base_time"].iloc[0] + pd.to_timedelta(LEADS_H, unit="h")
    by_lead = pd.DataFrame({"lead_h": LEADS_H, "valid_time": valid_time, **winds, **chances})
    return by_lead.round(dict.fromkeys(winds, 2) | dict.fromkeys(chances, 4))


def issued_forecast(number: int) -> IssuedForecast:
    """Set one issued forecast beside what happened.

    Args:
        number: Its number in the ledger.

    Returns:
        Its `entry` in the ledger; `by_lead`, with `wind_kt`, `observed_kt` and `error_kt` (the forecast less the
        outcome); and the `inputs` that it was made from.

    Example:
        >>> [first] = forecasting.issue("Tessa", method="persistence")
        >>> change = forecasting.set_fix("Tessa", "2027-01-25T06:00Z", wind=70, lat=-15.5, lon=170.0)
        >>> forecasting.issued_forecast(first.number).by_lead[["lead_h", "wind_kt", "observed_kt", "error_kt"]].head(1)
           lead_h  wind_kt  observed_kt  error_kt
        0       6     65.0         70.0      -5.0
    """
    issues = ledger.issues(Desk())
    table = issues[issues["number"] == number].reset_index(drop=True)
    if table.empty:
        raise InputError(f"There is no issued forecast {number}.")
    row = table.iloc[0]
    by_lead = _beside_outcome(table)
    if row["own"] and (as_issued := ledger.as_issued(row)):
        by_lead = with_own_columns(by_lead, as_issued.judgement, as_issued.lat, as_issued.lon)
    inputs = json.loads(row["inputs"])
    return IssuedForecast(row[_LISTED + _MARKS], by_lead, inputs, ledger.made_from(row, inputs))


def withdraw(number: int, *, author: str = LOGIN_NAME) -> Change:
    """Leave an issued forecast out of the scores. It stays in the ledger.

    `help(forecasting)` describes the other parameters.

    Args:
        number: Its number in the ledger.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> [first] = forecasting.issue("Tessa")
        >>> change = forecasting.withdraw(first.number)
        >>> forecasting.issued()["withdrawn"].tolist()
        [True]
    """
    return ledger.withdraw(Desk(), int(number), author)  # SQLite takes a table's NumPy integer for bytes.
