"""The Forecast page."""

import streamlit as st

from forecasting import methods
from forecasting.prediction.predict import Forecast
from forecasting.tracks.selection import agency_label
from forecasting.tracks.units import MAX_WIND_KT

from .. import markup, state
from ..case import Case
from ..display import METHOD_NAMES, Display, percent
from ..figures.intensity import intensity_chart
from ..figures.maps import track_map
from ..parts import editor, exporter, navigator, settings
from ..parts.messages import chart


def _options(case: Case, display: Display) -> None:
    state.choose(st.selectbox, "Method", "method", methods.ALL, methods.DEFAULT, format_func=METHOD_NAMES.get)
    if len(case.storm.agencies) > 1:
        agencies = [agency_label(agency) for agency in case.storm.agencies]
        state.choose(st.selectbox, "Whose fixes", "agency", agencies, agency_label(case.storm.agency))

    def keep() -> None:
        wind = st.session_state["trial wind"]
        st.session_state["trial"] = wind and (case.storm.id, case.time, wind / display.per_knot)

    trial = _trial(case)
    st.session_state["trial wind"] = trial and float(display.wind(trial.starts.wind_kt[0]))
    label, top = f"Try another present wind ({display.label})", float(display.wind(MAX_WIND_KT))
    st.number_input(label, 1.0, top, None, 5.0, "%g", key="trial wind", on_change=keep, placeholder="It is not saved")


def _trial(case: Case) -> Forecast | None:
    storm, time, wind_kt = st.session_state.get("trial") or (None, None, None)
    return case.if_wind_were(wind_kt) if wind_kt and (storm, time) == (case.storm.id, case.time) else None


def _describe(trial: Forecast, display: Display) -> None:
    present, peak = display.text(trial.starts.wind_kt[0]), display.text(trial.outlook.median_kt.max())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(
            f"Trial, not saved: from {present} {display.label} the forecast's highest wind is {peak}, and "
            f"the chance of rapid intensification is {percent(trial.outlook.p_rapid[0, 0])}."
        )
        st.button("End trial", on_click=lambda: st.session_state.pop("trial", None))


def outlook(case: Case, display: Display, trial: Forecast | None = None) -> None:
    st.html(markup.headline(case, display))
    left, right = st.columns([2, 1])
    with left:
        chart(intensity_chart(case, display, trial=trial), "intensity")
    st.html(markup.basis(case, display))
    if trial:
        _describe(trial, display)
    details = markup.details(case, display)
    # The map goes last, so that the browser draws the forecast without waiting for it.
    figure = track_map(case, display)
    st.html(details)
    with right:
        if figure:
            chart(figure, "map")
        else:
            st.info("This fix has no position, so there is no map.")


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        storm = navigator.pick_storm()
        case = Case(storm, navigator.pick_fix(storm), state.chosen("method", methods.ALL, methods.DEFAULT))
        display = settings.control(storm.starts.windows.lon[case.row, 0])
        with st.popover("Options", key="options", on_change="rerun"):
            if st.session_state["options"]:
                _options(case, display)
        if storm.on_desk and st.button("Add fix"):
            st.session_state["playing"] = False
            editor.edit(storm, display)
        with st.popover("Export", key="export", on_change="rerun", type="primary"):
            if st.session_state["export"]:
                exporter.panel(case, display)
    outlook(case, display, _trial(case))
