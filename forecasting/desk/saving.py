"""Putting what was read on the desk, without doubling what the desk or the archive already has."""

import sqlite3
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.desk import revisions
from forecasting.desk.database import Desk, insert, query, seconds
from forecasting.desk.revisions import POINT, VALUES
from forecasting.tracks import archive, ids, matching, proximity
from forecasting.tracks import fixes as tracks
from forecasting.tracks.reading import Reading
from forecasting.wording import count

_FILL_BLANKS = "ON CONFLICT DO UPDATE SET " + ", ".join(
    f"{name} = coalesce(nullif(excluded.{name}, ''), {name})" for name in ("name", "atcf_id")
)


@dataclass(frozen=True)
class Saved:
    storms: tuple[str, ...]
    """The id of every storm in the reading, on the desk or in the archive, the latest first."""
    added: int
    revised: int
    unchanged: int
    archived: int
    """Storms whose best track is bundled, and which gave it only their name and ATCF id."""

    def __str__(self) -> str:
        parts = [f"{count(self.added, 'point')} added, {self.revised:,} revised, {self.unchanged:,} already known"]
        if self.archived:
            parts.append(f"{count(self.archived, 'storm')} in the archive named, with the bundled fixes kept")
        return f"{count(len(self.storms), 'storm')}: {'; '.join(parts)}."


def _archive_ids(fixes: pd.DataFrame) -> pd.Series:
    """The archive storm that each storm is, where there is one."""
    bundled = archive.southern()
    near = bundled[bundled["time"].between(fixes["time"].min(), fixes["time"].max())]
    apart_km = proximity.separations(proximity.anchors(fixes), near, "storm")
    pairs = apart_km[apart_km <= proximity.SAME_PLACE_KM].index.to_frame(index=False, name=["storm", "archive_id"])
    return pairs.drop_duplicates("storm").set_index("storm")["archive_id"].astype("str")


def _superseded(fixes: pd.DataFrame, archive_id: pd.Series) -> pd.Series:
    """The rows of storms that hold nothing but JTWC's best track of a bundled storm.

    A working track that differs from it is kept, and so is a track that has guidance beside it.
    """
    jtwc = (fixes["agency"] == tracks.JTWC) & archive_id.notna()
    key = ["storm", "time", "wind_kt"]
    known = pd.MultiIndex.from_frame(fixes[key].assign(storm=archive_id)).isin(
        pd.MultiIndex.from_frame(archive.southern()[key])
    )
    return (jtwc & (fixes["final"] | known)).groupby(fixes["storm"]).transform("all")


def _nearby(db: sqlite3.Connection, rows: pd.DataFrame) -> pd.DataFrame:
    """The history of every desk storm that the rows could continue."""
    margin_s = matching.OWN_ID_GAP.total_seconds()
    times = seconds(rows["time"])
    stored = query(
        db,
        "SELECT storm, unnamed FROM storms WHERE last_time >= ? AND first_time <= ?",
        times.min() - margin_s,
        times.max() + margin_s,
    )
    return revisions.history(db, stored["storm"]).merge(stored)


def _under_desk_ids(db: sqlite3.Connection, rows: pd.DataFrame, nearby: pd.DataFrame) -> pd.DataFrame:
    """The rows, going by the ids of the desk storms that they continue, or else by ids that are free."""
    taken = {storm for [storm] in db.execute("SELECT storm FROM storms")}
    both = pd.concat([nearby.assign(origin=-1, stored=True), rows.assign(origin=0, stored=False)])
    matched = matching.identify(both[[*rows.columns, "origin", "stored"]], taken)
    return matched[~matched["stored"]].astype({"final": bool, "unnamed": bool}).drop_duplicates(POINT, keep="last")


def _among(rows: pd.DataFrame, others: pd.DataFrame, columns: list[str]) -> np.ndarray:
    return pd.concat([others[columns].drop_duplicates(), rows[columns]]).duplicated().to_numpy()[-len(rows) :]


def _store(db: sqlite3.Connection, rows: pd.DataFrame, earlier: pd.DataFrame, author: str) -> tuple[int, int]:
    """Append what is new, and count the points added and revised."""
    storms = rows.groupby("storm", as_index=False)[["name", "atcf_id", "archive_id", "unnamed"]].max()
    insert(
        db,
        "storms",
        storms.assign(removed=False, saved_at=0.0, first_time=0, last_time=0),
        _FILL_BLANKS + ", removed = 0",
    )
    # Matching any earlier revision, not just the last, lets an old file come in again without undoing a correction.
    stale = _among(rows, earlier, POINT + VALUES) | (_among(rows, earlier[earlier["final"]], POINT) & ~rows["final"])
    revisions.append(db, rows[~stale], earlier, author)
    revised = _among(rows, earlier, POINT) & ~stale
    return int((~stale).sum() - revised.sum()), int(revised.sum())


def save(desk: Desk, reading: Reading, author: str = "") -> Saved:
    """Store a reading in one transaction. Saving it again changes nothing."""
    fixes = reading.fixes
    archive_id = fixes["storm"].map(_archive_ids(fixes)).astype("str")
    labels = fixes[["name", "atcf_id"]].assign(storm=archive_id).dropna().drop_duplicates()
    labels["atcf_id"] = [each if ids.family(each) == ids.ATCF else "" for each in labels["atcf_id"]]
    superseded = _superseded(fixes, archive_id)
    rows = tracks.with_sources(fixes).assign(
        archive_id=archive_id.fillna(""), unnamed=fixes["storm"].isin(reading.unnamed)
    )[~superseded]
    added = revised = 0
    with desk.writing() as db:
        insert(db, "labels", labels, _FILL_BLANKS)
        if len(rows):
            nearby = _nearby(db, rows)
            rows = _under_desk_ids(db, rows, nearby)
            added, revised = _store(db, rows, nearby, author)
    seen = pd.concat([rows[["storm", "time"]], fixes[["time"]].assign(storm=archive_id)[superseded]])
    storms = seen.groupby("storm")["time"].max().sort_values(ascending=False).index
    return Saved(tuple(storms), added, revised, len(fixes) - added - revised, archive_id[superseded].nunique())
