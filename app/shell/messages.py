"""Showing text and figures. Streamlit reads Markdown almost everywhere, and users' text must stay text."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from forecasting.desk.journal import UNDOABLE, Change
from forecasting.support.errors import InputError
from forecasting.support.progress import Progress

from ..figures.base import CONFIG, alt_text
from ..markup.elements import unseen


def plain(text: str) -> str:
    """Markdown that shows as exactly this text."""
    text = re.sub(r"[\\`*_\[\]<>!$~#|&]", r"\\\g<0>", text)
    # Bare links, emoji, icons and dashes are found after escapes are read, so an invisible joiner parts them.
    text = re.sub(r"(?<=:)(?=[^\s\d])|(?<=www)(?=\.)|(?=@)|(?<=\s-)(?=-\s)", "\u2060", text)
    return re.sub(r"\n\s*", "  \n", text)


def chart(figure: go.Figure, key: str, **settings: Any) -> Any:
    st.html(unseen(alt_text(figure)))
    return st.plotly_chart(figure, key=key, config=CONFIG, **settings)


@contextmanager
def explained() -> Iterator[None]:
    """Show bad input where it arose, and carry on with the page."""
    try:
        yield
    except InputError as error:
        st.error(plain(error.problem))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place, shown = st.empty(), set()

    def report(task: str, done: int, total: int | None) -> None:
        step = min(20 * done // total, 20) if total else 0
        if (task, step) not in shown:
            shown.add((task, step))
            place.progress(step / 20, plain(task))

    try:
        yield report
    finally:
        place.empty()


def announce(text: str) -> None:
    """A message that outlives the rerun which follows a change."""
    st.session_state["announcement"] = text


def own_changes() -> set[int]:
    """The numbers of the changes that were made from this browser."""
    return st.session_state.setdefault("own changes", set())


def announce_change(change: Change, more: str = "") -> None:
    """Say what was done, and offer to undo it, until the next thing that the user does."""
    own_changes().add(change.number)
    st.session_state["last change"] = change, more


def attempt(action: Callable[[], Change]) -> None:
    """For a button's callback, which acts on what was drawn with the button and not on what the rerun will find."""
    try:
        announce_change(action())
    except InputError as error:
        st.session_state["refusal"] = error.problem
        st.session_state.pop("snapshot", None)  # It was refused because the desk had changed, so show how.


def show_announcements(undo: Callable[[int], Change]) -> None:
    # One container, full or empty, so that what follows keeps its place and its menus stay open.
    with st.container(key="announcements"):
        if text := st.session_state.pop("announcement", None):
            st.toast(plain(text))
        if refusal := st.session_state.pop("refusal", None):
            st.error(plain(refusal))
        change, more = st.session_state.pop("last change", (None, ""))
        if change:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.success(plain(f"{change}{more}"))
                if change.kind in UNDOABLE:
                    st.button(
                        "Undo", key=f"undo {change.number}", on_click=attempt, args=(partial(undo, change.number),)
                    )
