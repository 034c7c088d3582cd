"""Choosing a storm."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from forecasting.desk import catalogue, stored_tracks
from forecasting.desk.catalogue import Kept
from forecasting.desk.database import Desk, LockedError
from forecasting.desk.loading import Entry, StormState
from forecasting.support.errors import InputError

from ...shell import state
from ...shell.messages import own_changes, plain
from ...snapshots.storm import Storm
from . import storm_list, units_menu


@dataclass(frozen=True)
class Gone:
    """The storm that was on screen has left the desk."""

    entry: Entry | None


@st.cache_resource(max_entries=64, show_spinner=False)
def _bundled(storm: str, labels: object, factor: float | None) -> Storm:
    return Storm.of(stored_tracks.bundled_tracks(Desk(), storm), factor)


def bundled(storm: str, factor: float | None = None) -> Storm:
    """The same object for all viewers, so that they share its forecasts and frames."""
    return _bundled(storm, catalogue.archive_labels(Desk()).get(storm), factor)


@st.cache_resource(max_entries=64, show_spinner=False)
def _on_desk(desk: str, entry: Entry, _kept: Kept, agency: str, factor: float | None) -> Storm:
    return Storm.on_desk(_kept, agency or None, factor)


def default_storm() -> Storm:
    """The one that a new viewer gets, unless the address names another."""
    found = catalogue.find(Desk(), storm_list.current().default)
    if isinstance(found, str):
        return bundled(found)
    kept = catalogue.kept(Desk(), found.key)
    return _on_desk(str(Desk().path), kept.entry, kept, "", None)


def _has_changed_it(seen: Entry, now: Entry) -> bool:
    """Whether the storm has changed, and this viewer has made a change since they saw it."""
    return seen != now and max(own_changes(), default=0) > seen.change


def _snapshot(now: Entry) -> Kept:
    """The storm as this viewer last asked to see it. Only their own change, or their asking, brings it up to date."""
    kept: Kept | None = st.session_state.get("snapshot")
    if kept is None or kept.entry.key != now.key or _has_changed_it(kept.entry, now):
        kept = st.session_state["snapshot"] = catalogue.kept(Desk(), now.key)
    return kept


def _following(key: int) -> Entry | Gone:
    """What has become of a storm, through any merges."""
    entry = catalogue.entry(Desk(), key)
    if entry and entry.state == StormState.MERGED and (successor := catalogue.successor(Desk(), key)):
        return _following(successor)
    return entry if entry and entry.state == StormState.KEPT else Gone(entry)


def _found(default: str) -> Entry | str | Gone:
    """The storm on screen stays the same storm, though a colleague renames it or another takes its id."""
    wanted = state.get("storm", default)
    if (key := state.pinned_key(wanted)) is not None:
        return _following(key)
    try:
        found = catalogue.find(Desk(), wanted)
    except LockedError:
        raise
    except InputError:
        st.toast(plain(f"There is no storm {wanted!r} here."))
        state.put(at="")
        return catalogue.find(Desk(), default)
    if catalogue.namesakes(Desk(), wanted, found):
        st.toast(plain(f"Other storms were called {wanted} too. Type the name in the list of storms to see them."))
    return found


def _shown(found: Entry | str) -> Storm:
    if isinstance(found, str):
        storm = bundled(found, units_menu.chosen_factor())
    else:
        kept = _snapshot(found)
        storm = _on_desk(str(Desk().path), kept.entry, kept, state.get("agency"), units_menu.chosen_factor())
    state.pin(storm.id, storm.kept.entry.key if storm.kept else None)
    return storm


def _way_back(live_count: int) -> None:
    if live_count >= storm_list.BOARD_FROM:
        st.button("‹ Board", type="tertiary", on_click=lambda: st.session_state.update(page="board"))


def _present_key() -> str:
    return f"storm picker {st.session_state.get('picker edition', 0)}"


def _key_of_list(storm: str | None) -> str:
    """The list is made anew when anything else, such as the browser's Back, has changed the storm."""
    if st.session_state.get(_present_key(), storm) != storm:
        st.session_state["picker edition"] = st.session_state.get("picker edition", 0) + 1
    return _present_key()


def _take_choice(key: str) -> None:
    """Just after Back, the browser sends again what its list held before. That is no choice of the user's."""
    if key == _present_key() and (chosen := st.session_state[key] or "") != state.get("storm"):
        state.turn_to_storm(chosen)


def _list(labels: dict[str, str], storm: str | None) -> None:
    key, storms = _key_of_list(storm), list(labels)
    st.selectbox(
        "Storm",
        storms,
        None if storm is None else storms.index(storm),
        format_func=labels.__getitem__,
        key=key,
        on_change=partial(_take_choice, key),
        label_visibility="collapsed",
        placeholder="Name or id",
        filter_mode="contains",
        width=220,
    )


def pick_storm() -> Storm | Gone:
    """The storm in the address, or else the list's default."""
    listed = storm_list.current()
    found = _found(listed.default)
    shown = found if isinstance(found, Gone) else _shown(found)
    labels = listed.labels
    if isinstance(shown, Storm) and shown.id not in labels:  # A colleague has changed its id since it was drawn.
        labels = {shown.id: shown.title} | labels
    _way_back(listed.live_count)
    _list(labels, shown.id if isinstance(shown, Storm) else None)
    return shown
