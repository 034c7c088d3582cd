"""The Storms page."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.desk import arranging, catalogue
from forecasting.desk.database import Desk
from forecasting.desk.loading import State
from forecasting.support.wording import count
from forecasting.tracks import archive, ids, selection
from forecasting.tracks.fixes import basin as basin_of

from ..display import Display, moment, storm_label
from ..figures.maps import storms_map
from ..markup import elements
from ..parts.choosing import units_menu
from ..shell import access, state
from ..shell.messages import announce_change, chart, explained

MAPPED = 250
SEARCH = "Name or id"
# The grid selects a cell as soon as it has the focus, which would open a storm. The keyboard has a list instead.
_TAB_SKIPS_THE_GRID = """<span class="cc-scripts"></span><script>document.onkeydown = () => {
  for (const grid of document.querySelectorAll(".st-key-storms-table canvas")) grid.tabIndex = -1;
}</script>"""
BASINS = {"both": "Both", "SI": "South Indian", "SP": "South Pacific"}


def _found_by(storms: pd.DataFrame, text: str) -> pd.Series:
    """Part of a name or id will do, and so will whatever finds a storm elsewhere, such as a name and a season."""
    words = storms["name"] + " " + storms["storm"] + " " + storms["atcf_id"]
    in_part = words.str.contains(text.strip(), case=False, regex=False)
    return in_part | storms["storm"].isin(selection.matches(storms, text))


def _entered(storms: pd.DataFrame, basin: str) -> pd.Series:
    """A storm belongs to every basin in which it has a fix."""
    if basin == "both":
        return pd.Series(True, storms.index)
    fixes = _fixes(storms)
    return storms["storm"].isin(fixes.loc[basin_of(fixes["lon"].to_numpy()) == basin, "storm"])


def _choices(storms: pd.DataFrame, display: Display) -> dict[str, pd.Series]:
    """Draw the filters, and give the storms that each one lets through, by its label."""
    seasons = list(range(storms["season"].min(), storms["season"].max() + 1))
    peaks = {0: "Any"} | {kt: f"{display.text(kt)} {display.unit}" for kt in (35, 50, 65, 85, 100, 120, 140)}
    sources = {"all": storms["key"] >= 0, "desk": storms["key"] > 0, "archive": storms["source"] == "archive"}
    st.session_state["search"] = text = state.get("search")
    st.text_input(SEARCH, key="search", on_change=lambda: state.put(search=st.session_state["search"]))

    def pick(label: str, name: str, options: Iterable[Any], default: Any, **more: Any) -> Any:
        return state.choose(st.selectbox, label, name, list(options), default, **more)

    return {
        SEARCH: _found_by(storms, text),
        "From season": storms["season"] >= pick("From season", "from", seasons, seasons[0], width=110),
        "To season": storms["season"] <= pick("To season", "to", seasons, seasons[-1], width=110),
        "Basin": _entered(storms, pick("Basin", "basin", BASINS, "both", format_func=BASINS.get, width=150)),
        "Peak at least": storms["peak_kt"].fillna(0)
        >= pick("Peak at least", "peak", peaks, 0, format_func=peaks.get, width=130),
        "Kept in": sources[pick("Kept in", "source", sources, "all", format_func=str.capitalize, width=150)],
    }


def _why_none(passes: pd.DataFrame) -> str:
    """Which choice stands in the way. `passes` has a row for each storm and a column for each filter."""
    if not passes[SEARCH].any():
        return "No storm has that name or id. Try part of the name, or bring the storm in on Add a storm."
    if state.get("source") == "desk" and not passes["Kept in"].any():
        return "The desk has no storms yet. Bring one in on Add a storm, or set Kept in to All."
    passes = passes[passes[SEARCH]].drop(columns=SEARCH)
    without = {label: int(passes.drop(columns=label).all(axis=1).sum()) for label in passes}
    remedies = [f"Widen “{label}” to find {count(found, 'storm')}." for label, found in without.items() if found]
    in_force = ", ".join(f"“{label}”" for label in passes.columns[~passes.all()])
    return f"No storm meets all of these choices. {' '.join(remedies) or f'Widen more than one of {in_force}.'}"


def _shown_from_desk(storms: pd.DataFrame) -> pd.Series:
    """A bundled storm whose working track is on the desk has one row, which stands for that track under "Desk"."""
    return (storms["source"] == "desk") | ((storms["key"] > 0) & (state.get("source") == "desk"))


def _open(storm: pd.Series) -> None:
    entry = catalogue.entry(Desk(), storm["key"]) if storm["from_desk"] else None
    state.open_storm(entry.storm if entry else storm["storm"])


def _fixes(storms: pd.DataFrame) -> pd.DataFrame:
    bundled, kept = archive.southern(), storms["source"] == "desk"
    own = catalogue.desk_tracks(Desk(), storms.loc[kept, "key"], guidance=False).fixes
    return pd.concat([bundled[bundled["storm"].isin(storms.loc[~kept, "storm"])], own])


def _located_fixes(storms: pd.DataFrame) -> pd.DataFrame:
    fixes = _fixes(storms)
    names = dict(zip(storms["storm"], storms["name"], strict=True))
    return fixes.assign(name=fixes["storm"].map(names).fillna("")).dropna(subset="lat")


def _map(storms: pd.DataFrame) -> None:
    def open_clicked() -> None:
        for point in st.session_state["storms map"].selection.points[:1]:
            for _, storm in storms[storms["storm"] == point["customdata"]].head(1).iterrows():
                _open(storm)

    if len(fixes := _located_fixes(storms.head(MAPPED))):
        ends = fixes.drop_duplicates("storm", keep="last").itertuples()
        display_of = {end.storm: units_menu.for_track(end.lon, end.factor, end.unit) for end in ends}
        figure = storms_map(fixes, display_of, 320)
        st.html(
            elements.colour_key((dots.marker["color"], dots.name) for dots in figure.data if dots.mode == "markers")
        )
        chart(figure, "storms map", on_select=open_clicked, selection_mode="points")


def _list(storms: pd.DataFrame) -> None:
    def open_chosen() -> None:
        for _, storm in storms[storms["storm"] == st.session_state["storms list"]].head(1).iterrows():
            _open(storm)

    labels = {row.storm: storm_label(row.storm, row.name, row.season) for row in storms.itertuples()}
    looks: dict[str, Any] = {"placeholder": "Open one of these", "label_visibility": "collapsed", "width": 220}
    st.selectbox("Open", list(labels), None, labels.__getitem__, "storms list", on_change=open_chosen, **looks)
    st.html(_TAB_SKIPS_THE_GRID, unsafe_allow_javascript=True)


def _table(storms: pd.DataFrame, display: Display) -> None:
    def open_clicked() -> None:
        for row, _ in st.session_state["storms table"].selection.cells[:1]:
            _open(storms.iloc[row])

    display_for = {factor: replace(display, factor=factor) for factor in storms["factor"].dropna().unique()}
    peaks = zip(storms["peak_kt"], storms["factor"], strict=True)
    shown = storms.assign(
        peak_kt=[
            float(display_for[factor].observed(peak_kt)) if factor in display_for else None for peak_kt, factor in peaks
        ],
        source=storms["source"].mask((storms["key"] > 0) & (storms["source"] == "archive"), "archive and desk"),
        name=[
            name or storm * (ids.family(storm) == ids.OWN)
            for storm, name in zip(storms["storm"], storms["name"], strict=True)
        ],
        conflicts=storms["conflicts"].map(lambda number: count(number, "conflict") if number else ""),
    )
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
    st.dataframe(
        shown[list(columns)],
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
    if (removed := catalogue.desk_storms(Desk(), State.REMOVED)).empty:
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
        passes = pd.DataFrame(_choices(storms, display))
        units_menu.control()
    storms = storms[passes.all(axis=1)]
    storms = storms.assign(from_desk=_shown_from_desk(storms))
    _removed()
    if storms.empty:
        st.info(_why_none(passes))
        return
    _map(storms)
    capped = f" The map shows the latest {MAPPED}." * (len(storms) > MAPPED)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{count(len(storms), 'storm')}. Click a row or a dot to open one.{capped} Dots mark each peak.")
        _list(storms)
    _table(storms, display)
