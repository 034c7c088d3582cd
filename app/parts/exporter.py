"""Downloading a forecast, and issuing it to the desk."""

import re

import streamlit as st

from forecasting import exports
from forecasting.desk import ledger, office
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry
from forecasting.errors import InputError
from forecasting.prediction import adeck
from forecasting.prediction.own import maker

from .. import access
from ..briefing import briefing
from ..case import Case
from ..display import Display, moment
from ..threats import threats_of
from .ledger import marks, method_name
from .messages import explained, own_changes, plain


def file_stem(case: Case) -> str:
    name = maker(case.forecast, 0)
    return re.sub(r"[\W_]+", "-", f"cyclocast {case.storm.title[:40]} {case.time:%Y%m%d%H} {name}")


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
        by, marked = row["author"] and f" by {row['author']}", marks(row) and f" {marks(row)}."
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


def _downloads(case: Case, display: Display) -> None:
    table, stem, storm = case.forecast.table(), file_stem(case), case.storm

    def offer(label: str, data: object, suffix: str, mime: str) -> None:
        st.download_button(label, data, stem + suffix, mime, on_click="ignore", width="stretch")  # type: ignore[arg-type]

    offer("Briefing (one page)", lambda: briefing(case, display), ".html", "text/html")
    offer("CSV", exports.to_csv(table), ".csv", "text/csv")
    offer("JSON", exports.to_json(table), ".json", "application/json")
    if threats := threats_of(case.forecast):
        offer("GeoJSON (gales, places, landfall)", threats.geojson, ".geojson", "application/geo+json")
    with explained():
        numbers = adeck.storm_numbers({storm.id: storm.atcf_id})
        number = st.number_input("ATCF number (80–89 are tests)", 1, 99, min(max(numbers[storm.id], 1), 99))
        offer("A-deck", adeck.to_adeck(table, {storm.id: number}), ".dat", "text/plain")
    st.caption(
        "CSV, JSON and a-deck winds are in 1-minute knots. A-deck lines end once the system is likelier gone than not."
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
