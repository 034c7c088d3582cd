"""Getting tracks from files, the desk and the archive, and putting them on the desk."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry
from forecasting.desk.plan import NEW_STORM, Plan
from forecasting.reading.files import File
from forecasting.reading.formats.base import ReadOptions
from forecasting.reading.formats.frame import NamedFrame
from forecasting.reading.read import Reading, read
from forecasting.support.errors import InputError
from forecasting.support.progress import Progress, silent
from forecasting.tracks import selection
from forecasting.tracks.fixes import season
from forecasting.tracks.notes import Code, Note
from forecasting.tracks.tables import Tracks
from forecasting.tracks.working import working_tracks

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
) -> Reading:
    listed = [sources] if isinstance(sources, str | Path | File | pd.DataFrame) else sources
    return read(
        [NamedFrame.of(each) if isinstance(each, pd.DataFrame) else each for each in listed],
        options,
        progress,
        worldwide=worldwide,
    )


def _only(reading: Reading, wanted: str) -> Reading:
    storms = reading.record.storms
    first_h, last_h = (np.array([reading.courses[each].time_h[end] for each in storms["storm"]]) for end in (0, -1))
    storms = storms.assign(season=season(first_h.astype(int).astype("datetime64[h]")), end=last_h)
    chosen = selection.find(storms, wanted)
    log_notes(selection.namesakes(storms, wanted, chosen))
    return replace(reading, record=reading.record.only([chosen]))


def _kept(wanted: str) -> Entry | str:
    found = catalogue.find(Desk(), wanted)
    log_notes(catalogue.namesakes(Desk(), wanted, found))
    return found


def _as_made_on_the_day(reading: Reading) -> Reading:
    """Files are forecast as estimates made on the day, unless the user or a frame's own column says otherwise."""
    reports = reading.record.reports
    if reading.options.final or not reports["final"].any():
        return reading
    final = reports["final"] & reports["file"].isin(reading.typed)
    return replace(reading, record=replace(reading.record, reports=reports.assign(final=final)))


def _from_files(reading: Reading, storm: str | None, agency: str | None, at: pd.Timestamp | None) -> Tracks:
    if storm is not None:
        reading = _only(reading, storm)
    reading = _as_made_on_the_day(reading).without_jumps()
    log_notes(reading.notes)
    return working_tracks(reading.record, agency, at=at, every=reading.fixes)


def load_tracks(
    sources: Sources | None = None,
    *,
    storm: str | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
    at: pd.Timestamp | None = None,
    runs_within: pd.Timedelta | None = None,
) -> Tracks:
    """What `read_tracks` lists, as typed tables. `at` and `runs_within` are those of `catalogue.desk_tracks`."""
    if sources is not None:
        tracks = _from_files(read_sources(sources, options), storm, agency, at)
    elif isinstance(found := None if storm is None else _kept(storm), str):
        tracks = catalogue.bundled_tracks(Desk(), found)
    else:
        keys, factor = [found.key] if found else None, options.factor if options else None
        tracks = catalogue.desk_tracks(Desk(), keys, agency=agency, factor=factor, at=at, runs_within=runs_within)
        if found is None and tracks.fixes.empty and catalogue.desk_storms(Desk(), limit=1).empty:
            raise InputError("The desk is empty. Give a track file, or a storm's name such as Winston.")
    present = {selection.agency_label(each).lower() for each in tracks.fixes["agency"].unique()}
    if agency and agency.lower() not in present:
        others = {note.choice for note in tracks.notes if note.code == Code.OTHER_TRACK}
        whose = ", ".join(sorted({*map(selection.agency_label, tracks.fixes["agency"].unique()), *others})) or "nobody"
        raise InputError(f"There are no fixes by {agency!r}, only by {whose}.")
    log_notes(tracks.notes)
    return tracks


def read_tracks(
    sources: Sources | None = None,
    *,
    storm: str | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
) -> pd.DataFrame:
    """The fixes and guidance in files, or without files a kept storm's, or else every desk storm's.

    `storm` is an id, an ATCF id or a name. Each storm has one agency's observations.
    """
    return load_tracks(sources, storm=storm, agency=agency, options=options).listing()


def with_final(options: ReadOptions | None, final: bool) -> ReadOptions | None:
    return replace(options or ReadOptions(), final=True) if final else options


def storms() -> pd.DataFrame:
    """The southern storms of the archive and the desk."""
    first = ["storm", "name", "season", "basin", "start", "end", "peak_kt"]
    return catalogue.storms(Desk())[[*first, "atcf_id", "agency", "source", "conflicts"]]


def import_files(
    sources: Sources,
    *,
    options: ReadOptions | None = None,
    author: str = "",
    dry_run: bool = False,
    into: str | None = None,
    new: bool = False,
    progress: Progress = silent,
) -> Plan:
    """Put files' storms on the desk, all or none, and give what that changed. With `dry_run`, only say what it would.

    The files join the storms that they match, unless `into` names one or `new` keeps them apart from all.
    """
    from forecasting.desk import saving

    if into is not None and new:
        raise InputError("Files can join a named storm or be new ones, but not both.")
    desk, reading = Desk(), read_sources(sources, options, progress)
    joins = NEW_STORM if new else None if into is None else catalogue.on_desk(desk, into).key
    plan = saving.preview(desk, reading, joins) if dry_run else saving.save(desk, reading, joins, author)
    log_notes(plan.reading.notes)
    return plan
