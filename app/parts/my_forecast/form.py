"""What the boxes of My forecast hold, and what its buttons do with that."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import streamlit as st

from forecasting.desk.database import Desk
from forecasting.issuing import beginnings
from forecasting.issuing.drafts import Draft
from forecasting.own_forecast.carrying import Units
from forecasting.own_forecast.judgement import WARNING_LEADS_H, Judgement, Position, Wind
from forecasting.support.errors import InputError
from forecasting.support.wording import position

from ...display import Display, moment
from ...shell.messages import announce_change
from .draft import Contents, Sheet, unapplied

_BOXES = (("track", 0), *((part, lead_h) for part in ("wind", "lat", "lon") for lead_h in WARNING_LEADS_H))


def position_texts(lat: float, lon: float, *, exact: bool) -> tuple[str, str]:
    """As they would be typed."""
    south, _, east = position(lat, lon, exact=exact).replace("°", "").partition(" ")
    return south, east


def _contents(judgement: Judgement) -> Contents:
    contents: Contents = dict.fromkeys(_BOXES, "")
    contents["track", 0] = judgement.track
    for wind in judgement.winds:
        contents["wind", wind.lead_h] = wind
    for each in judgement.positions:
        contents["lat", each.lead_h], contents["lon", each.lead_h] = position_texts(each.lat, each.lon, exact=True)
    return contents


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

    @cached_property
    def drawn(self) -> Contents:
        """What the boxes are drawn with: the draft, under all that was typed here and not applied."""
        return _contents(self.sheet.judgement) | unapplied(self.sheet.case).get(self.sheet.case.time, {})

    def key(self, part: str, lead_h: int = 0) -> str:
        """A wind that was typed in one unit must never be read in another."""
        return f"mine {self.sheet.key} {part} {lead_h} {self.units if part == 'wind' else ''}"

    def is_as_given(self, wind: Wind) -> bool:
        return (wind.unit, wind.minutes) == (self.display.unit, self.display.minutes)

    def text(self, part: str, lead_h: int = 0) -> str:
        """That with which a box is drawn."""
        if isinstance(held := self.drawn[part, lead_h], str):
            return held
        return f"{held.value:g}" if self.is_as_given(held) else self.display.text(held.knots(self.display.factor))

    def _typed(self, part: str, lead_h: int = 0) -> str:
        return (st.session_state.get(self.key(part, lead_h)) or "").strip()

    def _wind(self, lead_h: int) -> Wind | None:
        """An untouched wind is not rounded by having been shown in another unit."""
        typed, held = self._typed("wind", lead_h), self.drawn["wind", lead_h]
        if isinstance(held, Wind) and typed == self.text("wind", lead_h):
            return held
        return Wind.read(lead_h, typed, self.display.unit, self.display.minutes) if typed else None

    def _positions(self) -> tuple[Position, ...]:
        typed = {lead_h: (self._typed("lat", lead_h), self._typed("lon", lead_h)) for lead_h in WARNING_LEADS_H}
        return tuple(Position.read(lead_h, *pair) for lead_h, pair in typed.items() if any(pair))

    def typed(self) -> Judgement:
        winds = tuple(filter(None, map(self._wind, WARNING_LEADS_H)))
        return Judgement(winds, self._typed("track"), self._positions())

    def _content(self, part: str, lead_h: int) -> str | Wind:
        with suppress(InputError):
            if part == "wind" and (wind := self._wind(lead_h)):
                return wind
        return self._typed(part, lead_h)

    def keep(self) -> None:
        """Remember where the boxes differ from the draft, since they are lost with a change of start, unit or page."""
        if in_boxes := {box: self._content(*box) for box in _BOXES if self.key(*box) in st.session_state}:
            saved, held = _contents(self.sheet.judgement), self.drawn | in_boxes
            self.sheet.set_aside({box: content for box, content in held.items() if content != saved[box]})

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
