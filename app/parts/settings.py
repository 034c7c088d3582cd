"""The Units control."""

from contextlib import suppress

import streamlit as st

from forecasting.tracks.units import LEAST_FACTOR, SCALES, local_practice

from .. import state
from ..display import Display

UNITS, PERIODS, BY_AREA = ("kt", "km/h", "m/s"), ("1-min", "10-min"), "By area"


def current(lon: float = float("nan")) -> Display:
    """The user's choices, and where there are none the practice at this longitude."""
    scale, factor = local_practice(lon)
    with suppress(ValueError):
        factor = chosen if LEAST_FACTOR <= (chosen := float(state.get("factor"))) <= 1 else factor
    return Display(
        state.chosen("unit", UNITS, "kt"),
        state.get("period") == "10-min",
        SCALES.get(state.get("scale"), scale),
        factor,
    )


def control(lon: float = float("nan")) -> Display:
    display = current(lon)
    with st.popover(display.label, key="units", on_change="rerun"):
        if st.session_state["units"]:
            state.choose(st.segmented_control, "Unit", "unit", UNITS, "kt", required=True)
            state.choose(st.segmented_control, "Averaging period", "period", PERIODS, "1-min", required=True)
            state.choose(st.radio, "Category scale", "scale", (BY_AREA, *SCALES), BY_AREA)
            st.session_state["factor"] = display.factor
            st.number_input(
                "10-minute wind over 1-minute wind",
                LEAST_FACTOR,
                1.0,
                step=0.01,
                key="factor",
                on_change=lambda: state.put(factor=round(st.session_state["factor"], 3)),
                help=(
                    "Agencies' winds average 0.88 of JTWC's west of 90°E, and 0.92 east of it. WMO's figure "
                    "at sea is 0.93."
                ),
            )
    return display
