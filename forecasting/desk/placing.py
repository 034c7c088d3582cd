"""Which storm on the desk each storm in a reading belongs to, and what it is then called."""

import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce

import pandas as pd

from forecasting.desk import cycles, facts, listing, loading
from forecasting.desk.facts import Fact, Facts, Split, Statement
from forecasting.desk.loading import Entry, StormState
from forecasting.desk.plan import NEW_STORM
from forecasting.desk.sql import moment_of_hours, seconds
from forecasting.reading.read import Reading
from forecasting.support.errors import InputError
from forecasting.tracks import ids, matching
from forecasting.tracks.course import Course, courses
from forecasting.tracks.identity import Claim, Identity, dated, unique_ids
from forecasting.tracks.in_force import in_force
from forecasting.tracks.record import Record


@dataclass(frozen=True)
class Neighbours:
    """The kept storms that a reading might continue. In the tables, each goes by its key as text."""

    entries: dict[int, Entry]
    facts: dict[int, Facts]
    record: Record
    fixes: pd.DataFrame
    courses: dict[str, Course]


@dataclass
class Home:
    """A storm that is to receive rows."""

    label: str
    """What its rows go by until ids are settled."""
    start: pd.Timestamp
    entry: Entry | None = None
    facts: Facts = field(default_factory=Facts)
    given: list[str] = field(default_factory=list)
    """The storms of the reading that belong to it."""
    statements: list[Statement] = field(default_factory=list)

    @property
    def facts_after(self) -> Facts:
        return self.facts.after(self.statements)


def _words(identity: Identity) -> frozenset[str]:
    return identity.names.union(*identity.by_family.values())


def span_h(reading: Reading, storms: Collection[str]) -> tuple[float, float]:
    """The first and last time of these storms of a reading, in hours since 1970."""
    times_h = [reading.courses[storm].time_h for storm in storms]
    return min(each[0] for each in times_h), max(each[-1] for each in times_h)


def _kept_within(db: sqlite3.Connection, span: tuple[float, float], margin_h: float) -> dict[int, Entry]:
    first_h, last_h = span
    condition = "state = ? AND last_time >= ? AND first_time <= ? ORDER BY key"
    found = loading.entries(db, condition, StormState.KEPT, 3600 * (first_h - margin_h), 3600 * (last_h + margin_h))
    return {each.key: each for each in found}


def neighbours(db: sqlite3.Connection, reading: Reading, storms: list[str], joins: int | None) -> Neighbours:
    """The storms that are close in time, those of that period with a name or id in common, and their split-offs."""
    span = span_h(reading, storms)
    chosen = {joins: loading.kept(db, joins)} if joins else {}
    about = _kept_within(db, span, matching.NAME_SPAN.gap_h) | chosen
    known = facts.load(db, about)
    words = {word for storm in storms for word in _words(reading.identities[storm])}
    namesakes = {key for key, each in known.items() if not words.isdisjoint(_words(each.identity))}
    keys = {*_kept_within(db, span, matching.FOLLOW_ON_H), *chosen, *namesakes}
    keys |= {split.key for key in keys for split in known[key].split_offs}
    label_of = {key: str(key) for key in about if key in keys}
    record = loading.record(db, label_of, known)
    fixes = in_force(record)
    points = cycles.ORIGINS.joined([fixes[cycles.ORIGINS.columns], cycles.origins(db, label_of)])
    course_of = courses(points.drop_duplicates(["storm", "time"]))
    return Neighbours({key: about[key] for key in label_of}, known, record, fixes, course_of)


def _matched(reading: Reading, storms: list[str], near: Neighbours) -> Iterator[tuple[int | None, list[str]]]:
    keys = list(near.entries)
    pieces = [matching.Piece(near.facts[key].identity, near.courses[str(key)], matching.STORED) for key in keys]
    pieces += [matching.Piece(reading.identities[storm], reading.courses[storm], "read") for storm in storms]
    for group in matching.match(pieces, slips=reading.options.jumps != "split"):
        given = [storms[place - len(keys)] for place in group if place >= len(keys)]
        has_kept_storm = group[0] < len(keys)
        if not has_kept_storm:
            yield from ((None, [storm]) for storm in given)
        elif given:
            yield keys[group[0]], given


def _groups(
    reading: Reading, storms: list[str], near: Neighbours, joins: int | None
) -> list[tuple[int | None, list[str]]]:
    """A kept storm's key, or None for a new storm, with the storms of the reading that belong to it."""
    if joins == NEW_STORM or not near.entries:
        return [(None, [storm]) for storm in storms]
    if joins is None:
        return list(_matched(reading, storms, near))
    if len(storms) > 1:
        raise InputError(f"These files hold {len(storms)} storms, so they cannot all join {near.entries[joins].title}.")
    return [(joins, storms)]


def _kept_home(near: Neighbours, key: int) -> Home:
    start = moment_of_hours(near.courses[str(key)].time_h[0])
    return Home(str(key), start, near.entries[key], near.facts[key])


def _split_off(record: Record, label: str, split: Split) -> Record | None:
    """The record with those of a storm's rows that a split covers given to the other storm. None if there are none."""
    reports, guidance, shear = record.reports, record.guidance, record.environment
    tables = {"reports": reports, "guidance": guidance, "environment": shear}
    covered = {
        "reports": split.covers(seconds(reports["time"]), reports["agency"]),
        "guidance": split.covers(seconds(guidance["base_time"]), None),
        "environment": split.covers(seconds(shear["base_time"].fillna(shear["time"])), None),
    }
    moved = {}
    for name, table in tables.items():
        leaving = (table["storm"] == label) & covered[name]
        if leaving.any():
            moved[name] = table.assign(storm=table["storm"].mask(leaving, str(split.key)))
    return replace(record, **moved) if moved else None


def _following_splits(incoming: Record, homes: dict[str, Home], near: Neighbours) -> Record:
    """What someone split off a storm stays split off when the storm's files come again. It may add to `homes`."""
    waiting = list(homes.values())
    for home in waiting:
        for split in home.facts.split_offs:
            if split.key not in near.entries or (divided := _split_off(incoming, home.label, split)) is None:
                continue
            incoming = divided
            if (label := str(split.key)) not in homes:
                homes[label] = _kept_home(near, split.key)
                waiting.append(homes[label])
    return incoming


def place(reading: Reading, storms: list[str], near: Neighbours, joins: int | None) -> tuple[dict[str, Home], Record]:
    """The homes by label, and what the reading says of these storms, under those labels."""
    homes: dict[str, Home] = {}
    label_of: dict[str, str] = {}
    for key, given in _groups(reading, storms, near, joins):
        start = moment_of_hours(reading.courses[given[0]].time_h[0])
        home = Home(f"new {given[0]}", start) if key is None else _kept_home(near, key)
        home.given = given
        homes[home.label] = home
        label_of |= dict.fromkeys(given, home.label)
    return homes, _following_splits(reading.record.only(storms).renamed(label_of), homes, near)


def naming(home: Home, reading: Reading, is_latest: bool) -> Iterator[Statement]:
    """What a save states of a storm's ids and name. `is_latest` says that no kept report reaches later than it."""
    given = reduce(Identity.joined, (reading.identities[storm] for storm in home.given))
    known = home.facts
    both = known.identity.joined(given)
    yield from ((Fact.ID, each) for each in given.ids)
    yield Fact.FALLBACK, known.fallback or given.fallback
    provisional = all(ids.family(each) in ids.PROVISIONAL for each in known.ids)
    wanted_id = both.preferred_id if provisional and (both.ids or home.entry is None) else known.wanted_id
    if wanted_id != known.wanted_id or not known.wanted_id:
        yield Fact.WANTED_ID, wanted_id or both.preferred_id
        if home.entry:
            yield Fact.ALIAS, home.entry.storm
    if given.atcf_id and ids.family(known.atcf_id) != ids.ATCF:
        yield Fact.ATCF_ID, both.atcf_id
    # A table's own id names a storm that goes by an agency's id and has no name yet.
    lacks_a_name = not known.name and ids.family(wanted_id) != ids.OWN
    name = given.name or (given.own_id if lacks_a_name else "")
    if name and (is_latest or not known.name):
        yield Fact.GIVEN_NAME, name


def _date_nameless(db: sqlite3.Connection, homes: list[Home]) -> None:
    """A file's name is no name, so the storm that has it keeps it, and a newcomer's id gets a date."""
    taken = {storm.casefold() for [storm] in db.execute("SELECT storm FROM storms WHERE state = ?", (StormState.KEPT,))}
    for home in homes:
        if home.entry is None and not (known := home.facts_after).ids:
            wanted_id = known.wanted_id
            if wanted_id.casefold() in taken:
                wanted_id = dated(wanted_id, home.start, taken)
            home.statements.append((Fact.WANTED_ID, wanted_id))
            taken.add(wanted_id.casefold())


def settle_ids(db: sqlite3.Connection, homes: list[Home]) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """Each home's id by its label; and the old and new ids of other kept storms that must yield theirs."""
    _date_nameless(db, homes)
    after = {home.label: home.facts_after for home in homes}
    now_and_after = [*after.values(), *(home.facts for home in homes)]
    words = [word for each in now_and_after for word in (each.wanted_id, each.name)]
    claims = {str(key): claim for key, claim in listing.rivals(db, words).items()}
    for home in homes:
        born = claims[home.label].start if home.label in claims else home.start
        claims[home.label] = Claim(after[home.label].wanted_id, after[home.label].name, born)
    id_of = dict(zip(claims, unique_ids(list(claims.values())), strict=True))
    others = (loading.kept(db, int(label)) for label in claims if label not in after)
    displaced = [(each.storm, id_of[str(each.key)]) for each in others if each.storm != id_of[str(each.key)]]
    return {label: id_of[label] for label in after}, displaced
