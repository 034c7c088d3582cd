"""The Add a storm page."""

import streamlit as st

from forecasting.desk import catalogue, saving
from forecasting.desk.database import Desk
from forecasting.desk.plan import NEW_STORM, SavePlan
from forecasting.reading.files import File, digest_of
from forecasting.reading.options import ReadOptions
from forecasting.reading.read import Reading, read
from forecasting.support.errors import InputError

from ..display import moment, storm_label
from ..parts.add import intake, preview, questions
from ..shell import state
from ..shell.messages import progress_bar

WAYS = {"Files": intake.uploaded, "Paste": intake.pasted, "Type": intake.typed, "Fetch": intake.fetched}
JOIN_CHOICES = 30


def _reading(files: list[File], options: ReadOptions) -> Reading:
    """Each set of answers is read once, however often the page is drawn."""
    results: dict[ReadOptions, Reading | InputError] = st.session_state["readings"]
    if options not in results:
        try:
            with progress_bar() as progress:
                results[options] = read(files, options, progress)
        except InputError as error:
            results[options] = error.with_traceback(None)
    if isinstance(result := results[options], InputError):
        raise result
    return result


def _plan(reading: Reading, joins: int | None) -> SavePlan:
    planned_for = id(reading), joins, catalogue.last_change(Desk())
    if st.session_state.get("planned for") != planned_for:
        st.session_state["plan"] = saving.preview(Desk(), reading, joins)
        st.session_state["planned for"] = planned_for
    return st.session_state["plan"]


def _joins(about: str) -> int | None:
    if (kept := catalogue.desk_storms(Desk(), limit=JOIN_CHOICES)).empty:
        return None
    labels: dict[int | None, str] = {None: "Whichever storm it matches", NEW_STORM: "A new storm"}
    labels |= {
        row.key: f"{storm_label(row.storm, row.name, row.season)}, to {moment(row.end)}" for row in kept.itertuples()
    }
    return st.selectbox(
        "It belongs to",
        list(labels),
        format_func=labels.__getitem__,
        key=f"joins {about}",
        width=300,
        placeholder=labels[None],
    )


def _answered(files: list[File], options: ReadOptions | None, joins: int | None, about: str) -> SavePlan | None:
    """Ask each question that the files raise, until there is a plan or an open question."""
    while options is not None:
        try:
            return _plan(_reading(files, options), joins)
        except InputError as error:
            options = questions.ask(error, options, about)
    return None


def show() -> None:
    way = state.choose(
        st.segmented_control, "Source", "way", list(WAYS), "Files", required=True, label_visibility="collapsed"
    )
    files, options = WAYS[way]()
    about = digest_of(" ".join(file.digest + file.name for file in files).encode())
    if st.session_state.get("read about") != about:
        for name in ("plan", "planned for", "previewed"):
            st.session_state.pop(name, None)
        st.session_state["read about"] = about
        st.session_state["readings"] = {}
    if not files and way != "Fetch":
        st.info(
            "Several files on one storm come together as one. You will see what was read, which storm it joins "
            "and what would change, before anything is saved."
        )
    elif files and (plan := _answered(files, options, joins := _joins(about), about)):
        preview.show(plan, f"{about} {plan.reading.options} {joins}")
