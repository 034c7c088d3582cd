"""One forecast in full: the headline, the chart, the map and the tables."""

from collections.abc import Callable

import streamlit as st

from forecasting.api.browsing import Trial
from forecasting.forecasts import ingredients
from forecasting.forecasts.predict import Forecast
from forecasting.predictors.inputs import lead_index
from forecasting.support.wording import percent

from ...display import Display
from ...snapshots.case import Case
from ...stepping import browser, delivery
from ...stepping.frames import Reel
from . import own_places


def _is_led_by_guidance(forecast: Forecast) -> bool:
    """Whether skilled aids make most of the median at 48 h."""
    return bool(forecast.weights[~forecast.starts.votes.is_global, lead_index(48)].sum() > 0.5)


def _describe(case: Case, trial: Trial, tried: Forecast, display: Display) -> None:
    ours, theirs, two_days = tried.outlook, case.forecast.outlook, lead_index(48)
    winds = " and not ".join(display.text(each.median_kt[0, two_days]) for each in (ours, theirs))
    sentences = [
        f"Trial, not saved. Present wind: {display.text(tried.starts.wind_kt[0])} {display.label}.",
        ingredients.shear(tried, 0),
        f"The wind at 48 h would be {winds} {display.label}, and the chance of rapid intensification "
        f"{percent(ours.p_rapid[0, 0])} and not {percent(theirs.p_rapid[0, 0])}.",
    ]
    if trial.has_shear and _is_led_by_guidance(tried):
        sentences.append("The guidance leads beyond a day or so, so the trial shear changes little there.")
    with st.container(horizontal=True, vertical_alignment="center", key="trial-note"):
        st.info(" ".join(filter(None, sentences)))
        st.button("End trial", on_click=lambda: st.session_state.pop("trial", None))


def outlook(reel: Reel, under_charts: Callable[[], None] | None = None, *, is_preview: bool = False) -> None:
    """The browser fills in each part from the frame of the start on screen."""
    top = st.container()
    with st.container(key="under-charts"):
        if under_charts:
            under_charts()
        if reel.trial:
            _describe(reel.case, reel.trial, reel.case.tried(reel.trial), reel.display)
    browser.mount("threats")
    if not is_preview:
        own_places.control()
    browser.mount("details")
    with top:
        delivery.stage(reel, is_stepped=not is_preview)
