"""What is on record about a storm as a whole: its names, its working track and its standing."""

import json
import math
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce
from typing import Any

import pandas as pd

from forecasting.desk.sql import AMONG, listed
from forecasting.tracks.identity import Identity
from forecasting.tracks.record import STORMS


class Fact(StrEnum):
    """These words are stored on the desk. Each is a field of `Facts`."""

    ID = "ids"
    ALIAS = "aliases"
    SPLIT = "splits"
    WANTED_ID = "wanted_id"
    FALLBACK = "fallback"
    ATCF_ID = "atcf_id"
    ARCHIVE_ID = "archive_id"
    GIVEN_NAME = "given_name"
    OWN_NAME = "own_name"
    TRACK = "track"
    CHOSEN_TRACK = "chosen_track"
    FACTOR = "factor"
    REMOVED = "removed"
    MERGED_INTO = "merged_into"
    CLOSED_AFTER_S = "closed_after_s"


Statement = tuple[Fact, Any]


@dataclass(frozen=True)
class Split:
    """Which of a storm's fixes belong to another, now and when its files come again."""

    key: int
    from_s: float | None
    agency: str | None

    def covers(self, time_s: Any, agency: Any) -> Any:
        return (time_s >= (self.from_s or -math.inf)) & ((self.agency is None) | (agency == self.agency))


@dataclass(frozen=True)
class Facts:
    ids: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """What it was listed as before. They find it, but join no file to it."""
    splits: tuple[str, ...] = ()
    wanted_id: str = ""
    fallback: str = ""
    atcf_id: str = ""
    archive_id: str = ""
    """The bundled storm that it is a track of."""
    given_name: str = ""
    own_name: str = ""
    """A name given by hand, which no file changes."""
    track: str | None = None
    chosen_track: str | None = None
    """The working track that someone last chose."""
    factor: float | None = None
    removed: bool = False
    merged_into: int | None = None
    closed_after_s: float | None = None
    """The time of its last fix when someone closed it."""

    @property
    def name(self) -> str:
        return self.own_name or self.given_name

    @property
    def identity(self) -> Identity:
        return Identity(self.ids, self.name, self.fallback)

    @property
    def split_offs(self) -> list[Split]:
        return [Split(*json.loads(text)) for text in self.splits]

    def keeping_track(self, working: str | None) -> list[Statement]:
        """What holds the working track in place. A person's choice is not repeated, so that it can still be undone."""
        return [] if working is None or working == self.chosen_track == self.track else [(Fact.TRACK, working)]

    def _with(self, statement: Statement) -> "Facts":
        fact, value = statement
        if isinstance(earlier := getattr(self, fact), tuple):
            value = earlier if value in earlier else (*earlier, value)
        return replace(self, **{fact: value})

    def after(self, statements: Iterable[Statement]) -> "Facts":
        return reduce(Facts._with, statements, self)


def load(db: sqlite3.Connection, keys: Iterable[int]) -> dict[int, Facts]:
    statements: dict[int, list[Statement]] = {key: [] for key in keys}
    sql = f"SELECT key, fact, value FROM facts JOIN changes USING (change) WHERE key {AMONG} AND undone_by IS NULL"
    for key, fact, value in db.execute(f"{sql} ORDER BY facts.rowid", (listed(statements),)):
        statements[key].append((Fact(fact), value))
    return {key: Facts().after(each) for key, each in statements.items()}


def state(db: sqlite3.Connection, change: int, key: int, statements: Iterable[Statement]) -> None:
    rows = [(key, fact.value, value, change) for fact, value in statements]
    db.executemany("INSERT INTO facts (key, fact, value, change) VALUES (?, ?, ?, ?)", rows)


def as_storms(facts: dict[str, Facts]) -> pd.DataFrame:
    """A table of `STORMS`, from each storm's facts by its id."""
    columns = {
        name: [getattr(each, name) for each in facts.values()] for name in ("name", "atcf_id", "track", "factor")
    }
    return STORMS.of({"storm": list(facts), **columns})
