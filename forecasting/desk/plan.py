"""What saving a reading would do. One value serves the preview, the command's report and the write."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

import pandas as pd

from forecasting.desk.facts import Statement
from forecasting.support.wording import count, iso
from forecasting.tracks.conflicts import Conflict
from forecasting.tracks.record import Record
from forecasting.tracks.schema import KEY, TEXT, TIME, Schema
from forecasting.tracks.selection import agency_label
from forecasting.tracks.tables import ENVIRONMENT

if TYPE_CHECKING:
    from forecasting.reading.read import Reading

NEW_STORM = 0
"""In place of a storm's key: the files join no storm on the desk, however near they are."""
DIFFERENCES = Schema({"storm": KEY, "agency": TEXT, "time": TIME, "effect": KEY, "difference": TEXT})
"""The fixes that would change or go, and those of the files that would not be in force, in words."""


class Effect(StrEnum):
    REVISED = "revised"
    WITHDRAWN = "withdrawn"
    OUTRANKED = "not used"
    """The file differs, but a hand edit, a better source or a newer issue stands."""


class Fate(StrEnum):
    NEW = "new"
    JOINS = "joins"
    ARCHIVE = "archive"
    """Its best track is bundled. It gives that only a name and an ATCF id."""


@dataclass(frozen=True)
class Tally:
    added: int = 0
    revised: int = 0
    unchanged: int = 0


@dataclass(frozen=True)
class StormPlan:
    storm: str
    """Its id once this is saved."""
    name: str
    fate: Fate
    start: pd.Timestamp
    end: pd.Timestamp
    """Of what the files say of it."""
    fixes: Tally
    guidance: Tally = Tally()
    key: int | None = None
    was: str = ""
    """The id of the storm that it joins."""
    seen: int = 0
    """The last change to that storm."""
    statements: tuple[Statement, ...] = ()
    withdrawn: int = 0
    outranked: int = 0
    conflicts: tuple[Conflict, ...] = ()
    working: str | None = None
    """The agency of its working track; None if it has no fix."""
    offered: tuple[str, ...] = ()
    """The agencies whose fixes it gains beside that track."""
    twin: str = ""
    """A kept storm with another id that was in the same place at the same time."""
    doubt: str = ""
    """Why it may not be the storm that the user said it joins."""
    shear: Tally = Tally()

    @property
    def title(self) -> str:
        return f"{self.name} ({self.storm})" if self.name and self.name != self.storm else self.storm

    def _changes(self) -> Iterator[str]:
        for tally, thing in ((self.fixes, "fix"), (self.guidance, "guidance point"), (self.shear, "shear value")):
            if tally.added:
                yield f"{count(tally.added, thing)} added"
            if tally.revised:
                yield f"{count(tally.revised, thing)} revised"
        if self.withdrawn:
            yield f"{count(self.withdrawn, 'fix')} withdrawn"
        if self.outranked:
            yield f"{count(self.outranked, 'fix')} not used, as a hand edit or a better or newer source stands"

    def sentences(self) -> Iterator[str]:
        if self.fate == Fate.ARCHIVE:
            yield f"{self.title} is in the archive, whose fixes are kept."
            return
        changes = ", ".join(self._changes()) or "no fix changes"
        if self.fate == Fate.NEW:
            yield f"New storm {self.title}: {changes}."
        elif self.was != self.storm:
            yield f"Joins {self.was}, which becomes {self.title}: {changes}."
        else:
            yield f"Joins {self.title}: {changes}."
        if self.working is None:
            yield "It has only guidance: it needs a fix before it can be forecast."
        for agency in self.offered:
            yield f"It keeps the {agency_label(self.working or '')} track, with {agency_label(agency)} fixes beside it."
        if self.conflicts:
            times = ", ".join(iso(conflict.time) for conflict in self.conflicts[:5])
            yield f"In conflict with a hand edit, which stands until that is settled: {times}."
        if self.doubt:
            yield f"These may be two storms: {self.doubt}"
        if self.twin:
            yield f"It was in the same place as {self.twin}. If they are one storm, merge them."


@dataclass(frozen=True, eq=False)
class SavePlan:
    reading: "Reading"
    joins: int | None
    """The key of the storm that the user said the files belong to, or `NEW_STORM`."""
    desk_state: tuple[int, float]
    """The desk's last change when this was planned."""
    by_storm: tuple[StormPlan, ...]
    """The latest first."""
    differences: pd.DataFrame
    after: Record
    """All that would be on record for its storms, but for guidance that the desk already has."""
    labels: tuple[tuple[str, str, str], ...]
    """Bundled storms' ids, with their new names and ATCF ids."""
    displaced: tuple[tuple[str, str], ...]
    """The old and new ids of earlier storms whose name or number is used again."""
    new_shear: pd.DataFrame = field(default_factory=ENVIRONMENT.empty)

    @property
    def storms(self) -> tuple[str, ...]:
        return tuple(each.storm for each in self.by_storm)

    def _total(self, what: str) -> int:
        return sum(getattr(tally, what) for each in self.by_storm for tally in (each.fixes, each.guidance))

    @property
    def added(self) -> int:
        return self._total("added")

    @property
    def revised(self) -> int:
        return self._total("revised")

    @property
    def unchanged(self) -> int:
        return self._total("unchanged")

    @property
    def withdrawn(self) -> int:
        return sum(each.withdrawn for each in self.by_storm)

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        return tuple(conflict for each in self.by_storm for conflict in each.conflicts)

    @property
    def new_reports(self) -> pd.DataFrame:
        return self.after.reports[self.after.reports["change"] > self.desk_state[0]]

    @property
    def is_idle(self) -> bool:
        """Whether the desk has all of this already."""
        stated = any(each.statements for each in self.by_storm)
        return not (stated or self.labels or len(self.new_reports) or len(self.after.guidance) or len(self.new_shear))

    def _storms_met(self) -> list[tuple[str, int | None, int]]:
        return [(each.storm, each.key, each.seen) for each in self.by_storm]

    def same_as(self, other: "SavePlan") -> bool:
        """Whether the same files, planned at two moments, meet the same storms in the same state."""
        return self._storms_met() == other._storms_met() and self.displaced == other.displaced

    def sentences(self) -> list[str]:
        displaced = [f"The earlier {old} is listed as {new} from now on." for old, new in self.displaced]
        return [" ".join(each.sentences()) for each in self.by_storm] + displaced

    def __str__(self) -> str:
        parts = [f"{count(self.added, 'point')} added, {self.revised:,} revised, {self.unchanged:,} already known"]
        if self.withdrawn:
            parts.append(f"{count(self.withdrawn, 'fix')} withdrawn")
        if self.conflicts:
            parts.append(f"{count(len(self.conflicts), 'conflict')} to settle")
        if archived := sum(each.fate == Fate.ARCHIVE for each in self.by_storm):
            parts.append(f"{count(archived, 'storm')} in the archive, with the bundled fixes kept")
        return f"{count(len(self.storms), 'storm')}: {'; '.join(parts)}."
