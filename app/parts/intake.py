"""The ways in which tracks come in, and the controls for what they leave open."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from forecasting import exports
from forecasting.errors import AmbiguousError, InputError
from forecasting.tracks import archive
from forecasting.tracks.files import File
from forecasting.tracks.readers.base import ReadOptions
from forecasting.tracks.units import LEAST_FACTOR, PER_KNOT

from .messages import plain, progress_bar
from .navigator import FAMOUS

_CHOICES = {
    "dmy": "Day/month",
    "mdy": "Month/day",
    "first": "Keep the first",
    "last": "Keep the last",
    "skip": "Leave such rows out",
}


def sample() -> File:
    fixes = archive.southern().loc[lambda fixes: fixes["storm"] == FAMOUS].head(9)
    return File(
        "sample.csv", exports.to_csv(fixes[["time", "lat", "lon", "wind_kt"]].assign(storm="Winston sample")).encode()
    )


def uploaded() -> list[File]:
    found = st.file_uploader(
        "ATCF decks, JTWC warnings, IBTrACS, TCVitals, files from Nadi, La Réunion or the Bureau, or your own table",
        accept_multiple_files=True,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        tried = st.toggle("Try the sample")
        st.download_button(
            "Download the sample", sample().data, "sample.csv", "text/csv", on_click="ignore", type="tertiary"
        )
    return [File(each.name, each.getvalue()) for each in found] or [sample()] * tried


def pasted() -> list[File]:
    hint = "time,lat,lon,wind_kt\n2027-01-24 06:00,14.5S,178.2E,45"
    text = st.text_area("A warning, deck lines, or cells from a spreadsheet", height=160, placeholder=hint)
    st.button("Read")  # Leaving the box is what sends its text; the button gives somewhere to go.
    return [File("pasted", text.encode())] if text.strip() else []


def typed() -> list[File]:
    storm = st.text_input("Storm name or id", width=300, placeholder="typed")
    latest = st.session_state.setdefault("latest cycle", pd.Timestamp.now("UTC").floor("6h"))
    times = pd.date_range(end=latest, periods=4, freq="6h").strftime("%Y-%m-%d %H:%M")
    blank = pd.DataFrame({"Time (UTC)": times, "Latitude (°S)": "", "Longitude": "", "Wind": ""})
    rows = st.data_editor(blank, num_rows="dynamic", hide_index=True, width=700).fillna("")
    rows = rows[(rows.iloc[:, 1:] != "").any(axis=1)]
    return [File("typed", exports.to_csv(rows.assign(storm=storm)).encode())] if len(rows) else []


def fetched() -> list[File]:
    """The only place where the dashboard reaches the network, and only when the button is pressed."""
    with st.form("fetch", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        what = st.text_input(
            "A live storm (SH012027 or 01P), a JTWC season (2025), ACTIVE, or ibtracs for both basins' history"
        )
        pressed = st.form_submit_button("Fetch")
    if pressed and what.strip():
        from forecasting.tracks.downloads import download

        st.session_state.pop("fetched", None)
        with progress_bar() as progress:
            st.session_state["fetched"] = download(what.split(), progress)
    if found := st.session_state.get("fetched"):
        for text in found.notes:
            st.warning(plain(text))
    return found.files if found else []


def options() -> ReadOptions:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unit: Any = st.selectbox(
            "Unit, if a table names none",
            [None, *PER_KNOT],
            format_func=lambda each: each or "knots (assumed)",
            width=200,
        )
        factor = st.number_input("10-minute factor", LEAST_FACTOR, 1.0, None, 0.01, placeholder="by source", width=170)
        ten_minute = st.checkbox("A table's winds are 10-minute")
        south = st.checkbox("Unsigned latitudes are south")
        final = st.checkbox("Reanalysed best track", help="Leave this off for anything estimated on the day.")
    return ReadOptions(unit=unit, factor=factor, ten_minute=ten_minute, south=south, final=final)


def ask(error: AmbiguousError, given: ReadOptions, about: str) -> ReadOptions | None:
    """The options with this question answered, or None while it is not. An answer holds only for `about`."""
    key = f"{error.option} {about}"
    answer: Any
    if getattr(given, error.option) is not None:
        raise InputError(error.problem)
    with st.container(border=True):
        if error.option == "utc_offset":
            answer = st.number_input(plain(f"{error.problem} Hours ahead of UTC:"), -12.0, 14.0, None, 0.5, key=key)
        elif error.option == "month":
            answer = st.text_input(plain(error.problem), placeholder="YYYY-MM", key=key) or None
        else:
            answer = st.radio(
                plain(error.problem),
                error.choices,
                None,
                lambda each: _CHOICES.get(each, plain(each)),
                key=key,
                horizontal=True,
            )
    return None if answer is None else replace(given, **{error.option: answer})
