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
HAS_STAGED = "has staged"
"""Marks a visit that has had its first chart."""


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


def _sent(frame: Frame) -> dict[str, Any]:
    return {"html": frame.html, "figures": frame.figures}


def _parcel(reel: Reel) -> dict[str, Any]:
    request = browser.told("stage", "request")
    answered = request.get("id")
    if request.get("edition") != reel.edition:
        request = {}
    answers = _frames(reel, request)
    frames = {stamp: frame for stamp, frame in answers.items() if frame}
    traces = {name: trace for frame in frames.values() for name, trace in frame.traces.items()}
    return {
        "answered": answered,  # So that no two parcels are alike, and the browser notices each.
        "refused": [stamp for stamp in answers if stamp not in frames],
        "frames": {stamp: _sent(frame) for stamp, frame in frames.items()},
        "traces": {name: trace for name, trace in traces.items() if name not in request.get("traces", ())},
    }


def _first_parcel(sketch: Frame) -> dict[str, Any]:
    """The browser shows the sketch, and meanwhile asks for the whole frame as it would for any other."""
    return {"refused": [], "frames": {}, "sketch": _sent(sketch), "traces": sketch.traces}


@st.fragment
def _stage(reel: Reel, move: str | None, is_stepped: bool) -> None:
    if move != st.session_state.get("move taken"):
        st.rerun()  # A step came in one message with a request for frames, and the whole page must follow it.
    sketch, stamp = st.session_state.pop("sketch", None), iso(reel.case.time)
    parcel = _first_parcel(sketch) if sketch else _parcel(reel)
    if stamp in parcel["refused"]:
        st.rerun()  # The page says why the sketch cannot be completed.
    page = {"storm": reel.case.storm.id, "at": stamp, "edition": reel.edition, "move": move, "isStepped": is_stepped}
    plotting = {"plotly": browser.plotly_path(), "config": CONFIG}
    browser.mount("stage", page | plotting | parcel, on_request_change=lambda: None)


def stage(reel: Reel, *, is_stepped: bool) -> None:
    """The headline and the charts. Draw them last: their arrival tells the browser that the page is up to date."""
    is_first = HAS_STAGED not in st.session_state
    st.session_state[HAS_STAGED] = True
    # Either is made here, since a fragment would keep an InputError from the page, which explains it.
    if is_first and is_stepped and not reel.is_built:
        st.session_state["sketch"] = reel.sketch()
    else:
        st.session_state["sketch"] = None
        reel.frame(reel.case.row)
    # Drawing the page never waits for other starts. The browser asks for them again afterwards.
    st.session_state["request answered"] = browser.told("stage", "request").get("id")
    _stage(reel, st.session_state.get("move taken"), is_stepped)
