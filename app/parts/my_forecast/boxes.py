"""The boxes in which a forecaster gives their winds and track."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from forecasting.issuing import beginnings
from forecasting.issuing.drafts import OvertakenError
from forecasting.own_forecast.judgement import EXTRAPOLATED, WARNING_LEADS_H, Wind
from forecasting.own_forecast.track import aid_tracks, path_of
from forecasting.predictors.inputs import lead_index
from forecasting.tracks.fixes import wrap

from ...display import METHOD_NAMES, moment
from ...shell.messages import plain
from ...snapshots.case import Case
from .draft import unapplied
from .form import Form, position_texts

LEAD_WIDTH_PX = 148
"""Two fit side by side on a phone."""
_BEGINNINGS = {
    beginnings.MODEL: "The model's forecast",
    beginnings.CASCADE: "The cascade alone",
    beginnings.ISSUED: "The last issued forecast",
    beginnings.DRAFT: "The last start's draft",
}


def _wind_box(form: Form, shown: Case, lead_h: int) -> None:
    display = form.display
    model_kt = shown.model_on_track.outlook.median_kt[0, lead_index(lead_h)]
    st.text_input(
        f"+{lead_h} h · {moment(shown.time + pd.Timedelta(hours=lead_h))}",
        form.text("wind", lead_h),
        key=form.key("wind", lead_h),
        placeholder=f"{display.text(shown.forecast.outlook.median_kt[0, lead_index(lead_h)])} {display.unit}",
        autocomplete="off",
    )
    st.caption(f"{METHOD_NAMES[shown.method]}: {display.text(model_kt)}")


def _as_given(form: Form, lead_h: int) -> None:
    """For a wind that was typed in other units than its box now has."""
    if isinstance(wind := form.drawn["wind", lead_h], Wind) and not form.is_as_given(wind):
        st.caption(f"You gave {wind.value:g} {wind.unit}, {wind.minutes}-min")


def _position_boxes(form: Form, lead_h: int, on_track: tuple[float, float]) -> None:
    hints = position_texts(*on_track, exact=False)
    with st.container(horizontal=True, gap="xxsmall"):
        for part, label, hint in zip(("lat", "lon"), ("Latitude", "Longitude"), hints, strict=True):
            st.text_input(
                f"{label} at {lead_h} h",
                form.text(part, lead_h),
                key=form.key(part, lead_h),
                placeholder=hint,
                label_visibility="collapsed",
                autocomplete="off",
                width=LEAD_WIDTH_PX // 2 - 4,
            )


def _leads(form: Form, shown: Case) -> None:
    ahead = path_of(shown.forecast.starts)
    with st.container(horizontal=True, gap="xsmall"):
        for lead_h in WARNING_LEADS_H:
            with st.container(width=LEAD_WIDTH_PX, gap="xxsmall"):
                _wind_box(form, shown, lead_h)
                if np.isfinite(lat := ahead.lat[0, 1 + lead_index(lead_h)]):
                    _position_boxes(form, lead_h, (lat, wrap(ahead.lon[0, 1 + lead_index(lead_h)])))
                _as_given(form, lead_h)


def _track_box(form: Form) -> None:
    start, chosen = form.sheet.case.start, form.text("track")
    labels = {"": f"Track: the model's ({start.track(form.sheet.case.guidance.subtask)[0]})"}
    if start.windows.located[0]:
        labels |= {name: f"Track: {name}" for name in (*aid_tracks(start), EXTRAPOLATED)}
    labels.setdefault(chosen, f"Track: {chosen} (not loaded)")
    index, key = list(labels).index(chosen), form.key("track")
    st.selectbox("Track", list(labels), index, labels.__getitem__, key, label_visibility="collapsed", width=280)


def _beginning_box(form: Form) -> None:
    st.selectbox(
        "Start from",
        list(form.offered),
        None,
        lambda name: _BEGINNINGS.get(name, name),
        form.key("beginning"),
        placeholder="Start from guidance",
        label_visibility="collapsed",
        width=220,
    )
    st.form_submit_button("Fill in", on_click=form.fill_in)


def _trouble(form: Form) -> None:
    key, error = st.session_state.get("draft trouble", ("", None))
    if key != form.sheet.key:
        return
    st.error(plain(error.problem))
    if isinstance(error, OvertakenError):
        if error.theirs:
            st.caption(plain(f"Theirs has {error.theirs.content.judgement}."))
        with st.container(horizontal=True):
            st.form_submit_button("Use theirs", on_click=form.sheet.reload)
            st.form_submit_button(
                "Save mine over it", on_click=form.attempt, args=(partial(form.save_over, error.theirs),)
            )


def _not_applied(form: Form) -> None:
    """It comes last, so that it moves no button from under the pointer."""
    case = form.sheet.case
    if not (starts := sorted(unapplied(case))):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="unapplied"):
        st.info(f"What you typed for the forecast from {' and '.join(map(moment, starts))} is not applied yet.")
        if case.time in starts:
            st.form_submit_button("Clear it", on_click=form.sheet.begin_afresh)


def show(form: Form, shown: Case) -> None:
    """`shown` is the case with the draft in it."""
    with st.form("my forecast", border=False):
        _leads(form, shown)
        with st.container(horizontal=True, vertical_alignment="center"):
            _track_box(form)
            # Enter presses the first of a form's buttons.
            st.form_submit_button("Apply", type="primary", on_click=form.apply)
            st.space("stretch")
            _beginning_box(form)
            st.form_submit_button(
                "Discard", disabled=not form.sheet.seen, on_click=form.attempt, args=(form.sheet.discard,)
            )
        st.form_submit_button("Keep", key="keep-typing", on_click=form.keep)  # Only typing.js presses it.
        _trouble(form)
        _not_applied(form)
