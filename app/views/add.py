"""The Add a storm page."""

import hashlib

import streamlit as st

from forecasting.desk import saving
from forecasting.desk.database import Desk
from forecasting.errors import AmbiguousError
from forecasting.tracks import fixes as tracks
from forecasting.tracks.files import File
from forecasting.tracks.readers.base import ReadOptions
from forecasting.tracks.reading import Reading, read
from forecasting.tracks.selection import one_track
from forecasting.wording import count, iso

from .. import state
from ..case import Case, Storm
from ..display import storm_label
from ..parts import intake, settings
from ..parts.messages import announce, plain, progress_bar
from .forecast import outlook

WAYS = {"Files": intake.uploaded, "Paste": intake.pasted, "Type": intake.typed, "Fetch": intake.fetched}
NOTES_SHOWN = 6


def _read(files: list[File], options: ReadOptions | None) -> Reading | None:
    """Ask each question that the files raise, and keep the result until they or the answers change."""
    about = " ".join(hashlib.sha1(file.data, usedforsecurity=False).hexdigest() + file.name for file in files)
    if st.session_state.get("read about") != about:
        st.session_state["read about"], st.session_state["read"] = about, {}
    results: dict[ReadOptions, Reading | AmbiguousError] = st.session_state["read"]
    while options is not None:
        if options not in results:
            try:
                with progress_bar() as progress:
                    results[options] = read(files, options, progress)
            except AmbiguousError as error:
                results[options] = error.with_traceback(None)
        if isinstance(result := results[options], Reading):
            return result
        options = intake.ask(result, options, about)
    return None


def _report(reading: Reading) -> None:
    notes = [str(note) for note in reading.notes]
    if skipped := sum(max(len(note.lines), 1) for note in reading.notes if note.kind == "skipped"):
        st.warning(f"Skipped {count(skipped, 'line')}; the reasons are below.")
    with st.container(height=150 if len(notes) > NOTES_SHOWN else "content", border=True):
        st.text("\n".join(notes))


def _preview(reading: Reading) -> None:
    selected = one_track(reading.fixes)
    storms = tracks.summarise(selected.fixes).sort_values("end", ascending=False)
    labels = {row["storm"]: storm_label(row["storm"], row["name"], row["season"]) for row in storms.to_dict("records")}
    with st.container(horizontal=True, vertical_alignment="center"):
        save = st.button(f"Save {count(reading.fixes['storm'].nunique(), 'storm')} to the desk", type="primary")
        shown = (
            st.selectbox(
                "Preview", list(labels), format_func=labels.__getitem__, label_visibility="collapsed", width=260
            )
            if len(labels) > 1
            else next(iter(labels), None)
        )
        st.caption("Nothing is saved until you press the button.")
    if save:
        with st.spinner("Saving"):
            saved = saving.save(Desk(), reading, state.author())
        announce(str(saved))
        if labels:
            state.open_storm(
                saved.storms[0], iso(storms["end"].iloc[0]) if saved.archived and not storms["final"].iloc[0] else ""
            )
        st.rerun()
    if shown is None:
        st.info("This is guidance with no fix. Saving it adds it to its storm on the desk.")
        return
    for text in selected.notes[:NOTES_SHOWN]:
        st.info(plain(text.partition("; choose them")[0]))
    fixes = reading.fixes[reading.fixes["storm"] == shown]
    storm = Storm.of(fixes)
    outlook(Case(storm, len(storm.times) - 1), settings.current(storm.starts.windows.lon[-1, 0]))
    with st.expander("The fixes and guidance as read, in 1-minute knots"):
        st.dataframe(fixes, hide_index=True)


def show() -> None:
    way = state.choose(
        st.segmented_control, "Source", "way", list(WAYS), "Files", required=True, label_visibility="collapsed"
    )
    files = WAYS[way]()
    options = intake.options()
    if not files:
        st.session_state.pop("read about", None)
        st.session_state.pop("read", None)
        st.info(
            "Several files on one storm come together as one. You will see what was read, and its "
            "forecast, before anything is saved."
        )
    elif reading := _read(files, options):
        _report(reading)
        _preview(reading)
