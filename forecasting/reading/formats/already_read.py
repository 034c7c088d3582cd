"""The chosen storms of a file that has been read already, such as a model's run for the whole world."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from forecasting.reading.files import File
from forecasting.reading.parsing.jobs import Job, Reader
from forecasting.tracks.notes import Note


@dataclass(frozen=True)
class Excerpt(File):
    rows: pd.DataFrame = field(default_factory=pd.DataFrame, compare=False)
    notes: tuple[Note, ...] = ()


def _rows(job: Job) -> pd.DataFrame:
    assert isinstance(job.file, Excerpt)
    for note in job.file.notes:
        job.notebook.add(note.subject, note.code, note.text, note.lines)
    return job.file.rows.assign(file=job.number)


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    return pd.concat(map(_rows, jobs), ignore_index=True)


READER = Reader("Model run", lambda file: isinstance(file, Excerpt), read)
