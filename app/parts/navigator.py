"""Moving through a storm's fixes."""

import time
from dataclasses import dataclass

import streamlit as st

from forecasting.wording import iso

from .. import state
from ..display import moment
from ..storm import Storm

PLAY_S = 0.9


@dataclass(frozen=True)
class _Fixes:
    stamps: list[str]
    opening: str
    live: bool

    @property
    def row(self) -> int:
        """The view's present fix, not the one last drawn, so that quick clicks all count."""
        return self.stamps.index(state.chosen("at", self.stamps, self.opening))

    def go_to(self, row: int) -> None:
        """At a live storm's latest fix the view follows the storm, so that a reload shows a colleague's newer one."""
        last = len(self.stamps) - 1
        state.put(at="" if row >= last and self.live else self.stamps[min(max(row, 0), last)])

    def step(self, by: int) -> None:
        self.go_to(self.row + by)


def _toggle_play(fixes: _Fixes) -> None:
    playing = st.session_state["playing"] = not st.session_state.get("playing")
    if playing and fixes.row == len(fixes.stamps) - 1:
        fixes.go_to(0)


@st.fragment(run_every=PLAY_S)
def _player(fixes: _Fixes, drawn_at: float) -> None:
    if time.monotonic() - drawn_at > PLAY_S / 2:
        fixes.step(1)
        st.rerun()


def pick_fix(storm: Storm) -> int:
    labels = {iso(each): moment(each) for each in storm.times}
    fixes = _Fixes(list(labels), iso(storm.times[storm.opening_row]), storm.is_live)
    row, last = fixes.row, len(labels) - 1
    playing = st.session_state["playing"] = st.session_state.get("playing", False) and row < last
    st.button("‹ Earlier", on_click=fixes.step, args=(-1,), disabled=row == 0)
    st.button("Later ›", on_click=fixes.step, args=(1,), disabled=row == last)
    st.button(
        "Pause" if playing else "Play", key="play", on_click=_toggle_play, args=(fixes,), disabled=not last, width=64
    )
    if last:
        st.session_state["start time"] = fixes.stamps[row]
        st.select_slider(
            "Start time",
            fixes.stamps,
            format_func=labels.__getitem__,
            key="start time",
            on_change=lambda: fixes.go_to(fixes.stamps.index(st.session_state["start time"])),
            label_visibility="collapsed",
        )
    else:
        st.space("stretch")
    if playing:
        with st.container(width=1):
            _player(fixes, time.monotonic())
    return row
