"""What a forecaster must know of a desk storm before trusting the page: changes, conflicts and other tracks."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.desk import arranging, catalogue, editing, journal, live
from forecasting.desk.database import Desk, LockedError
from forecasting.desk.loading import Entry, StormState
from forecasting.support.wording import count
from forecasting.threats import own_places
from forecasting.tracks.conflicts import Cause, Conflict, Version
from forecasting.tracks.selection import agency_label
from forecasting.tracks.units import to_knots

from ...display import Display, moment
from ...shell import access, state
from ...shell.messages import attempt, own_changes, plain
from ...snapshots.storm import Storm
from ..choosing import units_menu
from ..choosing.picker import Gone

POLL_S = 3
CHANGES_SHOWN = CONFLICTS_SHOWN = 3


def _row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center")


def _by_others(key: int, after: int) -> pd.DataFrame:
    changes = journal.changes(Desk(), key, after)
    return changes[~changes["change"].isin(own_changes())]


def _change_line(change: Any) -> str:
    by = f", {change.author}" if change.author else ""
    return f"{change.saved_at:%H:%M}Z{by}: {change.text}"


def _told(changes: pd.DataFrame) -> str:
    lines = [_change_line(change) for change in changes.head(CHANGES_SHOWN).itertuples()]
    if (more := len(changes) - CHANGES_SHOWN) > 0:
        lines.append(f"And {count(more, 'earlier change')}.")
    return plain("\n".join(lines))


@st.fragment(run_every=POLL_S)
def _watch(shown: Entry, shown_places: pd.DataFrame) -> None:
    """The page stays as it is, so that nothing moves under a form or a finger, but says that it is out of date."""
    try:
        now = catalogue.entry(Desk(patience_s=catalogue.BUNDLED_PATIENCE_S), shown.key)
    except LockedError:
        return
    if now != shown:
        told = _told(_by_others(shown.key, shown.change))
        with _row():
            st.warning(f"**This storm has changed, so the page is out of date.**  \n{told}")
            if st.button("Show the latest", type="primary"):
                _acknowledge(now or shown)
                del st.session_state["snapshot"]
                state.put(at="")
                st.rerun()
    elif not own_places.read().table.equals(shown_places):
        with _row():
            st.info("The office's places have changed.")
            if st.button("Show them"):
                st.rerun()


def _acknowledge(entry: Entry) -> None:
    st.session_state["acknowledged"] = entry.key, entry.change


def _unacknowledged(entry: Entry) -> pd.DataFrame:
    key, change = st.session_state.get("acknowledged", (None, 0))
    if key != entry.key or change == entry.change:
        return pd.DataFrame()
    return _by_others(entry.key, change).query("change <= @entry.change")


def _since_last_look(entry: Entry) -> None:
    """One's own change brings the page up to date, and that must not hide what a colleague did meanwhile."""
    if (changes := _unacknowledged(entry)).empty:
        _acknowledge(entry)
        return
    with _row():
        st.info(f"**This storm has changed, and the page now shows that.**  \n{_told(changes)}")
        st.button("Noted", on_click=_acknowledge, args=(entry,))


def _said(version: Version, display: Display) -> str:
    if version.removed or (version.unit, version.minutes) == (display.unit, display.minutes):
        return str(version)
    wind_kt = float(to_knots(version.wind, version.unit, version.minutes, display.factor))
    return f"{version}, which is {display.observed(wind_kt)} {display.label}"


def _dispute(conflict: Conflict, display: Display) -> tuple[str, str, str]:
    """What is at stake, and the labels for keeping and for accepting."""
    editor = f"{conflict.editor}'s edit" if conflict.editor else "The hand edit"
    stands = f"{editor} stands: {_said(conflict.standing, display)}."
    if conflict.cause == Cause.WITHDRAWAL:
        return f"{stands} But the files no longer list this fix.", "Keep the fix", "Withdraw the fix"
    if conflict.cause == Cause.PERSON:
        rival = f"{conflict.rival_source or 'Someone else'} saved at the same time: {_said(conflict.rival, display)}."
        return f"{stands} {rival}", "Keep the first", "Use the second"
    return (
        f"{stands} {conflict.rival_source or 'A file'} says: {_said(conflict.rival, display)}.",
        "Keep the edit",
        "Use the file's",
    )


def _conflicts(storm: Storm, entry: Entry, conflicts: list[Conflict]) -> None:
    for conflict in conflicts[::-1][:CONFLICTS_SHOWN]:
        text, *labels = _dispute(conflict, units_menu.current(storm))
        track = "" if conflict.agency == storm.agency else f", on the {agency_label(conflict.agency)} track"
        with _row():
            st.warning(f"**Conflict at {moment(conflict.time)}{plain(track)}.** {plain(text)}")
            for label, accept in zip(labels, (False, True), strict=True):
                settle = partial(editing.settle, Desk(), entry.key, conflict, accept=accept, author=access.author())
                st.button(label, key=f"settle {entry.key} {conflict.mark} {accept}", on_click=attempt, args=(settle,))
    if (more := len(conflicts) - CONFLICTS_SHOWN) > 0:
        st.caption(f"{count(more, 'earlier conflict')} will be shown once these are settled.")


def choose_track(key: int, agency: str) -> None:
    attempt(partial(arranging.choose_track, Desk(), key, agency, access.author()))
    state.put(agency="", at="")


def _offers(storm: Storm, entry: Entry) -> None:
    if storm.observed.empty:
        return
    own = f"the {agency_label(storm.agency)} track"
    if state.get("agency") and len(storm.track_ends) > 1:
        with _row():
            st.info(plain(f"You are looking at {own}. That changes nothing for your colleagues."))
            st.button("Make it the working track", on_click=choose_track, args=(entry.key, storm.agency))
        return
    for agency, end in storm.track_ends.items():
        if end > storm.observed["time"].iloc[-1]:
            with _row():
                st.info(plain(f"The {agency_label(agency)} track has a newer fix, at {moment(end)}. This is {own}."))
                label = plain(f"Use the {agency_label(agency)} track")
                st.button(label, key=f"use {entry.key} {agency}", on_click=choose_track, args=(entry.key, agency))


def _not_the_latest(storm: Storm, row: int) -> None:
    if storm.is_live and row < len(storm.times) - 1:
        with _row():
            st.caption(
                f"This is an earlier forecast. The storm's latest fix is at {moment(storm.times[-1])}.", width="content"
            )
            st.button("Go to the latest", type="tertiary", on_click=lambda: state.put(at=""))


def _closed(entry: Entry) -> None:
    if live.is_closed(Desk(), entry.key):
        with _row():
            st.caption("This storm is closed, so it is not on the board.", width="content")
            reopen = partial(live.reopen, Desk(), entry.key, access.author())
            st.button("Reopen it", type="tertiary", on_click=attempt, args=(reopen,))


def _working_track_of(storm: Storm) -> None:
    for kept in catalogue.working_tracks_of(Desk(), storm.id):
        with _row():
            st.caption(
                plain(f"This is the final best track. The desk also has a track of this storm, {kept.storm}."),
                width="content",
            )
            st.button(
                "Open it", key=f"open {kept.key}", type="tertiary", on_click=state.turn_to_storm, args=(kept.storm,)
            )


def show(storm: Storm, row: int | None = None) -> None:
    with st.container(key="notices"):
        if storm.kept is None:
            _working_track_of(storm)
            return
        _watch(storm.kept.entry, own_places.read().table)
        _since_last_look(storm.kept.entry)
        _conflicts(storm, storm.kept.entry, storm.kept.conflicts)
        _offers(storm, storm.kept.entry)
        _closed(storm.kept.entry)
        if row is not None:
            _not_the_latest(storm, row)


def show_gone(gone: Gone) -> None:
    if (entry := gone.entry) is None:
        st.warning("This storm is no longer on the desk, which may have been restored from a backup. Choose another.")
        return
    with _row():
        last = journal.changes(Desk(), entry.key).head(1)
        st.warning(f"**{plain(entry.title)} is no longer on the desk.**  \n{_told(last)}")
        if entry.state == StormState.REMOVED:
            restore = partial(arranging.restore, Desk(), entry.key, access.author())
            st.button("Restore it", on_click=attempt, args=(restore,))
