"""Adding, correcting and removing a desk storm's fixes."""

import math

import numpy as np
import pandas as pd
import streamlit as st

from forecasting.desk import editing
from forecasting.desk.database import Desk
from forecasting.errors import InputError
from forecasting.tracks.fixes import CYCLE, distance_km
from forecasting.tracks.readers.values import latitude, longitude
from forecasting.tracks.selection import agency_label

from .. import state
from ..case import Storm
from ..display import Display, moment, position
from .messages import announce, explained

CYCLES_AHEAD = 8
LEEWAY_KM, TOP_SPEED_KM_H = 400, 100


def _done(text: str) -> None:
    announce(text)
    state.put(at="")
    st.rerun()


def _position(lat: str, lon: str, required: bool) -> tuple[float, float]:
    try:
        place = latitude(lat, unsigned=-1), longitude(lon)
    except ValueError as error:
        raise InputError(f"{error}. Write it as 14.5S, 178.2E or 172W.") from None
    if required and math.isnan(place[0]):
        raise InputError("Give the position too. Without it, the forecast cannot see land or sea temperature.")
    return place


def _check_reachable(storm: Storm, time: pd.Timestamp, lat: float, lon: float) -> None:
    """Catch a dropped W or a slipped digit, which would otherwise send the storm across the ocean."""
    others = storm.observed[storm.observed["time"] != time].dropna(subset="lat")
    if len(others):
        hours = (others["time"] - time).abs() / pd.Timedelta(hours=1)
        nearest = others.loc[hours.idxmin()]
        apart_km = distance_km(nearest["lat"], nearest["lon"], np.array(lat), np.array(lon))
        if apart_km > LEEWAY_KM + TOP_SPEED_KM_H * hours.min():
            there = f"{position(nearest['lat'], nearest['lon'])} at {moment(nearest['time'])}"
            raise InputError(f"That is {apart_km:,.0f} km from the fix of {there}. Check the position, and E or W.")


def _form(storm: Storm, time: pd.Timestamp, display: Display) -> None:
    found, last = storm.observed[storm.observed["time"] == time], storm.observed.iloc[-1]
    lat, lon, wind = "", "", None
    if len(found):
        fix = found.iloc[0]
        wind = float(display.wind(fix["wind_kt"]))
        if not math.isnan(fix["lat"]):
            lat, lon = f"{-fix['lat']:.7g}S", f"{abs(fix['lon']):.7g}{'W' if fix['lon'] < 0 else 'E'}"
    with st.form(f"fix {time}", border=False):
        columns, hints = st.columns(3), [*position(last["lat"], last["lon"]).split(), "", ""]
        lat = columns[0].text_input("Latitude", lat, placeholder=hints[0] and f"was {hints[0]}")
        lon = columns[1].text_input("Longitude", lon, placeholder=hints[1] and f"was {hints[1]}")
        typed = columns[2].number_input(
            f"Wind ({display.label})",
            value=wind,
            step=5.0,
            format="%g",
            placeholder=f"was {display.text(last['wind_kt'])}",
        )
        with st.container(horizontal=True):
            saved = st.form_submit_button("Save fix", type="primary")
            removed = len(found) > 0 and st.form_submit_button("Remove fix")
    with explained():
        if saved:
            # An untouched wind keeps its value, which showing it in another unit has rounded.
            wind_kt = math.nan if typed is None else fix["wind_kt"] if typed == wind else typed / display.per_knot
            place = _position(lat, lon, not len(found) and not math.isnan(last["lat"]))
            _check_reachable(storm, time, *place)
            editing.set_fix(Desk(), storm.id, time, wind_kt, *place, agency=storm.agency, author=state.author())
            _done(f"Saved the fix at {moment(time)}.")
        if removed:
            editing.set_fix_removed(Desk(), storm.id, time, True, agency=storm.agency, author=state.author())
            _done(f"Removed the fix at {moment(time)}. Its revisions can bring it back.")


def _revisions(storm: Storm, display: Display) -> None:
    history = editing.history(Desk(), storm.id)
    shown = history.assign(wind_kt=display.wind(history["wind_kt"])).rename(
        columns={"wind_kt": f"wind ({display.label})"}
    )
    st.dataframe(shown, hide_index=True, height=220)
    latest = history.drop_duplicates(["time", "agency"])
    with st.container(horizontal=True):
        for time, agency in latest.loc[latest["removed"], ["time", "agency"]].itertuples(index=False):
            if st.button(f"Restore {moment(time)}", key=f"restore {time} {agency}"):
                editing.set_fix_removed(Desk(), storm.id, time, False, agency=agency, author=state.author())
                _done(f"Restored the fix at {moment(time)}.")
        if st.button("Remove this storm from the desk"):
            editing.set_storm_removed(Desk(), storm.id, True)
            state.put(storm="")
            _done(f"Removed {storm.title}. The Storms page can bring it back.")


@st.dialog("Add or correct a fix", width="medium")
def edit(storm: Storm, display: Display) -> None:
    st.text(f"{storm.title}: {agency_label(storm.agency)} track")
    known = set(storm.observed["time"])
    cycles = pd.date_range(storm.times[0], storm.times[-1] + CYCLES_AHEAD * CYCLE, freq=pd.Timedelta(CYCLE))
    times = sorted(known | set(cycles), reverse=True)
    time = st.selectbox(
        "Time (UTC)",
        times,
        times.index(storm.times[-1] + CYCLE),
        lambda each: f"{moment(each, True)} · {'correct' if each in known else 'new'}",
    )
    _form(storm, time, display)
    with st.expander("Revisions and removal"), explained():
        _revisions(storm, display)
