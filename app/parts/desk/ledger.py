"""The issued forecasts: their list, each against what happened, and withdrawing one."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from forecasting.api import issuing
from forecasting.desk.database import Desk
from forecasting.issuing import ledger
from forecasting.tracks.units import OVERALL_FACTOR

from ...display import METHOD_NAMES, moment
from ...figures.skill import issued_chart
from ...shell import access, state
from ...shell.messages import attempt, chart, plain
from ..choosing import units_menu

_MARKS = {"amendment": "Amendment", "hindsight": "Hindsight", "withdrawn": "Withdrawn"}


def marks(issue: pd.Series) -> str:
    return ", ".join(label for mark, label in _MARKS.items() if issue[mark])


def method_name(method: str) -> str:
    """A forecaster's own forecast has the office's aid name as its method."""
    return METHOD_NAMES.get(method, f"Own forecast ({method})")


def _table(issues: pd.DataFrame) -> None:
    when = partial(st.column_config.DatetimeColumn, format="D MMM YYYY HH:mm", timezone="UTC")
    columns = {
        "number": "No.",
        "storm": "Storm",
        "base_time": when("Start (UTC)"),
        "method": "Method",
        "author": "Issued by",
    }
    columns |= {"saved_at": when("Issued (UTC)"), "marks": "Marks"}
    shown = issues.assign(method=issues["method"].map(method_name), marks=[marks(row) for _, row in issues.iterrows()])
    st.dataframe(shown[list(columns)], hide_index=True, column_config=columns, height=min(38 + 35 * len(shown), 250))  # type: ignore[arg-type]


def show_issue(number: int) -> None:
    """One issued forecast against what happened."""
    issues = ledger.issues(Desk())
    issue, found = issues[issues["number"] == number].iloc[0], issuing.issued_forecast(number)
    display = units_menu.for_track(issue["lon"], OVERALL_FACTOR if np.isnan(issue["factor"]) else issue["factor"])
    chart(issued_chart(found.by_lead, issue["base_time"], issue["wind_kt"], display), "issued")
    st.caption(plain(found.made_from))


def show() -> None:
    if (issues := ledger.issues(Desk())[::-1]).empty:
        return
    st.subheader("The ledger", anchor=False)
    st.caption("The first forecast from each start is scored. Amendments, hindsight and withdrawn ones are kept too.")
    _table(issues)
    labels = {
        row.number: f"{row.number}: {row.storm} from {moment(row.base_time, True)}" for row in issues.itertuples()
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = state.choose(
            st.selectbox,
            "Against what happened",
            "issue",
            list(labels),
            next(iter(labels)),
            format_func=labels.get,
            width=380,
        )
        issue = issues[issues["number"] == number].iloc[0]
        withdraw = partial(ledger.withdraw, Desk(), int(number), access.author())
        st.button(
            "Withdraw this forecast",
            key=f"withdraw {number}",
            disabled=bool(issue["withdrawn"]),
            on_click=attempt,
            args=(withdraw,),
        )
    show_issue(int(number))
