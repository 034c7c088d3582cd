"""The Forecast page."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecasting.tracks.units import AUSTRALIA

from ..display import Display
from ..parts.choosing import navigator, picker, units_menu
from ..parts.desk import editor, manager, notices
from ..parts.forecast import exporter, options
from ..parts.forecast.outlook import outlook
from ..parts.my_forecast import panel as my_forecast
from ..shell.messages import plain
from ..snapshots.case import Case
from ..snapshots.storm import Storm
from ..stepping.frames import Reel


def rehearse() -> None:
    """Load all that the default storm's first chart needs, before there is any viewer."""
    storm = picker.default_storm()
    if not storm.observed.empty:
        Reel(Case(storm, storm.opening_row), Display("kt", False, AUSTRALIA, storm.factor)).sketch()


def _without_fixes(storm: Storm, toolbar: DeltaGenerator) -> None:
    with toolbar:
        st.space("stretch")
        editor.button(storm, units_menu.control(storm))
        manager.button(storm)
    notices.show(storm)
    st.info(plain(f"{storm.title} has guidance but no fix to start from. Add a fix, or save its track or a warning."))


def _menus(case: Case, display: Display) -> None:
    with st.popover("Options", key="options", on_change="rerun"):
        if st.session_state["options"]:
            options.menu(case, display)
    editor.button(case.storm, display)
    manager.button(case.storm)
    with st.popover("Export", key="export", on_change="rerun", type="primary"):
        if st.session_state["export"]:
            exporter.panel(case, display)


def show() -> None:
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        storm = picker.pick_storm()
    if isinstance(storm, picker.Gone):
        notices.show_gone(storm)
        return
    if storm.observed.empty:
        _without_fixes(storm, toolbar)
        return
    with toolbar:
        case = my_forecast.switch(Case(storm, navigator.pick_fix(storm), options.recipe()))
        display = units_menu.control(storm)
        _menus(case, display)
    _below_toolbar(case, display)


def _below_toolbar(case: Case, display: Display) -> None:
    """The boxes of My forecast go under the charts, so that both are in view while a forecaster types."""
    with st.container():
        is_warned = navigator.warn_of_newer_fix(case.storm, case.row)
    notices.show(case.storm, None if is_warned else case.row)
    reel = Reel(case, display, options.trial(case), my_forecast.drafted, my_forecast.drafts_shown(case))
    panel = partial(my_forecast.panel, case, display)
    with st.container():
        if not my_forecast.is_on():
            panel()
    outlook(reel, panel if my_forecast.is_on() else None)
