"""What reading a file did: what was read, converted, assumed and skipped."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

KINDS = ("read", "converted", "assumed", "skipped")
_LINES_SHOWN = 5


@dataclass(frozen=True)
class Note:
    file: str
    kind: str
    text: str
    lines: tuple[int, ...] = ()

    @property
    def where(self) -> str:
        if not self.lines:
            return self.file
        more = len(self.lines) - _LINES_SHOWN
        shown = ", ".join(map(str, self.lines[:_LINES_SHOWN])) + (f" and {more:,} more" if more > 0 else "")
        return f"{self.file}, line{'s' * (len(self.lines) > 1)} {shown}"

    def __str__(self) -> str:
        return f"{self.where}: {self.kind}: {self.text}"


class Report:
    """Collects notes, and gathers the lines that share one."""

    def __init__(self) -> None:
        self._lines: dict[tuple[str, str, str], list[int]] = defaultdict(list)

    def add(self, file: str, kind: str, text: str, lines: Iterable[int] = ()) -> None:
        self._lines[file, kind, text].extend(lines)

    def notes(self) -> tuple[Note, ...]:
        notes = (Note(*key, tuple(sorted(set(lines)))) for key, lines in self._lines.items())
        return tuple(sorted(notes, key=lambda note: KINDS.index(note.kind)))
