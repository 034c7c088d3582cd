"""A desk storm's history, and changes to the storm as a whole."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from forecasting.desk import arranging, catalogue, editing, history, journal, live
from forecasting.desk.catalogue import Kept
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change
from forecasting.support.errors import AmbiguousError
from forecasting.support.wording import position
from forecasting.tracks.in_force import in_force
from forecasting.tracks.selection import agency_label

from ...display import moment, storm_label
from ...shell import access, state
from ...shell.messages import announce_change, explained, plain
from ...snapshots.storm import Storm

MERGE_CHOICES = 200
_WHEN = partial(st.column_config.DatetimeColumn, timezone="UTC")


def _do(action: Callable[..., Change], *arguments: Any, **more: Any) -> None:
    announce_change(action(Desk(), *arguments, author=access.author(), **more))
    state.put(at="", agency="")
    st.rerun()


def _revisions(storm: Storm, kept: Kept, opening: str) -> None:
    versions = history.versions(kept.record).sort_values("time", ascending=False, kind="stable")
    shown = {
        "Fix (UTC)": versions["time"],
        "Wind as given": [f"{row.wind:g} {row.unit}, {row.minutes}-min" for row in versions.itertuples()],
        "Position": [position(row.lat, row.lon, exact=True) for row in versions.itertuples()],
        "Status": versions["status"].mask(versions["removed"], "removal, " + versions["status"]).str.capitalize(),
        "Source": versions["source"].where(versions["file"] == "", versions["source"] + ": " + versions["file"]),
        "Track": versions["agency"].map(agency_label),
        "Saved by": versions["author"],
        "Saved (UTC)": versions["saved_at"],
    }
    times = {name: _WHEN(format="D MMM HH:mm") for name in ("Fix (UTC)", "Saved (UTC)")}
    st.dataframe(
        {name: list(values) for name, values in shown.items()}, hide_index=True, column_config=times, height=320
    )
    fixes = in_force(kept.record, with_removed=True)
    with st.container(horizontal=True):
        for time, agency in fixes.loc[fixes["removed"], ["time", "agency"]].itertuples(index=False):
            if st.button(f"Restore the fix at {moment(time)}", key=f"restore {opening} {time} {agency}"):
                who = {"agency": agency, "seen": kept.entry.change, "author": access.author()}
                announce_change(editing.set_fix_removed(Desk(), kept.entry.key, time, False, **who).change)
                st.rerun()


def _changes(storm: Storm, kept: Kept, opening: str) -> None:
    changes = journal.changes(Desk(), kept.entry.key)
    shown = changes.assign(text=changes["text"].mask(changes["undone"], "Undone: " + changes["text"]))
    columns = {"change": "No.", "saved_at": _WHEN("When (UTC)", format="D MMM HH:mm"), "author": "Who", "text": "What"}
    st.dataframe(shown[list(columns)], hide_index=True, column_config=columns, height=260)  # type: ignore[arg-type]
    undoable = changes[changes["kind"].isin(journal.UNDOABLE) & ~changes["undone"]]
    labels = {row.change: f"{row.change}: {row.text}" for row in undoable.itertuples()}
    with st.form(f"undo {opening}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        number = st.selectbox("A change to undo. Later changes stand.", list(labels), None, labels.__getitem__)
        if st.form_submit_button("Undo it") and number:
            _do(journal.undo, number)


def _rename(storm: Storm, kept: Kept, opening: str) -> None:
    with st.form(f"rename {opening}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("A new name, or an ATCF id", placeholder=storm.title)
        if st.form_submit_button("Rename"):
            _do(arranging.rename, kept.entry.key, name)


def _track(storm: Storm, kept: Kept, opening: str) -> None:
    labels = {agency: f"{agency_label(agency)}, to {moment(end)}" for agency, end in storm.track_ends.items()}
    if len(labels) < 2:
        st.caption("This storm has no other agency's fixes to choose from.")
        return
    with st.form(f"track {opening}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        present = list(labels).index(storm.agency)
        agency = st.selectbox("The working track, for everyone", list(labels), present, labels.__getitem__)
        if st.form_submit_button("Choose this track"):
            _do(arranging.choose_track, kept.entry.key, agency)


def _split(storm: Storm, kept: Kept, opening: str) -> None:
    parts: dict[str, dict[str, Any]] = {
        f"All from {moment(time, True)} on": {"at": time} for time in storm.observed["time"][:0:-1]
    }
    if len(storm.track_ends) > 1:
        parts |= {f"The {agency_label(agency)} track": {"agency": agency} for agency in storm.track_ends}
    with st.form(f"split {opening}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        part = st.selectbox("What is really another storm", list(parts), None)
        name = st.text_input("That storm's name")
        if st.form_submit_button("Split") and part:
            _do(arranging.split, kept.entry.key, name, **parts[part])


def _merge(storm: Storm, kept: Kept, opening: str) -> None:
    others = catalogue.desk_storms(Desk(), limit=MERGE_CHOICES).query("key != @kept.entry.key")
    labels = {
        row.key: f"{storm_label(row.storm, row.name, row.season)}, from {moment(row.start, True)}"
        for row in others.itertuples()
    }
    with st.form(f"merge {opening}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        other = st.selectbox("Another storm that is really this one", list(labels), None, labels.__getitem__)
        if st.form_submit_button("Merge it into this one") and other:
            try:
                _do(arranging.merge, other, kept.entry.key)
            except AmbiguousError as error:
                st.session_state[f"doubt {opening}"] = other, error.problem
    doubted, problem = st.session_state.get(f"doubt {opening}", (None, ""))
    if doubted is not None and doubted == other:
        st.warning(plain(problem))
        if st.button("Merge them anyway"):
            _do(arranging.merge, other, kept.entry.key, allow_jump=True)


def _arrange(storm: Storm, kept: Kept, opening: str) -> None:
    for part in (_rename, _track, _split, _merge):
        with explained():
            part(storm, kept, opening)
    with st.container(horizontal=True):
        if live.is_closed(Desk(), kept.entry.key):
            if st.button("Reopen this storm"):
                _do(live.reopen, kept.entry.key)
        elif st.button("Close this storm"):
            _do(live.close, kept.entry.key)
        if st.button("Remove this storm from the desk"):
            _do(arranging.remove, kept.entry.key)
    st.caption("A closed storm leaves the board and stays on the desk. Each of these can be undone, under Changes.")


@st.dialog("Manage the storm", width="large")
def _dialog(storm: Storm, kept: Kept, opening: str) -> None:
    st.text(storm.title if storm.title == storm.id else f"{storm.title} ({storm.id})")
    sections = {"Name and track": _arrange, "Revisions": _revisions, "Changes": _changes}
    for tab, section in zip(st.tabs(list(sections)), sections.values(), strict=True):
        with tab, explained():
            section(storm, kept, opening)


def button(storm: Storm) -> None:
    if storm.kept and st.button("Manage", key=f"manage {storm.kept.entry.key}"):
        _dialog(storm, storm.kept, uuid4().hex)
