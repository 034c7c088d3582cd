"""On the Skill page: scoring the archive, the desk's storms or the issued forecasts, now."""

import streamlit as st

from forecasting import methods
from forecasting.api import skill
from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.support.errors import InputError
from forecasting.support.wording import count
from forecasting.verification.scores import Verification

from ...display import METHOD_NAMES, Display
from ...figures import skill as figures
from ...scores import details
from ...shell import state
from ...shell.messages import chart, plain
from . import against_guidance

_CAVEATS = {
    "archive": (
        "Best tracks since 2016. Each storm is forecast only by the member that never saw its season. Best tracks are "
        "smoothed with hindsight, so errors on shift are larger."
    ),
    "desk": "Forecasts from every real-time fix on the desk, against its later fixes.",
    "issued": "Forecasts as they were issued, against the desk's present fixes.",
}


@st.cache_resource(max_entries=8, show_spinner="Forecasting from every fix and scoring the forecasts")
def _scored(subject: str, names: tuple[str, ...], desk_state: object) -> Verification:
    return skill.verify(method=names) if subject == "archive" else skill.verify_desk(names)


def _verification(subject: str) -> Verification:
    if subject == "issued":
        return skill.verify_issued()
    choices = (methods.CONSENSUS, *methods.NETWORKS[1:])
    shown = {"format_func": METHOD_NAMES.get, "label_visibility": "collapsed"}
    others = state.choose_many("Other methods", "scored with", choices, **shown)
    return _scored(subject, (methods.DEFAULT, *others), (Desk().path, catalogue.last_change(Desk())))


def _charts(found: Verification, display: Display) -> None:
    panels = {"Error by lead": figures.error_by_lead(found.errors, display)}
    if (found.errors["by"] == "cascade").any():
        panels["Error by subtask, on the same cases"] = figures.error_by_subtask(found.errors, display)
    panels["Do the bands hold?"] = figures.coverage(found.errors)
    if len(found.reliability):
        panels["Do the chances come true?"] = figures.reliability(found.reliability, display)
    columns = st.columns(2)
    for number, (title, figure) in enumerate(panels.items()):
        with columns[number % 2]:
            st.markdown(f"**{title}**")
            chart(figure, title)


def _details(found: Verification, display: Display) -> None:
    with st.expander(f"All the figures ({display.label})"):
        st.dataframe(details.errors(found.errors, display), hide_index=True, placeholder="–")
        if len(found.events):
            st.dataframe(details.events(found.events, display), hide_index=True, placeholder="–")


def _caption(found: Verification, subject: str) -> str:
    first = found.errors.iloc[0]
    no_interval = " There are too few storms for a 95% interval." if found.errors["mae_kt_low"].isna().all() else ""
    return f"{count(first['cases'], 'case')} at {first['lead_h']} h. {_CAVEATS[subject]}{no_interval}"


def show(subject: str, display: Display) -> None:
    try:
        found = _verification(subject)
    except InputError as error:
        st.info(plain(error.problem))
        return
    if found.hindsight:
        st.warning(skill.HINDSIGHT)
    st.caption(_caption(found, subject))
    against_guidance.show(found.guidance, display)
    _charts(found, display)
    _details(found, display)
