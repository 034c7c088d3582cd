"""Compact controls for one of the view's choices. The label is read out, but not shown."""

from collections.abc import Mapping, Sequence

import streamlit as st

from . import state


def segments(label: str, name: str, options: Mapping[str, str]) -> str:
    """`options` gives each one's words. The first is the default."""
    return state.choose(
        st.segmented_control,
        label,
        name,
        list(options),
        next(iter(options)),
        format_func=options.get,
        required=True,
        label_visibility="collapsed",
        wrap=True,
    )


def number_menu(label: str, name: str, numbers: Sequence[int], default: int, pattern: str) -> int:
    """Each number is shown in the braces of `pattern`."""
    return state.choose(
        st.selectbox, label, name, numbers, default, format_func=pattern.format, label_visibility="collapsed", width=160
    )
