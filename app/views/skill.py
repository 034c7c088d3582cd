"""The Skill page."""

import streamlit as st

from forecasting import methods
from forecasting.api import skill
from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.errors import InputError
from forecasting.models.model import shipped
from forecasting.verification.scores import Verification
from forecasting.wording import count

from .. import state
from ..display import METHOD_NAMES, Display
from ..figures import skill as figures
from ..parts import against_guidance, ledger, settings
from ..parts.messages import chart, plain

SUBJECTS = {"archive": "Best tracks since 2016", "desk": "Desk storms", "issued": "Issued forecasts"}
_CAVEATS = {
    "archive": (
        "Each storm is forecast only by the member that never saw its season. Best tracks are smoothed with "
        "hindsight: from real-time fixes, errors are about 3 kt larger out to 48 h."
    ),
    "desk": "Forecasts from every real-time fix on the desk, against its later fixes.",
    "issued": "Forecasts as they were issued, against the desk's present fixes.",
}
MODEL_CARD = """
**It is guidance, not an official warning.** Warnings come from RSMC Nadi, RSMC La Réunion, the Bureau of
Meteorology and the other warning centres.

**What it sees:** up to 7 fixes of wind and position, the date, land, and the long-term mean sea temperature
and surface air along an extrapolated or forecast track. It also sees any shear and guidance that you give it.

**What it cannot see:** today's humidity, troughs and sea temperature, or the storm's structure. From fixes alone it
will miss most sudden changes, and its median is too low for the storms that intensify most. Read the bands and the
chance of rapid intensification, not the median alone.

**Beyond a day, load guidance.** Only FNV3's and GenCast's skill was measured. Every other aid's weight is assumed.

**What it learnt from:** JTWC's and the other US agencies' best tracks of seasons {first}–{last}, as 1-minute winds,
roughened to resemble real-time estimates.
"""


@st.cache_resource(max_entries=8, show_spinner="Forecasting from every fix and scoring the forecasts")
def _scored(subject: str, names: tuple[str, ...], desk_state: object) -> Verification:
    return skill.verify(method=names) if subject == "archive" else skill.verify_desk(names)


def _charts(found: Verification, display: Display) -> None:
    panels = {"Error by lead": figures.error_by_lead(found.errors, display)}
    if (found.errors["by"] == "cascade").any():
        panels["Error by subtask, on the same cases"] = figures.error_by_subtask(found.errors, display)
    panels["Do the bands hold?"] = figures.coverage(found.errors)
    if len(found.reliability):
        panels["Do the chances come true?"] = figures.reliability(found.reliability)
    columns = st.columns(2)
    for number, (title, figure) in enumerate(panels.items()):
        with columns[number % 2]:
            st.markdown(f"**{title}**")
            chart(figure, title)
    with st.expander("The figures in 1-minute knots, by basin, subtask and intensity, with guidance and 95% intervals"):
        st.dataframe(found.errors.round(2), hide_index=True)
        st.dataframe(found.events.round(3), hide_index=True)


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        subject = state.choose(
            st.segmented_control,
            "Score",
            "score",
            list(SUBJECTS),
            "archive",
            format_func=SUBJECTS.get,
            required=True,
            label_visibility="collapsed",
        )
        st.space("stretch")
        others = state.choose_many(
            "Other methods",
            "scored with",
            (methods.CONSENSUS, *methods.NETWORKS[1:]),
            format_func=METHOD_NAMES.get,
            label_visibility="collapsed",
            disabled=subject == "issued",
        )
        display = settings.control()
    try:
        found = (
            skill.verify_issued()
            if subject == "issued"
            else _scored(subject, (methods.DEFAULT, *others), (Desk().path, catalogue.last_change(Desk())))
        )
    except InputError as error:
        st.info(plain(error.problem))
    else:
        if found.hindsight:
            st.warning(skill.HINDSIGHT)
        st.caption(
            f"{count(found.errors['cases'].iloc[0], 'case')} at {found.errors['lead_h'].iloc[0]} h. {_CAVEATS[subject]}"
        )
        against_guidance.show(found.guidance, display)
        _charts(found, display)
    if subject == "issued":
        ledger.show()
    seasons = shipped(methods.DEFAULT).metadata.seasons
    with st.container(border=True):
        st.subheader("Model card", anchor=False)
        st.markdown(MODEL_CARD.format(first=seasons[0], last=seasons[-1]))
