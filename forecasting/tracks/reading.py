"""From files of any format to one table of fixes and a report."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from forecasting.errors import InputError
from forecasting.progress import Progress, silent
from forecasting.tracks import cleaning, files, fixes, matching
from forecasting.tracks.files import File
from forecasting.tracks.readers import reader_for
from forecasting.tracks.readers.base import Job, ReadOptions
from forecasting.tracks.report import Note, Report
from forecasting.wording import count


@dataclass(frozen=True)
class Reading:
    fixes: pd.DataFrame
    """Every agency's observations and all guidance; `selection.one_track` picks what a forecast uses."""
    notes: tuple[Note, ...]
    unnamed: frozenset[str] = frozenset()
    """The ids that were made up from a file's name."""


def _parse(
    members: list[File], options: ReadOptions, report: Report, progress: Progress
) -> tuple[list[pd.DataFrame], list[str]]:
    """The rows of each format, and each file's format."""
    readers = [reader_for(file) for file in members]
    frames = []
    for reader in dict.fromkeys(readers):
        progress(task := f"Reading {reader.format}", 0, None)
        frames.append(
            reader.read(
                [Job(number, file, options, report) for number, file in enumerate(members) if readers[number] is reader]
            )
        )
        progress(task, 1, 1)
    return [frame for frame in frames if len(frame)], [reader.format for reader in readers]


def _nothing_usable(names: list[str], report: Report) -> InputError:
    reasons = [f"\n  {note.where}: {note.text}" for note in report.notes() if note.kind == "skipped"]
    remedy = "Cyclocast needs a time and a wind for a storm in the South Indian Ocean or South Pacific."
    if any("northern" in reason for reason in reasons):
        remedy += " If these latitudes are southern, write them as -14.5 or 14.5S, or use --south."
    return InputError(f"{', '.join(names[:5])}: no usable fix.{''.join(reasons[:8]) or ' It has no rows.'}\n{remedy}")


def _note_totals(rows: pd.DataFrame, members: list[File], formats: list[str], report: Report) -> None:
    given = np.array([file.container or file.name for file in members], object)[rows["file"]]
    totals = rows.groupby(given, sort=False).agg(
        storms=("storm", "nunique"), rows=("line", "size"), guidance=("base_time", "count"), file=("file", "first")
    )
    for name, storms, size, guidance, file in totals.itertuples():
        points = f" and {count(guidance, 'guidance point')}" if guidance else ""
        report.add(
            name, "read", f"{formats[file]}: {count(size - guidance, 'fix')}{points} of {count(storms, 'storm')}"
        )


def read(
    sources: Iterable[str | Path | File], options: ReadOptions | None = None, progress: Progress = silent
) -> Reading:
    """Read track files, bringing together what they say of each storm. Raises InputError if none can be used."""
    options, report = options or ReadOptions(), Report()
    given = [source if isinstance(source, File) else files.load(source) for source in sources]
    members = [member for file in given for member in files.unpack(file)]
    frames, formats = _parse(members, options, report, progress)
    rows = cleaning.valid(pd.concat(frames, ignore_index=True), members, report) if frames else pd.DataFrame()
    if rows.empty:
        raise _nothing_usable([file.name for file in given], report)
    if not options.duplicates:
        cleaning.check_typed_duplicates(rows, members)

    unnamed = rows["storm"] == ""
    stems = {number: members[number].stem or "storm" for number in rows.loc[unnamed, "file"].unique()}
    rows = rows.assign(
        storm=rows["storm"].mask(unnamed, rows["file"].map(stems)) if stems else rows["storm"],
        unnamed=unnamed,
        origin=rows["file"],
        stored=False,
    )
    rows = matching.identify(rows.assign(final=(rows["final"] | options.final) & rows["base_time"].isna()))
    _note_totals(rows.drop_duplicates(["file", *cleaning.SAME_POINT]), members, formats, report)
    # The name changes as a storm grows: the latest is the one that it is known by.
    named = rows[rows["name"] != ""].sort_values("time", kind="stable").drop_duplicates("storm", keep="last")
    made_up = frozenset(rows.loc[rows["unnamed"], "storm"].unique()) - frozenset(
        rows.loc[~rows["unnamed"], "storm"].unique()
    )
    rows = cleaning.one_per_point(rows, members, options, report)
    rows = rows.assign(name=rows["storm"].map(named.set_index("storm")["name"]).astype("str").fillna(""))
    return Reading(fixes.from_sources(rows), report.notes(), made_up)
