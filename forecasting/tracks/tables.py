"""The tables that forecasts are made from: one track of fixes for each storm, guidance, and shear.

Time is in UTC, and longitude runs from -180 to 180. `wind_kt` is always in 1-minute knots. It is derived from
`wind`, `unit` and `minutes`, which say what was given.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from forecasting.tracks import groups, radii
from forecasting.tracks.notes import Note
from forecasting.tracks.schema import FLAG, KEY, NUMBER, OPTIONAL_TIME, TEXT, TIME, Field, Schema

POSITION = {"lat": NUMBER, "lon": NUMBER}
GIVEN_WIND = {"wind": NUMBER, "unit": Field("str", "kt"), "minutes": Field("int64", 1)}
RADII = dict.fromkeys(radii.COLUMNS, Field("float32", np.nan))

FIXES = Schema(
    {
        "storm": KEY,
        "name": TEXT,
        "atcf_id": TEXT,
        "time": TIME,
        **POSITION,
        "wind_kt": NUMBER,
        **GIVEN_WIND,
        "factor": NUMBER,  # The storm's 10-minute wind over its 1-minute wind.
        "agency": TEXT,  # Whose track it is; blank for the user's own.
        "final": FLAG,  # Reanalysed after the season, not estimated on the day.
        "stand_in": FLAG,  # An aid's lead 0, for want of an observation.
        "edited": FLAG,  # Typed or corrected by hand.
        **RADII,
    }
)
"""Observations in force, in order of storm and time."""

GUIDANCE = Schema(
    {
        "storm": KEY,
        "aid": KEY,
        "member": Field("int64", -1),  # -1 for a single run, or an ensemble's mean.
        "base_time": TIME,
        "time": TIME,
        **POSITION,
        "wind_kt": NUMBER,
        **GIVEN_WIND,
        **RADII,
    }
)
"""The points of other people's forecasts."""
GUIDANCE_POINT = ["storm", "aid", "member", "base_time", "time"]

SHEAR = {"shear_kt": NUMBER, "shear_from_deg": NUMBER}
ENVIRONMENT = Schema({"storm": KEY, "source": TEXT, "base_time": OPTIONAL_TIME, "time": TIME, **SHEAR})
"""The 850-200 hPa shear and where it blows from. A row with a `base_time` is the aid's forecast along its path."""
ENVIRONMENT_POINT = ["storm", "source", "base_time", "time"]

LISTING = Schema(
    {name: FIXES.fields[name] for name in ("storm", "name", "atcf_id", "time", "lat", "lon", "wind_kt")}
    | {"kind": KEY, "aid": TEXT, "base_time": OPTIONAL_TIME, "agency": TEXT, "final": FLAG}
    | {f"given_{name}": each for name, each in GIVEN_WIND.items()}
    | {"member": Field("Int64", None), **SHEAR, **RADII}
)
"""All three in one plain table, as users get them."""


def _listed(table: pd.DataFrame, **more: Any) -> pd.DataFrame:
    return LISTING.of(table, **{f"given_{name}": table[name] for name in GIVEN_WIND}, **more)


def _with_shear(listed: pd.DataFrame, environment: pd.DataFrame) -> pd.DataFrame:
    shear = environment.rename(columns={"source": "aid"})
    rows = listed.drop(columns=list(SHEAR)).merge(shear, how="outer", on=["storm", "aid", "base_time", "time"])
    blanks = {name: LISTING.fields[name].default for name in ("given_unit", "given_minutes", "agency", "final")}
    return LISTING.of(rows.fillna(blanks), kind=np.where(rows["base_time"].isna(), "observed", "forecast"))


@dataclass(frozen=True)
class Tracks:
    fixes: pd.DataFrame
    guidance: pd.DataFrame = field(default_factory=GUIDANCE.empty)
    environment: pd.DataFrame = field(default_factory=ENVIRONMENT.empty)
    notes: tuple[Note, ...] = ()
    turns: Mapping[str, int] = field(default_factory=dict)
    """For each storm that is on the desk, how many were entered there before it."""

    def only(self, storms: Iterable[str]) -> "Tracks":
        wanted = set(storms)
        tables = self.fixes, self.guidance, self.environment
        fixes, guidance, environment = (table[table["storm"].isin(wanted)].reset_index(drop=True) for table in tables)
        notes = tuple(note for note in self.notes if note.subject in wanted)
        return Tracks(fixes, guidance, environment, notes, self.turns)

    def listing(self) -> pd.DataFrame:
        """Each storm's fixes by time, then its guidance by run and aid. Shear stands on the row of its time and aid."""
        rows = _listed(self.fixes, kind="observed")
        if len(self.guidance):
            member = self.guidance["member"].where(self.guidance["member"] >= 0)
            rows = LISTING.joined([rows, _listed(self.guidance, kind="forecast", member=member)])
        if len(self.environment):
            rows = _with_shear(rows, self.environment)
        labels = {name: groups.first_of(self.fixes["storm"], self.fixes[name]) for name in ("name", "atcf_id")}
        rows = rows.assign(**{name: groups.looked_up(rows["storm"], texts) for name, texts in labels.items()})
        order = groups.order(*(rows[name] for name in ("storm", "base_time", "aid", "member", "time")))
        return rows.take(order).reset_index(drop=True)
