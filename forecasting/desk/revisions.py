"""The desk's fixes. Nothing is overwritten: a fix is its latest revision, unless that removes it."""

import json
import sqlite3
import time
from collections.abc import Iterable

import pandas as pd

from forecasting.desk.database import insert, query, seconds
from forecasting.tracks import fixes as tracks
from forecasting.tracks.selection import one_track

POINT = ["storm", "source", "base_time", "time"]
VALUES = ["lat", "lon", "wind_kt", "final"]
_AMONG = "storm IN (SELECT value FROM json_each(?))"


def history(db: sqlite3.Connection, storms: Iterable[str]) -> pd.DataFrame:
    """Every revision of these storms, the oldest first."""
    sql = f"SELECT revisions.*, name, atcf_id FROM revisions JOIN storms USING (storm) WHERE {_AMONG} ORDER BY revision"
    return query(db, sql, json.dumps(list(storms)))


def standing(revisions: pd.DataFrame) -> pd.DataFrame:
    return revisions[~revisions.duplicated(POINT, keep="last") & ~revisions["removed"]]


def current(db: sqlite3.Connection, storms: Iterable[str]) -> pd.DataFrame:
    return tracks.from_sources(standing(history(db, storms)))


def append(
    db: sqlite3.Connection, rows: pd.DataFrame, earlier: pd.DataFrame, author: str, removed: bool = False
) -> None:
    """Add revisions, and bring their storms' summaries up to date. `earlier` holds those storms' history."""
    if rows.empty:
        return
    now = time.time()
    rows = rows[POINT + VALUES].assign(removed=removed)
    insert(db, "revisions", rows.assign(author=author, saved_at=now))
    changed = list(rows["storm"].unique())
    db.execute(
        f"""UPDATE storms SET saved_at = ?, season = NULL, start = NULL, "end" = NULL, (first_time, last_time) = (
            SELECT min(coalesce(base_time, time)), max(coalesce(base_time, time))
            FROM revisions WHERE revisions.storm = storms.storm
        ) WHERE {_AMONG}""",
        (now, json.dumps(changed)),
    )
    every = pd.concat([earlier.loc[earlier["storm"].isin(changed), rows.columns], rows])
    summary = tracks.summarise(one_track(tracks.from_sources(standing(every))).fixes)
    summary = summary.assign(start=seconds(summary["start"]), end=seconds(summary["end"]))
    db.executemany(
        """UPDATE storms SET season = :season, basin = :basin, start = :start, "end" = :end,
        peak_kt = :peak_kt, agency = :agency, final = :final WHERE storm = :storm""",
        summary.to_dict("records"),
    )
