"""From files of any format to a record of what they say of each storm."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forecasting.reading import cleaning, files, folders, pieces
from forecasting.reading.files import File
from forecasting.reading.formats.base import ReadOptions
from forecasting.reading.parsing.jobs import Job, Reader
from forecasting.reading.recognition import reader_for
from forecasting.support.errors import AmbiguousError, InputError
from forecasting.support.progress import Progress, silent
from forecasting.support.wording import count
from forecasting.tracks import groups, ids, matching
from forecasting.tracks.course import Course, courses
from forecasting.tracks.fixes import from_hours, instants
from forecasting.tracks.identity import Claim, Identity, unique_ids
from forecasting.tracks.in_force import in_force
from forecasting.tracks.jumps import jumps
from forecasting.tracks.notes import Code, Note, Notebook
from forecasting.tracks.record import REPORTS, STORMS, Rank, Record
from forecasting.tracks.stand_ins import stand_ins
from forecasting.tracks.tables import ENVIRONMENT, ENVIRONMENT_POINT, GUIDANCE, GUIDANCE_POINT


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
        reports, notebook = self.record.reports, Notebook()
        if not (found := jumps(fixes, np.ones(len(fixes), bool) if new is None else new)):
            return self
        file_names = dict(zip(reports["file"], reports["file_name"], strict=True))
        doubtful = fixes.iloc[[jump.row for jump in found]]
        for jump, file, line in zip(found, doubtful["file"], doubtful["line"], strict=True):
            if self.options.jumps != "skip" and file not in self.published:
                others = ", ".join(
                    map(str, doubtful.loc[(doubtful["file"] == file) & (doubtful["line"] != line), "line"][:8])
                )
                problem = f"{file_names[file]}, line {line}: {jump.text}" + (
                    f" Also in doubt: line {others}." * bool(others)
                )
                raise AmbiguousError(problem, "jumps", ("keep", "skip", "split"))
            notebook.add(file_names[file], Code.JUMP, jump.text, [line])
        place = ["file", "line", "time"]
        skipped = pd.MultiIndex.from_frame(reports[place]).isin(pd.MultiIndex.from_frame(doubtful[place]))
        record = replace(self.record, reports=_with_reach(reports[~skipped]))
        return replace(self, record=record, notes=self.notes + notebook.notes())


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


def _latest(rows: pd.DataFrame, column: str) -> dict[int, str]:
    """Each piece's last text in this column that is not blank. A storm's name changes as it grows."""
    texts, piece = rows[column].array, rows["piece"].to_numpy()
    filled = np.flatnonzero(texts != "")
    filled = filled[np.argsort(instants(rows["time"])[filled], kind="stable")]
    last = filled[groups.is_last(piece[filled])]
    return dict(zip(piece[last].tolist(), texts[last].tolist(), strict=True))


def _pieces(rows: pd.DataFrame, members: Sequence[File], course_of: dict[int, Course]) -> list[matching.Piece]:
    names, atcf_ids = _latest(rows, "name"), _latest(rows, "atcf_id")
    first, found = groups.firsts(rows["piece"].to_numpy()), []
    origins = zip(*(rows[name].array[first].tolist() for name in ("storm", "file", "sheet")), strict=True)
    for piece, (storm, file, sheet) in enumerate(origins):
        given = tuple(each for each in (storm, atcf_ids.get(piece, "")) if each and not ids.is_placeholder(each))
        name = "" if ids.is_placeholder(names.get(piece, "")) else names.get(piece, "")
        identity = Identity(tuple(dict.fromkeys(given)), name, name or members[file].stem or "storm")
        found.append(matching.Piece(identity, course_of[piece], (file, sheet)))
    return found


def _identified(found: list[matching.Piece], split: bool) -> tuple[list[str], dict[str, Identity]]:
    """The id of each piece's storm, and what else each storm is called."""
    matched = matching.match(found, slips=not split)
    identities, claims = [], []
    for group in matched:
        own = sorted((found[place] for place in group), key=lambda piece: piece.course.time_h[-1])
        identities.append(reduce(Identity.joined, (piece.identity for piece in own)))
        start = from_hours(min(piece.course.time_h[0] for piece in own))
        claims.append(Claim(identities[-1].preferred_id, identities[-1].name, start))
    storms = unique_ids(claims)
    storm_of = {place: storm for storm, group in zip(storms, matched, strict=True) for place in group}
    return [storm_of[place] for place in range(len(found))], dict(zip(storms, identities, strict=True))


def _by_storm(
    rows: pd.DataFrame, members: Sequence[File], options: ReadOptions, notebook: Notebook
) -> tuple[pd.DataFrame, dict[str, Identity], dict[str, Course]]:
    """One row for each point, under one id for each storm; and each storm's identity and course."""
    rows, split = pieces.with_misdated_ids_mended(rows), options.jumps == "split"
    rows = rows.assign(piece=pieces.numbered(rows, split=split))
    course_of = courses(pieces.marks(rows, "piece"), "piece")
    storms, identities = _identified(_pieces(rows, members, course_of), split)
    rows = rows.assign(storm=pd.array(storms, dtype="str").take(rows["piece"].to_numpy()))
    points = cleaning.one_per_point(rows, members, options, notebook)
    if len(points) == len(rows) and len(identities) == len(storms):  # Each storm is one whole piece.
        return points, identities, {storms[piece]: course for piece, course in course_of.items()}
    return points, identities, courses(pieces.marks(points, "storm"))


def _with_reach(reports: pd.DataFrame, **more: Any) -> pd.DataFrame:
    reach = groups.greatest(groups.by(reports, ["file", "storm", "agency"]), instants(reports["time"]))
    return REPORTS.of(reports, reach=reach, **more)


def _environment(rows: pd.DataFrame) -> pd.DataFrame:
    """Observed shear belongs to the storm, and not to any one agency's track."""
    if not (has_shear := rows["shear_kt"].notna()).any():
        return ENVIRONMENT.empty()
    given = rows[has_shear].sort_values("file", kind="stable")
    environment = ENVIRONMENT.of(given, source=given["source"].where(given["base_time"].notna(), ""))
    return environment.drop_duplicates(ENVIRONMENT_POINT, keep="last", ignore_index=True)


def _observations(rows: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    final = rows["final"].to_numpy() | options.final
    return rows.assign(agency=rows["source"], final=final, rank=np.where(final, Rank.FINAL.value, rows["rank"]))


def _observed_and_forecast(rows: pd.DataFrame, options: ReadOptions) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first include the points of runs that stand in for observations."""
    if not (forecast := rows["base_time"].notna().to_numpy()).any():
        return _observations(rows, options), GUIDANCE.empty()
    guidance = groups.where(rows, forecast).assign(aid=lambda points: points["source"])
    if forecast.all():
        return stand_ins(guidance, ()), _guidance(guidance)
    observed = _observations(rows[~forecast], options)
    first = stand_ins(guidance, observed["agency"].unique())
    return pd.concat([observed, first], ignore_index=True), _guidance(guidance)


def _reports(observed: pd.DataFrame, members: Sequence[File]) -> pd.DataFrame:
    file = observed["file"].to_numpy()
    return _with_reach(
        observed,
        file_name=pd.array([each.label for each in members], dtype="str").take(file),
        digest=pd.array([each.digest for each in members], dtype="str").take(file),
    )


def _guidance(rows: pd.DataFrame) -> pd.DataFrame:
    """Of two files that give one point, the later counts."""
    if rows["file"].min() < rows["file"].max():
        rows = rows.sort_values("file", kind="stable").drop_duplicates(GUIDANCE_POINT, keep="last")
    return GUIDANCE.of(rows)


def _record(
    rows: pd.DataFrame, identities: dict[str, Identity], members: Sequence[File], options: ReadOptions
) -> Record:
    if len(environment := _environment(rows)):  # A row may give shear and nothing else.
        rows = rows[rows["wind"].notna() | (rows["base_time"].notna() & rows["lat"].notna())]
    observed, guidance = _observed_and_forecast(rows, options)
    storms = {
        "storm": list(identities),
        "name": [identity.name for identity in identities.values()],
        "atcf_id": [identity.atcf_id for identity in identities.values()],
    }
    factor = np.nan if options.factor is None else options.factor
    return Record(
        STORMS.of(storms, factor=factor), _reports(observed, members), guidance=guidance, environment=environment
    )


def _note_totals(rows: pd.DataFrame, members: Sequence[File], readers: list[Reader], notebook: Notebook) -> None:
    codes, given = pd.factorize(np.array([file.container or file.name for file in members], object))
    file, is_forecast = rows["file"].to_numpy(), rows["base_time"].notna().to_numpy()
    origin, storm = groups.numbered(codes[file]), groups.numbered(rows["storm"])
    for own in groups.places(origin).values():
        storms, guidance = len(pd.unique(storm[own])), int(is_forecast[own].sum())
        points = f" and {count(guidance, 'guidance point')}" if guidance else ""
        text = f"{count(len(own) - guidance, 'fix')}{points} of {count(storms, 'storm')}"
        notebook.add(given[codes[file[own[0]]]], Code.READ, f"{readers[file[own[0]]].format}: {text}")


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
    rows = _parse(
        [Job(number, file, options, notebook, worldwide) for number, file in enumerate(members)], readers, progress
    )
    if rows.empty or (rows := cleaning.valid(rows, members, notebook, worldwide)).empty:
        raise _nothing_usable([each.name if isinstance(each, File) else str(each) for each in given], notebook)
    rows, identities, course_of = _by_storm(rows, members, options, notebook)
    _note_totals(rows, members, readers, notebook)
    typed = _files_with(rows, "typed")
    published = {number for number, reader in enumerate(readers) if reader.is_archive}
    published |= _files_with(rows, "final") - typed
    record = _record(rows, identities, members, options)
    return Reading(record, identities, course_of, notebook.notes(), options, typed, frozenset(published))
