"""Adding and removing the places that the office watches."""

import pandas as pd
import streamlit as st

from forecasting.support.errors import InputError
from forecasting.support.wording import position
from forecasting.threats import own_places

from ...shell.messages import plain

_BOXES = {"Name": "such as Bauerfield airport", "Latitude": "17.7S", "Longitude": "168.3E"}


def _add() -> None:
    name, lat, lon = (st.session_state[f"place {box}"] for box in _BOXES)
    try:
        own_places.add_place(name, lat, lon)
    except InputError as error:
        st.session_state["place refusal"] = error.problem
    else:
        st.session_state.update({f"place {box}": "" for box in _BOXES})


def _remove(place: str) -> None:
    try:
        own_places.remove_place(place)
    except InputError as error:
        st.session_state["place refusal"] = error.problem


def _form() -> None:
    with st.form("add a place", border=False):
        for column, (box, example) in zip(st.columns([2, 1, 1]), _BOXES.items(), strict=True):
            column.text_input(box, placeholder=example, key=f"place {box}")
        st.form_submit_button("Add place", on_click=_add)
    if refusal := st.session_state.pop("place refusal", None):
        st.error(plain(refusal))


def _listing(places: pd.DataFrame) -> None:
    for place in places.itertuples():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{place.place}, {position(round(place.lat, 3), round(place.lon, 3), exact=True)}", width="stretch")
            key = f"remove place {place.place} {place.country} {place.lat} {place.lon}"
            st.button("Remove", key=key, on_click=_remove, args=(place.place,))


def control() -> None:
    own = own_places.read()
    if own.problems:
        st.warning(plain("\n".join(own.problems)))
    with st.popover("Our places", key="own places", on_change="rerun"):
        if st.session_state["own places"]:
            st.caption("These are watched for every storm, and for everyone who shares this desk.")
            _form()
            _listing(own.table)
