"""The Forecast page."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecasting.tracks.units import AUSTRALIA

from ..display import Display
from ..parts.choosing import navigator, picker, storm_page, units_menu
from ..parts.desk import editor, manager, notices
from ..parts.forecast import options
from ..parts.forecast.outlook import outlook
from ..parts.my_forecast import panel
from ..snapshots.case import Case
from ..snapshots.storm import Storm
from ..stepping.frames import Reel


def rehearse() -> None:
    """Load all that the default storm's first chart needs, before there is any viewer."""
    storm = picker.default_storm()
    if not storm.observed.empty:
        Reel(Case(storm, storm.opening_row), Display("kt", False, AUSTRALIA, storm.factor)).sketch()


def _menus(case: Case, display: Display) -> None:
    with st.popover("Options", key="options", on_change="rerun"):
        if st.session_state["options"]:
            options.menu(case, display)
    editor.button(case.storm, display)
    manager.button(case.storm)
    with st.popover("Export", key="export", on_change="rerun", type="primary"):
        if st.session_state["export"]:
            from ..parts.forecast import exporter  # The first chart does not wait for every format to load.

            exporter.panel(case, display)


def _below_toolbar(case: Case, display: Display) -> None:
    """The boxes of My forecast go under the charts, so that both are in view while a forecaster types."""
    with st.container():
        is_warned = navigator.warn_of_newer_fix(case.storm, case.row)
    notices.show(case.storm, None if is_warned else case.row)
    reel = Reel(case, display, options.trial(case), panel.drafted, panel.drafts_shown(case))
    my_forecast = partial(panel.show, case, display)
    with st.container():
        if not panel.is_on():
            my_forecast()
    outlook(reel, my_forecast if panel.is_on() else None)


def _page(storm: Storm, toolbar: DeltaGenerator) -> None:
    with toolbar:
        case = panel.switch(Case(storm, navigator.pick_fix(storm), options.recipe()))
        display = units_menu.control(storm)
        _menus(case, display)
    _below_toolbar(case, display)


def show() -> None:
    storm_page.show(_page)
