"""Shear on the desk. Of the values for one point, the last saved is in force, and a typed one comes before a file's."""

import sqlite3
from collections.abc import Mapping

import pandas as pd

from forecasting.desk.sql import AMONG, insert
from forecasting.tracks.tables import ENVIRONMENT

SELECT = f"""SELECT key, source, base_time, time, shear_kt, shear_from_deg FROM environment JOIN changes USING (change)
    WHERE undone_by IS NULL AND key {AMONG} ORDER BY change, row"""


def store(db: sqlite3.Connection, change: int, rows: pd.DataFrame, key_of: Mapping[str, int]) -> None:
    if len(rows):
        insert(db, "environment", rows[ENVIRONMENT.columns[1:]].assign(key=rows["storm"].map(key_of), change=change))
