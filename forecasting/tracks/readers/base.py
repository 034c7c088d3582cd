"""What every reader takes and gives."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from forecasting.errors import AmbiguousError, InputError
from forecasting.tracks.files import File
from forecasting.tracks.report import Report
from forecasting.tracks.units import LEAST_FACTOR, PER_KNOT

NO_TIME = np.datetime64("NaT", "us")
OUTSIDE = "not in the South Indian Ocean or South Pacific"
Item = TypeVar("Item")
Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class ReadOptions:
    """Answers to what a file leaves open. A file's own statement of its unit comes first."""

    unit: Literal["kt", "km/h", "m/s", "mph"] | None = None
    ten_minute: bool = False
    factor: float | None = None
    """10-minute wind over 1-minute wind, in place of the source's usual value."""
    date_order: Literal["dmy", "mdy"] | None = None
    utc_offset: float | None = None
    month: str | None = None
    """YYYY-MM of a warning that gives only the day."""
    duplicates: Literal["first", "last"] | None = None
    implausible: Literal["skip"] | None = None
    wind_column: str | None = None
    south: bool = False
    """Latitudes without a sign are southern."""
    final: bool = False
    """The files are reanalysed tracks, whether or not their source says so."""

    def __post_init__(self) -> None:
        if self.factor is not None and not LEAST_FACTOR <= self.factor <= 1:
            raise InputError(f"The 10-minute factor must be from {LEAST_FACTOR} to 1, not {self.factor}.")
        if self.utc_offset is not None and not -12 <= self.utc_offset <= 14:
            raise InputError(f"The offset from UTC must be from -12 to 14 hours, not {self.utc_offset}.")


class Rank(IntEnum):
    """Which of two estimates by one agency for one time is kept: the higher."""

    RECALLED = 0
    VITALS = 1
    WARNING = 2
    TRACK = 3
    TYPED = 4


class Row(NamedTuple):
    line: int
    storm: str
    """Empty if the file gives no id."""
    name: str
    time: datetime
    """UTC, without a zone attached."""
    lat: float
    lon: float
    wind_kt: float
    source: str
    """The agency of an observation, or the aid of a forecast."""
    rank: int = Rank.TRACK.value
    base_time: datetime | None = None
    final: bool = False
    atcf_id: str = ""


@dataclass(frozen=True)
class Job:
    """One file being read."""

    number: int
    file: File
    options: ReadOptions
    report: Report

    def note(self, kind: str, text: str, *lines: int) -> None:
        self.report.add(self.file.label, kind, text, lines)

    def error(self, text: str) -> InputError:
        return InputError(f"{self.file.label}: {text}")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, less blank ones and comments."""
        numbered = enumerate(self.file.text.splitlines(), 1)
        return ((number, line) for number, line in numbered if re.match(r"[\s,]*[^\s,#]", line))

    def each(self, items: Iterable[tuple[int, Item]], parse: Callable[[int, Item], Parsed]) -> list[Parsed]:
        """Parse numbered items. One that raises ValueError is skipped, with the error as the reason."""
        rows = []
        for number, item in items:
            try:
                rows.append(parse(number, item))
            except InputError:
                raise
            except (ValueError, OverflowError) as error:
                self.note("skipped", str(error), number)
        return rows

    def to_knots(self, unit: str = "kt", usual_factor: float | None = None) -> float:
        """What to multiply winds by to get 1-minute knots. `usual_factor` marks them as 10-minute means."""
        if unit != "kt":
            self.note("converted", f"{unit} to knots")
        if usual_factor is None:
            return 1 / PER_KNOT[unit]
        factor = self.options.factor or usual_factor
        self.note("converted", f"10-minute to 1-minute winds, dividing by {factor:g}")
        return 1 / PER_KNOT[unit] / factor


@dataclass(frozen=True)
class Reader:
    format: str
    recognises: Callable[[File], bool]
    read: Callable[[Sequence[Job]], pd.DataFrame]
    """All the files of this format as one frame: the fields of `Row`, and the job's number as `file`."""


def _frame(rows: list[Row], numbers: list[int]) -> pd.DataFrame:
    columns: dict[str, Any] = dict(zip(Row._fields, zip(*rows, strict=True), strict=True))
    for name in ("time", "base_time"):
        codes, times = pd.factorize(np.fromiter(columns[name], object))
        columns[name] = np.append(pd.DatetimeIndex(times, dtype="datetime64[us]"), NO_TIME)[codes]
    for name, kind in {"line": int, "lat": float, "lon": float, "wind_kt": float, "rank": int, "final": bool}.items():
        columns[name] = np.array(columns[name], kind)
    return pd.DataFrame(columns | {"file": np.array(numbers)})


def one_by_one(read: Callable[[Job], list[Row] | pd.DataFrame]) -> Callable[[Sequence[Job]], pd.DataFrame]:
    """A `Reader.read` from a function that reads one file, row by row or through a `Sieve`."""

    def read_all(jobs: Sequence[Job]) -> pd.DataFrame:
        rows: list[Row] = []
        numbers, frames = [], []
        for job in jobs:
            try:
                found = read(job)
            except InputError as error:
                # A zip may hold a read-me; but a file that the user named must be readable.
                if not job.file.container or isinstance(error, AmbiguousError):
                    raise
                job.note("skipped", str(error).removeprefix(f"{job.file.label}: "))
                continue
            if isinstance(found, list):
                rows += found
                numbers += [job.number] * len(found)
            else:
                frames.append(found)
        frames += [_frame(rows, numbers)] if rows else []
        return pd.concat(frames) if frames else pd.DataFrame()

    return read_all
