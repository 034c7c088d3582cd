"""Typing, correcting and removing single fixes, and settling conflicts over them."""

import math
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from forecasting.desk import journal, listing, loading
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change, ChangeKind
from forecasting.desk.sql import insert_one
from forecasting.reading.cleaning import check_fix, check_shear
from forecasting.support.errors import AmbiguousError, InputError
from forecasting.support.wording import iso
from forecasting.tracks import in_force, selection, working
from forecasting.tracks.conflicts import Cause, Conflict, Version, conflicts
from forecasting.tracks.jumps import jumps
from forecasting.tracks.record import BY_HAND, EDITS, PARTS, WORKING_TRACK, Action, Rank, Record

POSITION_PARTS = frozenset({"lat", "lon"})
VALUE_PARTS = POSITION_PARTS | {"wind"}


@dataclass(frozen=True)
class Edited:
    change: Change
    contested: bool
    """Someone else had just changed the same part. Their value stands, and this one is in conflict with it."""


@dataclass(frozen=True)
class _Fix:
    """One time of one track, as it stands on the desk."""

    key: int
    record: Record
    fixes: pd.DataFrame
    """The storm's, with the removed ones."""
    agency: str
    time: pd.Timestamp

    @staticmethod
    def load(db: sqlite3.Connection, key: int, time: pd.Timestamp, agency: str | None) -> "_Fix":
        record = loading.record(db, {key: loading.kept(db, key).storm})
        fixes = in_force.in_force(record, with_removed=True)
        if agency is None:
            working_agencies = selection.working_agencies(fixes[~fixes["removed"]], record.storms)
            agency = next(iter(working_agencies.values()), "")
        return _Fix(key, record, fixes, agency, time)

    def rows(self, table: pd.DataFrame) -> list[Any]:
        return list(table[(table["agency"] == self.agency) & (table["time"] == self.time)].itertuples())

    @property
    def track(self) -> pd.DataFrame:
        return self.fixes[self.fixes["agency"] == self.agency]

    @property
    def standing(self) -> Version | None:
        return next(map(Version.of, self.rows(self.fixes)), None)

    @property
    def edits(self) -> list[Any]:
        placed = in_force.placed_edits(self.record, in_force.ranked(self.record.reports))
        return self.rows(placed[~placed["undone"]])

    @property
    def factor(self) -> float:
        return next(iter(working.factors(self.fixes[~self.fixes["removed"]], self.record.storms).values()))

    def write(
        self,
        db: sqlite3.Connection,
        change: int,
        action: Action,
        parts: Iterable[str],
        values: Version,
        seen: int,
        answers: int = 0,
    ) -> None:
        has_no_real_track = (self.track["rank"] == Rank.LEAD_ZERO).all()
        follows_working_track = has_no_real_track or any(edit.floating for edit in self.edits)
        agency = WORKING_TRACK if follows_working_track else self.agency
        covered = " ".join(sorted(parts))
        said = {"action": action.value, "parts": covered, "seen": seen, "answers": answers, "change": change}
        insert_one(db, "edits", key=self.key, agency=agency, time=self.time, **asdict(values), **said)


def _with_parts(base: Version, source: Version, parts: Iterable[str]) -> Version:
    return replace(base, **{name: getattr(source, name) for part in parts for name in PARTS[part]})


def _checked(typed: Version, time: pd.Timestamp) -> Version:
    [row] = check_fix(pd.DataFrame([asdict(typed) | {"time": time}])).itertuples()
    return Version.of(row)


def _check_no_jump(fix: _Fix, values: Version) -> None:
    others = fix.track[(fix.track["time"] != fix.time) & ~fix.track["removed"]]
    named = {
        "storm": fix.record.storms["storm"].iloc[0],
        "agency": fix.agency,
        "time": fix.time,
        "rank": Rank.TRACK.value,
    }
    track = in_force.IN_FORCE.joined([others, in_force.IN_FORCE.of(pd.DataFrame([asdict(values) | named]))])
    track = track.sort_values("time", ignore_index=True)
    for jump in jumps(track, np.asarray(track["time"] == fix.time)):
        raise AmbiguousError(jump.text[0].upper() + jump.text[1:], "jumps", ("keep",))


def _contested(fix: _Fix, typed: Version, parts: set[str], seen: int) -> set[str]:
    """The parts that someone has set otherwise since this person looked."""
    if (standing := fix.standing) is None:
        return set()
    unseen = {part for part, edit in in_force.rulings(fix.edits).items() if edit.change > seen}
    if unseen and (typed.removed != standing.removed):
        return parts | {"removed"}
    return parts & unseen & standing.differences(typed, fix.factor)


def _widened(contested: set[str], parts: set[str]) -> set[str]:
    """Half of each person's position, or of each person's new fix, would be nobody's."""
    if contested and parts >= VALUE_PARTS:
        return contested | parts
    if contested & POSITION_PARTS:
        return contested | (parts & POSITION_PARTS)
    return contested


def _check_not_split_since(db: sqlite3.Connection, key: int, seen: int) -> None:
    splits = """SELECT text FROM changes JOIN touches USING (change)
        WHERE key = ? AND change > ? AND kind = ? AND undone_by IS NULL"""
    if unseen := db.execute(splits, (key, seen, ChangeKind.SPLIT)).fetchone():
        raise InputError(f"Nothing was saved, as the storm has changed: {unseen[0]} Show the latest, and try again.")


def _save(
    db: sqlite3.Connection, fix: _Fix, typed: Version, parts: set[str], verb: str, seen: int | None, author: str
) -> Edited:
    seen = journal.last(db)[0] if seen is None else seen
    _check_not_split_since(db, fix.key, seen)
    contested = _widened(_contested(fix, typed, parts, seen), parts)
    standing = fix.standing or typed
    values_text = "" if typed.removed else f": {typed}"
    change = journal.begin(db, ChangeKind.EDIT, f"{verb} the fix at {iso(fix.time)}{values_text}.", author, [fix.key])
    if agreed := parts - contested:
        fix.write(db, change.number, Action.SET, agreed, _with_parts(standing, typed, agreed), seen)
    if contested:
        fix.write(db, change.number, Action.PROPOSE, contested, _with_parts(standing, typed, parts | contested), seen)
    listing.refresh(db, change.number, [fix.key])
    return Edited(change, bool(contested))


def _write_shear(
    db: sqlite3.Connection, change: int, key: int, time: pd.Timestamp, shear_kt: float, from_deg: float
) -> None:
    check_shear(shear_kt, from_deg)
    insert_one(
        db, "environment", key=key, source=BY_HAND, time=time, shear_kt=shear_kt, shear_from_deg=from_deg, change=change
    )


def _parts_to_set(standing: Version | None, typed_parts: Iterable[str]) -> set[str]:
    """A new fix is set whole, and correcting a removed one brings it back."""
    if standing is None:
        return set(VALUE_PARTS)
    return {*typed_parts, "removed"} if standing.removed else set(typed_parts)


def set_fix(
    desk: Desk,
    key: int,
    time: pd.Timestamp,
    typed: Version,
    parts: Iterable[str] = VALUE_PARTS,
    *,
    agency: str | None = None,
    seen: int | None = None,
    allow_jump: bool = False,
    shear: tuple[float, float] | None = None,
    author: str = "",
) -> Edited:
    """Add a fix to a track, or correct the `parts` of one. The track is the working one, unless `agency` names another.

    `seen` is the storm's last change that the person had before them. Without it, they are taken to have seen all.
    `shear` is saved with the fix, as `set_shear` takes it.
    """
    with desk.writing() as db:
        fix = _Fix.load(db, key, time, agency)
        standing = fix.standing
        parts = _parts_to_set(standing, parts)
        values = _checked(_with_parts(standing or typed, typed, parts), time)
        if not allow_jump:
            _check_no_jump(fix, values)
        edited = _save(db, fix, values, parts, "Added" if standing is None else "Corrected", seen, author)
        if shear is not None:
            _write_shear(db, edited.change.number, key, time, *shear)
    return edited


def set_shear(
    desk: Desk, key: int, time: pd.Timestamp, shear_kt: float, from_deg: float = math.nan, author: str = ""
) -> Change:
    """Type the shear at one time, which then stands against files. NaN takes it away."""
    said = "Took away the shear" if math.isnan(shear_kt) else f"Set the shear to {shear_kt:g} kt"
    with desk.writing() as db:
        change = journal.begin(db, ChangeKind.EDIT, f"{said} at {iso(time)}.", author, [loading.kept(db, key).key])
        _write_shear(db, change.number, key, time, shear_kt, from_deg)
        listing.refresh(db, change.number, [key])
    return change


def set_fix_removed(
    desk: Desk,
    key: int,
    time: pd.Timestamp,
    removed: bool,
    *,
    agency: str | None = None,
    seen: int | None = None,
    author: str = "",
) -> Edited:
    """Remove a fix, so that no later file brings it back unasked; or restore a removed one."""
    with desk.writing() as db:
        fix = _Fix.load(db, key, time, agency)
        if (standing := fix.standing) is None or standing.removed == removed:
            state = "no fix" if standing is None or removed else "no removed fix"
            raise InputError(f"{loading.kept(db, key).title} has {state} at {iso(time)}.")
        if removed and (~fix.fixes["removed"]).sum() == 1:
            raise InputError(f"That is the only fix of {loading.kept(db, key).title}. Remove the storm instead.")
        values = replace(standing, removed=removed)
        return _save(db, fix, values, {"removed"}, "Removed" if removed else "Restored", seen, author)


def contest_overruled(db: sqlite3.Connection, key: int, change: int, apart: Record) -> None:
    """Once the storms of `apart` are one, put in conflict each hand edit that the other storm's has overruled."""
    if apart.edits.loc[~apart.edits["undone"], "storm"].nunique() < 2:
        return
    placed = in_force.placed_edits(apart, in_force.ranked(apart.reports))
    for (_, agency, time), edits in in_force.by_fix(placed[~placed["undone"]]).items():
        fix = _Fix.load(db, key, time, None if edits[-1].floating else agency)
        if (standing := fix.standing) is None:
            continue
        deciding, values = in_force.rulings(edits), standing
        for part, edit in deciding.items():
            values = _with_parts(values, Version.of(edit), [part])
        if parts := standing.differences(values, fix.factor):
            fix.write(db, change, Action.PROPOSE, parts, values, change)


def _accept(db: sqlite3.Connection, fix: _Fix, conflict: Conflict, change: int) -> None:
    values = _with_parts(conflict.standing, conflict.rival, conflict.parts)
    if conflict.cause == Cause.PERSON:
        fix.write(db, change, Action.SET, conflict.parts, values, change, conflict.rival_change)
        return
    if conflict.cause == Cause.WITHDRAWAL:
        fix.write(db, change, Action.RELEASE, PARTS, values, change)
        return
    # The files decide again, unless a file of higher rank would then overrule the one that was accepted.
    reported = fix.rows(in_force.in_force(replace(fix.record, edits=EDITS.empty())))
    overruled = not reported or Version.of(reported[0]).differences(values, fix.factor) & set(conflict.parts)
    fix.write(db, change, Action.SET if overruled else Action.RELEASE, conflict.parts, values, change)


def _dismiss(db: sqlite3.Connection, fix: _Fix, conflict: Conflict, change: int) -> None:
    parts = () if conflict.cause == Cause.WITHDRAWAL else conflict.parts
    answers = conflict.rival_change if conflict.cause == Cause.PERSON else 0
    fix.write(db, change, Action.DISMISS, parts, conflict.standing, change, answers)


def settle(desk: Desk, key: int, conflict: Conflict, *, accept: bool, author: str = "") -> Change:
    """Take the rival's values, or keep those that stand. Refused if the conflict is no longer as it was shown."""
    with desk.writing() as db:
        fix = _Fix.load(db, key, conflict.time, conflict.agency)
        present = next((each for each in conflicts(fix.record) if each.mark == conflict.mark), None)
        if present is None or present.standing.differences(conflict.standing, fix.factor):
            raise InputError(f"The conflict at {iso(conflict.time)} has been settled or has changed. Look at it again.")
        verdict = "Accepted" if accept else "Dismissed"
        text = f"{verdict} what {conflict.rival_source or 'a colleague'} says of the fix at {iso(conflict.time)}."
        change = journal.begin(db, ChangeKind.SETTLE, text, author, [key])
        if accept:
            _accept(db, fix, present, change.number)
        else:
            _dismiss(db, fix, present, change.number)
        listing.refresh(db, change.number, [key])
    return change
