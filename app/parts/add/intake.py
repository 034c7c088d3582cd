"""The ways in which tracks come in. Each gives files, and the options to read them with."""

from typing import Any

import pandas as pd
import streamlit as st

from forecasting.reading.files import File
from forecasting.reading.formats.pandas_frame import NamedFrame
from forecasting.reading.options import ReadOptions
from forecasting.support import table_text
from forecasting.tracks import archive
from forecasting.tracks.units import LEAST_FACTOR, PER_KNOT

from ..choosing import units_menu
from ..choosing.storm_list import FAMOUS

Intake = tuple[list[File], ReadOptions]
_GRID = ("Time (UTC)", "Latitude (°S)", "Longitude", "Wind")


def _key(name: str) -> str:
    return f"intake {st.session_state.get('intake', 0)} {name}"


def _lasting(name: str) -> dict[str, Any]:
    """For a box whose contents outlive a change of tab or page, until they are saved."""
    return {"key": _key(name), "persist_state": "session"}


def clear() -> None:
    """The next storm must not inherit this one's text, name or answers."""
    for name in [name for name in st.session_state if str(name).startswith(_key(""))]:
        del st.session_state[name]
    st.session_state["intake"] = st.session_state.get("intake", 0) + 1


def sample() -> File:
    fixes = archive.southern().loc[lambda fixes: fixes["storm"] == FAMOUS].head(9)
    table = fixes[["time", "lat", "lon", "wind_kt"]].assign(storm="Winston sample")
    return File("sample.csv", table_text.to_csv(table).encode())


def _options(way: str) -> ReadOptions:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Storm name, if a table gives none", width=220, **_lasting(f"{way} name"))
        unit: Any = st.selectbox(
            "Unit, if a table names none",
            [None, *PER_KNOT],
            format_func=lambda each: each or "knots (assumed)",
            placeholder="knots (assumed)",
            width=190,
            **_lasting(f"{way} unit"),
        )
        factor = st.number_input(
            "10-minute factor",
            LEAST_FACTOR,
            1.0,
            None,
            0.01,
            placeholder="the usual",
            width=150,
            **_lasting(f"{way} factor"),
        )
        ten_minute = st.checkbox("A table's winds are 10-minute", **_lasting(f"{way} period"))
        south = st.checkbox("Unsigned latitudes are south", **_lasting(f"{way} south"))
        final = st.checkbox(
            "Reanalysed best track",
            help="Leave this off for anything estimated on the day.",
            **_lasting(f"{way} final"),
        )
    return ReadOptions(
        name=name.strip() or None, unit=unit, factor=factor, ten_minute=ten_minute, south=south, final=final
    )


def uploaded() -> Intake:
    found = st.file_uploader(
        "ATCF decks, JTWC warnings, IBTrACS, TCVitals, files from Nadi, La Réunion or the Bureau, or your own table",
        accept_multiple_files=True,
        key=_key("files"),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        tried = st.toggle("Try the sample")
        st.download_button(
            "Download the sample", sample().data, "sample.csv", "text/csv", on_click="ignore", type="tertiary"
        )
    files = [File(each.name, each.getvalue()) for each in found]
    if tried and not files:
        files = [sample()]
    return files, _options("files")


def pasted() -> Intake:
    hint = "time,lat,lon,wind_kt\n2027-01-24 06:00,14.5S,178.2E,45"
    text = st.text_area(
        "A warning, deck lines, or cells from a spreadsheet", height=160, placeholder=hint, **_lasting("text")
    )
    st.button("Read")  # Leaving the box is what sends its text; the button gives somewhere to go.
    return [File("pasted", text.encode(), pasted=True)] if text.strip() else [], _options("pasted")


def _grid(wind_label: str) -> pd.DataFrame:
    """Streamlit forgets a grid's edits when it leaves the page or its headings change. It then starts from the last."""
    key = _key(f"grid {wind_label}")
    if key not in st.session_state:
        times = pd.date_range(end=pd.Timestamp.now("UTC").floor("6h"), periods=4, freq="6h").strftime("%Y-%m-%d %H:%M")
        blank = pd.DataFrame(dict.fromkeys(_GRID, "") | {_GRID[0]: times})
        st.session_state[_key("grid start")] = st.session_state.get(_key("grid last"), blank)
    start = st.session_state[_key("grid start")]
    rows = st.data_editor(
        start, num_rows="dynamic", hide_index=True, width=700, column_config={"Wind": wind_label}, key=key
    )
    st.session_state[_key("grid last")] = rows = rows.fillna("").reset_index(drop=True)
    return rows


def _complete_rows(rows: pd.DataFrame) -> pd.Series:
    """Which can be read. The page names those that are begun but not finished."""
    has_time, has_lat, has_lon, has_wind = (rows[column].str.strip() != "" for column in _GRID)
    is_complete = has_time & has_wind & (has_lat == has_lon)
    is_begun = has_lat | has_lon | has_wind
    if len(unfinished := rows.index[is_begun & ~is_complete] + 1):
        st.caption(
            f"Not read yet: row {', '.join(map(str, unfinished))}. "
            "A row needs its time, its wind, and both or neither of latitude and longitude."
        )
    return is_complete


def typed() -> Intake:
    display = units_menu.current()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Storm name or id", width=300, **_lasting("typed name"))
        unit: Any = st.selectbox(
            "Wind unit", units_menu.UNITS, units_menu.UNITS.index(display.unit), width=120, **_lasting("typed unit")
        )
        period = st.selectbox(
            "Averaged over", units_menu.PERIODS, int(display.ten_minute), width=130, **_lasting("typed period")
        )
    wind_label = f"Wind ({unit}, {period})"
    rows = _grid(wind_label)
    is_complete = _complete_rows(rows)
    table = rows.where(is_complete).rename(columns={"Wind": wind_label})
    files: list[File] = [NamedFrame.of(table, "typed", first_line=1)] if is_complete.any() else []
    return files, ReadOptions(name=name.strip() or None)


def fetched() -> Intake:
    from . import fetcher

    return fetcher.show(_key("fetched")), ReadOptions()
