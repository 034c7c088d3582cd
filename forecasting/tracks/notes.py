"""What was read, converted, assumed, chosen and skipped on the way from a file to a track."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

_LINES_SHOWN = 5


class Code(StrEnum):
    """What a note is about, for programs. The part before the dot is its kind."""

    READ = "read.file"
    TRACK_ONLY = "read.track_only"
    UNIT = "converted.unit"
    PERIOD = "converted.period"
    ZONE = "converted.zone"
    KNOTS = "assumed.unit"
    ONE_MINUTE = "assumed.period"
    DATE_ORDER = "assumed.date_order"
    WIND_RANGE = "assumed.wind_range"
    BASE_TIME = "assumed.base_time"
    MODEL = "assumed.model"
    NO_POSITIONS = "assumed.no_positions"
    STAND_IN = "chosen.stand_in"
    OTHER_TRACK = "chosen.track"
    NAMESAKES = "chosen.storm"
    BAD_FILE = "skipped.file"
    BAD_LINE = "skipped.line"
    OUTSIDE = "skipped.outside"
    NORTHERN = "skipped.northern"
    GENESIS = "skipped.genesis"
    EMPTY_RUN = "skipped.empty_run"
    DUPLICATE = "skipped.duplicate"
    JUMP = "skipped.jump"


@dataclass(frozen=True)
class Note:
    subject: str
    """A file's name, or a storm's id."""
    code: Code
    text: str
    lines: tuple[int, ...] = ()
    choice: str = ""
    """What the user could choose instead, such as the agency whose track was passed over."""

    @property
    def kind(self) -> str:
        return self.code.partition(".")[0]

    @property
    def where(self) -> str:
        if not self.lines:
            return self.subject
        more = len(self.lines) - _LINES_SHOWN
        shown = ", ".join(map(str, self.lines[:_LINES_SHOWN])) + (f" and {more:,} more" if more > 0 else "")
        noun = "lines" if len(self.lines) > 1 else "line"
        return f"{self.subject}, {noun} {shown}"

    def __str__(self) -> str:
        return f"{self.where}: {self.kind}: {self.text}"


class Notebook:
    """Collects notes, and gathers the lines that share one."""

    def __init__(self) -> None:
        self._lines: dict[tuple[str, Code, str], list[int]] = defaultdict(list)

    def add(self, subject: str, code: Code, text: str, lines: Iterable[int] = ()) -> None:
        self._lines[subject, code, text].extend(lines)

    def notes(self) -> tuple[Note, ...]:
        notes = (Note(*key, tuple(sorted(set(lines)))) for key, lines in self._lines.items())
        codes = list(Code)
        return tuple(sorted(notes, key=lambda note: codes.index(note.code)))
