"""Random days of work by two people, checked after each step against the model of the rules."""

import tempfile
from collections import defaultdict
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import forecasting
from forecasting.desk import arranging, catalogue, editing, journal
from forecasting.desk.database import Desk
from forecasting.issuing import ledger
from forecasting.tracks.conflicts import Cause, Version
from forecasting.tracks.in_force import in_force
from tests.desk.helpers import at, carq, deck, warning
from tests.desk.model import CARQ, TRACK, WARNING, Edit, Model, Report
from tests.samples import csv

STEPS, AGENCIES, LON = range(4), ("JTWC", "FMS"), 170.0
STEP_AT = {at(step): step for step in STEPS}
numbers, people, picks = st.sampled_from([7, 8]), st.sampled_from(["ana", "ben"]), st.integers(0, 99)
steps = st.sampled_from([1, 1, 1, 2, 3])  # Mostly one fix, so that people and files meet.
values = st.fixed_dictionaries({"lat": st.sampled_from([-12.0, -12.5]), "wind": st.sampled_from([40, 50, 60, 70])})
kinds = st.sampled_from(["deck", "deck with a gap", "warning", "carq", "table", "second agency"])
MAKERS = {
    "deck": (TRACK, deck),
    "deck with a gap": (TRACK, deck),
    "warning": (WARNING, warning),
    "carq": (CARQ, carq),
    "table": (TRACK, lambda frame, number: csv(frame.assign(storm=f"SH{number:02d}2027"))),
    "second agency": (TRACK, lambda frame, number: csv(frame.assign(storm=f"SH{number:02d}2027", agency="FMS"))),
}


def listed(record):
    fixes = in_force(record, with_removed=True)
    return {(row.agency, STEP_AT[row.time]): Version.of(row) for row in fixes.itertuples()}


class Office(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.patch = tempfile.TemporaryDirectory(), pytest.MonkeyPatch()
        self.patch.setenv("CYCLOCAST_HOME", self.folder.name)
        self.model, self.home, self.key = Model(), {7: 7, 8: 8}, {}
        self.undoable, self.issued, self.merged, self.lost_track = [], [], None, set()
        self.settled = defaultdict(list)
        self.loaded = {}

    def teardown(self):
        self.patch.undo()
        self.folder.cleanup()

    @property
    def last(self):
        return catalogue.last_change(Desk())[0]

    @property
    def storms(self):
        return sorted(set(self.home.values()))

    def look(self, storm):
        """The storm and its fixes, loaded again only once it has changed."""
        entry = catalogue.entry(Desk(), self.key[storm])
        if entry not in self.loaded:
            found = catalogue.kept(Desk(), entry.key)
            self.loaded[entry] = found, listed(found.record)
        return self.loaded[entry]

    def conflicts(self):
        return [(storm, each) for storm in self.storms for each in self.look(storm)[0].conflicts]

    def save(self, number, kind, end, said):
        chosen = {"warning": [end], "deck with a gap": [0, 2, 3]}.get(kind, range(end + 1))
        fixes, (rank, make) = dict.fromkeys(chosen, said), MAKERS[kind]
        frame = pd.DataFrame({"time": map(at, chosen), "lat": said["lat"], "lon": LON, "wind_kt": said["wind"]})
        file, storm, before = make(frame, number), self.home[number], self.last
        shown = forecasting.import_files(file, dry_run=True)
        assert self.last == before
        was = self.look(storm)[1] if storm in self.key else {}
        assert forecasting.import_files(file).sentences() == shown.sentences()
        self.key.setdefault(storm, catalogue.on_desk(Desk(), shown.storms[0]).key)
        found, now = self.look(storm)
        assert (found.entry.storm, now) == (shown.storms[0], listed(shown.after))
        assert {each.mark for each in shown.conflicts} <= {each.mark for each in found.conflicts}
        was, now = ({fix for fix, version in each.items() if not version.removed} for each in (was, now))
        assert (shown.added, shown.withdrawn) == (len(now - was), len(was - now))
        agency = "FMS" if kind == "second agency" else "JTWC"
        self.model.reports.append(Report(before + 1, storm, agency, rank, make is deck, fixes))
        if shown.new_reports.empty:  # The desk may skip a file only if it would make no difference.
            self.in_force_is_as_the_rules_say()
            self.model.reports.pop()
        else:
            self.undoable.append(before + 1)
        return agency

    @initialize(first=kinds, second=kinds, said=values)
    def begin(self, first, second, said):
        for number, kind in ((7, first), (8, second)):
            self.model.choices.append((0, number, self.save(number, kind, 0 if kind == "warning" else 2, said)))
        self.undoable.clear()
        self.views = dict.fromkeys(("ana", "ben"), self.last)

    @rule(number=numbers, kind=kinds, end=steps, said=values)
    def import_a_file(self, number, kind, end, said):
        self.save(number, kind, end, said)

    @rule(
        number=numbers,
        who=people,
        reloads=st.booleans(),
        agency=st.sampled_from([None, None, *AGENCIES]),
        step=steps,
        said=values,
        part=st.sampled_from(["wind", "wind", "lat", "removed"]),
    )
    def edit(self, number, who, reloads, agency, step, said, part):
        storm = self.home[number]
        fixes, agencies = self.look(storm)[1], [agency, self.model.working(storm), *AGENCIES]
        agency = next(each for each in agencies if any(own == each for own, _ in fixes))
        if reloads:
            self.views[who] = self.last
        standing, how = fixes.get((agency, step)), {"agency": agency, "seen": self.views[who], "author": who}
        if standing and part == "removed":
            typed = {"removed": not standing.removed}
            done = editing.set_fix_removed(Desk(), self.key[storm], at(step), typed["removed"], **how)
        else:
            typed = {part: said[part]} if standing else said
            version = Version(said["lat"], LON, said["wind"], "kt", 1)
            done = editing.set_fix(Desk(), self.key[storm], at(step), version, typed, **how)
            typed = typed | ({"removed": False} if standing and standing.removed else {})
            typed |= {} if standing else {"lon": LON}
        assert done.contested == self.model.type_in(done.change.number, storm, agency, step, typed, how["seen"])
        self.undoable.append(done.change.number)

    @rule(number=numbers, step=steps, first=values, second=values, part=st.sampled_from(["wind", "lat", "removed"]))
    def both_edit_at_once(self, number, step, first, second, part):
        self.views["ben"] = self.last
        self.edit(number, "ana", True, None, step, first, "wind")
        self.edit(number, "ben", False, None, step, second, part)

    @precondition(lambda self: self.conflicts())
    @rule(pick=picks, accept=st.booleans())
    def settle(self, pick, accept):
        storm, conflict = self.conflicts()[pick % len(self.conflicts())]
        change = editing.settle(Desk(), self.key[storm], conflict, accept=accept).number
        fix, taken = (conflict.agency, STEP_AT[conflict.time]), {}
        if accept and conflict.cause == Cause.WITHDRAWAL:
            taken = dict.fromkeys(("lat", "lon", "wind", "removed"))
        elif accept:
            taken, files = (
                {part: getattr(conflict.rival, part) for part in conflict.parts},
                self.model.files(storm, *fix),
            )
            reported = {"removed": False} | files[-1].fixes[fix[1]] if files else {}
            if conflict.cause == Cause.FILE and taken.items() <= reported.items():
                taken = dict.fromkeys(taken)
        self.model.edits.append(Edit(change, storm, *fix, taken, change))
        self.settled[fix].append(change)
        assert conflict.mark not in {each.mark for each in self.look(storm)[0].conflicts}
        self.undoable.append(change)

    @rule(number=numbers, agency=st.sampled_from(AGENCIES))
    def choose_a_track(self, number, agency):
        if agency in self.agencies(storm := self.home[number]):
            self.undoable.append(arranging.choose_track(Desk(), self.key[storm], agency).number)
            self.model.choices.append((self.undoable[-1], storm, agency))

    def agencies(self, storm):
        return {agency for (agency, _), version in self.look(storm)[1].items() if not version.removed}

    @precondition(lambda self: len(self.storms) == 2)
    @rule(number=numbers, regretted=st.booleans())
    def merge(self, number, regretted):
        into = 15 - number
        change = arranging.merge(Desk(), self.key[number], self.key[into]).number
        if regretted:
            journal.undo(Desk(), change)
            return
        self.home[number], self.merged = into, change
        self.origin = {each.change: each.storm for each in self.model.edits}
        for rows in (self.model.reports, self.model.edits):
            rows[:] = [replace(row, storm=into) for row in rows]
        # What is undone under a merge may uncover a clash that nobody was shown.
        self.undoable = [each for each in self.undoable if each not in self.origin]

    @precondition(lambda self: self.undoable)
    @rule(pick=picks)
    def undo(self, pick):
        change = self.undoable.pop(-1 - pick % len(self.undoable))
        journal.undo(Desk(), change)
        self.model.undone.add(change)

    @precondition(lambda self: len(self.issued) < 2)
    @rule(number=numbers)
    def issue(self, number):
        forecasting.issue(f"SH{number:02d}2027", method="persistence")
        self.issued.append(self.ledger()[-1])

    def ledger(self):
        columns = ["number", "base_time", "agency", "wind_kt", "hindsight", "inputs", "outlook", "baselines"]
        return ledger.issues(Desk())[columns].to_numpy().tolist()

    @invariant()
    def in_force_is_as_the_rules_say(self):
        for storm in self.storms:
            fixes = self.look(storm)[1]
            expected = {(agency, step): self.model.fix(storm, agency, step) for agency in AGENCIES for step in STEPS}
            assert set(fixes) == {fix for fix, parts in expected.items() if parts}
            for fix, version in fixes.items():
                assert {part: getattr(version, part) for part in expected[fix]} == expected[fix]

    @invariant()
    def the_working_track_changes_only_by_choice(self):
        working = catalogue.desk_storms(Desk()).set_index("key")["agency"]
        for storm in self.storms:
            if self.model.working(storm) not in self.agencies(storm):
                self.lost_track.add(storm)
            assert storm in self.lost_track or working[self.key[storm]] == self.model.working(storm)

    def knowingly_replaced(self, edit, part):
        def could_see(later):
            return (
                not self.merged or later.change > self.merged or self.origin[later.change] == self.origin[edit.change]
            )

        return any(
            (later.storm, later.agency, later.step) == (edit.storm, edit.agency, edit.step)
            and later.change > edit.change
            and later.seen >= edit.change
            and (part in later.values or later.change in self.settled[edit.agency, edit.step])
            and could_see(later)
            for later in self.model.edits
        )

    @invariant()
    def no_hand_edit_is_lost(self):
        for storm in self.storms:
            found, fixes = self.look(storm)
            for edit in self.model.live(self.model.edits, storm):
                fix = edit.agency, edit.step
                shown = [each.rival for each in found.conflicts if (each.agency, STEP_AT[each.time]) == fix]
                for part, value in edit.values.items():
                    accounts = [getattr(each, part) for each in (fixes.get(fix), *shown) if each]
                    assert value is None or value in accounts or self.knowingly_replaced(edit, part), (edit, part)

    @invariant()
    def a_later_file_that_disagrees_is_shown(self):
        disputed = {(storm, each.agency, STEP_AT[each.time]) for storm, each in self.conflicts()}
        for place in {(each.storm, each.agency, each.step) for each in self.model.edits}:
            if (files := self.model.files(*place)) and not self.settled[place[1:]]:
                reported = {"removed": False, "lon": LON} | files[-1].fixes[place[2]]
                removed = self.model.fix(*place)["removed"]
                for part, edit in self.model.by_hand(*place).items():
                    differs = edit.values[part] != reported[part] and (part == "removed" or not removed)
                    assert place in disputed or not (differs and files[-1].change > edit.seen)

    @invariant()
    def issued_forecasts_never_change(self):
        assert self.ledger() == self.issued


TestOffice = Office.TestCase
TestOffice.settings = settings(max_examples=5, stateful_step_count=14)
