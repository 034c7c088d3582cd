"""Where files meet the bundled archive, which they can name but never change."""

import sqlite3
from typing import TYPE_CHECKING

import pandas as pd

from forecasting.desk.facts import Facts
from forecasting.tracks import archive, ids, matching
from forecasting.tracks.course import courses
from forecasting.tracks.fixes import JTWC, hours

if TYPE_CHECKING:  # A forecast of a kept storm reads no file, and must not wait for the readers.
    from forecasting.reading.read import Reading


def labels(db: sqlite3.Connection) -> dict[str, tuple[str, str]]:
    """The name and ATCF id that imports have given each bundled storm."""
    sql = "SELECT storm, name, atcf_id FROM labels JOIN changes USING (change) WHERE undone_by IS NULL ORDER BY change"
    return {storm: (name, atcf_id) for storm, name, atcf_id in db.execute(sql)}


def archive_ids(reading: "Reading") -> dict[str, str]:
    """The bundled storm that each of a reading's storms is, where there is one."""
    bundled, margin_h = archive.southern(), matching.FOLLOW_ON_H
    first_h = min(each.time_h[0] for each in reading.courses.values())
    last_h = max(each.time_h[-1] for each in reading.courses.values())
    time_h = hours(bundled["time"])
    near = bundled[(time_h >= first_h - margin_h) & (time_h <= last_h + margin_h)]
    return matching.twins(reading.courses, courses(near), concurrent=True) if len(near) else {}


def superseded(reading: "Reading", archive_id: dict[str, str]) -> set[str]:
    """The storms that hold nothing but JTWC's best track of a bundled storm.

    A working track that differs from it is kept, and so is a track that has guidance beside it.
    """
    if not archive_id:
        return set()
    reports, same = reading.record.reports, ["storm", "time", "wind"]
    as_bundled = reports[same].assign(storm=reports["storm"].map(archive_id).astype("str"))
    known = pd.MultiIndex.from_frame(as_bundled).isin(pd.MultiIndex.from_frame(archive.southern()[same]))
    published = reports["final"] & ~reports["file"].isin(reading.typed)
    redundant = ((reports["agency"] == JTWC) & (published | known)).groupby(reports["storm"]).all()
    return (set(redundant.index[redundant]) & archive_id.keys()) - set(reading.record.guidance["storm"].unique())


def inherited_name(reading: "Reading", given: list[str], archive_id: dict[str, str], known: Facts) -> str:
    """The name that a numbered storm takes from the archive, where neither its files nor the desk give it one."""
    identities = [known.identity, *(reading.identities[storm] for storm in given)]
    if any(each.names for each in identities) or not any(each.atcf_id for each in identities):
        return ""
    return next((archive.names().get(archive_id[storm], "") for storm in given if storm in archive_id), "")


def new_labels(db: sqlite3.Connection, reading: "Reading", archive_id: dict[str, str]) -> list[tuple[str, str, str]]:
    """Only an agency's own file may name a bundled storm. A table could be anyone's exercise."""
    if not archive_id:
        return []
    reports, present = reading.record.reports, labels(db)
    found: dict[str, tuple[str, str]] = {}
    for storm in reports.loc[~reports["file"].isin(reading.typed), "storm"].unique():
        if bundled := archive_id.get(storm):
            identity = reading.identities[storm]
            name, atcf_id = found.get(bundled) or present.get(bundled, ("", ""))
            numbered = ids.family(identity.atcf_id) == ids.ATCF
            found[bundled] = identity.name or name, identity.atcf_id if numbered else atcf_id
    return [(storm, *label) for storm, label in found.items() if label != present.get(storm, ("", ""))]
