"""Issuing the forecast on screen to the desk's ledger."""

import pandas as pd
import streamlit as st

from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry, StormState
from forecasting.issuing import aid_names, ledger
from forecasting.support.errors import InputError

from ...display import moment
from ...shell import access
from ...shell.messages import own_changes, plain
from ...snapshots.case import Case
from ...snapshots.storm import Storm
from ..choosing import navigator
from ..desk.ledger import marks, method_name
from ..my_forecast.draft import unapplied


def _later_fix(case: Case, entry: Entry) -> pd.Timestamp | None:
    """The desk's last fix, on any track, if it comes after this start. The page may not have shown it yet."""
    storm, now = case.storm, catalogue.entry(Desk(), entry.key)
    if now and now != entry and now.state == StormState.KEPT:
        storm = Storm.on_desk(catalogue.kept(Desk(), entry.key))
    typed = storm.observed.loc[storm.observed["edited"], "time"]
    last = max([case.time, *storm.track_ends.values(), *typed])
    return last if last > case.time else None


def _warn_of_hindsight(case: Case, entry: Entry) -> bool:
    """Says whether there was cause."""
    if later := _later_fix(case, entry):
        st.warning(
            f"The desk has a later fix, at {moment(later)}. "
            f"A forecast that is issued now from {moment(case.time)} is marked as hindsight."
        )
    return later is not None


def _issue(case: Case, entry: Entry, is_warned: bool) -> None:
    """A callback, so that it is the forecast on screen that is issued, whatever the desk now holds."""
    try:
        if not is_warned and _later_fix(case, entry):
            raise InputError("Nothing was issued, because a later fix has just come. See the warning under Export.")
        issued = ledger.issue(Desk(), entry.key, case.forecast, case.storm.observed, entry.change, access.author())
    except InputError as error:
        st.session_state["refusal"] = error.problem
    else:
        own_changes().add(issued.change)
        navigator.stay_at(case)
        st.session_state["just issued"] = issued


def _button(case: Case, entry: Entry, earlier: pd.DataFrame) -> None:
    is_own = case.judgement is not None
    first = "Issue my forecast" if is_own else "Issue to the desk"
    with st.container():  # Full or empty, so that the button keeps its place.
        is_warned = _warn_of_hindsight(case, entry)
        if case.time in unapplied(case):
            st.warning("What you last typed in My forecast is not applied, so it is not in this forecast.")
    st.button(
        "Issue an amendment" if (earlier["own"] == is_own).any() else first,
        disabled=is_own and not case.aid,
        key="issue",
        type="primary",
        width="stretch",
        help=f"Keep this forecast from {moment(case.time)} in the ledger, to be scored on the Skill page.",
        on_click=_issue,
        args=(case, entry, is_warned),
    )


def _show_issued(earlier: pd.DataFrame) -> None:
    if (issued := st.session_state.pop("just issued", None)) and (issued.outdated or issued.hindsight):
        st.warning(plain(str(issued)))
    for _, row in earlier.iterrows():
        by = f" by {row['author']}" if row["author"] else ""
        marked = f" {marks(row)}." if marks(row) else ""
        st.success(plain(f"{method_name(row['method'])} issued at {moment(row['saved_at'])}{by}.{marked}"))


def show(case: Case) -> None:
    if case.storm.kept is None:
        st.caption("Forecasts can be issued only on the desk's own storms.")
        return
    issues = ledger.issues(Desk(), case.storm.kept.entry.key)
    earlier = issues[(issues["base_time"] == case.time) & ~issues["withdrawn"]]
    _button(case, case.storm.kept.entry, earlier)
    _show_issued(earlier)


def _keep_aid_name() -> None:
    try:
        aid_names.choose(Desk(), st.session_state["aid name"])
    except InputError as error:
        st.session_state["aid name refused"] = error.problem


def ask_for_aid_name(case: Case) -> None:
    """Asked for once. After that it is out of the way, but can be changed."""
    with st.expander(f"Aid name: {case.aid}") if case.aid else st.container(), st.form("aid naming", border=False):
        label = "Your office's aid name, in four characters"
        st.text_input(label, max_chars=4, key="aid name", placeholder=case.aid or "such as VMGD")
        st.form_submit_button("Keep for the office", on_click=_keep_aid_name)
    if problem := st.session_state.pop("aid name refused", None):
        st.error(plain(problem))
