"""The Storms page."""

from typing import Any

import pandas as pd
import streamlit as st

from forecasting.desk import catalogue, editing
from forecasting.desk.database import Desk
from forecasting.tracks import archive
from forecasting.tracks.selection import one_track
from forecasting.wording import count

from .. import state
from ..display import Display, storm_label
from ..figures.maps import storms_map
from ..parts import settings
from ..parts.messages import chart

MAPPED = 250
BASINS = {"both": "Both", "SI": "South Indian", "SP": "South Pacific"}


def _filtered(storms: pd.DataFrame) -> tuple[pd.DataFrame, Display]:
    seasons = list(range(storms["season"].min(), storms["season"].max() + 1))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.session_state["search"] = text = state.get("search")
        st.text_input("Name or id", key="search", on_change=lambda: state.put(search=st.session_state["search"]))
        first = state.choose(st.selectbox, "From season", "from", seasons, seasons[0], width=110)
        last = state.choose(st.selectbox, "To season", "to", seasons, seasons[-1], width=110)
        basin = state.choose(
            st.selectbox, "Formed in", "basin", list(BASINS), "both", format_func=BASINS.get, width=150
        )
        display = settings.current()
        peaks = {0: "Any"} | {kt: f"{display.text(kt)} {display.unit}" for kt in (35, 50, 65, 85, 100, 120, 140)}
        least_kt = state.choose(st.selectbox, "Peak at least", "peak", list(peaks), 0, format_func=peaks.get, width=130)
        source = state.choose(
            st.selectbox, "Kept in", "source", ("all", "desk", "archive"), "all", format_func=str.capitalize, width=150
        )
        settings.control()
    wanted = storms["season"].between(first, last) & (storms["peak_kt"] >= least_kt)
    wanted &= ((storms["basin"] == basin) | (basin == "both")) & ((storms["source"] == source) | (source == "all"))
    wanted &= (storms["name"] + " " + storms["storm"] + " " + storms["atcf_id"]).str.contains(
        text.strip(), case=False, regex=False
    )
    return storms[wanted], display


def _located_fixes(storms: pd.DataFrame) -> pd.DataFrame:
    bundled, kept = archive.southern(), storms["source"] == "desk"
    own = one_track(catalogue.desk_tracks(Desk(), list(storms.loc[kept, "storm"]))).fixes
    fixes = pd.concat([bundled[bundled["storm"].isin(storms.loc[~kept, "storm"])], own[own["kind"] == "observed"]])
    return fixes.assign(name=fixes["storm"].map(dict(zip(storms["storm"], storms["name"], strict=True)))).dropna(
        subset="lat"
    )


def _map(storms: pd.DataFrame, display: Display) -> None:
    def open_clicked() -> None:
        for point in st.session_state["storms map"].selection.points[:1]:
            state.open_storm(point["customdata"])

    if len(fixes := _located_fixes(storms.head(MAPPED))):
        chart(storms_map(fixes, display, 300), "storms map", on_select=open_clicked, selection_mode="points")


def _table(storms: pd.DataFrame, display: Display) -> None:
    def open_clicked() -> None:
        for row, _ in st.session_state["storms table"].selection.cells[:1]:
            state.open_storm(storms["storm"].iloc[row])

    shown = storms.assign(peak_kt=display.wind(storms["peak_kt"]).round())
    columns: dict[str, Any] = {
        "name": "Name",
        "storm": "Id",
        "atcf_id": "ATCF id",
        "season": "Season",
        "basin": "Basin",
        "start": st.column_config.DatetimeColumn("First fix (UTC)", format="D MMM YYYY HH[Z]", timezone="UTC"),
        "end": st.column_config.DatetimeColumn("Last fix (UTC)", format="D MMM YYYY HH[Z]", timezone="UTC"),
        "peak_kt": f"Peak ({display.label})",
        "agency": "Agency",
        "source": "Kept in",
    }
    st.dataframe(
        shown[list(columns)],
        hide_index=True,
        column_config=columns,
        key="storms table",
        on_select=open_clicked,
        selection_mode="single-cell",
        row_height=28,
    )


def _removed() -> None:
    removed = catalogue.desk_storms(Desk(), removed=True)
    if len(removed):
        labels = {
            row["storm"]: storm_label(row["storm"], row["name"], row["season"]) for row in removed.to_dict("records")
        }
        with st.container(horizontal=True, vertical_alignment="bottom"):
            storm = st.selectbox("Removed from the desk", list(labels), format_func=labels.__getitem__, width=300)
            if st.button("Restore"):
                editing.set_storm_removed(Desk(), storm, False)
                state.open_storm(storm)
                st.rerun()


def show() -> None:
    storms, display = _filtered(catalogue.storms(Desk(), working_tracks=True)[::-1])
    if storms.empty:
        st.info(
            "No storm matches. Only well-known archive storms have names until you fetch or import "
            "IBTrACS, under Add a storm."
        )
    else:
        _map(storms, display)
        capped = f" The map shows the latest {MAPPED}." * (len(storms) > MAPPED)
        st.caption(
            f"{count(len(storms), 'storm')}. Click a row or a dot to open one.{capped} Dots mark each "
            f"peak, on the {display.scale.name} scale."
        )
        _table(storms, display)
    _removed()
