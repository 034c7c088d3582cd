"""Sending a browser the frames that it asks for. frames.js is the other end."""

import time
from typing import Any

import streamlit as st

from forecasting.support.errors import InputError
from forecasting.support.wording import iso

from ..figures.base import CONFIG
from . import browser
from .frames import Frame, Reel

BATCH_S = 0.1
"""After this long, the frames that are ready go out, and the browser asks again for the rest."""


def _batch(reel: Reel, wanted: list[str]) -> dict[str, Frame | None]:
    """None is for a start that cannot be forecast. The page says why if the user steps to it."""
    rows = {iso(start): row for row, start in enumerate(reel.case.storm.times)}
    frames: dict[str, Frame | None] = {}
    began = time.monotonic()
    for stamp in filter(rows.__contains__, wanted):
        try:
            frames[stamp] = reel.frame(rows[stamp])
        except InputError:
            frames[stamp] = None
        if time.monotonic() - began > BATCH_S:
            break
    return frames


def _frames(reel: Reel, request: dict[str, Any]) -> dict[str, Frame | None]:
    """Those of a new request, or else the one on screen if the browser lacks it."""
    is_new = request.get("id") != st.session_state.get("request answered")
    st.session_state["request answered"] = request.get("id")
    if request and is_new:
        return _batch(reel, request["wanted"])
    stamp = iso(reel.case.time)
    return {} if stamp in request.get("held", ()) else {stamp: reel.frame(reel.case.row)}


def _parcel(reel: Reel) -> dict[str, Any]:
    request = browser.told("stage", "request")
    answered = request.get("id")
    if request.get("edition") != reel.edition:
        request = {}
    answers, held_traces = _frames(reel, request), request.get("traces", ())
    frames = {stamp: frame for stamp, frame in answers.items() if frame}
    return {
        "edition": reel.edition,
        "answered": answered,  # So that no two parcels are alike, and the browser notices each.
        "refused": [stamp for stamp in answers if stamp not in frames],
        "frames": {stamp: {"html": frame.html, "figures": frame.figures} for stamp, frame in frames.items()},
        "traces": {
            name: trace for frame in frames.values() for name, trace in frame.traces.items() if name not in held_traces
        },
    }


@st.fragment
def _stage(reel: Reel, move: str | None, is_stepped: bool) -> None:
    if move != st.session_state.get("move taken"):
        st.rerun()  # A step came in one message with a request for frames, and the whole page must follow it.
    page = {"storm": reel.case.storm.id, "at": iso(reel.case.time), "move": move, "isStepped": is_stepped}
    plotting = {"plotly": browser.plotly_path(), "config": CONFIG}
    browser.mount("stage", page | plotting | _parcel(reel), on_request_change=lambda: None)


def stage(reel: Reel, *, is_stepped: bool) -> None:
    """The headline and the charts. Draw them last: their arrival tells the browser that the page is up to date."""
    reel.frame(reel.case.row)  # A fragment would keep an InputError from the page, which explains it.
    # Drawing the page never waits for other starts. The browser asks for them again afterwards.
    st.session_state["request answered"] = browser.told("stage", "request").get("id")
    _stage(reel, st.session_state.get("move taken"), is_stepped)
