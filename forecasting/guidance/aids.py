"""What an aid's name stands for. An operational a-deck has dozens of names for a few independent models."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, lru_cache

from forecasting import methods
from forecasting.desk import office
from forecasting.desk.database import Desk
from forecasting.reading import files
from forecasting.support import resources
from forecasting.support.errors import InputError

LEAST_SERIES = 3
"""So many unknown names that differ only in their numbers are an ensemble."""
_NUMBERED = re.compile(r"(.*?\D)?(\d+)")
_COLUMNS = ["names", "family", "kind", "role"]


class AidKind(StrEnum):
    OFFICIAL = "official"
    SKILLED = "skilled"
    """At intensity."""
    GLOBAL = "global"
    """Good tracks, but too weak for strong storms."""
    OTHER = "other"
    """Of unknown or slight skill."""
    CONSENSUS = "consensus"
    TRACK = "track"
    """A consensus of tracks, whose winds are no forecast."""
    BASELINE = "baseline"
    CHANCE = "chance"
    OWN = "own"


class Role(StrEnum):
    """In the order in which one family's runs of one age are preferred."""

    RUN = "run"
    VARIANT = "variant"
    MEMBER = "member"
    COPY_6 = "copy 6"
    COPY_12 = "copy 12"


@dataclass(frozen=True)
class Aid:
    family: str
    kind: AidKind
    role: Role = Role.RUN

    @property
    def delay_h(self) -> int:
        """How much older than its start time a copy's information is."""
        return {Role.COPY_6: 6, Role.COPY_12: 12}.get(self.role, 0)


Table = tuple[tuple[re.Pattern[str], Aid], ...]


def _read(text: str, name: str) -> Table:
    rows = csv.DictReader(text.splitlines(), skipinitialspace=True)
    try:
        return tuple(
            (re.compile(row["names"], re.IGNORECASE), Aid(row["family"], AidKind(row["kind"]), Role(row["role"])))
            for row in rows
        )
    except (KeyError, TypeError, ValueError, re.error, csv.Error):
        raise InputError(
            f"{name}, line {rows.line_num}: give {', '.join(_COLUMNS)}. A kind is one of {', '.join(AidKind)}, "
            f"and a role one of {', '.join(Role)}."
        ) from None


@cache
def _bundled() -> Table:
    own = "|".join(word for name, method in methods.METHODS.items() for word in (name, method.aid))
    ours = re.compile(own, re.IGNORECASE), Aid("Cyclocast", AidKind.OWN)
    return ours, *_read((resources.DATA / "aids.csv").read_text("utf-8"), "aids.csv")


def _issued_here() -> Table:
    """The names under which this office issues, so that its forecasts never count as guidance for themselves."""
    names = []
    # Files can be forecast whatever state the desk is in.
    with suppress(InputError):
        names = office.aid_names(desk) if (desk := Desk(patience_s=1)).path.exists() else []
    return tuple((re.compile(name, re.IGNORECASE), Aid(name, AidKind.OWN)) for name in names)


def table() -> Table:
    """The office's aid names and its own `aids.csv`, if it has one, come before the bundled table."""
    path = resources.home() / "aids.csv"
    office_table = _read(files.load(path).text, str(path)) if path.exists() else ()
    return _issued_here() + office_table + _bundled()


@lru_cache(maxsize=8192)
def _listed(name: str, known: Table) -> Aid | None:
    return next((aid for pattern, aid in known if pattern.fullmatch(name)), None)


def bundled(name: str) -> Aid | None:
    """What a name stands for everywhere, if anything."""
    return _listed(name, _bundled())


def _stem(name: str) -> str | None:
    """What comes before the number at the end of a name; None if it ends in no number."""
    match = _NUMBERED.fullmatch(name)
    return None if match is None else match[1] or ""


def _unlisted(name: str, names_by_stem: Counter[str | None]) -> Aid:
    stem = _stem(name)
    if stem is not None and names_by_stem[stem] >= LEAST_SERIES:
        return Aid(f"{stem} series".strip(), AidKind.OTHER, Role.MEMBER)
    return Aid(name, AidKind.OTHER)


def identify(names: Iterable[str]) -> dict[str, Aid]:
    """What each of the names that came together stands for."""
    known = table()
    found = {name: _listed(name, known) for name in names}
    names_by_stem = Counter(_stem(name) for name, aid in found.items() if aid is None)
    return {name: aid or _unlisted(name, names_by_stem) for name, aid in found.items()}


def as_member(aid: Aid) -> Aid:
    return replace(aid, role=Role.MEMBER)
