"""The Units control."""

from contextlib import suppress
from functools import partial

import streamlit as st

from forecasting.desk import arranging
from forecasting.desk.database import Desk
from forecasting.tracks.units import LEAST_FACTOR, OVERALL_FACTOR, PER_KNOT, SCALES, local_scale

from ...display import Display
from ...shell import access, state
from ...shell.messages import attempt
from ...snapshots.storm import Storm

UNITS, PERIODS, BY_AREA = tuple(PER_KNOT), ("1-min", "10-min"), "By area"


def chosen_factor() -> float | None:
    """The 10-minute factor that this viewer is trying on the storm on screen."""
    with suppress(ValueError):
        if LEAST_FACTOR <= (factor := float(state.get("factor"))) <= 1:
            return factor
    return None


def for_track(last_lon: float, factor: float, given_unit: str = "kt") -> Display:
    """The user's choices. Where they chose no scale, a storm has that of the area in which its track ends."""
    scale = SCALES.get(state.get("scale")) or local_scale(last_lon)
    return Display(state.chosen("unit", UNITS, "kt"), state.get("period") == "10-min", scale, factor, given_unit)


def current(storm: Storm | None = None) -> Display:
    if storm is None or storm.observed.empty:
        return for_track(float("nan"), storm.factor if storm else OVERALL_FACTOR)
    return for_track(storm.observed["lon"].ffill().iloc[-1], storm.factor, storm.observed["unit"].iloc[-1])


def _keep_factor(key: int, factor: float | None) -> None:
    attempt(partial(arranging.set_factor, Desk(), key, factor, access.author()))
    state.put(factor="")


def _factor(storm: Storm) -> None:
    st.session_state["factor"] = trying = chosen_factor()
    st.number_input(
        "10-minute wind over 1-minute wind",
        LEAST_FACTOR,
        1.0,
        None,
        0.01,
        key="factor",
        placeholder=f"{storm.factor:g} for this storm",
        on_change=lambda: state.put(factor=round(st.session_state["factor"] or 0, 3) or ""),
        help="Agencies' winds average 0.88 of JTWC's west of 90°E, and 0.92 east of it. WMO's figure at sea is 0.93.",
    )
    if storm.kept and trying:
        st.button("Keep for this storm, for everyone", on_click=_keep_factor, args=(storm.kept.entry.key, trying))
    elif storm.kept and storm.kept.record.storms["factor"].notna().all():
        st.button("Go back to the usual factor", on_click=_keep_factor, args=(storm.kept.entry.key, None))


def control(storm: Storm | None = None) -> Display:
    display = current(storm)
    with st.popover("Units", key="units", on_change="rerun"):
        if st.session_state["units"]:
            state.choose(st.segmented_control, "Unit", "unit", UNITS, "kt", required=True)
            state.choose(st.segmented_control, "Averaging period", "period", PERIODS, "1-min", required=True)
            state.choose(st.radio, "Category scale", "scale", (BY_AREA, *SCALES), BY_AREA)
            if storm:
                _factor(storm)
    return display
