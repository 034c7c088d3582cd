"""Between SQLite's rows and pandas frames."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from forecasting.tracks.fixes import instants
from forecasting.tracks.schema import UTC_TIME, Schema

AMONG = "IN (SELECT value FROM json_each(?))"
"""A test of membership, whose one parameter is made by `listed`."""


def _plain(value: object) -> object:
    """As SQLite and JSON take it."""
    if isinstance(value, pd.Timestamp):
        return value.timestamp()
    return value.item() if isinstance(value, np.generic) else value


def listed(values: Iterable[Any]) -> str:
    return json.dumps([_plain(value) for value in values])


def seconds(times: pd.Series) -> np.ndarray:
    """Times as the desk keeps them. SQLite stores NaN as NULL."""
    return (instants(times) - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def moment(stored_s: float) -> pd.Timestamp:
    return pd.Timestamp(round(stored_s * 1e6), unit="us", tz="UTC")


def moment_of_hours(time_h: float) -> pd.Timestamp:
    return moment(3600 * time_h)


def query(db: sqlite3.Connection, schema: Schema, sql: str, *parameters: object) -> pd.DataFrame:
    """The selected rows, as a table of this schema."""
    cursor = db.execute(sql, parameters)
    columns: dict[str, Any] = {description[0]: [] for description in cursor.description}
    # A few rows at a time: the garbage collector would go over a long list of tuples again and again.
    while rows := cursor.fetchmany(256):
        for column, values in zip(columns.values(), zip(*rows, strict=True), strict=True):
            column += values
    if not any(columns.values()):
        return schema.empty()
    for name, values in columns.items():
        if schema.fields[name].dtype == UTC_TIME:
            columns[name] = (np.array(values, float) * 1e6).astype("datetime64[us]")
    return schema.of(columns)


def _insertion(table: str, columns: Collection[str]) -> str:
    names = ", ".join(f'"{name}"' for name in columns)
    slots = ", ".join("?" for _ in columns)
    return f"INSERT INTO {table} ({names}) VALUES ({slots})"


def insert(db: sqlite3.Connection, table: str, rows: pd.DataFrame) -> None:
    columns = [seconds(rows[name]) if rows[name].dtype.kind == "M" else rows[name].to_numpy() for name in rows]
    values = zip(*(column.tolist() for column in columns), strict=True)
    db.executemany(_insertion(table, rows.columns), values)


def insert_one(db: sqlite3.Connection, table: str, **values: object) -> int:
    """Gives the row's number."""
    cursor = db.execute(_insertion(table, values), [_plain(value) for value in values.values()])
    return cursor.lastrowid or 0
