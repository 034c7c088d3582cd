"""Changes to storms as wholes: names, working tracks, splitting, merging and removal. Each can be undone."""

import json
import sqlite3
from dataclasses import astuple, replace

import pandas as pd

from forecasting.desk import differences, editing, facts, journal, listing, loading
from forecasting.desk.database import Desk
from forecasting.desk.facts import Fact, Facts, Split, Statement
from forecasting.desk.journal import Change, ChangeKind
from forecasting.desk.loading import Entry, StormState
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import AmbiguousError, InputError
from forecasting.support.wording import count, iso
from forecasting.tracks import ids, matching, selection
from forecasting.tracks.course import courses
from forecasting.tracks.in_force import in_force
from forecasting.tracks.record import FIX, Rank
from forecasting.tracks.selection import agency_label

MAX_NAME = 80
_TIME_OF = {"observations": "time", "edits": "time", "guidance": "base_time", "ledger": "base_time"}
_TIME_OF |= {"environment": "coalesce(base_time, time)", "drafts": "base_time"}
"""The tables whose rows go with a storm, and the time by which each row is placed."""


def _naming(name: str, known: Facts) -> list[Statement]:
    """An agency's id becomes the storm's id. Any other name does so only where the storm has no such id."""
    name = " ".join(name.split())
    if not name or len(name) > MAX_NAME or ids.is_placeholder(name):
        raise InputError(f"{name[:MAX_NAME]!r} cannot be a name. Give a real one, of up to {MAX_NAME} characters.")
    if ids.family(name.upper()) in (ids.ATCF, ids.INVEST):
        return [(fact, name.upper()) for fact in (Fact.ID, Fact.WANTED_ID, Fact.ATCF_ID)]
    if ids.family(known.wanted_id) in ids.LASTING | {ids.INVEST}:
        return [(Fact.OWN_NAME, name)]
    return [(fact, name) for fact in (Fact.OWN_NAME, Fact.ID, Fact.WANTED_ID)]


def _check_is_free(db: sqlite3.Connection, name: str, key: int) -> None:
    """A name may be used again in a later season, but two storms that are about together cannot share one."""
    margin_s = 3600 * matching.NAME_SPAN.gap_h
    plain = " ".join(name.split()).casefold()
    first_s, last_s = db.execute("SELECT first_time, last_time FROM storms WHERE key = ?", (key,)).fetchone()
    condition = "state = ? AND key != ? AND last_time >= ? AND first_time <= ?"
    for other in loading.entries(db, condition, StormState.KEPT, key, first_s - margin_s, last_s + margin_s):
        if plain in (other.storm.casefold(), other.name.casefold()):
            raise InputError(f"Another storm of that time is called {other.title}. If they are one storm, merge them.")


def rename(desk: Desk, key: int, name: str, author: str = "") -> Change:
    """No later file changes a name given here. What the storm was called before still finds it."""
    with desk.writing() as db:
        storm = loading.kept(db, key)
        _check_is_free(db, name, key)
        statements = [(Fact.ALIAS, storm.storm), *_naming(name, facts.load(db, [key])[key])]
        text = f"Renamed {storm.title} to {name.strip()}."
        return journal.state_facts(db, ChangeKind.RENAME, text, author, key, statements)


def _fixes(db: sqlite3.Connection, storm: Entry) -> tuple[pd.DataFrame, str | None]:
    """A storm's fixes in force, and the agency of its working track if that is a real one."""
    record = loading.record(db, {storm.key: storm.storm})
    fixes = in_force(record)
    real = fixes[fixes["agency"].isin(fixes.loc[fixes["rank"] > Rank.LEAD_ZERO, "agency"])]
    return fixes, selection.working_agencies(real, record.storms).get(storm.storm)


def _agency(fixes: pd.DataFrame, wanted: str, title: str) -> str:
    real = {agency_label(agency).lower(): agency for agency in fixes.loc[fixes["rank"] > Rank.LEAD_ZERO, "agency"]}
    if agency_label(wanted).lower() not in real:
        there = ", ".join(map(agency_label, real.values())) or "none"
        raise InputError(f"{title} has no {agency_label(wanted)} track. Its tracks are: {there}.")
    return real[agency_label(wanted).lower()]


def choose_track(desk: Desk, key: int, agency: str, author: str = "") -> Change:
    """Make one agency's fixes the working track, for everyone."""
    with desk.writing() as db:
        storm = loading.kept(db, key)
        agency = _agency(_fixes(db, storm)[0], agency, storm.title)
        text = f"Made the {agency_label(agency)} track the working track of {storm.title}."
        statements = [(Fact.TRACK, agency), (Fact.CHOSEN_TRACK, agency)]
        return journal.state_facts(db, ChangeKind.TRACK, text, author, key, statements)


def set_factor(desk: Desk, key: int, factor: float | None, author: str = "") -> Change:
    """Set a storm's 10-minute factor for everyone, or with None go back to the usual one."""
    ReadOptions(factor=factor)  # It refuses a factor that is out of range.
    with desk.writing() as db:
        text = f"Set the 10-minute factor of {loading.kept(db, key).title} to {factor or 'the usual one'}."
        return journal.state_facts(db, ChangeKind.FACTOR, text, author, key, [(Fact.FACTOR, factor)])


def remove(desk: Desk, key: int, author: str = "") -> Change:
    """Take a storm off the desk. Files saved later make a new storm, and do not bring this one back."""
    with desk.writing() as db:
        text = f"Removed {loading.kept(db, key).title}."
        return journal.state_facts(db, ChangeKind.REMOVE, text, author, key, [(Fact.REMOVED, True)])


def restore(desk: Desk, key: int, author: str = "") -> Change:
    """Bring back a removed storm, with all its history and issued forecasts."""
    with desk.writing() as db:
        if (storm := loading.entry(db, key)) is None or storm.state != StormState.REMOVED:
            raise InputError("That storm is not among the removed ones. Someone may have restored it already.")
        text = f"Restored {storm.title}."
        return journal.state_facts(db, ChangeKind.RESTORE, text, author, key, [(Fact.REMOVED, False)])


def _rows(db: sqlite3.Connection, key: int, split: Split | None = None) -> journal.Rows:
    """A storm's rows in each table; with `split`, those that it covers. Guidance belongs to no agency."""
    found = {}
    for table, time in _TIME_OF.items():
        agency = "NULL" if table in ("guidance", "environment") else "agency"
        rows = db.execute(f"SELECT row, {time}, {agency} FROM {table} WHERE key = ?", (key,))
        found[table] = [row for row, *place in rows if split is None or split.covers(*place)]
    return found


def _new_split(
    db: sqlite3.Connection, storm: Entry, fixes: pd.DataFrame, at: pd.Timestamp | None, agency: str | None
) -> Split:
    """Enter the new storm, and give the rule by which fixes go to it."""
    from_s = None if at is None else at.timestamp()
    rule = Split(0, from_s, None if agency is None else _agency(fixes, agency, storm.title))
    leaving = rule.covers(fixes["time"].map(pd.Timestamp.timestamp), fixes["agency"])
    if leaving.all() or not leaving.any():
        raise InputError(f"That would leave one of the two storms with no fix. {storm.title} is unchanged.")
    return replace(rule, key=listing.new_key(db, fixes.loc[leaving, "time"].min()))


def _split_off_text(at: pd.Timestamp | None, agency: str | None) -> str:
    whose = "fixes" if agency is None else f"{agency_label(agency)} fixes"
    return whose if at is None else f"{whose} from {iso(at)}"


def split(
    desk: Desk, key: int, name: str, at: pd.Timestamp | None = None, agency: str | None = None, author: str = ""
) -> Change:
    """Make a storm of its own from all that lies from `at` onward, or from one agency's track, or from both."""
    if at is None and agency is None:
        raise InputError("Say where to split: at a time, or by an agency's track.")
    with desk.writing() as db:
        storm = loading.kept(db, key)
        _check_is_free(db, name, key)
        if name.strip().casefold() in (storm.storm.casefold(), storm.name.casefold()):
            raise InputError(f"The new storm needs a name of its own, other than {storm.title}.")
        fixes, working = _fixes(db, storm)
        rule = _new_split(db, storm, fixes, at, agency)
        text = f"Split the {_split_off_text(at, rule.agency)} off {storm.title}, as {name.strip()}."
        change = journal.begin(db, ChangeKind.SPLIT, text, author, [key, rule.key])
        inherited = [(Fact.TRACK, working), (Fact.FACTOR, facts.load(db, [key])[key].factor)]
        facts.state(db, change.number, rule.key, _naming(name, Facts()) + inherited)
        facts.state(db, change.number, key, [(Fact.SPLIT, json.dumps(astuple(rule)))])
        journal.move(db, change.number, _rows(db, key, rule), key, rule.key)
        listing.refresh(db, change.number, [key, rule.key])
    return change


def _inheritance(kept: Facts, absorbed: Facts, absorbed_id: str) -> list[Statement]:
    """The absorbed storm's ids find the merged one, and fill what that lacks."""
    statements: list[Statement] = [(Fact.ID, each) for each in absorbed.ids]
    statements += [(Fact.ALIAS, each) for each in (absorbed_id, absorbed.name, *absorbed.aliases) if each]
    both = kept.identity.joined(absorbed.identity)
    if ids.family(kept.atcf_id) != ids.ATCF and both.atcf_id:
        statements.append((Fact.ATCF_ID, both.atcf_id))
    if not kept.identity.names and (name := absorbed.name or absorbed.identity.own_id):
        statements.append((Fact.GIVEN_NAME, name))
    return statements


def _check_could_be_one(ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
    if ours.empty or theirs.empty:
        return
    [our_course] = courses(ours).values()
    [their_course] = courses(theirs).values()
    if doubt := matching.doubt(our_course, their_course):
        raise AmbiguousError(f"These may be two storms: {doubt}", "jumps", ("keep",))


def _count_replaced(before: pd.DataFrame, after: pd.DataFrame) -> int:
    """The real fixes that no longer stand as they were."""
    gone = before[~differences.among(before, after, FIX + differences.VALUES)]
    return int((gone["rank"] > Rank.LEAD_ZERO).sum())


def merge(desk: Desk, key: int, into: int, *, allow_jump: bool = False, author: str = "") -> Change:
    """Give all of one storm to another, which keeps its own id, name and working track."""
    if key == into:
        raise InputError("A storm cannot be merged into itself.")
    with desk.writing() as db:
        absorbed, kept = loading.kept(db, key), loading.kept(db, into)
        known = facts.load(db, [key, into])
        before, working = _fixes(db, kept)
        if not allow_jump:
            _check_could_be_one(before, _fixes(db, absorbed)[0])
        change = journal.begin(db, ChangeKind.MERGE, f"Merged {absorbed.title} into {kept.title}.", author, [key, into])
        facts.state(db, change.number, key, [(Fact.MERGED_INTO, into)])
        statements = known[into].keeping_track(working) + _inheritance(known[into], known[key], absorbed.storm)
        facts.state(db, change.number, into, statements)
        apart = loading.record(db, {each: str(each) for each in known}, known)
        journal.move(db, change.number, _rows(db, key), key, into)
        editing.contest_overruled(db, into, change.number, apart)
        after, _ = _fixes(db, kept)
        if replaced := _count_replaced(before, after):
            change = journal.reword(db, change, f"{change} That replaces {count(replaced, 'fix')} of {kept.title}.")
        listing.refresh(db, change.number, [key, into])
    return change
