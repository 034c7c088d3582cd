"""Cells from a function that finds a file's rows one at a time. This is the simplest way to read a format."""

from collections.abc import Callable, Iterable, Sequence

from forecasting.reading.parsing.cells import Cells, Entry
from forecasting.reading.parsing.jobs import Job, each_file


def cells(jobs: Sequence[Job], entries: Callable[[Job], Iterable[Entry]], names: Iterable[str]) -> Cells:
    """The named cells of the entries that a function finds in each file."""
    nothing: list[Entry] = []
    return Cells.of(names, *each_file(jobs, lambda job: list(entries(job)), nothing))
