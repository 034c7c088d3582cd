"""The Skill page."""

import streamlit as st

from forecasting.api import browsing

from ..parts.choosing import units_menu
from ..parts.desk import ledger
from ..parts.skill import expected_skill, scoring, season_report
from ..scores import tables
from ..shell.choices import segments

SUBJECTS = {
    "expected": "On shift",
    "season": "Season report",
    "issued": "Issued forecasts",
    "desk": "Desk storms",
    "archive": "Archive",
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


def _model_card() -> None:
    first, last = browsing.training_seasons()
    with st.container(border=True):
        st.subheader("Model card", anchor=False)
        st.markdown(MODEL_CARD.format(first=first, last=last))


def show() -> None:
    st.html(tables.STYLE)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        subject = segments("Score", "score", SUBJECTS)
        display = units_menu.control()
    if subject == "expected":
        expected_skill.show(display)
        _model_card()
    elif subject == "season":
        season_report.show(display)
    else:
        scoring.show(subject, display)
    if subject == "issued":
        ledger.show()
