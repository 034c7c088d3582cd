"""Files that cover every storm in the world, and the part of one that belongs to ours."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from forecasting.reading import cleaning, pieces
from forecasting.reading.files import File
from forecasting.reading.formats.already_read import Excerpt
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.recognition import reader_for
from forecasting.support.errors import InputError
from forecasting.tracks import matching
from forecasting.tracks.course import Course, courses
from forecasting.tracks.notes import Code, Notebook

_OTHER_SYSTEMS = {Code.NORTHERN, Code.OUTSIDE, Code.GENESIS}


def southern(file: File) -> Excerpt:
    """The rows in our basins. A sound file may have none; one that has none because it is damaged is refused."""
    notebook = Notebook()
    rows = reader_for(file).read([Job(0, file, ReadOptions(), notebook)])
    if len(rows):
        rows = cleaning.valid(rows, [file], notebook)
    notes = tuple(note for note in notebook.notes() if note.code not in _OTHER_SYSTEMS)
    if rows.empty and (faults := [note for note in notes if note.code == Code.BAD_LINE]):
        raise InputError(f"{faults[0].where}: {faults[0].text}")
    return Excerpt(file.name, file.data, rows=rows, notes=notes)


def belonging_to(runs: Excerpt, storms: Mapping[str, Course]) -> Excerpt | None:
    """The runs that start where these storms were, under these storms' ids. A model's own ids cannot be trusted."""
    if (rows := runs.rows).empty:
        return None
    piece = pieces.numbered(rows)
    origins = pieces.marks(rows.assign(piece=piece), "piece")
    twins = matching.twins(dict(storms), courses(origins, "piece"))
    ours = [rows[piece == twin].assign(storm=storm, atcf_id=storm, name="") for storm, twin in twins.items()]
    return replace(runs, rows=pd.concat(ours, ignore_index=True)) if ours else None
