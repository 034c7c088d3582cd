"""Getting tracks from files, the desk and the archive, and putting them on the desk."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd

from forecasting.desk import catalogue, stored_tracks
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry
from forecasting.desk.plan import NEW_STORM, SavePlan
from forecasting.reading.files import File
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.progress import Progress, silent
from forecasting.support.user import LOGIN_NAME
from forecasting.tracks import selection
from forecasting.tracks.fixes import season
from forecasting.tracks.notes import Code, Note
from forecasting.tracks.tables import Tracks
from forecasting.tracks.working import working_tracks

if TYPE_CHECKING:  # A forecast of a kept storm reads no file, and must not wait for the readers.
    from forecasting.reading.read import Reading

log = logging.getLogger("forecasting")

Source: TypeAlias = str | Path | File | pd.DataFrame
Sources: TypeAlias = Source | Sequence[Source]
"""Track files of any format, or frames laid out like a plain table."""


def log_notes(notes: Iterable[Note]) -> None:
    """Each record carries its `note`, for an interface that wants to add its own remedy."""
    for note in notes:
        level = logging.WARNING if note.kind in ("skipped", "chosen") else logging.INFO
        log.log(level, "%s", note, extra={"note": note})


def read_sources(
    sources: Sources, options: ReadOptions | None, progress: Progress = silent, *, worldwide: bool = False
) -> "Reading":
    from forecasting.reading.formats.pandas_frame import NamedFrame
    from forecasting.reading.read import read

    listed = [sources] if isinstance(sources, str | Path | File | pd.DataFrame) else sources
    readable = [NamedFrame.of(each) if isinstance(each, pd.DataFrame) else each for each in listed]
    return read(readable, options, progress, worldwide=worldwide)


def _only(reading: "Reading", wanted: str) -> "Reading":
    storms = reading.record.storms
    courses = [reading.courses[storm] for storm in storms["storm"]]
    formed = np.array([int(course.time_h[0]) for course in courses], dtype="datetime64[h]")
    storms = storms.assign(season=season(formed), end=[course.time_h[-1] for course in courses])
    chosen = selection.find(storms, wanted)
    log_notes(selection.namesakes(storms, wanted, chosen))
    return replace(reading, record=reading.record.only([chosen]))


def _as_made_on_the_day(reading: "Reading") -> "Reading":
    """Files are forecast as estimates made on the day, unless the user or a frame's own column says otherwise."""
    reports = reading.record.reports
    if reading.options.final or not reports["final"].any():
        return reading
    final = reports["final"] & reports["file"].isin(reading.typed)
    return replace(reading, record=replace(reading.record, reports=reports.assign(final=final)))


def _from_files(reading: "Reading", storm: str | None, agency: str | None, at: pd.Timestamp | None) -> Tracks:
    if storm is not None:
        reading = _only(reading, storm)
    reading = _as_made_on_the_day(reading).without_jumps()
    log_notes(reading.notes)
    return working_tracks(reading.record, agency, at=at, every=reading.fixes)


def _from_desk_or_archive(
    storm: str | None,
    agency: str | None,
    factor: float | None,
    at: pd.Timestamp | None,
    runs_within: pd.Timedelta | None,
) -> Tracks:
    keys = None
    if storm is not None:
        found = catalogue.find(Desk(), storm)
        log_notes(catalogue.namesakes(Desk(), storm, found))
        if not isinstance(found, Entry):
            return stored_tracks.bundled_tracks(Desk(), found)
        keys = [found.key]
    tracks = stored_tracks.desk_tracks(Desk(), keys, agency=agency, factor=factor, at=at, runs_within=runs_within)
    if storm is None and tracks.fixes.empty and catalogue.desk_storms(Desk(), limit=1).empty:
        raise InputError("The desk is empty. Give a track file, or a storm's name such as Winston.")
    return tracks


def _check_has_fixes_by(agency: str, tracks: Tracks) -> None:
    present = set(map(selection.agency_label, tracks.fixes["agency"].unique()))
    if agency.lower() not in map(str.lower, present):
        others = {note.choice for note in tracks.notes if note.code == Code.OTHER_TRACK}
        whose = ", ".join(sorted(present | others)) or "nobody"
        raise InputError(f"There are no fixes by {agency!r}, only by {whose}.")


def load_tracks(
    sources: Sources | None = None,
    *,
    storm: str | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
    at: pd.Timestamp | None = None,
    runs_within: pd.Timedelta | None = None,
) -> Tracks:
    """What `read_tracks` lists, as typed tables. `at` and `runs_within` are those of `stored_tracks.desk_tracks`."""
    if sources is None:
        tracks = _from_desk_or_archive(storm, agency, options.factor if options else None, at, runs_within)
    else:
        tracks = _from_files(read_sources(sources, options), storm, agency, at)
    if agency:
        _check_has_fixes_by(agency, tracks)
    log_notes(tracks.notes)
    return tracks


def read_tracks(
    sources: Sources | None = None,
    *,
    storm: str | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
) -> pd.DataFrame:
    """List the fixes and guidance in files, on the desk or in the archive. Stores nothing.

    `help(forecasting)` describes the parameters.

    Returns:
        A row for each point, with its `storm`, `time`, `lat`, `lon` and `wind_kt`, and any shear and wind radii. `kind`
        is "observed" for a fix, and "forecast" for a point of an `aid`. Each storm has one agency's fixes.

    Example:
        >>> print(forecasting.read_tracks(storm="Winston")["wind_kt"].max())
        155.0
    """
    return load_tracks(sources, storm=storm, agency=agency, options=options).listing()


def with_final(options: ReadOptions | None, final: bool) -> ReadOptions | None:
    return replace(options or ReadOptions(), final=True) if final else options


def storms() -> pd.DataFrame:
    """List the southern storms of the archive and the desk.

    Returns:
        A row for each storm, the earliest first: `storm` (its id), `name`, `season`, `basin`, `start`, `end` and
        `peak_kt` (1-minute knots). `source` is "archive" or "desk".

    Example:
        >>> forecasting.storms().query("source == 'desk'")[["storm", "season", "peak_kt"]].to_numpy().tolist()
        [['Tessa', 2027, 65.0]]
    """
    first = ["storm", "name", "season", "basin", "start", "end", "peak_kt"]
    return catalogue.storms(Desk())[[*first, "atcf_id", "agency", "source", "conflicts"]]


def import_files(
    sources: Sources,
    *,
    options: ReadOptions | None = None,
    author: str = LOGIN_NAME,
    dry_run: bool = False,
    into: str | None = None,
    new: bool = False,
    progress: Progress = silent,
) -> SavePlan:
    """Put files' storms on the desk, all or none, as one change. They join the storms that they match.

    `help(forecasting)` describes the other parameters.

    Args:
        sources: A file, a folder, a frame laid out like a plain table, or a list of these.
        into: The desk storm that the files belong to, by its id, ATCF id or name.
        new: The files belong to no storm on the desk.

    Returns:
        The plan: the ids of its `storms`; counts of points `added`, `revised`, `unchanged` and `withdrawn`; its
        `differences` and `conflicts`; and `sentences()`, which puts it into words.

    Example:
        >>> plan = forecasting.import_files(fixes.assign(wind_kt=[35, 40, 50, 60, 70]), dry_run=True)
        >>> plan.added, plan.revised, plan.unchanged
        (0, 2, 3)
    """
    from forecasting.desk import saving  # A plain forecast need not wait for this import.

    if into is not None and new:
        raise InputError("Files can join a named storm or be new ones, but not both.")
    desk = Desk()
    reading = read_sources(sources, options, progress)
    joins = NEW_STORM if new else None
    if into is not None:
        joins = catalogue.on_desk(desk, into).key
    plan = saving.preview(desk, reading, joins) if dry_run else saving.save(desk, reading, joins, author)
    log_notes(plan.reading.notes)
    return plan
