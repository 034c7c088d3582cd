"""What a storm is called, and the one id that it goes by."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from forecasting.tracks import ids


@dataclass(frozen=True)
class Identity:
    ids: tuple[str, ...]
    """Every id that it was given, the oldest first."""
    name: str = ""
    fallback: str = ""
    """Something to call it if it has no id, such as its file's name. It proves nothing about which storm it is."""

    @cached_property
    def by_family(self) -> dict[str, frozenset[str]]:
        families = defaultdict(set)
        for each in self.ids:
            families[ids.family(each)].add(ids.comparable(each))
        return {family: frozenset(members) for family, members in families.items()}

    @cached_property
    def names(self) -> frozenset[str]:
        """In lower case. An id that the user made up counts as a name."""
        return self.by_family.get(ids.OWN, frozenset()) | {self.name.casefold()} - {""}

    @property
    def own_id(self) -> str:
        return next((each for each in self.ids if ids.family(each) == ids.OWN), "")

    @property
    def preferred_id(self) -> str:
        return min(self.ids, key=lambda each: ids.PREFERENCE.index(ids.family(each)), default=self.fallback)

    @property
    def atcf_id(self) -> str:
        numbered = ([each for each in self.ids if ids.family(each) == family] for family in (ids.ATCF, ids.INVEST))
        return next((ids.undated(found[0]) for found in numbered if found), "")

    def could_be(self, other: "Identity") -> bool:
        """Two ids of one family are two storms, unless one storm's own id is the other's name."""
        clashing = {
            family for family, own in self.by_family.items() if own.isdisjoint(other.by_family.get(family, own))
        }
        if ids.OWN in clashing and self._goes_by_name_of(other):
            clashing.remove(ids.OWN)
        return not clashing

    def _goes_by_name_of(self, other: "Identity") -> bool:
        return other.name.casefold() in self.by_family[ids.OWN] or self.name.casefold() in other.by_family[ids.OWN]

    def joined(self, later: "Identity") -> "Identity":
        both = tuple(dict.fromkeys((*self.ids, *later.ids)))
        return Identity(both, later.name or self.name, self.fallback or later.fallback)


class Claim(NamedTuple):
    """A storm's wish for an id."""

    wanted: str
    name: str
    start: datetime


def dated(wanted: str, start: datetime, taken: Container[str]) -> str:
    """An id with its date. `taken` are in lower case."""
    plain = candidate = f"{wanted}-{start:%Y%m%d}"
    number = 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{plain}-{number}"
    return candidate


def unique_ids(claims: Sequence[Claim]) -> list[str]:
    """An id for each storm. A name or a number that is used again finds its latest storm: earlier ones get their date.

    Of storms that began together, the first to claim an id has it.
    """
    taken: set[str] = set()
    spoken_for: set[str] = set()
    chosen = [""] * len(claims)
    for place in sorted(range(len(claims)), key=lambda place: claims[place].start, reverse=True):
        claim = claims[place]
        is_free = claim.wanted.casefold() not in spoken_for and claim.wanted.casefold() not in taken
        chosen[place] = claim.wanted if is_free else dated(claim.wanted, claim.start, taken)
        taken.add(chosen[place].casefold())
        spoken_for |= {claim.wanted.casefold(), claim.name.casefold()}
    return chosen
