"""Guidance on the desk. It is kept a cycle to a row, so that a forecast unpacks only the cycles that it uses."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from forecasting.desk.sql import AMONG, listed, query, seconds
from forecasting.tracks.course import run_origins
from forecasting.tracks.schema import KEY, NUMBER, TIME, Schema
from forecasting.tracks.tables import GUIDANCE, GUIDANCE_POINT, POSITION, RADII

Spans = Mapping[int, tuple[pd.Timestamp, pd.Timestamp]]
"""By a storm's key, the first and the last time at which a wanted run began."""
ORIGINS = Schema({"storm": KEY, "time": TIME, **POSITION, "wind": NUMBER})
_PACKED = [name for name in GUIDANCE.columns if name not in ("storm", "wind_kt")]
_STANDING = "FROM guidance JOIN changes USING (change) WHERE undone_by IS NULL"


def _packed(points: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_stream(sink, points.schema, options=options) as stream:
        stream.write_table(points)
    return sink.getvalue().to_pybytes()


def _by_cycle(guidance: pd.DataFrame) -> Iterator[tuple[str, bytes]]:
    """The aids and the packed points of each cycle in turn. Columns of wind radii that are empty are left out."""
    firsts = np.flatnonzero(~guidance.duplicated(["storm", "base_time"]))
    filled = [name for name in _PACKED if name not in RADII or guidance[name].notna().any()]
    points = pa.Table.from_pandas(guidance[filled], preserve_index=False).replace_schema_metadata()
    aids = guidance["aid"]
    for first, end in pairwise([*firsts, len(guidance)]):
        yield listed(aids[first:end].unique()), _packed(points.take(np.arange(first, end)))


def store(db: sqlite3.Connection, change: int, guidance: pd.DataFrame, key_of: Mapping[str, int]) -> None:
    """Add points. Where one is already there, the new one is in force."""
    if guidance.empty:
        return
    guidance = guidance.sort_values(["storm", "base_time"], kind="stable", ignore_index=True)
    origins = run_origins(guidance)
    origins = origins.assign(base_s=seconds(origins["base_time"]), time_s=seconds(origins["time"]))
    rows = (
        (key_of[origin.storm], origin.base_s, origin.time_s, origin.lat, origin.lon, aids, points, change)
        for origin, (aids, points) in zip(origins.itertuples(), _by_cycle(guidance), strict=True)
    )
    columns = "key, base_time, time, lat, lon, aids, points, change"
    db.executemany(f"INSERT INTO guidance ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _saved(db: sqlite3.Connection, key: int, spans: Spans | None, until: float) -> list[tuple[float, bytes]]:
    """The start and the packed points of one storm's cycles, in the order in which they were saved."""
    first_s, last_s = -np.inf, np.inf
    if spans is not None:
        first_s, last_s = (time.timestamp() for time in spans[key])
    wanted = "key = ? AND base_time BETWEEN ? AND ? AND change <= ?"
    sql = f"SELECT base_time, points {_STANDING} AND {wanted} ORDER BY change, row"
    return db.execute(sql, (key, first_s, last_s, until)).fetchall()


def load(
    db: sqlite3.Connection, storm_of: Mapping[int, str], spans: Spans | None = None, until: float = np.inf
) -> pd.DataFrame:
    """These storms' guidance as saved up to the change `until`; with `spans`, only the runs that began in them."""
    parts, storms, has_repeats = [], [], False
    for key in storm_of if spans is None else spans:
        rows = _saved(db, key, spans, until)
        has_repeats |= len({base_s for base_s, _ in rows}) < len(rows)
        parts += [pa.ipc.open_stream(points).read_all() for _, points in rows]
        storms += [storm_of[key]] * len(rows)
    if not parts:
        return GUIDANCE.empty()
    storm = pd.array(storms, dtype="str").repeat([len(part) for part in parts])
    guidance = GUIDANCE.of(pa.concat_tables(parts, promote_options="default").to_pandas(), storm=storm)
    return guidance.drop_duplicates(GUIDANCE_POINT, keep="last", ignore_index=True) if has_repeats else guidance


def bygone(db: sqlite3.Connection, key: int, storm: str, before: pd.Timestamp, present: pd.DataFrame) -> pd.DataFrame:
    """An empty point of the last run of each aid that has none in `present`, so that it can be listed as too old."""
    sql = f"SELECT aids, max(base_time) last {_STANDING} AND key = ? AND base_time < ? GROUP BY aids ORDER BY last"
    last_s = {aid: base_s for aids, base_s in db.execute(sql, (key, before.timestamp())) for aid in json.loads(aids)}
    if not (aids := sorted(last_s.keys() - set(present["aid"].unique()))):
        return GUIDANCE.empty()
    base_time = pd.to_datetime([last_s[aid] for aid in aids], unit="s", utc=True)
    return GUIDANCE.of({"aid": aids, "base_time": base_time, "time": base_time + pd.Timedelta(hours=1)}, storm=storm)


def origins(db: sqlite3.Connection, storm_of: Mapping[int, str]) -> pd.DataFrame:
    """Where each cycle begins, without unpacking any."""
    sql = f"SELECT CAST(key AS TEXT) storm, time, lat, lon {_STANDING} AND key {AMONG}"
    found = query(db, ORIGINS, sql, listed(storm_of))
    if found.empty:
        return found
    return found.assign(storm=[storm_of[int(key)] for key in found["storm"]])
