"""Controls for what a file leaves open."""

from dataclasses import replace
from typing import Any

import streamlit as st

from forecasting.reading.options import ReadOptions
from forecasting.reading.plain_tables import unheaded
from forecasting.support.errors import AmbiguousError, InputError

from ...shell.messages import plain

_CHOICES = {
    "dmy": "Day/month",
    "mdy": "Month/day",
    "first": "Keep the first",
    "last": "Keep the last",
    "skip": "Leave such rows out",
    "keep": "It is right: keep it",
    "split": "It is another storm",
}
_FOLLOW_UPS = {"wind_column": "Or say which column is the wind:", "south": "They are southern"}


def _answer(error: InputError, key: str) -> Any:
    question = plain(error.problem) if isinstance(error, AmbiguousError) else _FOLLOW_UPS[error.option]
    if error.option == "utc_offset":
        return st.number_input(f"{question} Hours ahead of UTC:", -12.0, 14.0, None, 0.5, key=key)
    if error.option == "month":
        return st.text_input(question, placeholder="YYYY-MM", key=key) or None
    if error.option == "base_time":
        return st.selectbox(question, error.choices, None, key=key, accept_new_options=True)
    if error.option == "columns":
        return st.text_input(question, placeholder=unheaded.EXAMPLE, key=key).strip() or None
    if not error.choices:
        return st.checkbox(question, key=key) or None
    wording = {} if error.option == "wind_column" else _CHOICES
    return st.radio(
        question, error.choices, None, lambda each: wording.get(each, plain(each)), key=key, horizontal=True
    )


def ask(error: InputError, given: ReadOptions, about: str) -> ReadOptions | None:
    """The options with this question answered, or None while it is not. An answer holds only for `about`."""
    if not error.option or getattr(given, error.option) != getattr(ReadOptions(), error.option):
        st.error(plain(error.problem))
        return None
    place = st.empty()
    with st.container(border=True):
        answer = _answer(error, f"{error.option} {about}")
    if answer is None and not isinstance(error, AmbiguousError):
        place.error(plain(error.problem))
    return None if answer is None else replace(given, **{error.option: answer})
