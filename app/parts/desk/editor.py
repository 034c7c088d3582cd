"""Adding, correcting and removing one of a desk storm's fixes."""

import math
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from forecasting.desk import editing
from forecasting.desk.database import Desk
from forecasting.desk.editing import Edited
from forecasting.desk.loading import Entry
from forecasting.reading.cleaning import check_shear
from forecasting.reading.parsing.quantities import bearing, latitude, longitude
from forecasting.reading.parsing.times import utc
from forecasting.support.errors import AmbiguousError, InputError
from forecasting.support.wording import position
from forecasting.tracks.conflicts import Version
from forecasting.tracks.fixes import CYCLE
from forecasting.tracks.selection import agency_label

from ...display import Display, moment
from ...shell import access, state
from ...shell.messages import announce_change, explained, plain
from ...snapshots.storm import Storm

CYCLES_AHEAD = 4
ANOTHER_TIME = "Another time…"


@dataclass(frozen=True)
class _Boxes:
    """The form's values, as they stand in it."""

    lat: str = ""
    lon: str = ""
    wind: float | None = None
    shear_kt: float | None = None
    shear_from: str = ""

    @staticmethod
    def of(fix: pd.Series, display: Display) -> "_Boxes":
        lat, _, lon = position(fix["lat"], fix["lon"], exact=True).replace("°", "").partition(" ")
        return _Boxes(lat, lon, fix["wind"] if display.is_as_given(fix) else float(display.wind(fix["wind_kt"])))

    def with_shear_at(self, time: pd.Timestamp, environment: pd.DataFrame) -> "_Boxes":
        for row in environment[(environment["time"] == time) & environment["base_time"].isna()].itertuples():
            return replace(
                self,
                shear_kt=row.shear_kt,
                shear_from="" if math.isnan(row.shear_from_deg) else f"{row.shear_from_deg:g}",
            )
        return self

    def shear(self) -> tuple[float, float]:
        try:
            values = math.nan if self.shear_kt is None else self.shear_kt, bearing(self.shear_from)
        except ValueError as error:
            raise InputError(f"{error}. Write it as 300 or NW.") from None
        check_shear(*values)
        return values

    def version(self, display: Display, needs_position: bool) -> Version:
        try:
            lat, lon = latitude(self.lat, unsigned=-1), longitude(self.lon)
        except ValueError as error:
            raise InputError(f"{error}. Write it as 14.5S, 178.2E or 172W.") from None
        if self.wind is None:
            raise InputError(f"Give the wind, in {display.label}.")
        if needs_position and math.isnan(lat + lon):
            raise InputError("Give the position too. Without it, the forecast cannot see land or sea temperature.")
        return Version(lat, lon, self.wind, display.unit, display.minutes)


def _saved_shear(shear_kt: float, from_deg: float) -> str:
    if math.isnan(shear_kt):
        return "Took away the shear."
    direction = "" if math.isnan(from_deg) else f" from {from_deg % 360:03.0f}°"
    return f"Shear: {shear_kt:g} kt{direction}."


@dataclass(frozen=True)
class _Form:
    """One opening of the dialog. It acts on the storm as it was then, whatever happens to the page behind it."""

    storm: Storm
    entry: Entry
    display: Display
    opening: str

    @property
    def agency(self) -> str | None:
        """None while there is no real track, so that the fix goes with the first one that comes."""
        return self.storm.agency if self.storm.agency in self.storm.track_ends else None

    def key(self, time: pd.Timestamp) -> str:
        return f"{self.opening} {time}"

    def boxes_at(self, time: pd.Timestamp) -> _Boxes:
        found = self.storm.observed[self.storm.observed["time"] == time]
        boxes = _Boxes.of(found.iloc[0], self.display) if len(found) else _Boxes()
        return boxes.with_shear_at(time, self.storm.environment)

    @property
    def last_boxes(self) -> _Boxes:
        fixes = self.storm.observed
        return _Boxes.of(fixes.iloc[-1], self.display) if len(fixes) else _Boxes()

    def _done(self, edited: Edited, more: str = "") -> None:
        contested = " Someone else had just changed it, so the two are in conflict." if edited.contested else ""
        announce_change(edited.change, more + contested)
        state.put(at="")
        st.rerun()

    def save(self, time: pd.Timestamp, shown: _Boxes, typed: _Boxes, allow_jump: bool) -> None:
        is_new, key, author = shown.wind is None, self.entry.key, access.author()
        needs_position = is_new and self.storm.observed["lat"].notna().any()
        version, shear = typed.version(self.display, needs_position), typed.shear()
        # An untouched value keeps following the files, and is not rounded by having been shown in another unit.
        parts = [part for part in editing.VALUE_PARTS if is_new or getattr(typed, part) != getattr(shown, part)]
        new_shear = (typed.shear_kt, typed.shear_from) != (shown.shear_kt, shown.shear_from)
        if not parts and not new_shear:
            raise InputError("Nothing was changed, so there is nothing to save.")
        if not parts:
            self._done(Edited(editing.set_shear(Desk(), key, time, *shear, author), contested=False))
            return
        how: dict[str, Any] = {"agency": self.agency, "seen": self.entry.change, "allow_jump": allow_jump}
        edited = editing.set_fix(
            Desk(), key, time, version, parts, shear=shear if new_shear else None, author=author, **how
        )
        self._done(edited, f" {_saved_shear(*shear)}" if new_shear else "")

    def remove(self, time: pd.Timestamp) -> None:
        seen, author = self.entry.change, access.author()
        self._done(
            editing.set_fix_removed(Desk(), self.entry.key, time, True, agency=self.agency, seen=seen, author=author)
        )


def _next_cycle(time: pd.Timestamp) -> pd.Timestamp:
    return time.floor("6h") + CYCLE


def _offered_times(known: list[pd.Timestamp], following: pd.Timestamp) -> dict[Any, str]:
    """The fixes and a few cycles after each, the latest first, with labels. A mistyped year leaves a vast gap."""
    firsts = {following, *map(_next_cycle, known)}
    cycles = {first + ahead * CYCLE for first in firsts for ahead in range(CYCLES_AHEAD + 1)}
    times = sorted({*known, *cycles}, reverse=True)
    return {time: f"{moment(time, True)} · {'correct' if time in known else 'new'}" for time in times}


def _time(form: _Form) -> pd.Timestamp | None:
    known = list(form.storm.observed["time"])
    following = _next_cycle(known[-1]) if known else pd.Timestamp.now("UTC").floor("6h")
    labels = {ANOTHER_TIME: ANOTHER_TIME} | _offered_times(known, following)
    options: list[Any] = list(labels)
    chosen = st.selectbox("Time (UTC)", options, options.index(following), labels.__getitem__, f"time {form.opening}")
    if isinstance(chosen, pd.Timestamp):
        return chosen
    example = f"{following:%Y-%m-%d %H:%M}"
    text = st.text_input("Date and time (UTC), then Enter", placeholder=example, key=f"typed time {form.opening}")
    return utc(text) if text.strip() else None


def _boxes(shown: _Boxes, last: _Boxes, display: Display, key: str) -> _Boxes:
    """Draw the boxes, with the last fix as a hint, and give what is in them."""
    left, middle, right = st.columns(3)
    speed, direction = st.columns([1, 2])
    number: dict[str, Any] = {"step": 5.0, "format": "%g"}
    last_wind = f"was {last.wind:g}" if last.wind else None
    lat = left.text_input("Latitude", shown.lat, placeholder=last.lat and f"was {last.lat}", key=f"lat {key}")
    lon = middle.text_input("Longitude", shown.lon, placeholder=last.lon and f"was {last.lon}", key=f"lon {key}")
    wind = right.number_input(
        f"Wind ({display.label})", value=shown.wind, placeholder=last_wind, key=f"wind {key}", **number
    )
    shear_kt = speed.number_input(
        "Shear (kt), if known", value=shown.shear_kt, placeholder="850-200 hPa", key=f"shear {key}", **number
    )
    shear_from = direction.text_input(
        "Shear blows from, if known", shown.shear_from, placeholder="such as 300 or NW", key=f"shear from {key}"
    )
    return _Boxes(lat, lon, wind, shear_kt, shear_from)


def _save(form: _Form, time: pd.Timestamp, shown: _Boxes, typed: _Boxes, *, allow_jump: bool = False) -> None:
    """A doubtful fix is not saved, and the form then puts the question."""
    try:
        form.save(time, shown, typed, allow_jump)
    except AmbiguousError as error:
        st.session_state[f"question {form.key(time)}"] = typed, error.problem
        st.rerun(scope="fragment")


def _insisted_on(key: str) -> _Boxes | None:
    """Put any open question, and give the values that it was about if the user insists on them."""
    questioned, question = st.session_state.get(f"question {key}", (None, ""))
    if questioned is None:
        return None
    st.warning(plain(question))
    return questioned if st.form_submit_button("It is right: save it anyway") else None


def _fix(form: _Form, time: pd.Timestamp) -> None:
    is_known = bool((form.storm.observed["time"] == time).any())
    shown = form.boxes_at(time)
    with st.form(f"fix {form.key(time)}", border=False):
        st.text(f"{'Correcting the' if is_known else 'A new'} fix at {moment(time, True)}")
        typed = _boxes(shown, form.last_boxes, form.display, form.key(time))
        buttons = st.container(horizontal=True)
        is_saved = buttons.form_submit_button("Save fix", type="primary")
        is_removed = is_known and buttons.form_submit_button("Remove fix")
        insisted = None if is_saved or is_removed else _insisted_on(form.key(time))
    if is_saved or insisted:
        _save(form, time, shown, typed, allow_jump=insisted == typed)  # A changed value calls for a new check.
    if is_removed:
        form.remove(time)


@st.dialog("Add or correct a fix", width="medium")
def _dialog(form: _Form) -> None:
    st.text(
        f"{form.storm.title}: {agency_label(form.storm.agency)} track" if form.agency is not None else form.storm.title
    )
    with explained():
        if (time := _time(form)) is not None:
            _fix(form, time)


def button(storm: Storm, display: Display) -> None:
    if storm.kept and st.button("Add fix", key=f"add fix {storm.kept.entry.key}"):
        _dialog(_Form(storm, storm.kept.entry, display, uuid4().hex))
