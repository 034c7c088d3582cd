"""How a page of one storm's forecast begins: with a toolbar, and the list of storms in it."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ...shell.messages import plain
from ...snapshots.storm import Storm
from ..desk import editor, manager, notices
from . import picker, units_menu


def _without_fixes(storm: Storm, toolbar: DeltaGenerator) -> None:
    with toolbar:
        st.space("stretch")
        editor.button(storm, units_menu.control(storm))
        manager.button(storm)
    notices.show(storm)
    st.info(plain(f"{storm.title} has guidance but no fix to start from. Add a fix, or save its track or a warning."))


def show(page: Callable[[Storm, DeltaGenerator], None]) -> None:
    """Give `page` the chosen storm and the toolbar to add to, or else say why there is nothing to forecast."""
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        storm = picker.pick_storm()
    if isinstance(storm, picker.Gone):
        notices.show_gone(storm)
    elif storm.observed.empty:
        _without_fixes(storm, toolbar)
    else:
        page(storm, toolbar)
