"""Every version of a storm's fixes, with who gave it and whether it is in force."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pandas as pd

from forecasting.desk.editing import VALUE_PARTS
from forecasting.tracks import in_force, working
from forecasting.tracks.conflicts import Cause, Version, conflicts
from forecasting.tracks.record import Action, Rank, Record
from forecasting.tracks.schema import COUNT, FLAG, NUMBER, TEXT, TIME, Schema
from forecasting.tracks.tables import GIVEN_WIND, POSITION

HISTORY = Schema(
    {"time": TIME, **POSITION, "wind_kt": NUMBER, "agency": TEXT, "removed": FLAG, "author": TEXT, "saved_at": TIME}
    | {"status": TEXT, "source": TEXT, "file": TEXT, **GIVEN_WIND, "change": COUNT}
)
HAND_EDIT, IN_FORCE = "hand edit", "in force"
SOURCES = {
    Rank.LEAD_ZERO: "lead 0 of a run",
    Rank.RECALLED: "CARQ, looking back",
    Rank.VITALS: "CARQ or TCVitals",
    Rank.WARNING: "warning",
    Rank.TRACK: "working track or table",
    Rank.FINAL: "final best track",
}


def _in_force_but_for(lost_parts: list[str]) -> str:
    return f"{IN_FORCE} but for its {' and '.join(lost_parts)}" if lost_parts else IN_FORCE


def _report_status(report: Any, is_best: bool, deciding: dict[str, Any]) -> str:
    overruled = set(deciding) - {"removed"}
    is_removed = "removed" in deciding and deciding["removed"].removed
    if is_best and not report.withdrawn and not is_removed and not overruled >= VALUE_PARTS:
        return _in_force_but_for(sorted(overruled))
    if report.undone:
        return "undone"
    return "withdrawn" if report.withdrawn else "superseded"


def _what_it_says(report: Any) -> tuple[str, int, bool]:
    return str(Version.of(report)), report.rank, report.undone


def _report_rows(reports: list[Any], deciding: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Of one fix's ranked reports. Each deck repeats the one before, so a run of equal ones is listed once."""
    best = reports[-1]
    for _, equal in groupby(sorted(reports, key=lambda each: each.file), _what_it_says):
        run = list(equal)
        first = run[0]
        statuses = [_report_status(report, report is best, deciding) for report in run]
        status = next((each for each in statuses if each.startswith(IN_FORCE)), statuses[0])
        origin = {"source": SOURCES[first.rank], "file": first.file_name}
        yield first._asdict() | origin | {"removed": False, "status": status}


def _edit_status(edit: Any, deciding: dict[str, Any], proposals: set[int]) -> str:
    if edit.undone:
        return "undone"
    if edit.action == Action.PROPOSE:
        return "in conflict" if edit.change in proposals else "settled"
    if not any(edit is each for each in deciding.values()):
        return "superseded"
    return _in_force_but_for([part for part in edit.parts.split() if deciding.get(part) is not edit])


def _edit_rows(edits: list[Any], deciding: dict[str, Any], proposals: set[int]) -> Iterator[dict[str, Any]]:
    for edit in edits:
        if edit.action in (Action.SET, Action.PROPOSE):
            yield edit._asdict() | {"source": HAND_EDIT, "file": "", "status": _edit_status(edit, deciding, proposals)}


def versions(record: Record) -> pd.DataFrame:
    """Of one storm, the newest first. An aid's lead 0 is listed only where it stands in for an observation."""
    reports, fixes = in_force.ranked(record.reports), in_force.in_force(record)
    edits_on = in_force.by_fix(in_force.placed_edits(record, reports))
    track = working.working_tracks(record).fixes
    reports = reports[(reports["rank"] > Rank.LEAD_ZERO) | reports["agency"].isin(track["agency"])]
    proposals = {each.rival_change for each in conflicts(record) if each.cause == Cause.PERSON}
    deciding = {fix: in_force.rulings(edit for edit in edits if not edit.undone) for fix, edits in edits_on.items()}
    rows = [row for fix, own in in_force.by_fix(reports).items() for row in _report_rows(own, deciding.get(fix, {}))]
    rows += [row for fix, edits in edits_on.items() for row in _edit_rows(edits, deciding[fix], proposals)]
    if not rows:
        return HISTORY.empty()
    [factor] = working.factors(fixes, record.storms).values()
    table = HISTORY.of(pd.DataFrame(rows)).sort_values(["change", "time"], ascending=False, ignore_index=True)
    return table.assign(wind_kt=working.in_knots(table, factor))
