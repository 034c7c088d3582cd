"""On the Skill page: the season report."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from forecasting.api.season import desk_seasons, season_report
from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.support import table_text
from forecasting.support.errors import InputError
from forecasting.support.wording import iso
from forecasting.verification.season import SeasonReport
from forecasting.verification.season_cases import OFFICE

from ...display import Display, moment
from ...figures import skill as figures
from ...scores import tables
from ...scores.names import forecast_name
from ...shell import state
from ...shell.choices import number_menu, segments
from ...shell.messages import chart, plain
from ..desk import ledger

_STARTS = {"issued": "Issued forecasts", "every": "Every fix"}
_DOWNLOADS = {
    "errors": "Errors",
    "sample": "Cases dropped",
    "apart": "Sparse aids",
    "storms": "Errors by storm",
    "worst": "Worst cases",
    "rapid": "Rapid intensification",
}


@st.cache_resource(max_entries=8, show_spinner="Scoring the season")
def _report(season: int | None, issued: bool, desk_state: object) -> SeasonReport:
    return season_report(season=season, issued=issued)


def _chosen_report() -> SeasonReport:
    season, desk_state = None, (Desk().path, catalogue.last_change(Desk()))
    if seasons := desk_seasons():
        season = number_menu("Season", "report season", seasons, seasons[0], "Season {}")
    if (report := _report(season, True, desk_state)).subject != OFFICE:
        return report
    starts = segments("Starts", "report starts", _STARTS)
    return _report(season, starts == "issued", desk_state)


def _downloads(report: SeasonReport, display: Display) -> None:
    units = replace(display.export_units, factor=None)  # Each storm has its own.
    with st.popover("Download"):
        st.caption(f"CSV, with winds in {display.label}, as on screen")
        for name, table in report.tables().items():
            file_name = f"cyclocast-season-{report.season}-{name}{units.suffix.replace('_', '-')}.csv"
            st.download_button(
                _DOWNLOADS[name],
                partial(table_text.to_csv, units.of_scores(table)),
                file_name,
                "text/csv",
                type="tertiary",
                disabled=table.empty,
            )


def _open_storm(case: pd.Series) -> None:
    state.open_storm(case["storm"], iso(case["base_time"]))
    st.rerun()


@st.dialog("The forecast as it was issued", width="large")
def _as_issued(case: pd.Series) -> None:
    ledger.show_issue(int(case["issue"]))
    if st.button("Open the storm at this time"):
        _open_storm(case)


def _worst(cases: pd.DataFrame, display: Display) -> None:
    st.markdown(f"**{forecast_name(cases['forecast'].iloc[0])}: the worst cases ({display.label})**")
    with st.container(gap=None):
        for number, case in cases.iterrows():
            of_storm = replace(display, factor=case["ten_minute_factor"])
            winds = f"said {of_storm.text(case['wind_kt'])}, got {of_storm.text(case['observed_kt'])}"
            label = plain(f"{case['name'] or case['storm']}, {moment(case['base_time'])}: {winds}")
            if st.button(label, key=f"worst {number}", type="tertiary", icon=":material/arrow_forward:"):
                open_case = _open_storm if pd.isna(case["issue"]) else _as_issued
                open_case(case)
    if cases["issue"].isna().all():
        st.caption("Each opens its forecast. That page also uses runs that arrived later, so its winds can differ.")


def _at_one_lead(report: SeasonReport, display: Display) -> None:
    leads_h = sorted(set(report.errors["lead_h"]))
    lead_h = number_menu("Lead", "report lead", leads_h, report.usual_lead_h, "At {} h")
    storms, apart, worst = (each[each["lead_h"] == lead_h] for each in (report.storms, report.apart, report.worst))
    left, right = st.columns(2, gap="medium")
    left.html(tables.storms(storms, display))
    if len(apart):
        left.html(tables.apart(apart, display))
    with right:
        _worst(worst, display)


def _overall(report: SeasonReport, display: Display) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        chart(figures.shared_errors(report.errors, display), "season errors")
        st.html(tables.bands(report.errors, report.subject, display))
    right.html(tables.errors(report.errors, display) + tables.sample(report.sample))
    if len(sparse := report.apart["forecast"].unique()):
        names = ", ".join(map(forecast_name, sparse))
        right.caption(plain(f"Too sparse to share the sample at some leads, and scored apart below: {names}."))


def show(display: Display) -> None:
    try:
        with st.container(horizontal=True, vertical_alignment="center"):
            report = _chosen_report()
            _downloads(report, display)
    except InputError as error:
        st.info(plain(error.problem))
        return
    for warning in report.warnings:
        st.warning(warning)
    st.caption(" ".join(report.notes))
    _overall(report, display)
    st.subheader("By storm", anchor=False)
    _at_one_lead(report, display)
    if len(report.rapid):
        st.columns(2, gap="medium")[0].html(tables.rapid_rises(report.rapid, display))
