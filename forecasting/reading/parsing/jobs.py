"""A `Reader` of one format, and the `Job` that it is given for each file."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from forecasting.reading.files import File
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.tracks.notes import Code, Notebook

NO_TIME = np.datetime64("NaT", "us")
OUTSIDE = "not in the South Indian Ocean or South Pacific"
Found = TypeVar("Found")


class FileError(InputError):
    """A whole file cannot be read."""

    def __init__(self, file: File, reason: str, option: str = "", choices: tuple[str, ...] = ()) -> None:
        super().__init__(f"{file.label}: {reason}", option, choices)
        self.reason = reason


class Job(NamedTuple):
    """One file being read."""

    number: int
    file: File
    options: ReadOptions
    notebook: Notebook
    worldwide: bool = False
    """Northern storms are wanted too."""

    def note(self, code: Code, text: str, *lines: int) -> None:
        self.notebook.add(self.file.label, code, text, lines)

    def error(self, text: str, option: str = "", choices: tuple[str, ...] = ()) -> "FileError":
        return FileError(self.file, text, option, choices)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, less blank ones and comments."""
        numbered = enumerate(self.file.text.splitlines(), 1)
        return ((number, line) for number, line in numbered if re.match(r"[\s,]*[^\s,#]", line))

    def deck(self, word: str) -> str:
        """The `deck` field for a format that lists a whole track. Pasted text may be only a few of its lines."""
        return "" if self.file.pasted else word

    def unit(self, unit: str) -> str:
        """Say that the file's winds are in this unit."""
        if unit != "kt":
            self.note(Code.UNIT, f"{unit} to knots")
        return unit


class Reader(NamedTuple):
    format: str
    """The name that users see."""
    recognises: Callable[[File], bool]
    read: Callable[[Sequence[Job]], pd.DataFrame]
    """All the files of this format as one frame: what `Sieve.rows` gives."""
    is_archive: bool = False
    """The format holds many storms as an agency keeps them, and users do not edit it."""


def each_file(jobs: Sequence[Job], read: Callable[[Job], Found], nothing: Found) -> Iterator[Found]:
    """What `read` finds in each file, or `nothing` for a member of a zip that it cannot read."""
    for job in jobs:
        try:
            yield read(job)
        except FileError as error:
            # A zip or folder may hold a read-me; but a file that the user named must be readable.
            if job.file.was_chosen:
                raise
            job.note(Code.BAD_FILE, error.reason)
            yield nothing


def one_by_one(read: Callable[[Job], pd.DataFrame]) -> Callable[[Sequence[Job]], pd.DataFrame]:
    """A `Reader.read` from a function that reads one file."""

    def read_all(jobs: Sequence[Job]) -> pd.DataFrame:
        frames = [frame for frame in each_file(jobs, read, pd.DataFrame()) if len(frame)]
        return pd.concat(frames) if frames else pd.DataFrame()

    return read_all
