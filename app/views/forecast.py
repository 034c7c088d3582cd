"""The Forecast page."""

import streamlit as st

from ..case import Case
from ..parts import editor, exporter, manager, my_forecast, navigator, notices, options, picker, settings
from ..parts.messages import plain
from ..parts.outlook import outlook
from ..threats import look_ahead


def show() -> None:
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        storm = picker.pick_storm()
    if isinstance(storm, picker.Gone):
        notices.show_gone(storm)
        return
    if storm.observed.empty:
        with toolbar:
            st.space("stretch")
            editor.button(storm, settings.control(storm))
            manager.button(storm)
        notices.show(storm)
        st.info(
            plain(f"{storm.title} has guidance but no fix to start from. Add a fix, or save its track or a warning.")
        )
        return
    with toolbar:
        case = Case(storm, navigator.pick_fix(storm), options.recipe())
        case = my_forecast.switch(case)
        display = settings.control(storm)
        with st.popover("Options", key="options", on_change="rerun"):
            if st.session_state["options"]:
                options.menu(case, display)
        editor.button(storm, display)
        manager.button(storm)
        with st.popover("Export", key="export", on_change="rerun", type="primary"):
            if st.session_state["export"]:
                exporter.panel(case, display)
    notices.show(storm, case.row)
    my_forecast.panel(case, display)
    outlook(case, display, options.trial(case))
    look_ahead(case)
