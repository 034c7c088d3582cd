"""Which pieces of track, from several files or stores, describe one storm.

Pieces join if they share an agency's lasting id; or a name or reusable number, where a storm could connect them; or
if they were in the same place at the same time. Two ids of one family are never one storm.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from forecasting.tracks import ids
from forecasting.tracks.course import Approach, Course, reach_km
from forecasting.tracks.identity import Identity

SAME_PLACE_KM, USUAL_SPEED_KM_H = 200, 35
FOLLOW_ON_H = 12
"""Tracks that do not overlap in time can still be compared by place across this gap."""
NAMED_PLACE_KM, NAMED_SPEED_KM_H = 100, 25
"""A track that the user named apart must follow on more closely than one that has no name."""
STORED = "stored"
"""The origin of every storm that is already kept. No two of them join."""


class Span(NamedTuple):
    """How long and how far an id that can be used again stays with one storm, between two of its fixes."""

    gap_h: float
    apart_km: float

    def connects(self, gap_h: Any, apart_km: Any) -> Any:
        """An unknown distance does not part two fixes."""
        too_far = np.greater(apart_km, np.minimum(reach_km(gap_h), self.apart_km))
        return (gap_h <= self.gap_h) & ~too_far


NAME_SPAN, INVEST_SPAN = Span(30 * 24, 3000), Span(48, 1000)


class Piece(NamedTuple):
    """What one origin, such as a file or a sheet, says of one storm."""

    identity: Identity
    course: Course
    origin: Hashable


class _Bond(IntEnum):
    """What shows two pieces to be one storm, the surest first."""

    LASTING_ID = 0
    NAME_OR_NUMBER = 1
    PLACE = 2
    WINDS = 3


class _Evidence(NamedTuple):
    """The best sorts first."""

    bond: _Bond
    gap_h: float = 0
    apart_km: float = 0


def same_place(approach: Approach, *, named_apart: bool = False) -> bool:
    strict = named_apart and not approach.concurrent
    place_km, speed_km_h = (NAMED_PLACE_KM, NAMED_SPEED_KM_H) if strict else (SAME_PLACE_KM, USUAL_SPEED_KM_H)
    return approach.gap_h <= FOLLOW_ON_H and approach.apart_km <= place_km + speed_km_h * approach.gap_h


def doubt(ours: Course, theirs: Course) -> str:
    """Why two courses are unlikely to be one storm's, or ""."""
    approach = ours.approach(theirs)
    if NAME_SPAN.connects(approach.gap_h, approach.apart_km):
        return ""
    apart = f" and {approach.apart_km:,.0f} km" if np.isfinite(approach.apart_km) else ""
    gap = f"{approach.gap_h:g} h" if approach.gap_h < 48 else f"{approach.gap_h / 24:,.0f} days"
    return f"their nearest fixes are {gap}{apart} apart."


def _is_a_slip(ours: Course, theirs: Course, approach: Approach) -> bool:
    """Whether two tracks of one name, too far apart, are likelier to have a mistyped position than to be two storms."""
    mirrored = ours.approach(replace(theirs, lon=-theirs.lon))
    shorter, longer = sorted((len(ours), len(theirs)))
    next_fix = shorter == 1 and longer > 1 and approach.gap_h > 0
    return approach.gap_h <= FOLLOW_ON_H and (next_fix or same_place(mirrored))


def _same_winds(ours: Course, theirs: Course) -> bool:
    _, our_rows, their_rows = np.intersect1d(ours.time_h, theirs.time_h, return_indices=True)
    return 2 * np.sum(ours.wind[our_rows] == theirs.wind[their_rows]) > len(our_rows)


def _shared_families(first: Piece, second: Piece) -> set[str]:
    """The families in which both pieces bear the same id."""
    ours, theirs = first.identity.by_family, second.identity.by_family
    return {family for family in ours if not ours[family].isdisjoint(theirs.get(family, ()))}


def _has_invest_and_storm_number(first: Piece, second: Piece) -> bool:
    families = first.identity.by_family.keys() | second.identity.by_family.keys()
    return ids.INVEST in families and ids.ATCF in families


def _named_apart(first: Piece, second: Piece) -> bool:
    """Whether only one of them has an id that a user or a warning centre gave it."""
    unshared = first.identity.by_family.keys() ^ second.identity.by_family.keys()
    return ids.OWN in unshared or ids.DESIGNATION in unshared


def _is_the_same_table(first: Piece, second: Piece, approach: Approach) -> bool:
    """With no id and no position, only the file's name and the winds themselves can show it."""
    if first.identity.ids or second.identity.ids or not np.isnan(approach.apart_km):
        return False
    return first.identity.fallback == second.identity.fallback and _same_winds(first.course, second.course)


def _bond(first: Piece, second: Piece, approach: Approach, shared: set[str], slips: bool) -> _Bond | None:
    """For two pieces that share no lasting id."""
    if first.identity.names & second.identity.names or ids.DESIGNATION in shared:
        slipped = slips and first.origin != second.origin and _is_a_slip(first.course, second.course, approach)
        return _Bond.NAME_OR_NUMBER if slipped or NAME_SPAN.connects(approach.gap_h, approach.apart_km) else None
    # Once a system has its storm number, its invest number is free for another.
    same_invest = ids.INVEST in shared and not _has_invest_and_storm_number(first, second)
    if same_invest and INVEST_SPAN.connects(approach.gap_h, approach.apart_km):
        return _Bond.NAME_OR_NUMBER
    if same_place(approach, named_apart=_named_apart(first, second)):
        return _Bond.PLACE
    return _Bond.WINDS if _is_the_same_table(first, second, approach) else None


def _evidence(first: Piece, second: Piece, slips: bool) -> _Evidence | None:
    """Why two pieces are one storm, or None if they are not."""
    shared = _shared_families(first, second)
    same_origin = first.origin == second.origin
    if shared & ids.LASTING:
        was_cut_apart = same_origin and first.identity.ids == second.identity.ids
        return None if was_cut_apart else _Evidence(_Bond.LASTING_ID)
    if same_origin and not shared and not _has_invest_and_storm_number(first, second):
        return None
    approach = first.course.approach(second.course)
    if (bond := _bond(first, second, approach, shared, slips)) is None:
        return None
    return _Evidence(bond, approach.gap_h, np.nan_to_num(approach.apart_km))


def _anchor(pieces: Sequence[Piece], places: list[int]) -> int:
    """Of the pieces under one lasting id, the one that began nearest the last. A stored one comes first."""
    stored = [place for place in places if pieces[place].origin == STORED]
    start_h = pieces[places[-1]].course.time_h[0]
    return min(stored or places, key=lambda place: abs(pieces[place].course.time_h[0] - start_h))


def _within_a_names_span(pieces: Sequence[Piece], places: list[int]) -> Iterator[tuple[int, int]]:
    """The pairs that are near enough in time for a word to join them. A long record uses each word many times."""
    recent: list[int] = []
    for place in sorted(places, key=lambda place: pieces[place].course.time_h[0]):
        earliest_end_h = pieces[place].course.time_h[0] - NAME_SPAN.gap_h
        recent = [other for other in recent if pieces[other].course.time_h[-1] >= earliest_end_h]
        yield from ((other, place) for other in recent)
        recent.append(place)


def _sharing_a_word(pieces: Sequence[Piece]) -> Iterator[tuple[int, int]]:
    called = defaultdict(list)
    for place, piece in enumerate(pieces):
        for word in piece.identity.names.union(*piece.identity.by_family.values()):
            called[word].append(place)
    for word, places in called.items():
        if len(places) == 1:
            continue
        if ids.family(word.upper()) in ids.LASTING:
            # One chain is enough, however many files there are: any two of them are the same storm.
            anchor = _anchor(pieces, places)
            yield from ((anchor, place) for place in places if place != anchor)
        else:
            yield from _within_a_names_span(pieces, places)


def about_at_once(ours: Sequence[Course], theirs: Sequence[Course]) -> Iterator[tuple[int, int]]:
    """The places of each two courses that come within `FOLLOW_ON_H` of each other in time."""
    starts_h = np.array([course.time_h[0] for course in theirs])
    ends_h = np.array([course.time_h[-1] for course in theirs])
    for place, course in enumerate(ours):
        near = (starts_h <= course.time_h[-1] + FOLLOW_ON_H) & (ends_h >= course.time_h[0] - FOLLOW_ON_H)
        yield from ((place, other) for other in np.flatnonzero(near).tolist())


def _without_a_common_family(pieces: Sequence[Piece]) -> Iterator[tuple[int, int]]:
    """The pairs that only their places can join. The others share an id, or else cannot be one storm."""
    kinds = defaultdict(list)
    for place, piece in enumerate(pieces):
        kinds[frozenset(piece.identity.by_family)].append(place)
    for ours, theirs in combinations_with_replacement(kinds, 2):
        if ours.isdisjoint(theirs):
            left, right = kinds[ours], kinds[theirs]
            found = about_at_once([pieces[place].course for place in left], [pieces[place].course for place in right])
            yield from ((left[first], right[second]) for first, second in found)


def _joined(pieces: Sequence[Piece], pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Join the pairs in turn, where the ids that each side has gathered by then allow it."""
    group_of = [[place] for place in range(len(pieces))]
    known = {place: (piece.identity, piece.origin == STORED) for place, piece in enumerate(pieces)}
    for pair in pairs:
        first, second = sorted((group_of[place] for place in pair), key=len, reverse=True)
        ours, we_are_stored = known[first[0]]
        theirs, they_are_stored = known[second[0]]
        if first is not second and ours.could_be(theirs) and not (we_are_stored and they_are_stored):
            known[first[0]] = ours.joined(theirs), we_are_stored or they_are_stored
            first += second
            for place in second:
                group_of[place] = first
    return [sorted(group) for place, group in enumerate(group_of) if group[0] == place]


def match(pieces: Sequence[Piece], *, slips: bool = False) -> list[list[int]]:
    """For each storm, the places in `pieces` of those that describe it. At most one of them is `STORED`.

    With `slips`, a likely slip of the hand joins its namesake, so that it is asked about as a jump.
    """
    candidates = {*_sharing_a_word(pieces), *_without_a_common_family(pieces)}
    reasons = {}
    for first, second in {(min(pair), max(pair)) for pair in candidates if pair[0] != pair[1]}:
        both_stored = pieces[first].origin == STORED == pieces[second].origin
        if not both_stored and (reason := _evidence(pieces[first], pieces[second], slips)):
            reasons[first, second] = reason
    return _joined(pieces, sorted(reasons, key=lambda pair: (reasons[pair], pair)))


def twins(ours: dict[Any, Course], theirs: dict[Any, Course], *, concurrent: bool = False) -> dict[Any, Any]:
    """For each of our courses that has one, the nearest of theirs that was in the same place at the same time.

    Unless they must be `concurrent`, one may follow on from the other.
    """
    our_keys, their_keys = list(ours), list(theirs)
    found = []
    for first, second in about_at_once(list(ours.values()), list(theirs.values())):
        approach = ours[our_keys[first]].approach(theirs[their_keys[second]])
        if same_place(approach) and (approach.concurrent or not concurrent):
            found.append((approach.gap_h, approach.apart_km, first, second))
    nearest_last = sorted(found, reverse=True)
    return {our_keys[first]: their_keys[second] for _, _, first, second in nearest_last}
