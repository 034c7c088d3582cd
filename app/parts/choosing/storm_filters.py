"""The filters of the Storms page."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.desk import stored_tracks
from forecasting.desk.database import Desk
from forecasting.support.wording import count
from forecasting.tracks import archive, selection
from forecasting.tracks.fixes import basin

from ...display import Display
from ...shell import state

SEARCH = "Name or id"
BASINS = {"both": "Both", "SI": "South Indian", "SP": "South Pacific"}
PEAKS_KT = (35, 50, 65, 85, 100, 120, 140)


def fixes_of(storms: pd.DataFrame) -> pd.DataFrame:
    bundled, kept = archive.southern(), storms["source"] == "desk"
    own = stored_tracks.desk_fixes(Desk(), storms.loc[kept, "key"])
    return pd.concat([bundled[bundled["storm"].isin(storms.loc[~kept, "storm"])], own])


def _found_by(storms: pd.DataFrame, text: str) -> pd.Series:
    """Part of a name or id will do, and so will whatever finds a storm elsewhere, such as a name and a season."""
    words = storms["name"] + " " + storms["storm"] + " " + storms["atcf_id"]
    in_part = words.str.contains(text.strip(), case=False, regex=False)
    return in_part | storms["storm"].isin(selection.matches(storms, text))


def _entered(storms: pd.DataFrame, wanted: str) -> pd.Series:
    """A storm belongs to every basin in which it has a fix."""
    if wanted == "both":
        return pd.Series(True, storms.index)
    fixes = fixes_of(storms)
    return storms["storm"].isin(fixes.loc[basin(fixes["lon"].to_numpy()) == wanted, "storm"])


def _pick(label: str, name: str, options: Iterable[Any], default: Any, **more: Any) -> Any:
    return state.choose(st.selectbox, label, name, list(options), default, **more)


def _search_box() -> str:
    st.session_state["search"] = text = state.get("search")
    st.text_input(SEARCH, key="search", on_change=lambda: state.put(search=st.session_state["search"]))
    return text


def show(storms: pd.DataFrame, display: Display) -> dict[str, pd.Series]:
    """Draw the filters, and give the storms that each one lets through, by its label."""
    seasons = range(storms["season"].min(), storms["season"].max() + 1)
    peaks = {0: "Any"} | {peak_kt: f"{display.text(peak_kt)} {display.unit}" for peak_kt in PEAKS_KT}
    sources = {"all": storms["key"] >= 0, "desk": storms["key"] > 0, "archive": storms["source"] == "archive"}
    text = _search_box()
    first = _pick("From season", "from", seasons, seasons[0], width=110)
    last = _pick("To season", "to", seasons, seasons[-1], width=110)
    wanted_basin = _pick("Basin", "basin", BASINS, "both", format_func=BASINS.get, width=150)
    least_kt = _pick("Peak at least", "peak", peaks, 0, format_func=peaks.get, width=130)
    source = _pick("Kept in", "source", sources, "all", format_func=str.capitalize, width=150)
    return {
        SEARCH: _found_by(storms, text),
        "From season": storms["season"] >= first,
        "To season": storms["season"] <= last,
        "Basin": _entered(storms, wanted_basin),
        "Peak at least": storms["peak_kt"].fillna(0) >= least_kt,
        "Kept in": sources[source],
    }


def why_none(passes: pd.DataFrame) -> str:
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
