"""The only place where the dashboard reaches the network, and only when the button is pressed."""

import time

import streamlit as st

from forecasting.api.fetching import kept_course
from forecasting.downloads import terms, wishes
from forecasting.downloads.fetching import Fetching, needs_terms
from forecasting.downloads.outcomes import Download, Status
from forecasting.reading.files import File
from forecasting.support.errors import InputError

from ...shell import access
from ...shell.messages import plain

_POLL_S = 0.5
_COLOURS = {Status.NEW: "green", Status.UNCHANGED: "green", Status.FAILED: "red", Status.NEEDS_TERMS: "orange"}


def _ask(key: str) -> None:
    with st.form("fetch", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            what = st.text_input(
                "What to fetch",
                placeholder="active",
                help="A live storm comes with its warning, its a-deck and the newest Weather Lab and ECMWF runs.",
                width=260,
            )
            pressed = st.form_submit_button("Fetch")
        st.caption(
            "Leave it empty for every active storm, or give a storm (SH012027, 01P), a season (2025) or ibtracs."
        )
        agreed = False
        if needs_terms():
            st.caption(f"{terms.SUMMARY} [Read the terms]({terms.ADDRESS}).")
            agreed = st.checkbox("I accept Google's terms for this desk: fetch Weather Lab too")
    if pressed:
        if isinstance(earlier := st.session_state.pop(key, None), Fetching):
            earlier.abandon()
        wanted = wishes.parse(what.strip() or "active")
        if agreed:
            terms.accept(access.author())
        st.session_state[key] = Fetching(wanted, kept_course)
        st.rerun()  # A run that ends at once clears the last preview from the page.


def _finish(key: str) -> None:
    try:
        st.session_state[key] = st.session_state[key].finish()
    except InputError as error:
        st.session_state[key] = error.with_traceback(None)
    st.rerun()


def _badge(title: str, status: Status | None) -> str:
    colour = _COLOURS.get(status, "gray") if status else "blue"
    return f":{colour}-badge[{title}: {status or 'waiting'}]"


@st.fragment(run_every=_POLL_S)
def _watch(key: str) -> None:
    if not isinstance(fetching := st.session_state.get(key), Fetching):
        return
    if fetching.advance():
        _finish(key)
    statuses = fetching.statuses()
    ended, waited_s = sum(status is not None for _, status in statuses), time.monotonic() - fetching.began
    st.progress(ended / len(statuses), f"Fetching: {ended} of {len(statuses)} feeds done after {waited_s:.0f} s")
    st.markdown(" ".join(_badge(title, status) for title, status in statuses))
    if st.button("Go on with what has come"):
        _finish(key)


def _report(found: Download) -> None:
    st.markdown(" ".join(_badge(each.feed, each.status) for each in found.outcomes))
    with st.expander("Each feed's file, or why it failed"):
        st.text("\n".join(map(str, found.outcomes)))
    if found.remark:
        st.info(plain(found.remark))


def show(key: str) -> list[File]:
    """The files that have come. Under `key`, the session holds the fetch in hand, or else how it ended."""
    _ask(key)
    match st.session_state.get(key):
        case Fetching():
            _watch(key)
        case InputError() as error:
            st.error(plain(error.problem))
        case Download() as found:
            _report(found)
            return found.files
    return []
