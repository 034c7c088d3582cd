"""Forecasters' drafts, by storm and start. Each save replaces the one that its author saw, and can be undone."""

import json
import sqlite3
from dataclasses import dataclass

import pandas as pd

from forecasting.desk import journal, listing, loading
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change, ChangeKind
from forecasting.desk.loading import Entry
from forecasting.desk.sql import insert_one, moment
from forecasting.own_forecast.carrying import Earlier
from forecasting.own_forecast.forecast import OwnForecast
from forecasting.support.errors import InputError
from forecasting.support.wording import iso

_STANDING = """WITH live AS (
        SELECT * FROM drafts JOIN changes USING (change)
        WHERE key = :key AND change <= :change AND coalesce(undone_by > :change, TRUE)
    )
    SELECT row, base_time, content, author, saved_at FROM live
    WHERE content IS NOT NULL AND row NOT IN (SELECT replaces FROM live) ORDER BY row"""


@dataclass(frozen=True)
class Draft:
    number: int
    content: Earlier
    author: str
    saved_at: pd.Timestamp


class OvertakenError(InputError):
    """Someone else has saved or discarded this draft since it was read."""

    def __init__(self, theirs: Draft | None) -> None:
        what = "This draft has been discarded"
        if theirs:
            what = f"{theirs.author or 'Someone else'} saved another version of this draft at {iso(theirs.saved_at)}"
        super().__init__(f"{what}, so yours was not saved. Compare the two, and save yours again if need be.")
        self.theirs = theirs


def _standing(db: sqlite3.Connection, storm: Entry) -> dict[pd.Timestamp, Draft]:
    """A merge may leave two from one start. The later is shown, and the other once that is discarded."""
    rows = db.execute(_STANDING, {"key": storm.key, "change": storm.change})
    return {
        moment(base_s): Draft(number, Earlier.decoded(moment(base_s), json.loads(content)), author, moment(saved_s))
        for number, base_s, content, author, saved_s in rows
    }


def drafts(desk: Desk, storm: Entry) -> dict[pd.Timestamp, Draft]:
    """By start time, as they stood when `storm` was read."""
    with desk.reading() as db:
        return _standing(db, storm)


def _replace(desk: Desk, key: int, fix: pd.Series, content: str | None, seen: Draft | None, author: str) -> Change:
    with desk.writing() as db:
        standing = _standing(db, loading.kept(db, key)).get(fix["time"])
        if (standing and standing.number) != (seen and seen.number):
            raise OvertakenError(standing)
        text = f"{'Saved' if content else 'Discarded'} the draft forecast from {iso(fix['time'])}."
        change = journal.begin(db, ChangeKind.DRAFT, text, author, [key])
        place = {"key": key, "base_time": fix["time"], "agency": fix["agency"]}
        insert_one(db, "drafts", **place, content=content, replaces=seen.number if seen else 0, change=change.number)
        listing.refresh(db, change.number, [key])
    return change


def save(desk: Desk, key: int, forecast: OwnForecast, seen: Draft | None, author: str = "") -> Change:
    """Keep a draft in place of `seen`. Raises OvertakenError if that is no longer the one on the desk."""
    return _replace(desk, key, forecast.starts.fixes.iloc[0], json.dumps(Earlier.encode(forecast)), seen, author)


def discard(desk: Desk, key: int, fix: pd.Series, seen: Draft, author: str = "") -> Change:
    """Take away the draft that starts from this fix."""
    return _replace(desk, key, fix, None, seen, author)
