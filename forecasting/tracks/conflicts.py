"""Where a hand edit stands against a later file, or against another person's edit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

import pandas as pd

from forecasting.support.wording import position
from forecasting.tracks import in_force, working
from forecasting.tracks.fixes import wrap
from forecasting.tracks.record import Action, Record
from forecasting.tracks.units import to_knots

_SAME_DEGREES, _SAME_KT = 0.005, 0.3


class Cause(StrEnum):
    FILE = "file"
    PERSON = "person"
    WITHDRAWAL = "withdrawal"
    """The files no longer list a fix that someone corrected."""


@dataclass(frozen=True)
class Version:
    """One account of a fix."""

    lat: float
    lon: float
    wind: float
    unit: str
    minutes: int
    removed: bool = False

    @staticmethod
    def of(row: Any) -> "Version":
        return Version(row.lat, row.lon, row.wind, row.unit, row.minutes, getattr(row, "removed", False))

    def __str__(self) -> str:
        said = f"{self.wind:g} {self.unit} ({self.minutes}-min) {position(self.lat, self.lon, exact=True)}".strip()
        return "removed" if self.removed else said

    def differences(self, other: "Version", factor: float) -> set[str]:
        """The parts in which two versions differ by more than rounding."""
        ours_kt, theirs_kt = (to_knots(each.wind, each.unit, each.minutes, factor) for each in (self, other))
        unplaced = math.isnan(self.lat) != math.isnan(other.lat)
        differs = {
            "lat": unplaced or abs(self.lat - other.lat) > _SAME_DEGREES,
            "lon": unplaced or abs(wrap(self.lon - other.lon)) > _SAME_DEGREES,
            "wind": abs(ours_kt - theirs_kt) > _SAME_KT,
            "removed": self.removed != other.removed,
        }
        return {part for part, different in differs.items() if different}


@dataclass(frozen=True)
class Conflict:
    storm: str
    agency: str
    time: pd.Timestamp
    cause: Cause
    parts: tuple[str, ...]
    standing: Version
    editor: str
    """Who made the edit that stands."""
    rival: Version
    rival_source: str
    """A file's name, or a person's."""
    rival_change: int

    @property
    def mark(self) -> tuple[str, pd.Timestamp, Cause, int]:
        """What tells it from its storm's other conflicts, now and later."""
        return self.agency, self.time, self.cause, self.rival_change


class _Rival(NamedTuple):
    cause: Cause
    parts: set[str]
    version: Version
    source: str
    change: int


def _disputed(standing: Version, report: Any, deciding: dict[str, Any], factor: float) -> set[str]:
    """The edited parts that a report contradicts, of those whose editor had not seen it."""
    differing = standing.differences(Version.of(report), factor)
    if math.isnan(report.lat):
        differing -= {"lat", "lon"}
    if standing.removed:
        differing = {"removed"}
    return {part for part in differing if part in deciding and report.change > deciding[part].seen}


def _file_rival(standing: Version, edits: list[Any], reports: list[Any], factor: float) -> tuple[Any, set[str]] | None:
    """The best later report that disagrees. Each new deck repeats the last, so a dismissed value stays dismissed."""
    deciding = in_force.rulings(edits)
    seen = min(edit.seen for edit in deciding.values())
    dismissed_by = max((edit.change for edit in edits if edit.action == Action.DISMISS and not edit.answers), default=0)
    dismissed = [Version.of(report) for report in reports if seen < report.change < dismissed_by]
    for report in reversed([each for each in reports if each.change > seen and not each.withdrawn]):
        if not (parts := _disputed(standing, report, deciding, factor)):
            return None
        telling = {"lat", "lon", "wind"} if standing.removed else parts
        if all(Version.of(report).differences(known, factor) & telling for known in dismissed):
            return report, parts
    return None


def _is_withdrawn(edits: list[Any], reports: list[Any]) -> bool:
    """Whether the report that someone corrected has gone, and nobody has said to keep the fix without it."""
    kept_anyway = any(edit.action == Action.DISMISS and edit.parts == "" for edit in edits)
    typed_afresh = {"lat", "lon", "wind"} <= in_force.rulings(edits).keys() and reports[0].change > edits[0].seen
    return reports[-1].withdrawn and not kept_anyway and not typed_afresh


def _adopted(proposed: Version, later: list[Any], factor: float) -> set[str]:
    """The parts of a proposal that someone has since typed in, which settles them."""
    typed = (edit for edit in later if edit.action == Action.SET)
    return {part for edit in typed for part in {*edit.parts.split()} - proposed.differences(Version.of(edit), factor)}


def _rivals(standing: Version, edits: list[Any], reports: list[Any], factor: float) -> Iterator[_Rival]:
    answered = {edit.answers for edit in edits}
    for place, edit in enumerate(edits):
        if edit.action == Action.PROPOSE and edit.change not in answered:
            proposed = Version.of(edit)
            unmet = set(edit.parts.split()) - _adopted(proposed, edits[place + 1 :], factor)
            if parts := standing.differences(proposed, factor) & unmet:
                yield _Rival(Cause.PERSON, parts, proposed, edit.author, edit.change)
    if not reports or not in_force.rulings(edits):
        return
    if found := _file_rival(standing, edits, reports, factor):
        report, parts = found
        yield _Rival(Cause.FILE, parts, Version.of(report), report.file_name, report.change)
    elif _is_withdrawn(edits, reports) and not standing.removed:
        gone = replace(standing, removed=True)
        yield _Rival(Cause.WITHDRAWAL, {"removed"}, gone, reports[-1].file_name, reports[-1].change)


def _editor(edits: list[Any], parts: set[str]) -> str:
    """Who decided one of these parts, or else any part of the fix."""
    deciding = in_force.rulings(edits)
    of_parts = [edit for part, edit in deciding.items() if part in parts]
    return next((edit.author for edit in of_parts or deciding.values()), "")


def _conflicts_on(fix: Any, edits: list[Any], reports: list[Any], factor: float) -> Iterator[Conflict]:
    standing = Version.of(fix)
    for rival in _rivals(standing, edits, reports, factor):
        yield Conflict(
            storm=fix.storm,
            agency=fix.agency,
            time=fix.time,
            cause=rival.cause,
            parts=tuple(sorted(rival.parts)),
            standing=standing,
            editor=_editor(edits, rival.parts),
            rival=rival.version,
            rival_source=rival.source,
            rival_change=rival.change,
        )


def conflicts(record: Record) -> list[Conflict]:
    """Those that nobody has settled, in order of storm and time."""
    if record.edits["undone"].all():
        return []
    record = record.only(record.edits["storm"].unique())
    reports = in_force.ranked(record.reports)
    fixes = in_force.in_force(record, with_removed=True)
    edits = in_force.placed_edits(record, reports)
    edits_on = in_force.by_fix(edits[~edits["undone"]])
    reports_on = in_force.by_fix(reports[in_force.on_edited_fixes(reports, edits)])
    factors = working.factors(fixes[~fixes["removed"]], record.storms)
    found: list[Conflict] = []
    for fix, [row] in in_force.by_fix(fixes[in_force.on_edited_fixes(fixes, edits)]).items():
        found += _conflicts_on(row, edits_on.get(fix, []), reports_on.get(fix, []), factors[row.storm])
    return sorted(found, key=lambda conflict: (conflict.storm, conflict.time))
