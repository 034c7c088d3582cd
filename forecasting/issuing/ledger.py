"""Forecasts as they were issued. None is ever replaced or altered, so that each can be scored later."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

import pandas as pd

from forecasting import methods
from forecasting.bands.outlook import Outlook
from forecasting.desk import journal, listing, loading
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change, ChangeKind
from forecasting.desk.sql import AMONG, insert_one, listed, moment, query
from forecasting.forecasts.predict import Forecast
from forecasting.issuing import contents
from forecasting.own_forecast.carrying import Earlier
from forecasting.own_forecast.forecast import OwnForecast
from forecasting.own_forecast.judgement import Judgement
from forecasting.support.errors import InputError
from forecasting.support.wording import count, iso
from forecasting.tracks.in_force import in_force
from forecasting.tracks.record import Rank
from forecasting.tracks.schema import COUNT, FLAG, NUMBER, TEXT, TIME, Field, Schema
from forecasting.tracks.selection import agency_label

ISSUES = Schema(
    {"number": COUNT, "storm": TEXT, "base_time": TIME, "method": TEXT, "subtask": COUNT, "agency": Field("str", None)}
    | {"factor": NUMBER, "wind_kt": NUMBER, "author": TEXT, "saved_at": TIME}
    | {"amendment": FLAG, "hindsight": FLAG, "withdrawn": FLAG, "own": FLAG, "key": COUNT, "lon": NUMBER}
    | {"inputs": TEXT, "outlook": TEXT, "baselines": TEXT}
)
_HARMLESS = (ChangeKind.ISSUE, ChangeKind.WITHDRAW, ChangeKind.DRAFT, ChangeKind.CLOSE, ChangeKind.REOPEN)
"""The changes that leave a storm's fixes and guidance as they were."""
_WITHDRAWN = "row IN (SELECT row FROM withdrawals JOIN changes USING (change) WHERE undone_by IS NULL)"
_SELECT = f"""SELECT row number, coalesce(storm, issued_as) storm, base_time, method, subtask, ledger.agency,
    ledger.factor, wind_kt, author, changes.saved_at, hindsight, {_WITHDRAWN} withdrawn, coalesce(key, 0) key, lon,
    own, inputs, outlook, baselines
    FROM ledger JOIN changes ON changes.change = ledger.change LEFT JOIN storms USING (key)"""


@dataclass(frozen=True)
class Issued:
    number: int
    change: int
    storm: str
    base_time: pd.Timestamp
    amendment: bool
    hindsight: bool
    """The desk already had later fixes, or the track is a final one."""
    outdated: bool
    """The storm's fixes or guidance changed after the forecast was made."""

    def __str__(self) -> str:
        sentences = [f"Issued the forecast of {self.storm} from {iso(self.base_time)} as number {self.number}."]
        if self.amendment:
            sentences.append("It amends an earlier forecast from this time, which stays the one that is scored.")
        if self.hindsight:
            sentences.append("It is marked as hindsight, as the desk has later fixes or a final track.")
        if self.outdated:
            sentences.append("The storm has changed since this forecast was made; it is kept as it was shown.")
        return " ".join(sentences)


def _knows_later_fixes(db: sqlite3.Connection, key: int, time: pd.Timestamp) -> bool:
    fixes = in_force(loading.record(db, {key: str(key)}))
    observed = (fixes["rank"] > Rank.LEAD_ZERO) | fixes["edited"]
    if observed.any():
        fixes = fixes[observed]
    return bool((fixes["time"] > time).any())


def _is_already_issued(db: sqlite3.Connection, key: int, time: pd.Timestamp, is_own: bool) -> bool:
    sql = f"SELECT 1 FROM ledger WHERE key = ? AND base_time = ? AND own = ? AND NOT {_WITHDRAWN}"
    return bool(db.execute(sql, (key, time.timestamp(), is_own)).fetchone())


def _has_changed_since(db: sqlite3.Connection, key: int, seen: int) -> bool:
    sql = f"SELECT 1 FROM touches JOIN changes USING (change) WHERE key = ? AND change > ? AND kind NOT {AMONG}"
    return bool(db.execute(sql, (key, seen, listed(_HARMLESS))).fetchone())


def _columns(forecast: Forecast, track: pd.DataFrame) -> dict[str, Any]:
    """Those of the ledger that follow from the forecast alone."""
    [start] = forecast.starts.fixes.itertuples()
    own = forecast if isinstance(forecast, OwnForecast) else None
    return contents.encode(forecast, track) | {
        "base_time": start.time,
        "method": own.aid if own else str(forecast.method[0]),
        "own": bool(own),
        "subtask": forecast.subtask[0],
        "agency": start.agency,
        "factor": own.factor if own else start.factor,
        "lon": start.lon,
        "wind_kt": start.wind_kt,
    }


def issue(desk: Desk, key: int, forecast: Forecast, track: pd.DataFrame, seen: int, author: str = "") -> Issued:
    """Keep the forecast from one start, with its inputs and its baselines.

    `track` holds the fixes that it was made from, and `seen` is the storm's last change at that moment.
    """
    [start] = forecast.starts.fixes.itertuples()
    columns = _columns(forecast, track)
    with desk.writing() as db:
        storm = loading.kept(db, key)
        hindsight = start.final or _knows_later_fixes(db, key, start.time)
        amendment = _is_already_issued(db, key, start.time, columns["own"])
        outdated = _has_changed_since(db, key, seen)
        change = journal.begin(db, ChangeKind.ISSUE, f"Issued the forecast from {iso(start.time)}.", author, [key])
        number = insert_one(
            db, "ledger", key=key, issued_as=storm.storm, hindsight=hindsight, change=change.number, **columns
        )
        listing.refresh(db, change.number, [key])
    return Issued(number, change.number, storm.title, start.time, amendment, hindsight, outdated)


def _judged(inputs: dict[str, Any]) -> str:
    judgement = Judgement.decoded(inputs["forecast"]["judgement"])
    return f"The forecaster gave {judgement}. Other leads follow {methods.METHODS[inputs['follows']].label}."


def made_from(issue: pd.Series, inputs: dict[str, Any]) -> str:
    """A row of `ISSUES` and its inputs, in words."""
    if not inputs:
        return "Its inputs were not recorded, as it was issued under desk format 1."
    voters = ", ".join(f"{each['aid']} ({each['age_h']:g} h old)" for each in inputs["aids"] if not each["left_out"])
    track = f"{count(len(inputs['fixes']), 'fix')} of the {agency_label(issue['agency'])} track"
    track += f", with a 10-minute factor of {issue['factor']:g}"
    parts = (
        _judged(inputs) if issue["own"] else "",
        f"Made from {track}.",
        inputs["shear"],
        f"Path: {inputs['track']}.",
        f"Aids: {voters or 'none'}.",
        f"Model: {inputs['model']}.",
    )
    return " ".join(filter(None, parts))


def withdraw(desk: Desk, number: int, author: str = "") -> Change:
    """Leave an issued forecast out of the scores. It stays in the ledger, marked as withdrawn."""
    with desk.writing() as db:
        found = db.execute(f"SELECT key, base_time, {_WITHDRAWN} FROM ledger WHERE row = ?", (number,)).fetchone()
        if found is None:
            raise InputError(f"There is no issued forecast {number}.")
        key, base_time_s, is_withdrawn = found
        if is_withdrawn:
            raise InputError(f"Forecast {number} is already withdrawn.")
        keys = [key] if key else []
        text = f"Withdrew forecast {number}, from {iso(moment(base_time_s))}."
        change = journal.begin(db, ChangeKind.WITHDRAW, text, author, keys)
        insert_one(db, "withdrawals", row=number, change=change.number)
        listing.refresh(db, change.number, keys)
    return change


def issues(desk: Desk, key: int | None = None) -> pd.DataFrame:
    """One storm's, or those of all but removed storms, the oldest first. A bundled storm's have the key 0."""
    with desk.reading() as db:
        if key is None:
            table = query(db, ISSUES, f"{_SELECT} WHERE state IS NOT ? ORDER BY row", loading.StormState.REMOVED)
        else:
            table = query(db, ISSUES, f"{_SELECT} WHERE key = ? ORDER BY row", key)
    standing = table[~table["withdrawn"]]
    is_amendment = standing.duplicated(["key", "storm", "base_time", "own"])
    return table.assign(amendment=is_amendment.reindex(table.index, fill_value=False))


def as_issued(issue: pd.Series) -> Earlier | None:
    """A row of `ISSUES`, to begin another forecast from. Desk format 1 kept too little for that."""
    stored = json.loads(issue["inputs"]).get("forecast")
    return Earlier.decoded(issue["base_time"], stored) if stored else None


def outlooks(table: pd.DataFrame) -> dict[str, Outlook]:
    """Of a table of `ISSUES`: the forecasts under "issued", and each baseline under its name."""
    found = {"issued": contents.decoded_outlook([json.loads(text) for text in table["outlook"]])}
    baselines = [json.loads(text) for text in table["baselines"]]
    for name in methods.BASELINES:
        found[name] = contents.decoded_outlook([each[name] for each in baselines])
    return found
