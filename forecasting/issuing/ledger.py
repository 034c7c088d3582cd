"""Forecasts as they were issued. None is ever replaced or altered, so that each can be scored later."""

import json
import sqlite3
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.bands.outlook import Outlook
from forecasting.desk import journal, listing, loading
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change, ChangeKind
from forecasting.desk.sql import AMONG, insert_one, listed, moment, query
from forecasting.forecasts import ingredients
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.starts import Starts
from forecasting.guidance import aids
from forecasting.own_forecast.carrying import Earlier
from forecasting.own_forecast.forecast import UNNAMED, OwnForecast
from forecasting.own_forecast.judgement import Judgement
from forecasting.predictors.windows import LONGEST
from forecasting.support import table_text
from forecasting.support.errors import InputError
from forecasting.support.wording import count, iso
from forecasting.tracks.fixes import CYCLE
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
_INPUT_COLUMNS = ["time", "lat", "lon", "wind_kt", "wind", "unit", "minutes", "edited"]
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
        text = f"Issued the forecast of {self.storm} from {iso(self.base_time)} as number {self.number}."
        text += " It amends an earlier forecast from this time, which stays the one that is scored." * self.amendment
        text += " It is marked as hindsight, as the desk has later fixes or a final track." * self.hindsight
        return text + " The storm has changed since this forecast was made; it is kept as it was shown." * self.outdated


def _encoded(outlook: Outlook) -> dict[str, list]:
    return {field.name: getattr(outlook, field.name)[0].astype(float).round(4).tolist() for field in fields(outlook)}


def _decoded(outlooks: list[dict[str, list]]) -> Outlook:
    return Outlook(*(np.array([each[field.name] for each in outlooks], np.float32) for field in fields(Outlook)))


def _with_nulls(winds_kt: np.ndarray) -> list[list[float | None]]:
    return json.loads(pd.DataFrame(winds_kt).to_json(orient="values", double_precision=2))


def _guidance_kt(start: Starts) -> dict[str, list[float | None]]:
    """The winds by lead that a forecaster had: the default forecast's, the cascade's and each aid's."""
    models = {"default forecast": None, "cascade": methods.DEFAULT}
    medians_kt = [predict(start, method).outlook.median_kt for method in models.values()]
    runs = start.runs.take(~start.runs.are(aids.AidKind.OWN, aids.AidKind.CHANCE, aids.AidKind.TRACK))
    names = [*models, *(f"aid {name}" for name in runs.name)]
    return dict(zip(names, _with_nulls(np.vstack([*medians_kt, runs.wind_kt[:, 1:]])), strict=True))


def _inputs(forecast: Forecast, track: pd.DataFrame) -> dict[str, Any]:
    starts = forecast.starts
    time = starts.fixes["time"].iloc[0]
    used = track[track["time"].between(time - (LONGEST - 1) * CYCLE, time)]
    winds_of = dict(zip(starts.runs.name, _with_nulls(starts.runs.wind_kt.round(1)), strict=True))
    loaded = json.loads(table_text.to_json(ingredients.aids(forecast).drop(columns=["storm", "base_time"])))
    return {
        "fixes": json.loads(table_text.to_json(used[_INPUT_COLUMNS])),
        "track": str(starts.track(forecast.subtask)[0]),
        "aids": [aid | {"wind_kt": winds_of[aid["aid"]]} for aid in loaded],
        "shear": ingredients.shear(forecast, 0),
        "model": ", ".join(model.label for _, model in forecast.sources),
        "forecast": Earlier.encode(forecast),
    }


def _own_inputs(forecast: OwnForecast) -> dict[str, Any]:
    if forecast.aid == UNNAMED:
        raise InputError("The office has no aid name yet, so nothing was issued. Give it one, of four characters.")
    return {"follows": str(forecast.method[0]), "guidance_kt": _guidance_kt(forecast.usual_start)}


def _knows_later_fixes(db: sqlite3.Connection, key: int, time: pd.Timestamp) -> bool:
    fixes = in_force(loading.record(db, {key: str(key)}))
    observed = (fixes["rank"] > Rank.LEAD_ZERO) | fixes["edited"]
    return bool((fixes["time"][observed if observed.any() else slice(None)] > time).any())


def issue(desk: Desk, key: int, forecast: Forecast, track: pd.DataFrame, seen: int, author: str = "") -> Issued:
    """Keep the forecast from one start, with its inputs and its baselines.

    `track` holds the fixes that it was made from, and `seen` is the storm's last change at that moment.
    """
    [start] = forecast.starts.fixes.itertuples()
    baselines = {name: _encoded(predict(forecast.starts, name).outlook) for name in methods.BASELINES}
    own = forecast if isinstance(forecast, OwnForecast) else None
    inputs = _inputs(forecast, track) | (_own_inputs(own) if own else {})
    contents = {"inputs": inputs, "outlook": _encoded(forecast.outlook), "baselines": baselines}
    with desk.writing() as db:
        storm = loading.kept(db, key)
        hindsight = start.final or _knows_later_fixes(db, key, start.time)
        earlier = f"SELECT 1 FROM ledger WHERE key = ? AND base_time = ? AND own = ? AND NOT {_WITHDRAWN}"
        amendment = bool(db.execute(earlier, (key, start.time.timestamp(), bool(own))).fetchone())
        since = f"SELECT 1 FROM touches JOIN changes USING (change) WHERE key = ? AND change > ? AND kind NOT {AMONG}"
        outdated = bool(db.execute(since, (key, seen, listed(_HARMLESS))).fetchone())
        change = journal.begin(db, ChangeKind.ISSUE, f"Issued the forecast from {iso(start.time)}.", author, [key])
        number = insert_one(
            db,
            "ledger",
            key=key,
            issued_as=storm.storm,
            base_time=start.time,
            method=own.aid if own else str(forecast.method[0]),
            own=bool(own),
            subtask=forecast.subtask[0],
            agency=start.agency,
            factor=own.factor if own else start.factor,
            lon=start.lon,
            wind_kt=start.wind_kt,
            hindsight=hindsight,
            change=change.number,
            **{name: json.dumps(content) for name, content in contents.items()},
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
        if found is None or found[2]:
            raise InputError(
                f"Forecast {number} is already withdrawn." if found else f"There is no issued forecast {number}."
            )
        keys = [found[0]] if found[0] else []
        change = journal.begin(
            db, ChangeKind.WITHDRAW, f"Withdrew forecast {number}, from {iso(moment(found[1]))}.", author, keys
        )
        insert_one(db, "withdrawals", row=number, change=change.number)
        listing.refresh(db, change.number, keys)
    return change


def issues(desk: Desk, key: int | None = None) -> pd.DataFrame:
    """One storm's, or those of all but removed storms, the oldest first. A bundled storm's have the key 0."""
    with desk.reading() as db:
        if key is None:
            table = query(db, ISSUES, f"{_SELECT} WHERE state IS NOT ? ORDER BY row", loading.State.REMOVED)
        else:
            table = query(db, ISSUES, f"{_SELECT} WHERE key = ? ORDER BY row", key)
    standing = table[~table["withdrawn"]]
    return table.assign(
        amendment=standing.duplicated(["storm", "base_time", "own"]).reindex(table.index, fill_value=False)
    )


def as_issued(issue: pd.Series) -> Earlier | None:
    """A row of `ISSUES`, to begin another forecast from. Desk format 1 kept too little for that."""
    stored = json.loads(issue["inputs"]).get("forecast")
    return Earlier.decoded(issue["base_time"], stored) if stored else None


def outlooks(table: pd.DataFrame) -> dict[str, Outlook]:
    """Of a table of `ISSUES`: the forecasts under "issued", and each baseline under its name."""
    own, baselines = ([json.loads(text) for text in table[name]] for name in ("outlook", "baselines"))
    return {"issued": _decoded(own)} | {
        name: _decoded([each[name] for each in baselines]) for name in methods.BASELINES
    }
