"""The list of pages, and what surrounds each: sign-in, navigation and errors."""

from collections.abc import Callable
from importlib import import_module

import streamlit as st

from forecasting.desk import journal
from forecasting.desk.database import Desk
from forecasting.support.errors import InputError

from ..markup.elements import STYLE
from ..parts.choosing import storm_list
from . import access, state
from .messages import plain, show_announcements

PAGES = {
    "board": "Board",
    "forecast": "Forecast",
    "compare": "Compare",
    "storms": "Storms",
    "add": "Add a storm",
    "skill": "Skill",
}
_SPACING = """
[data-testid="stMainBlockContainer"] { padding: 4.2rem 1.6rem 2rem; }
[data-testid="stMainBlockContainer"] > div { gap: 0.6rem; }
[data-stale="true"] { opacity: 1 !important; }
[data-testid="stLayoutWrapper"]:has(> :is(.st-key-announcements, .st-key-notices)):not(:has(p)) { display: none; }
:is(.st-key-announcements, .st-key-notices) { gap: 0.4rem; }
:is(.st-key-announcements, .st-key-notices) [data-testid="stAlertContainer"] { padding: 0.45rem 0.8rem; }
"""


def _view(name: str) -> Callable[[], None]:
    """A page, whose code is imported only when someone opens it."""
    return lambda: import_module(f"..views.{name}", __package__).show()


def _opening_page(page: st.Page) -> str | None:
    """The board, for a visit that begins at the bare address while several storms are live."""
    is_first = "visited" not in st.session_state
    st.session_state["visited"] = True
    is_bare = page.url_path == "" and not state.get("storm")
    return "board" if is_first and is_bare and storm_list.current().live_count >= storm_list.BOARD_FROM else None


def run() -> None:
    st.set_page_config("Cyclocast", layout="wide")
    st.html(f"<style>{STYLE}{_SPACING}</style>")
    pages = {
        name: st.Page(_view(name), title=title, url_path=name, default=name == "forecast")
        for name, title in PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    try:
        if access.admitted():
            if wanted := state.begin() or _opening_page(page):
                st.switch_page(pages[wanted])
            show_announcements(lambda number: journal.undo(Desk(), number, access.author()))
            page.run()
            access.offer_sign_out()
    except InputError as error:
        st.error(plain(error.problem))
