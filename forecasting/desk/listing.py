"""Keeping the desk's list of storms true to what was said of them."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from forecasting.desk import facts, loading
from forecasting.desk.facts import Facts
from forecasting.desk.loading import StormState
from forecasting.desk.sql import AMONG, listed, moment, seconds
from forecasting.tracks.conflicts import conflicts
from forecasting.tracks.fixes import season, summarise
from forecasting.tracks.identity import Claim, unique_ids
from forecasting.tracks.record import Record
from forecasting.tracks.working import working_tracks

_SUMMARY = ("season", "basin", "start", "end", "peak_kt", "factor", "agency", "final")
_CYCLES = f"""SELECT key, min(base_time), max(base_time) FROM guidance JOIN changes USING (change)
    WHERE undone_by IS NULL AND key {AMONG} GROUP BY key"""


def new_key(db: sqlite3.Connection, born: pd.Timestamp) -> int:
    """Enter a storm. Keys follow the clock, so that a form left open over a restore cannot meet another storm's."""
    [last] = db.execute("SELECT coalesce(max(key), 0) FROM storms").fetchone()
    key = max(last + 1, time.time_ns() // 1000)
    db.execute("INSERT INTO storms (key, born, storm) VALUES (?, ?, '')", (key, born.timestamp()))
    return key


def _claims(db: sqlite3.Connection, words: Iterable[str]) -> dict[int, Claim]:
    """Of the kept storms, those that want one of these ids or bear it as a name, in any case."""
    plain = {word.casefold() for word in words if word}
    rows = db.execute(
        "SELECT key, wanted_id, name, born, storm FROM storms WHERE state = ? ORDER BY key", (StormState.KEPT,)
    )
    return {
        key: Claim(wanted, name, moment(born))
        for key, wanted, name, born, storm in rows
        if not plain.isdisjoint((wanted.casefold(), name.casefold(), storm.casefold()))
    }


def rivals(db: sqlite3.Connection, words: Iterable[str]) -> dict[int, Claim]:
    """The kept storms whose ids may depend on who has these words, and all that those storms' ids depend on."""
    return _claims(db, [claim.wanted for claim in _claims(db, words).values()])


def _assign_ids(db: sqlite3.Connection, words: Iterable[str]) -> None:
    claims = rivals(db, words)
    db.executemany(
        "UPDATE storms SET storm = ? WHERE key = ?", zip(unique_ids(list(claims.values())), claims, strict=True)
    )


def _state(known: Facts, has_content: bool) -> StormState:
    if known.merged_into is not None:
        return StormState.MERGED
    if known.removed:
        return StormState.REMOVED
    return StormState.KEPT if has_content else StormState.EMPTY


def _summaries(record: Record) -> dict[int, dict[str, object]]:
    summary = summarise(working_tracks(record).fixes)
    summary = summary.assign(start=seconds(summary["start"]), end=seconds(summary["end"]))
    return dict(zip(map(int, summary["storm"]), summary[list(_SUMMARY)].to_dict("records"), strict=True))


def _without_fixes(first_s: float | None, last_s: float | None) -> dict[str, object]:
    """The summary of a storm that has only guidance."""
    first_season = int(season(moment(first_s or 0).to_datetime64()))
    known = {"season": first_season, "basin": "", "start": first_s, "end": last_s, "agency": "", "final": False}
    return dict.fromkeys(_SUMMARY) | known


def _reported_spans(record: Record) -> dict[int, list[float]]:
    said = pd.concat(table.loc[~table["undone"], ["storm", "time"]] for table in (record.reports, record.edits))
    spans = pd.Series(seconds(said["time"])).groupby(said["storm"].array).agg(["min", "max"])
    return {int(label): [first_s, last_s] for label, first_s, last_s in spans.itertuples()}


def _lines(db: sqlite3.Connection, known: dict[int, Facts], record: Record) -> Iterator[tuple[int, dict[str, Any]]]:
    summaries, reported = _summaries(record), _reported_spans(record)
    guided = {key: span for key, *span in db.execute(_CYCLES, (listed(known),))}
    disputed = Counter(int(conflict.storm) for conflict in conflicts(record))
    for key, each in known.items():
        times_s = reported.get(key, []) + guided.get(key, [])
        first_s, last_s = min(times_s, default=None), max(times_s, default=None)
        names = {"wanted_id": each.wanted_id, "name": each.name, "atcf_id": each.atcf_id, "archive_id": each.archive_id}
        standing = {"state": _state(each, key in summaries or key in guided), "conflicts": disputed[key]}
        summary = summaries.get(key) or _without_fixes(first_s, last_s)
        yield key, names | standing | summary | {"first_time": first_s, "last_time": last_s}


def refresh(db: sqlite3.Connection, change: int, keys: Iterable[int], record: Record | None = None) -> None:
    """Bring storms' lines up to date. `record`, if given, is all that is said of them, with their keys as ids."""
    known = facts.load(db, keys)
    record = loading.record(db, {key: str(key) for key in known}, known) if record is None else record
    [saved_at] = db.execute("SELECT saved_at FROM changes WHERE change = ?", (change,)).fetchone()
    contested_words: set[str] = set()
    for key, line in _lines(db, known, record):
        before = db.execute("SELECT wanted_id, name, state FROM storms WHERE key = ?", (key,)).fetchone()
        old_id, old_name, _ = before
        # A storm keeps its id when the save that gave it is undone and later ones stand.
        line |= {"wanted_id": line["wanted_id"] or old_id, "change": change, "saved_at": saved_at}
        settings = ", ".join(f'"{name}" = :{name}' for name in line)
        db.execute(f"UPDATE storms SET {settings} WHERE key = :key", line | {"key": key})
        if before != (line["wanted_id"], line["name"], line["state"]):
            contested_words |= {old_id, old_name, line["wanted_id"], line["name"]}
            db.execute("UPDATE storms SET storm = wanted_id WHERE key = ? AND storm = ''", (key,))
    if contested_words:
        _assign_ids(db, contested_words)
