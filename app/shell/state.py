"""The choices that make up a view. They outlive a change of page, and the address restores them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Option = TypeVar("Option")


def _choices() -> dict[str, str]:
    return st.session_state.setdefault("choices", {})


def get(name: str, default: str = "") -> str:
    return _choices().get(name) or default


def _publish() -> None:
    address = {name: value for name, value in _choices().items() if value}
    storm, stamp = st.session_state.get("start named", (None, ""))
    if storm == address.get("storm", ""):
        address.setdefault("at", stamp)
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)


def put(**choices: object) -> None:
    _choices().update({name: str(value) for name, value in choices.items()})
    _publish()


def name_start(storm: str, stamp: str) -> None:
    """Put the start on screen in the address, though nobody chose it, so that a link reopens the same forecast."""
    st.session_state["start named"] = storm, stamp
    _publish()


def _has_user_chosen_address() -> bool:
    """By opening it, or by going back or forward. At any other time it is ours, and over a slow link an old one."""
    run = get_script_run_ctx()
    return "choices" not in st.session_state or bool(run and run.is_history_navigation)


def begin() -> str | None:
    """Take up an address that the user typed or went back to, and give the page to turn to, if any."""
    if st.query_params and _has_user_chosen_address():
        st.session_state["choices"] = st.query_params.to_dict()
    _publish()
    return st.session_state.pop("page", None)


def pin(storm: str, key: int | None) -> None:
    """Note which storm is on screen. A desk storm is followed by its key, since its id can change."""
    put(storm=storm)
    st.session_state["pinned"] = storm, key


def pinned_key(storm: str) -> int | None:
    pinned, key = st.session_state.get("pinned", ("", None))
    return key if pinned == storm else None


def turn_to_storm(storm: str, at: str = "") -> None:
    """Leave behind all that belonged to the last storm."""
    for name in ("pinned", "snapshot", "trial", "start named", "last change"):
        st.session_state.pop(name, None)
    put(storm=storm, at=at, agency="", factor="", without="")


def open_storm(storm: str, at: str = "") -> None:
    """Show a storm on the Forecast page, from the next run on."""
    turn_to_storm(storm, at)
    st.session_state["page"] = "forecast"


def choose(
    widget: Callable[..., Any],
    label: str,
    name: str,
    options: Sequence[Option],
    default: Option,
    *,
    clears: Sequence[str] = (),
    **settings: Any,
) -> Option:
    """A widget whose value is one of the view's choices. Changing it forgets the choices in `clears`."""
    key = f"choose_{name}"
    st.session_state[key] = value = chosen(name, options, default)
    widget(
        label,
        options=options,
        key=key,
        on_change=lambda: put(**{name: st.session_state[key]}, **dict.fromkeys(clears, "")),
        **settings,
    )
    return value


def chosen(name: str, options: Sequence[Option], default: Option) -> Option:
    return next((option for option in options if str(option) == get(name)), default)


def choose_many(label: str, name: str, options: Sequence[str], **settings: Any) -> list[str]:
    key = f"choose_{name}"
    st.session_state[key] = values = [option for option in options if option in get(name).split(",")]
    st.pills(
        label,
        options,
        selection_mode="multi",
        key=key,
        on_change=lambda: put(**{name: ",".join(st.session_state[key])}),
        **settings,
    )
    return values
