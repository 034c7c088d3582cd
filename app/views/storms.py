"""The Storms page."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.desk import arranging, catalogue
from forecasting.desk.database import Desk
from forecasting.desk.loading import StormState
from forecasting.support.wording import count
from forecasting.tracks import ids

from ..display import Display, moment, storm_label
from ..figures.maps import storms_map
from ..markup import elements
from ..parts.choosing import storm_filters, units_menu
from ..shell import access, state
from ..shell.messages import announce_change, chart, explained

MAPPED = 250
# The grid selects a cell as soon as it has the focus, which would open a storm. The keyboard has a list instead.
_TAB_SKIPS_THE_GRID = """<span class="cc-scripts"></span><script>document.onkeydown = () => {
  for (const grid of document.querySelectorAll(".st-key-storms-table canvas")) grid.tabIndex = -1;
}</script>"""


def _shown_from_desk(storms: pd.DataFrame) -> pd.Series:
    """A bundled storm whose working track is on the desk has one row, which stands for that track under "Desk"."""
    return (storms["source"] == "desk") | ((storms["key"] > 0) & (state.get("source") == "desk"))


def _open(storm: pd.Series) -> None:
    entry = catalogue.entry(Desk(), int(storm["key"])) if storm["from_desk"] else None
    state.open_storm(entry.storm if entry else storm["storm"])


def _open_by_id(storms: pd.DataFrame, storm: str | None) -> None:
    if len(found := storms[storms["storm"] == storm]):
        _open(found.iloc[0])


def _located_fixes(storms: pd.DataFrame) -> pd.DataFrame:
    fixes = storm_filters.fixes_of(storms)
    names = dict(zip(storms["storm"], storms["name"], strict=True))
    return fixes.assign(name=fixes["storm"].map(names).fillna("")).dropna(subset="lat")


def _map(storms: pd.DataFrame) -> None:
    def open_clicked() -> None:
        for point in st.session_state["storms map"].selection.points[:1]:
            _open_by_id(storms, point["customdata"])

    if len(fixes := _located_fixes(storms.head(MAPPED))):
        ends = fixes.drop_duplicates("storm", keep="last").itertuples()
        display_of = {end.storm: units_menu.for_track(end.lon, end.factor, end.unit) for end in ends}
        figure = storms_map(fixes, display_of, 320)
        key = [(dots.marker["color"], dots.name) for dots in figure.data if dots.mode == "markers"]
        st.html(elements.colour_key(key))
        chart(figure, "storms map", on_select=open_clicked, selection_mode="points")


def _list(storms: pd.DataFrame) -> None:
    def open_chosen() -> None:
        _open_by_id(storms, st.session_state["storms list"])

    labels = {row.storm: storm_label(row.storm, row.name, row.season) for row in storms.itertuples()}
    looks: dict[str, Any] = {"placeholder": "Open one of these", "label_visibility": "collapsed", "width": 220}
    st.selectbox("Open", list(labels), None, labels.__getitem__, "storms list", on_change=open_chosen, **looks)
    st.html(_TAB_SKIPS_THE_GRID, unsafe_allow_javascript=True)


def _peaks(storms: pd.DataFrame, display: Display) -> list[float | None]:
    """Each by its own storm's 10-minute factor."""
    displays = {factor: replace(display, factor=factor) for factor in storms["factor"].dropna().unique()}
    peaks = zip(storms["peak_kt"], storms["factor"], strict=True)
    return [float(displays[factor].observed(peak_kt)) if factor in displays else None for peak_kt, factor in peaks]


def _worded(storms: pd.DataFrame, display: Display) -> pd.DataFrame:
    is_in_both = (storms["key"] > 0) & (storms["source"] == "archive")
    goes_by_its_id = (storms["name"] == "") & (storms["storm"].map(ids.family) == ids.OWN)
    return storms.assign(
        peak_kt=_peaks(storms, display),
        source=storms["source"].mask(is_in_both, "archive and desk"),
        name=storms["name"].mask(goes_by_its_id, storms["storm"]),
        conflicts=storms["conflicts"].map(lambda number: count(number, "conflict") if number else ""),
    )


def _columns(storms: pd.DataFrame, display: Display) -> dict[str, Any]:
    columns: dict[str, Any] = {
        "name": "Name",
        "storm": "Id",
        "atcf_id": "ATCF id",
        "season": "Season",
        "basin": "Formed in",
        "start": st.column_config.DatetimeColumn("First fix (UTC)", format="D MMM YYYY HH[Z]", timezone="UTC"),
        "end": st.column_config.DatetimeColumn("Last fix (UTC)", format="D MMM YYYY HH[Z]", timezone="UTC"),
        "peak_kt": f"Peak ({display.label})",
        "agency": "Agency",
        "source": "Kept in",
    }
    if storms["conflicts"].any():
        columns["conflicts"] = "To settle"
    return columns


def _table(storms: pd.DataFrame, display: Display) -> None:
    def open_clicked() -> None:
        for row, _ in st.session_state["storms table"].selection.cells[:1]:
            _open(storms.iloc[row])

    columns = _columns(storms, display)
    st.dataframe(
        _worded(storms, display)[list(columns)],
        hide_index=True,
        column_config=columns,
        key="storms table",
        on_select=open_clicked,
        selection_mode="single-cell",
        row_height=28,
    )


def _restore(key: int) -> None:
    with explained():
        change = arranging.restore(Desk(), key, access.author())
        if entry := catalogue.entry(Desk(), key):
            state.open_storm(entry.storm)
        announce_change(change)
        st.rerun()


def _removed() -> None:
    if (removed := catalogue.desk_storms(Desk(), StormState.REMOVED)).empty:
        return
    labels = {
        row.key: f"{storm_label(row.storm, row.name, row.season)}, to {moment(row.end, True)}"
        for row in removed.itertuples()
    }
    with st.expander(f"Removed from the desk: {count(len(labels), 'storm')}"), st.container(horizontal=True):
        key = st.selectbox(
            "Removed storm", list(labels), format_func=labels.__getitem__, label_visibility="collapsed", width=340
        )
        if st.button("Restore", key=f"restore {key}"):
            _restore(key)


def show() -> None:
    storms, display = catalogue.storms(Desk())[::-1], units_menu.current()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        passes = pd.DataFrame(storm_filters.show(storms, display))
        units_menu.control()
    storms = storms[passes.all(axis=1)]
    storms = storms.assign(from_desk=_shown_from_desk(storms))
    _removed()
    if storms.empty:
        st.info(storm_filters.why_none(passes))
        return
    _map(storms)
    capped = f" The map shows the latest {MAPPED}." if len(storms) > MAPPED else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{count(len(storms), 'storm')}. Click a row or a dot to open one.{capped} Dots mark each peak.")
        _list(storms)
    _table(storms, display)
