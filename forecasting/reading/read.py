"""From files of any format to a record of what they say of each storm."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from forecasting.reading import cleaning, files, folders, identifying, recording
from forecasting.reading.files import File
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.jobs import Job, Reader
from forecasting.reading.recognition import reader_for
from forecasting.support.errors import AmbiguousError, InputError
from forecasting.support.progress import Progress, silent
from forecasting.support.wording import count
from forecasting.tracks import groups
from forecasting.tracks.course import Course
from forecasting.tracks.identity import Identity
from forecasting.tracks.in_force import in_force
from forecasting.tracks.jumps import Jump, jumps
from forecasting.tracks.notes import Code, Note, Notebook
from forecasting.tracks.record import Record


@dataclass(frozen=True)
class Reading:
    record: Record
    identities: dict[str, Identity]
    courses: dict[str, Course]
    notes: tuple[Note, ...]
    options: ReadOptions
    typed: frozenset[int]
    """The files that are plain tables, which anyone may have written."""
    published: frozenset[int]
    """The files that are an agency's archive, which the user cannot be expected to mend."""

    @cached_property
    def fixes(self) -> pd.DataFrame:
        """What is in force by these files alone."""
        return in_force(self.record)

    def without_jumps(self, fixes: pd.DataFrame | None = None, new: np.ndarray | None = None) -> "Reading":
        """Ask about the first fix that its storm cannot have reached, or do as the options already say.

        `fixes` are in force once the reading has joined what is kept, and `new` marks those that come from it.
        """
        if self.options.jumps == "keep":
            return self
        fixes = self.fixes if fixes is None else fixes
        if not (found := jumps(fixes, np.ones(len(fixes), bool) if new is None else new)):
            return self
        doubtful = fixes.iloc[[jump.row for jump in found]]
        notes = self._skipping_notes(found, doubtful)
        reports, place = self.record.reports, ["file", "line", "time"]
        skipped = pd.MultiIndex.from_frame(reports[place]).isin(pd.MultiIndex.from_frame(doubtful[place]))
        record = replace(self.record, reports=recording.with_reach(reports[~skipped]))
        return replace(self, record=record, notes=self.notes + notes)

    def _skipping_notes(self, found: list[Jump], doubtful: pd.DataFrame) -> tuple[Note, ...]:
        """A note for each jump. Raises AmbiguousError at the first that the user must decide."""
        file_names = dict(zip(self.record.reports["file"], self.record.reports["file_name"], strict=True))
        notebook = Notebook()
        for jump, file, line in zip(found, doubtful["file"], doubtful["line"], strict=True):
            if self.options.jumps != "skip" and file not in self.published:
                problem = f"{file_names[file]}, line {line}: {jump.text}{_also_in_doubt(doubtful, file, line)}"
                raise AmbiguousError(problem, "jumps", ("keep", "skip", "split"))
            notebook.add(file_names[file], Code.JUMP, jump.text, [line])
        return notebook.notes()


def _also_in_doubt(doubtful: pd.DataFrame, file: int, line: int) -> str:
    others = doubtful.loc[(doubtful["file"] == file) & (doubtful["line"] != line), "line"]
    return f" Also in doubt: line {', '.join(map(str, others[:8]))}." if len(others) else ""


def _members(source: str | Path | File, notebook: Notebook) -> Iterable[File]:
    if isinstance(source, File):
        return files.unpack(source)
    # Unlike Path.is_dir, this is false for an empty name, and never raises.
    is_folder = os.path.isdir(source)  # noqa: PTH112
    return folders.unpack(Path(source), notebook) if is_folder else files.unpack(files.load(source))


def _parse(jobs: list[Job], readers: list[Reader], progress: Progress) -> pd.DataFrame:
    frames = []
    for reader in dict.fromkeys(readers):
        progress(task := f"Reading {reader.format}", 0, None)
        frames.append(reader.read([job for job in jobs if readers[job.number] is reader]))
        progress(task, 1, 1)
    frames = [frame for frame in frames if len(frame)]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _nothing_usable(names: list[str], notebook: Notebook) -> InputError:
    skipped = [note for note in notebook.notes() if note.kind == "skipped"]
    reasons = "".join(f"\n  {note.where}: {note.text}" for note in skipped[:8]) or " It has no rows."
    problem = f"{', '.join(names[:5])}: no usable fix.{reasons}\n"
    problem += "Cyclocast needs a time and a wind for a storm in the South Indian Ocean or South Pacific."
    if any(note.code == Code.NORTHERN for note in skipped):
        return InputError(f"{problem} If these latitudes are southern, write them as -14.5 or 14.5S.", "south")
    return InputError(problem)


def _total(storm: np.ndarray, is_forecast: np.ndarray) -> str:
    guidance = int(is_forecast.sum())
    points = f" and {count(guidance, 'guidance point')}" if guidance else ""
    return f"{count(len(storm) - guidance, 'fix')}{points} of {count(len(pd.unique(storm)), 'storm')}"


def _note_totals(rows: pd.DataFrame, members: Sequence[File], readers: list[Reader], notebook: Notebook) -> None:
    """One note for each file or zip."""
    names = np.array([file.container or file.name for file in members], object)
    file = rows["file"].to_numpy()
    origin = groups.numbered(groups.numbered(names)[file])
    storm = groups.numbered(rows["storm"])
    is_forecast = rows["base_time"].notna().to_numpy()
    for own in groups.places(origin).values():
        first = file[own[0]]
        notebook.add(names[first], Code.READ, f"{readers[first].format}: {_total(storm[own], is_forecast[own])}")


def _files_with(rows: pd.DataFrame, flag: str) -> frozenset[int]:
    return frozenset(pd.unique(rows["file"].to_numpy()[rows[flag].to_numpy(bool)]).tolist())


def read(
    sources: Iterable[str | Path | File],
    options: ReadOptions | None = None,
    progress: Progress = silent,
    *,
    worldwide: bool = False,
) -> Reading:
    """Read track files and folders, bringing together what they say of each storm. Raises InputError if none serves.

    `worldwide` keeps northern storms too, for training.
    """
    options, notebook = options or ReadOptions(), Notebook()
    given = list(sources)
    members = [member for source in given for member in _members(source, notebook)]
    readers = [reader_for(file) for file in members]
    jobs = [Job(number, file, options, notebook, worldwide) for number, file in enumerate(members)]
    rows = _parse(jobs, readers, progress)
    if len(rows):
        rows = cleaning.valid(rows, members, notebook, worldwide)
    if rows.empty:
        raise _nothing_usable([each.name if isinstance(each, File) else str(each) for each in given], notebook)
    rows, identities, course_of = identifying.by_storm(rows, members, options, notebook)
    _note_totals(rows, members, readers, notebook)
    typed = _files_with(rows, "typed")
    published = {number for number, reader in enumerate(readers) if reader.is_archive}
    published |= _files_with(rows, "final") - typed
    record = recording.record(rows, identities, members, options)
    return Reading(record, identities, course_of, notebook.notes(), options, typed, frozenset(published))
