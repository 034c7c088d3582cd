"""The Options menu: the method, the aids, whose fixes, and unsaved trials."""

from dataclasses import replace
from typing import Any

import streamlit as st

from forecasting import methods
from forecasting.api.browsing import Recipe, Trial
from forecasting.guidance.votes import BY_CHOICE
from forecasting.tracks.selection import agency_label
from forecasting.tracks.units import MAX_SHEAR_KT, MAX_WIND_KT

from ...display import METHOD_NAMES, Display
from ...shell import state
from ...snapshots.case import Case

AUTOMATIC = "automatic"
_SEPARATOR = "|"


def recipe() -> Recipe:
    method = state.chosen("method", methods.ALL, AUTOMATIC)
    without = tuple(filter(None, state.get("without").split(_SEPARATOR)))
    return Recipe(None if method == AUTOMATIC else method, without=without)


def trial(case: Case) -> Trial | None:
    """A trial belongs to one storm and time."""
    storm, time, tried = st.session_state.get("trial") or (None, None, Trial())
    return tried if (storm, time) == (case.storm.id, case.time) and tried != Trial() else None


def _leave_out(case: Case) -> None:
    start = case.start
    counted = (start.votes.weight > 0) | (start.votes.reason == BY_CHOICE) | (start.runs.name == start.track_source[0])
    if not (families := sorted({*start.runs.facts("family")[counted], *case.recipe.without})):
        return
    st.session_state["without"] = list(case.recipe.without)
    st.multiselect(
        "Leave out",
        families,
        key="without",
        placeholder="No model is left out",
        on_change=lambda: state.put(without=_SEPARATOR.join(st.session_state["without"])),
    )


def _try(case: Case, field: str, label: str, least: float, most: float, per_knot: float = 1) -> None:
    key, tried = f"trial {field}", trial(case) or Trial()

    def keep() -> None:
        value: Any = None if st.session_state[key] is None else st.session_state[key] / per_knot
        st.session_state["trial"] = case.storm.id, case.time, replace(tried, **{field: value})

    st.session_state[key] = None if (value_kt := getattr(tried, field)) is None else round(value_kt * per_knot, 1)
    st.number_input(
        label,
        least,
        float(int(most * per_knot)),
        None,
        5.0,
        "%g",
        key=key,
        on_change=keep,
        placeholder="It is not saved",
    )


def menu(case: Case, display: Display) -> None:
    labels = {AUTOMATIC: "All the evidence"} | METHOD_NAMES
    state.choose(st.selectbox, "Method", "method", list(labels), AUTOMATIC, format_func=labels.get)
    _leave_out(case)
    if len(case.storm.track_ends) > 1:
        agencies = [agency_label(agency) for agency in case.storm.track_ends]
        state.choose(st.selectbox, "Look at whose fixes", "agency", agencies, agency_label(case.storm.agency))
    _try(case, "wind_kt", f"Try another present wind ({display.label})", 0.1, MAX_WIND_KT, display.per_knot)
    if case.method not in methods.BASELINES:
        _try(case, "shear_kt", "Try another present shear (kt)", 0.0, MAX_SHEAR_KT)
        _try(case, "later_shear_kt", "What if the shear reaches this in a day? (kt)", 0.0, MAX_SHEAR_KT)
