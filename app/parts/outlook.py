"""One forecast in full: the headline, the chart, the map and the tables."""

import streamlit as st

from forecasting.prediction import reasons
from forecasting.prediction.predict import Forecast
from forecasting.predictors.inputs import lead_index

from .. import markup, threat_markup
from ..case import Case, Trial
from ..display import Display, percent
from ..figures.forecast_map import forecast_map
from ..figures.intensity import intensity_chart
from ..threats import threats_of
from . import own_places
from .messages import chart


def _is_led_by_guidance(forecast: Forecast) -> bool:
    """Whether skilled aids make most of the median at 48 h."""
    return bool(forecast.weights[~forecast.starts.votes.is_global, lead_index(48)].sum() > 0.5)


def _describe(case: Case, trial: Trial, tried: Forecast, display: Display) -> None:
    ours, theirs, two_days = tried.outlook, case.forecast.outlook, lead_index(48)
    winds = " and not ".join(display.text(each.median_kt[0, two_days]) for each in (ours, theirs))
    sentences = [
        f"Trial, not saved. Present wind: {display.text(tried.starts.wind_kt[0])} {display.label}.",
        reasons.shear(tried, 0),
        f"The wind at 48 h would be {winds} {display.label}, and the chance of rapid intensification "
        f"{percent(ours.p_rapid[0, 0])} and not {percent(theirs.p_rapid[0, 0])}.",
    ]
    if trial.has_shear and _is_led_by_guidance(tried):
        sentences.append("The guidance leads beyond a day or so, so the trial shear changes little there.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(" ".join(filter(None, sentences)))
        st.button("End trial", on_click=lambda: st.session_state.pop("trial", None))


def outlook(case: Case, display: Display, trial: Trial | None = None, *, is_preview: bool = False) -> None:
    """Each part goes to the browser as it is made, so the headline and the chart do not wait for the threats."""
    tried = case.tried(trial) if trial else None
    st.html(markup.headline(case, display))
    left, right = st.columns([2, 1])
    with left:
        chart(intensity_chart(case, display, trial=tried), "intensity")
    threats = threats_of(tried or case.forecast)
    st.html(threat_markup.summary(threats, display, is_trial=tried is not None) + markup.basis(case, display))
    with right:
        if threats:
            chart(forecast_map(case, threats, display), "map")
        else:
            st.info("This fix has no position, so there is no map.")
    if trial and tried:
        _describe(case, trial, tried, display)
    if threats:
        st.html(threat_markup.tables(threats, display))
        if not is_preview:
            own_places.control()
    st.html(markup.details(case, display))
