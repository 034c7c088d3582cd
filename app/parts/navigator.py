"""Choosing a storm, and moving through its fixes."""

import time

import streamlit as st

from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.errors import InputError
from forecasting.tracks import archive
from forecasting.wording import iso

from .. import state
from ..case import Storm
from ..display import moment, storm_label
from .messages import plain

FAMOUS = "2016041S14170"
"""Winston, the strongest storm to have struck Fiji."""
RECENT = 30
PLAY_S = 0.9


@st.cache_resource(max_entries=64, show_spinner=False)
def _load(desk: str, storm: str, agency: str, stamp: str) -> Storm:
    fixes = catalogue.track(Desk(), storm)
    return Storm.of(fixes, agency or None, on_desk=catalogue.on_desk(Desk(), fixes["storm"].iloc[0]))


def _storm(wanted: str) -> Storm:
    desk = Desk()
    storm = _load(str(desk.path), wanted, state.get("agency"), catalogue.stamp(desk, wanted))
    # The stamp is that of an id, so a storm that the address names in another way is fetched again.
    return storm if storm.id == wanted else _storm(storm.id)


def pick_storm() -> Storm:
    """The storm in the address, or else the latest on the desk, or else a famous one."""
    recent = catalogue.recent(Desk(), RECENT)
    labels = {storm: f"{storm_label(storm, name, season)} · desk" for storm, name, season in recent}
    default = next(iter(labels), FAMOUS)
    try:
        storm = _storm(state.get("storm", default))
    except InputError:
        st.toast(plain(f"There is no storm {state.get('storm')!r} here."))
        storm = _storm(default)
        state.put(at="")
    state.put(storm=storm.id)
    famous = {
        each: storm_label(each, name, each[:4])
        for each, name in sorted(archive.names().items(), key=lambda pair: pair[1])
    }
    labels = (
        {storm.id: storm_label(storm.id, storm.title * (storm.title != storm.id), storm.times[0].year)}
        | labels
        | famous
    )
    state.choose(
        st.selectbox,
        "Storm",
        "storm",
        list(labels),
        storm.id,
        clears=("at", "agency"),
        format_func=labels.get,
        label_visibility="collapsed",
        width=230,
    )
    return storm


def _step(stamps: list[str], opening: str, by: int) -> None:
    """From the view's present fix, not the one last drawn, so that quick clicks all count."""
    row = stamps.index(state.chosen("at", stamps, opening)) + by
    state.put(at=stamps[min(max(row, 0), len(stamps) - 1)])


def _toggle_play(stamps: list[str], row: int) -> None:
    playing = st.session_state["playing"] = not st.session_state.get("playing")
    if playing and row == len(stamps) - 1:
        state.put(at=stamps[0])


@st.fragment(run_every=PLAY_S)
def _player(following: str, drawn_at: float) -> None:
    if time.monotonic() - drawn_at > PLAY_S / 2:
        state.put(at=following)
        st.rerun()


def pick_fix(storm: Storm) -> int:
    labels = {iso(each): moment(each) for each in storm.times}
    stamps = list(labels)
    opening = stamps[storm.opening_row]
    row, last = stamps.index(state.chosen("at", stamps, opening)), len(stamps) - 1
    playing = st.session_state["playing"] = st.session_state.get("playing", False) and row < last
    st.button("‹ Earlier", on_click=_step, args=(stamps, opening, -1), disabled=row == 0)
    st.button("Later ›", on_click=_step, args=(stamps, opening, 1), disabled=row == last)
    st.button(
        "Pause" if playing else "Play",
        key="play",
        on_click=_toggle_play,
        args=(stamps, row),
        disabled=not last,
        width=64,
    )
    if last:
        state.choose(
            st.select_slider, "Start time", "at", stamps, opening, format_func=labels.get, label_visibility="collapsed"
        )
    else:
        st.space("stretch")
    if playing:
        with st.container(width=1):
            _player(stamps[row + 1], time.monotonic())
    return row
