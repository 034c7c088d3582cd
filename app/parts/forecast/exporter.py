"""Downloading a forecast, and issuing it to the desk."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import partial
from uuid import uuid4

import streamlit as st

from forecasting.api.browsing import Recipe
from forecasting.desk import office
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry
from forecasting.issuing import ledger
from forecasting.own_forecast.forecast import maker
from forecasting.predictors.inputs import SUBTASKS
from forecasting.products.formats import FILE_TYPES, Form, atcf_numbers, text_of
from forecasting.products.units import ExportUnits
from forecasting.support.errors import InputError

from ...display import Display, moment
from ...markup.briefing import briefing
from ...shell import access
from ...shell.messages import explained, own_changes, plain
from ...snapshots.case import Case
from ..desk.ledger import marks, method_name


def _left_out(recipe: Recipe) -> Iterator[str]:
    if recipe.subtask != SUBTASKS[-1]:
        yield f"subtask {recipe.subtask}"
    if not recipe.use_shear:
        yield "no shear"
    if recipe.without:
        yield f"without {' '.join(recipe.without)[:40]}"


def file_name(case: Case, form: Form, units: ExportUnits) -> str:
    """Forecasts that differ in method, evidence or units get different names."""
    stamp = f"{case.time:%Y%m%d%H%M}".removesuffix("00")
    words = ["cyclocast", case.storm.title[:40], stamp, maker(case.forecast, 0), *_left_out(case.recipe)]
    if form != "atcf":
        words.append(units.suffix)
    return re.sub(r"[\W_]+", "-", " ".join(words)).strip("-") + FILE_TYPES[form].extension


def _issue(case: Case, entry: Entry) -> None:
    """A callback, so that it is the forecast on screen that is issued, whatever the desk now holds."""
    try:
        issued = ledger.issue(Desk(), entry.key, case.forecast, case.storm.observed, entry.change, access.author())
    except InputError as error:
        st.session_state["refusal"] = error.problem
    else:
        own_changes().add(issued.change)
        st.session_state["just issued"] = issued


def _issuing(case: Case, entry: Entry) -> None:
    earlier = ledger.issues(Desk(), entry.key)
    earlier = earlier[(earlier["base_time"] == case.time) & ~earlier["withdrawn"]]
    is_own = case.judgement is not None
    first = "Issue my forecast" if is_own else "Issue to the desk"
    st.button(
        "Issue an amendment" if (earlier["own"] == is_own).any() else first,
        disabled=is_own and not case.aid,
        key="issue",
        type="primary",
        width="stretch",
        help=f"Keep this forecast from {moment(case.time)} in the ledger, to be scored on the Skill page.",
        on_click=_issue,
        args=(case, entry),
    )
    if (issued := st.session_state.pop("just issued", None)) and (issued.outdated or issued.hindsight):
        st.warning(plain(str(issued)))
    for _, row in earlier.iterrows():
        by = f" by {row['author']}" if row["author"] else ""
        marked = f" {marks(row)}." if marks(row) else ""
        st.success(plain(f"{method_name(row['method'])} issued at {moment(row['saved_at'])}{by}.{marked}"))


def _keep_aid_name() -> None:
    try:
        office.set_aid_name(Desk(), st.session_state["aid name"])
    except InputError as error:
        st.session_state["aid name refused"] = error.problem


def _aid_name(case: Case) -> None:
    """Asked for once. After that it is out of the way, but can be changed."""
    with st.expander(f"Aid name: {case.aid}") if case.aid else st.container(), st.form("aid naming", border=False):
        label = "Your office's aid name, in four characters"
        st.text_input(label, max_chars=4, key="aid name", placeholder=case.aid or "such as VMGD")
        st.form_submit_button("Keep for the office", on_click=_keep_aid_name)
    if problem := st.session_state.pop("aid name refused", None):
        st.error(plain(problem))


def _offer(label: str, text: Callable[[], str], case: Case, form: Form, units: ExportUnits) -> None:
    """The text is made only when the button is pressed."""
    name, mime = file_name(case, form, units), FILE_TYPES[form].mime
    st.download_button(label, text, name, mime, key=f"download {form}", on_click="ignore", width="stretch")


def _send(text: str, name: str, mime: str) -> None:
    """Start a download from this run. The id makes the script new each time, so that the browser runs it again."""
    link = json.dumps({"href": f"data:{mime};base64,{b64encode(text.encode()).decode()}", "download": name})
    script = f"Object.assign(document.createElement('a'), {link}).click()"
    st.html(f'<script id="{uuid4()}">{script}</script>', unsafe_allow_javascript=True)


def _adeck(case: Case, units: ExportUnits) -> None:
    """A download button would serve the file before a number that was just typed reached us. A plain one waits."""
    storm, typed = case.storm.id, st.session_state.setdefault("atcf numbers", {})
    key = f"atcf number of {storm}"

    def keep() -> None:
        """Streamlit forgets a box once the panel closes."""
        typed[storm] = st.session_state[key]

    st.session_state[key] = number = typed.get(storm) or max(atcf_numbers(case.start.fixes)[storm], 1)
    lines = text_of(case.forecast, "atcf", units, number)
    st.number_input("ATCF number (80–89 are tests)", 1, 99, key=key, on_change=keep)
    if st.button("A-deck", key="download atcf", width="stretch"):
        _send(lines, file_name(case, "atcf", units), FILE_TYPES["atcf"].mime)


def _downloads(case: Case, display: Display) -> None:
    units = display.export_units
    labels: dict[Form, str] = {"csv": "CSV", "json": "JSON"}
    if case.start.windows.located[0]:
        labels["geojson"] = "GeoJSON (gales, places, landfall)"
    _offer("Briefing (one page)", partial(briefing, case, display), case, "briefing", units)
    for form, label in labels.items():
        _offer(label, partial(text_of, case.forecast, form, units), case, form, units)
    with explained():
        _adeck(case, units)
    st.caption(
        f"Winds are in {display.label}, as on screen. An a-deck is always in 1-minute knots, and its lines end once "
        "the system is likelier gone than not."
    )


def _desk(case: Case) -> None:
    if case.storm.kept is None:
        st.caption("Forecasts can be issued only on the desk's own storms.")
    else:
        _issuing(case, case.storm.kept.entry)


def panel(case: Case, display: Display) -> None:
    """A forecaster's own forecast is made to be issued, so there that comes first."""
    if case.judgement is None:
        _downloads(case, display)
        _desk(case)
    else:
        _aid_name(case)
        _desk(case)
        _downloads(case, display)
