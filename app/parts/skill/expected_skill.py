"""On the Skill page: the errors and bands to expect on shift, from the shipped figures."""

import pandas as pd
import streamlit as st

from forecasting.api.skill import expected_skill
from forecasting.verification import expected

from ...display import Display
from ...figures import skill as figures
from ...scores import tables, verdict
from ...scores.names import BASINS, EVIDENCE
from ...shell.choices import segments
from ...shell.messages import chart


def _figures(rows: pd.DataFrame, sample: str, display: Display) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        chart(figures.shared_errors(rows, display), "expected errors")
        st.html(tables.errors(rows, display))
    with right:
        chart(figures.shared_coverage(rows[rows["forecast"].isin([sample, expected.FIXES])]), "expected bands")
        st.html(tables.bands(rows, sample, display))


def show(display: Display) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**How far can I trust this?**", width="content")
        sample, basin = segments("Evidence", "evidence", EVIDENCE), segments("Basin", "skill basin", BASINS)
    rows = expected_skill().query("sample == @sample")
    if basin in (unmeasured := verdict.unmeasured(rows)):
        st.info(f"Skill {EVIDENCE[sample].lower()} has not been measured in the {BASINS[basin]}. Choose both basins.")
        return
    rows = rows[rows["basin"] == basin]
    lacking = "".join(f" None of these cases is in the {BASINS[each]}." for each in unmeasured)
    headline = verdict.headline(rows, sample, display)
    st.markdown(f"**{headline}** {verdict.rivals(rows, sample)} {verdict.cautions(rows, sample)}")
    _figures(rows, sample, display)
    st.caption(verdict.basis(rows, sample) + lacking)
    st.caption(
        "Persistence keeps the present wind, and CLIPER is a simple fit to climate and the recent trend. "
        "Each choice of evidence has its own storms, so compare the lines of one chart, and not one chart with another."
    )
