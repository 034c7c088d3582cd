"""Moving through a storm's fixes."""

import re
from bisect import bisect_right
from functools import partial

import streamlit as st

from forecasting.reading.parsing.times import utc
from forecasting.support.errors import InputError
from forecasting.support.wording import iso

from ...display import moment
from ...shell import state
from ...shell.messages import plain
from ...snapshots.case import Case
from ...snapshots.storm import Storm
from ...stepping import browser

_PLUS_READ_AS_SPACE = re.compile(r"(T[\d:.]+) (?=\d\d:?\d\d$)")


def _go_to(storm: Storm, stamp: str) -> None:
    """At a live storm's latest fix the view follows the storm, so that it moves on to a fix that the user adds."""
    state.put(at="" if storm.is_live and stamp == iso(storm.times[-1]) else stamp)


def stay_at(case: Case) -> None:
    """Acting on a start brings the storm up to date. If it has a newer fix, that is to be offered and not shown."""
    state.put(at=iso(case.time))
    st.session_state["opened at"] = case.storm.id, case.row


def _take_move(storm: Storm) -> bool:
    """Follow the browser to where it has stepped, and say whether that was news."""
    move = browser.told("controls", "move")
    if not move or move["id"] == st.session_state.get("move taken"):
        return False
    st.session_state["move taken"] = move["id"]
    if move["storm"] == storm.id == state.get("storm"):
        _go_to(storm, move["at"])
    return True


def _row_at(storm: Storm, written: str) -> tuple[int, str]:
    """The start that a time in the address stands for, and what is wrong if it is not exactly that one."""
    try:
        time = utc(_PLUS_READ_AS_SPACE.sub(r"\1+", written))
    except InputError as error:
        return storm.opening_row, f"The time in the address was not understood. {error.problem}"
    row = max(bisect_right(storm.times, time) - 1, 0)
    return row, "" if storm.times[row] == time else f"{storm.title} has no fix at {moment(time, True)}."


def _chosen_row(storm: Storm) -> int:
    if not (written := state.get("at")):
        return storm.opening_row
    row, problem = _row_at(storm, written)
    if problem:
        st.toast(plain(f"{problem} This is the forecast from {moment(storm.times[row], True)}."), duration="infinite")
    _go_to(storm, iso(storm.times[row]))
    return row


def pick_fix(storm: Storm) -> int:
    """Show the controls for stepping, and give the row of the start on screen."""
    row = _chosen_row(storm)
    stamp, labels = iso(storm.times[row]), {iso(each): moment(each) for each in storm.times}
    state.name_start(storm.id, stamp)
    data = {"storm": storm.id, "labels": labels, "at": stamp, "move": st.session_state.get("move taken")}
    browser.mount("controls", data, on_move_change=partial(_take_move, storm), on_redraw_change=lambda: None)
    if _take_move(storm):  # No callback runs for the first message after the server has restarted.
        st.rerun()
    return row


def warn_of_newer_fix(storm: Storm, row: int) -> bool:
    """A link or a reload reopens the forecast that was on screen, which a later fix may have superseded."""
    is_as_opened = st.session_state.setdefault("opened at", (storm.id, row)) == (storm.id, row)
    if not (is_as_opened and storm.is_live and row < len(storm.times) - 1):
        st.session_state["opened at"] = None  # Whoever has stepped back knows that they have.
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        shown, latest = moment(storm.times[row]), moment(storm.times[-1])
        st.warning(f"**There is a newer fix, at {latest}.** This is the earlier forecast, from {shown}.")
        st.button("Go to the latest", type="primary", on_click=partial(state.put, at=""))
    return True
