"""Working out a save, without writing anything."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from forecasting.desk import bundled, cycles, differences, facts, journal, placing
from forecasting.desk.facts import Fact, Statement
from forecasting.desk.placing import Home, Neighbours
from forecasting.desk.plan import DIFFERENCES, Effect, Fate, SavePlan, StormPlan, Tally
from forecasting.desk.sql import moment_of_hours
from forecasting.reading.read import Reading
from forecasting.tracks import archive, matching, selection
from forecasting.tracks.conflicts import Conflict, conflicts
from forecasting.tracks.in_force import in_force
from forecasting.tracks.record import FIX, REPORTS, STORMS, Rank, Record
from forecasting.tracks.tables import ENVIRONMENT, ENVIRONMENT_POINT


def _span(reading: Reading, storms: list[str]) -> tuple[pd.Timestamp, pd.Timestamp]:
    """Of these storms of the reading, or of all if none is named."""
    first_h, last_h = placing.span_h(reading, storms or reading.courses)
    return moment_of_hours(first_h), moment_of_hours(last_h)


def _archive_plans(reading: Reading, archive_id: dict[str, str], storms: set[str]) -> list[StormPlan]:
    if not storms:
        return []
    sizes = Counter(reading.record.reports["storm"])
    plans = {}
    for storm in sorted(storms):
        name = archive.names().get(archive_id[storm]) or reading.identities[storm].name
        tally = Tally(unchanged=sizes[storm])
        plans[archive_id[storm]] = StormPlan(archive_id[storm], name, Fate.ARCHIVE, *_span(reading, [storm]), tally)
    return list(plans.values())


def _kept_guidance(db: sqlite3.Connection, homes: dict[str, Home], incoming: pd.DataFrame) -> pd.DataFrame:
    """Only the cycles that the incoming guidance could revise."""
    spans = incoming.groupby("storm")["base_time"].agg(["min", "max"]).itertuples()
    kept = {int(label): (first, last) for label, first, last in spans if homes[label].entry}
    return cycles.load(db, {key: str(key) for key in kept}, kept)


def _statements(
    home: Home, reading: Reading, archive_id: dict[str, str], near: Neighbours, working: str | None
) -> Iterator[Statement]:
    if home.given:
        _, end = _span(reading, home.given)
        is_latest = home.entry is None or end >= moment_of_hours(near.courses[home.label].time_h[-1])
        yield from placing.naming(home, reading, is_latest)
        if home.given[0] in archive_id:
            yield Fact.ARCHIVE_ID, archive_id[home.given[0]]
    if name := bundled.inherited_name(reading, home.given, archive_id, home.facts):
        yield Fact.GIVEN_NAME, name
    if reading.options.factor is not None:
        yield Fact.FACTOR, reading.options.factor
    yield from home.facts.keeping_track(working)


def _real_working_agencies(fixes: pd.DataFrame, storms: pd.DataFrame) -> dict[str, str]:
    return selection.working_agencies(fixes[fixes["rank"] > Rank.LEAD_ZERO], storms)


def _settled_storms(homes: dict[str, Home], before: pd.DataFrame) -> pd.DataFrame:
    """A table of `STORMS` in which each working track is the one that is in use now."""
    storms = facts.as_storms({label: home.facts for label, home in homes.items()})
    in_use = _real_working_agencies(before, storms)
    return STORMS.of(storms, track=[in_use.get(label) for label in homes])


def _twins(homes: dict[str, Home], reading: Reading, near: Neighbours) -> dict[str, str]:
    """For each new storm that has one, the kept storm that it lies on."""
    new = {label: reading.courses[home.given[0]] for label, home in homes.items() if home.entry is None}
    found = matching.twins(new, near.courses, concurrent=True) if new and near.courses else {}
    return {label: near.entries[int(key)].storm for label, key in found.items()}


@dataclass(frozen=True)
class _BeforeAndAfter:
    """The desk's storms without and with a reading. They go by their homes' labels."""

    homes: dict[str, Home]
    incoming: Record
    kept: Record
    before: pd.DataFrame
    """The fixes in force now."""
    reports: pd.DataFrame
    """Those of `incoming` that are to be written."""
    after: Record
    fixes: pd.DataFrame
    first_file: int
    """What the reading's file numbers are raised by."""
    guidance_tallies: dict[str, Tally]
    shear: pd.DataFrame
    shear_tallies: dict[str, Tally]

    def without_jumps(self, reading: Reading) -> Reading:
        new = (self.fixes["file"] >= self.first_file).to_numpy()
        new = new & ~differences.among(self.fixes, self.before, FIX + differences.VALUES)
        return reading.without_jumps(self.fixes.assign(file=self.fixes["file"] - self.first_file), new)

    def new_conflicts(self) -> Iterator[Conflict]:
        known = {(each.storm, each.mark) for each in conflicts(self.kept)}
        return (each for each in conflicts(self.after) if (each.storm, each.mark) not in known)


def _with_news(homes: dict[str, Home], incoming: Record, kept: Record) -> set[str]:
    """A file is kept whole across a split. Once the split was undone, one part of a deck would withdraw the other."""
    news = differences.with_news(incoming.reports, kept.reports)
    pairs = [{label, str(split.key)} for label, home in homes.items() for split in home.facts.split_offs]
    while more := {label for pair in pairs if pair & news for label in pair - news}:
        news |= more
    return news


def _outcome(db: sqlite3.Connection, draft: SavePlan, storms: list[str], near: Neighbours) -> _BeforeAndAfter:
    homes, incoming = placing.place(draft.reading, storms, near, draft.joins)
    kept = near.record.only(homes)
    before = near.fixes[near.fixes["storm"].isin(homes)]
    [first_file] = db.execute("SELECT coalesce(max(file), 0) + 1 FROM files").fetchone()
    reports = incoming.reports[incoming.reports["storm"].isin(_with_news(homes, incoming, kept))]
    reports = reports.assign(file=reports["file"] + first_file, change=draft.desk_state[0] + 1)
    guidance, tallies = differences.new_guidance(incoming.guidance, _kept_guidance(db, homes, incoming.guidance))
    shear, shear_tallies = differences.new_shear(incoming.environment, kept.environment)
    environment = ENVIRONMENT.joined([kept.environment, shear]).drop_duplicates(ENVIRONMENT_POINT, keep="last")
    after = Record(
        _settled_storms(homes, before), REPORTS.joined([kept.reports, reports]), kept.edits, guidance, environment
    )
    return _BeforeAndAfter(
        homes, incoming, kept, before, reports, after, in_force(after), first_file, tallies, shear, shear_tallies
    )


def _state_facts(outcome: _BeforeAndAfter, reading: Reading, archive_id: dict[str, str], near: Neighbours) -> None:
    """Each save that brings rows states its facts afresh, so that they outlive the undoing of an earlier one."""
    working = _real_working_agencies(outcome.fixes, outcome.after.storms)
    receiving = {*outcome.reports["storm"].unique(), *outcome.after.guidance["storm"].unique(), *outcome.shear["storm"]}
    for label, home in outcome.homes.items():
        statements = list(_statements(home, reading, archive_id, near, working.get(label)))
        home.statements = statements if label in receiving or home.facts.after(statements) != home.facts else []


def _offered_agencies(reports: pd.DataFrame, working: dict[str, str]) -> dict[str, list[str]]:
    """For each storm, the agencies whose fixes it gains beside its working track."""
    offered: dict[str, list[str]] = defaultdict(list)
    real = reports.loc[reports["rank"] > Rank.LEAD_ZERO, ["storm", "agency"]]
    for label, agency in real.drop_duplicates().to_numpy():
        if agency != working.get(label):
            offered[label].append(agency)
    return offered


def _storm_plans(
    outcome: _BeforeAndAfter, reading: Reading, id_of: dict[str, str], twins: dict[str, str]
) -> tuple[list[StormPlan], pd.DataFrame]:
    """What becomes of each storm, and the `DIFFERENCES` of all."""
    effects, fix_tallies = differences.of_fixes(outcome.incoming.reports, outcome.before, outcome.fixes)
    effect_counts = Counter(zip(effects["storm"], effects["effect"], strict=True))
    working = selection.working_agencies(outcome.fixes, outcome.after.storms)
    offered = _offered_agencies(outcome.reports, working)
    disputes: dict[str, list[Conflict]] = defaultdict(list)
    for conflict in outcome.new_conflicts():
        disputes[conflict.storm].append(replace(conflict, storm=id_of[conflict.storm]))
    plans = []
    for label, home in outcome.homes.items():
        part = StormPlan(
            id_of[label],
            home.facts_after.name,
            Fate.NEW,
            home.start,
            _span(reading, home.given)[1],
            fix_tallies.get(label, Tally()),
            outcome.guidance_tallies.get(label, Tally()),
            statements=tuple(home.statements),
            withdrawn=effect_counts[label, Effect.WITHDRAWN],
            outranked=effect_counts[label, Effect.OUTRANKED],
            conflicts=tuple(disputes[label]),
            working=working.get(label),
            offered=tuple(offered[label]),
            twin=twins.get(label, ""),
            shear=outcome.shear_tallies.get(label, Tally()),
        )
        if entry := home.entry:
            part = replace(part, fate=Fate.JOINS, key=entry.key, was=entry.storm, seen=entry.change)
        plans.append(part)
    return plans, DIFFERENCES.of(effects, storm=effects["storm"].map(id_of))


def _desk_part(db: sqlite3.Connection, draft: SavePlan, storms: list[str], archive_id: dict[str, str]) -> SavePlan:
    """The draft, with what becomes of these storms, which are to be kept on the desk."""
    reading = draft.reading
    near = placing.neighbours(db, reading, storms, draft.joins)
    outcome = _outcome(db, draft, storms, near)
    if (mended := outcome.without_jumps(reading)) is not reading:
        return plan(db, mended, draft.joins)
    _state_facts(outcome, reading, archive_id, near)
    id_of, displaced = placing.settle_ids(db, list(outcome.homes.values()))
    plans, effects = _storm_plans(outcome, reading, id_of, _twins(outcome.homes, reading, near))
    if draft.joins:
        plans[0] = replace(plans[0], doubt=matching.doubt(reading.courses[storms[0]], near.courses[str(draft.joins)]))
    storms_after = facts.as_storms({label: home.facts_after for label, home in outcome.homes.items()})
    after = replace(outcome.after, storms=storms_after).renamed(id_of)
    return replace(
        draft,
        by_storm=(*plans, *draft.by_storm),
        differences=effects,
        after=after,
        displaced=tuple(displaced),
        new_shear=ENVIRONMENT.of(outcome.shear, storm=outcome.shear["storm"].map(id_of)),
    )


def plan(db: sqlite3.Connection, reading: Reading, joins: int | None = None) -> SavePlan:
    """What saving a reading would do to the desk as it is now. Raises AmbiguousError for an impossible jump."""
    archive_id = bundled.archive_ids(reading)
    superseded = bundled.superseded(reading, archive_id) if joins is None else set()
    draft = SavePlan(
        reading,
        joins,
        journal.last(db),
        tuple(_archive_plans(reading, archive_id, superseded)),
        DIFFERENCES.empty(),
        Record(STORMS.empty(), REPORTS.empty()),
        tuple(bundled.new_labels(db, reading, archive_id)),
        displaced=(),
    )
    storms = [storm for storm in reading.identities if storm not in superseded]
    found = _desk_part(db, draft, storms, archive_id) if storms else draft
    return replace(found, by_storm=tuple(sorted(found.by_storm, key=lambda each: each.end, reverse=True)))
