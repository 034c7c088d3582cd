"""Putting what was read on the desk: planned, shown, and then written in one transaction."""

import sqlite3
from pathlib import PurePath

import pandas as pd

from forecasting.desk import cycles, facts, journal, listing, planning, shear
from forecasting.desk.database import Desk
from forecasting.desk.journal import ChangeKind
from forecasting.desk.plan import Fate, SavePlan, StormPlan
from forecasting.desk.sql import insert
from forecasting.reading.read import Reading
from forecasting.support.errors import InputError
from forecasting.tracks.notes import Code
from forecasting.tracks.tables import RADII

_OBSERVED = ["agency", "time", "lat", "lon", "wind", "unit", "minutes", "rank", "deck", "reach", "file", "line"]
_OBSERVED += RADII
_FILES_NAMED = 3


class OutdatedPlanError(InputError):
    """Someone changed one of its storms after it was shown."""


def preview(desk: Desk, reading: Reading, joins: int | None = None) -> SavePlan:
    with desk.reading() as db:
        return planning.plan(db, reading, joins)


def _described(plan: SavePlan) -> str:
    names = [PurePath(note.subject).name for note in plan.reading.notes if note.code == Code.READ]
    named = ", ".join(names[:_FILES_NAMED])
    if len(names) > _FILES_NAMED:
        named += f" and {len(names) - _FILES_NAMED:,} more"
    return f"Saved {named}. {plan}"


def _touched(plan: SavePlan, new_reports: pd.DataFrame) -> list[StormPlan]:
    """The storms that gain rows or facts, in the order in which they claimed their ids, which settles a tie."""
    receiving = {*new_reports["storm"].unique(), *plan.after.guidance["storm"].unique(), *plan.new_shear["storm"]}
    on_desk = (each for each in plan.by_storm if each.fate != Fate.ARCHIVE)
    touched = (each for each in on_desk if each.statements or each.storm in receiving)
    order = {storm: place for place, storm in enumerate(plan.after.storms["storm"])}
    return sorted(touched, key=lambda each: order[each.storm])


def _write(db: sqlite3.Connection, plan: SavePlan, author: str) -> None:
    if plan.is_idle:
        return
    reports, guidance = plan.new_reports, plan.after.guidance
    touched = _touched(plan, reports)
    key_of = {each.storm: each.key or listing.new_key(db, each.start) for each in touched}
    change = journal.begin(db, ChangeKind.IMPORT, _described(plan), author, key_of.values()).number
    for each in touched:
        facts.state(db, change, key_of[each.storm], each.statements)
    insert(db, "files", reports.drop_duplicates("file")[["file", "file_name", "digest", "change"]])
    insert(db, "observations", reports[_OBSERVED].assign(key=reports["storm"].map(key_of)))
    cycles.store(db, change, guidance, key_of)
    shear.store(db, change, plan.new_shear, key_of)
    db.executemany("INSERT INTO labels VALUES (?, ?, ?, ?)", [(*label, change) for label in plan.labels])
    record = plan.after.without_guidance().only(key_of).renamed({storm: str(key) for storm, key in key_of.items()})
    listing.refresh(db, change, key_of.values(), record)


def save(desk: Desk, reading: Reading, joins: int | None = None, author: str = "") -> SavePlan:
    """Plan and write at one go, and give the plan. Saving the same files again changes nothing."""
    plan = preview(desk, reading, joins)
    with desk.writing() as db:
        if journal.last(db) != plan.desk_state:
            plan = planning.plan(db, reading, joins)
        _write(db, plan, author)
    return plan


def apply(desk: Desk, shown: SavePlan, author: str = "") -> SavePlan:
    """Do exactly what was shown, or nothing."""
    with desk.writing() as db:
        plan = shown if journal.last(db) == shown.desk_state else planning.plan(db, shown.reading, shown.joins)
        if not plan.same_as(shown):
            raise OutdatedPlanError(
                "The desk changed after this preview, so nothing was saved. Check it and save again."
            )
        _write(db, plan, author)
    return plan
