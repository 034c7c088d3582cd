"""What saving would do, and the button that does exactly that."""

import streamlit as st

from forecasting.desk import saving
from forecasting.desk.database import Desk
from forecasting.desk.plan import Fate, SavePlan, StormPlan
from forecasting.support.wording import count, iso
from forecasting.tracks.selection import agency_label

from ...shell import access, state
from ...shell.messages import announce, explained, own_changes, plain
from ...snapshots.case import Case
from ...snapshots.storm import Storm
from ...stepping.frames import Reel
from ..choosing import units_menu
from ..forecast.outlook import outlook
from . import intake

LINES_SHOWN = 6


def _lines(lines: list[str]) -> None:
    with st.container(height=150 if len(lines) > LINES_SHOWN else "content", border=True):
        st.text("\n".join(lines))


def _report(plan: SavePlan, storm: Storm) -> None:
    notes = (*plan.reading.notes, *storm.notes)
    if skipped := sum(max(len(note.lines), 1) for note in notes if note.kind == "skipped"):
        st.warning(f"Skipped {count(skipped, 'line')}; the reasons are below.")
    _lines([str(note) for note in notes])
    sentences = plan.sentences()
    if len(sentences) > LINES_SHOWN:
        _lines(sentences)
    else:
        (st.warning if plan.conflicts or plan.withdrawn else st.info)(plain("\n".join(sentences)))
    if len(differences := plan.differences):
        columns = {
            "storm": "Storm",
            "agency": "Track",
            "time": st.column_config.DatetimeColumn("Fix (UTC)", format="D MMM HH:mm", timezone="UTC"),
            "effect": "Effect",
            "difference": st.column_config.TextColumn("Difference", width="large"),
        }
        shown = differences.assign(agency=differences["agency"].map(agency_label))
        st.dataframe(shown, hide_index=True, column_config=columns, height=min(38 + 35 * len(shown), 220))  # type: ignore[arg-type]


def _start_row(storm: Storm, part: StormPlan) -> int:
    """A live storm's latest fix; for a bundled one, the last that the files reach."""
    reached = [row for row, time in enumerate(storm.times) if time <= part.end or part.fate != Fate.ARCHIVE]
    return max(reached, default=0)


def _save(plan: SavePlan, previewed: StormPlan, at: str) -> None:
    with st.spinner("Saving"):
        saved = saving.apply(Desk(), plan, access.author())
    if not saved.is_idle:
        own_changes().add(saved.desk_state[0] + 1)
    announce(str(saved))
    intake.clear()
    state.open_storm(previewed.storm, at)
    st.rerun()


def _previewed_part(plan: SavePlan) -> StormPlan:
    if len(plan.by_storm) == 1:
        return plan.by_storm[0]
    parts = {part.storm: part for part in plan.by_storm}
    chosen = st.selectbox(
        "Preview", list(parts), format_func=lambda each: parts[each].title, label_visibility="collapsed", width=260
    )
    return parts[chosen]


def _fixes(storm: Storm) -> None:
    columns = {"time": "Time (UTC)", "lat": "Latitude", "lon": "Longitude", "wind": "Wind", "unit": "Unit"}
    columns |= {"minutes": "Minutes averaged", "wind_kt": "1-minute knots"}
    with st.expander("The fixes, as given and in 1-minute knots"):
        st.dataframe(storm.observed[list(columns)], hide_index=True, column_config=columns)


def show(plan: SavePlan, about: str) -> None:
    """`about` stands for the files and answers, so that a click on an earlier preview does not save this one."""
    report = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(
            f"Save {count(len(plan.by_storm), 'storm')} to the desk", type="primary", key=f"save {about}"
        )
        part = _previewed_part(plan)
        st.caption("Nothing is saved until you press the button. Below is the storm as it would then be.")
    storm = Storm.once_saved(plan, part)
    with report:
        _report(plan, storm)
    row = _start_row(storm, part) if len(storm.observed) else None
    # The desk may have changed since the last drawing, and it is that drawing that the user agreed to.
    agreed = st.session_state.get("previewed", plan)
    st.session_state["previewed"] = plan
    if pressed:
        with explained():
            _save(agreed, part, "" if row is None or storm.is_live else iso(storm.times[row]))
    if row is not None:
        outlook(Reel(Case(storm, row), units_menu.current(storm)), is_preview=True)
        _fixes(storm)
