"""The draft behind My forecast: on the desk, or for a bundled storm in this browser alone."""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from forecasting.api import browsing
from forecasting.desk import office
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change
from forecasting.issuing import drafts
from forecasting.issuing.drafts import Draft
from forecasting.own_forecast.carrying import Earlier
from forecasting.own_forecast.judgement import Judgement, Wind

from ...shell import access
from ...shell.messages import announce_change, own_changes
from ...snapshots.case import Case
from ..choosing import navigator

Contents = dict[tuple[str, int], str | Wind]
"""What boxes hold, by their part and lead. A wind that can be read is held with its unit."""


def _storm_key(case: Case) -> int | str:
    """A desk storm's id can change."""
    return case.storm.kept.entry.key if case.storm.kept else case.storm.id


def unapplied(case: Case) -> dict[pd.Timestamp, Contents]:
    """By the start of this storm, what this viewer has typed that is not in the draft."""
    return st.session_state.setdefault("unapplied typing", {}).setdefault(_storm_key(case), {})


def of_storm(case: Case) -> dict[pd.Timestamp, Draft]:
    if case.storm.kept:
        return case.storm.drafts
    return st.session_state.setdefault("practice drafts", {}).setdefault(case.storm.id, {})


def with_judgement(case: Case, judgement: Judgement) -> Case:
    return replace(case, judgement=judgement, aid=office.aid_name(Desk()))


@dataclass(frozen=True)
class Sheet:
    """The draft as it was drawn. A button acts on that, and not on what the rerun will find."""

    case: Case
    seen: Draft | None

    @property
    def judgement(self) -> Judgement:
        return self.seen.content.judgement if self.seen else Judgement()

    @property
    def key(self) -> str:
        """Names the boxes, which keep what was typed for as long as this draft is the one shown."""
        number, edition = self.seen and self.seen.number, st.session_state.get("draft edition")
        return f"{_storm_key(self.case)} {self.case.time} {number} {edition}"

    def set_aside(self, typed: Contents) -> None:
        """In place of what was unapplied at this start."""
        unapplied(self.case).pop(self.case.time, None)
        if typed:
            unapplied(self.case)[self.case.time] = typed

    def begin_afresh(self) -> None:
        """The boxes give up what was typed in them, and show this start's draft."""
        self.set_aside({})
        navigator.stay_at(self.case)
        st.session_state["draft edition"] = st.session_state.get("draft edition", 0) + 1
        st.session_state.pop("draft trouble", None)

    def save(self, judgement: Judgement) -> Change | None:
        """Gives the change to the desk, if there was one. To empty every box is to discard the draft."""
        if judgement == Judgement():
            self.discard()
            return None
        case, change = with_judgement(self.case, judgement), None
        browsing.check_draft(case.start, judgement, case.storm.factor)
        if judgement != self.judgement and (forecast := case.own_forecast):
            if case.storm.kept:
                change = drafts.save(Desk(), case.storm.kept.entry.key, forecast, self.seen, access.author())
                own_changes().add(change.number)
            else:
                content = Earlier.decoded(case.time, Earlier.encode(forecast))
                of_storm(case)[case.time] = Draft(0, content, "", pd.Timestamp.now("UTC"))
        self.begin_afresh()
        return change

    def discard(self) -> None:
        if self.seen and (kept := self.case.storm.kept):
            announce_change(drafts.discard(Desk(), kept.entry.key, self.case.fix, self.seen, access.author()))
        elif self.seen:
            of_storm(self.case).pop(self.case.time, None)
        self.begin_afresh()

    def reload(self) -> None:
        st.session_state.pop("snapshot", None)
        self.begin_afresh()
