"""The boxes in which a forecaster gives their winds and track."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
import streamlit as st

from forecasting.desk.database import Desk
from forecasting.issuing import beginnings
from forecasting.issuing.drafts import Draft, OvertakenError
from forecasting.own_forecast.carrying import Units
from forecasting.own_forecast.judgement import EXTRAPOLATED, WARNING_LEADS_H, Judgement, Position, Wind
from forecasting.own_forecast.track import aid_tracks, path_of
from forecasting.predictors.inputs import lead_index
from forecasting.support.errors import InputError
from forecasting.support.wording import position
from forecasting.tracks.fixes import wrap

from ...display import METHOD_NAMES, Display, moment
from ...shell.messages import announce_change, plain
from ...snapshots.case import Case
from .draft import Sheet

LEAD_WIDTH_PX = 148
"""Two fit side by side on a phone."""
_BEGINNINGS = {
    beginnings.MODEL: "The model's forecast",
    beginnings.CASCADE: "The cascade alone",
    beginnings.ISSUED: "The last issued forecast",
    beginnings.DRAFT: "The last start's draft",
}


def _typed_position(lat: float, lon: float, *, exact: bool) -> tuple[str, str]:
    south, _, east = position(lat, lon, exact=exact).replace("°", "").partition(" ")
    return south, east


@dataclass(frozen=True)
class Form:
    sheet: Sheet
    display: Display

    @property
    def units(self) -> Units:
        return Units(self.display.unit, self.display.minutes, self.display.factor)

    @cached_property
    def offered(self) -> dict[str, Judgement]:
        """What the draft can start from."""
        kept = self.sheet.case.storm.kept
        return beginnings.beginnings(Desk(), kept.entry if kept else None, self.sheet.case.guidance, self.units)

    def key(self, part: str, lead_h: int = 0) -> str:
        """A wind that was typed in one unit must never be read in another."""
        return f"mine {self.sheet.key} {part} {lead_h} {self.units if part == 'wind' else ''}"

    def _typed(self, part: str, lead_h: int = 0) -> str:
        return (st.session_state.get(self.key(part, lead_h)) or "").strip()

    def saved_wind(self, lead_h: int) -> Wind | None:
        return next((wind for wind in self.sheet.judgement.winds if wind.lead_h == lead_h), None)

    def is_as_given(self, wind: Wind) -> bool:
        return (wind.unit, wind.minutes) == (self.display.unit, self.display.minutes)

    def wind_text(self, lead_h: int) -> str:
        if (wind := self.saved_wind(lead_h)) is None:
            return ""
        return f"{wind.value:g}" if self.is_as_given(wind) else self.display.text(wind.knots(self.display.factor))

    def _wind(self, lead_h: int) -> Wind | None:
        """An untouched wind is not rounded by having been shown in another unit."""
        if (typed := self._typed("wind", lead_h)) == self.wind_text(lead_h):
            return self.saved_wind(lead_h)
        return Wind.read(lead_h, typed, self.display.unit, self.display.minutes) if typed else None

    def _positions(self) -> tuple[Position, ...]:
        typed = {lead_h: (self._typed("lat", lead_h), self._typed("lon", lead_h)) for lead_h in WARNING_LEADS_H}
        return tuple(Position.read(lead_h, *pair) for lead_h, pair in typed.items() if any(pair))

    def typed(self) -> Judgement:
        winds = tuple(filter(None, map(self._wind, WARNING_LEADS_H)))
        return Judgement(winds, self._typed("track"), self._positions())

    def attempt(self, action: Callable[[], object]) -> None:
        """For a button's callback. If it fails, the boxes keep all that was typed."""
        try:
            action()
        except InputError as error:
            st.session_state["draft trouble"] = self.sheet.key, error

    def apply(self) -> None:
        self.attempt(self._save)

    def _save(self) -> None:
        if self.sheet.save(self.typed()):
            st.toast(f"Saved the draft from {moment(self.sheet.case.time)}.")

    def save_over(self, theirs: Draft | None) -> None:
        replace(self.sheet, seen=theirs).save(self.typed())
        self.sheet.reload()

    def begin_from(self, name: str) -> None:
        """Guidance that has no track of its own leaves the draft's as it is."""
        if (chosen := self.offered.get(name)) is None:
            raise InputError("Choose the guidance to start from, and then press Fill in.")
        if not chosen.track and not chosen.positions:
            chosen = Judgement(chosen.winds, self._typed("track"), self._positions())
        if change := self.sheet.save(chosen):
            announce_change(change)

    def fill_in(self) -> None:
        self.attempt(lambda: self.begin_from(self._typed("beginning")))


def _wind_box(form: Form, shown: Case, lead_h: int) -> None:
    display, wind = form.display, form.saved_wind(lead_h)
    model_kt = shown.model_on_track.outlook.median_kt[0, lead_index(lead_h)]
    st.text_input(
        f"+{lead_h} h · {moment(shown.time + pd.Timedelta(hours=lead_h))}",
        form.wind_text(lead_h),
        key=form.key("wind", lead_h),
        placeholder=f"{display.text(shown.forecast.outlook.median_kt[0, lead_index(lead_h)])} {display.unit}",
        autocomplete="off",
    )
    given = f" · given as {wind.value:g} {wind.unit}, {wind.minutes}-min" if wind and not form.is_as_given(wind) else ""
    st.caption(f"{METHOD_NAMES[shown.method]}: {display.text(model_kt)}{given}")


def _position_boxes(form: Form, lead_h: int, on_track: tuple[float, float]) -> None:
    saved = next((each for each in form.sheet.judgement.positions if each.lead_h == lead_h), None)
    texts = _typed_position(saved.lat, saved.lon, exact=True) if saved else ("", "")
    boxes = zip(("lat", "lon"), ("Latitude", "Longitude"), texts, _typed_position(*on_track, exact=False), strict=True)
    with st.container(horizontal=True, gap="xxsmall"):
        for part, label, text, hint in boxes:
            st.text_input(
                f"{label} at {lead_h} h",
                text,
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


def _track_box(form: Form) -> None:
    start, chosen = form.sheet.case.start, form.sheet.judgement.track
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
        _trouble(form)
