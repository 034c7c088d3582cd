"""The Board page: every live storm at a glance."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import streamlit as st

from forecasting.api import storm_summary
from forecasting.api.storm_summary import StormSummary, ThreatenedPlace, Unforecast
from forecasting.bands.spread import RAPID
from forecasting.desk import catalogue, live
from forecasting.desk.database import Desk, LockedError
from forecasting.desk.loading import Entry
from forecasting.support.wording import count
from forecasting.tracks.units import PER_KNOT, whole

from ..display import Display, moment
from ..markup import board as board_markup
from ..markup import elements
from ..markup.board import BoardTime
from ..parts.choosing import units_menu
from ..parts.desk.notices import POLL_S
from ..shell import state
from ..shell.messages import plain
from ..snapshots import cards
from ..snapshots.threats import own_places_now

STYLE = Path(board_markup.__file__).with_suffix(".css").read_text()
AGES_REDRAWN = pd.Timedelta(minutes=10)
SHORTCUTS = 9
_KEY = (
    "The most urgent storm comes first. Figures are the model's, from each storm's last fix. Gales is the chance at "
    "the most threatened place within 120 h. Rapid rise is the chance of rapid intensification: {rise} in 24 h. "
    "The charts share one scale, and shade the 80% band."
)


@dataclass(frozen=True)
class _Sight:
    """All that a board follows from."""

    entries: list[Entry]
    places: str
    time: pd.Timestamp

    @staticmethod
    def now(desk: Desk) -> "_Sight":
        return _Sight(live.entries(desk), own_places_now(), pd.Timestamp.now("UTC"))

    def outdates(self, shown: "_Sight") -> bool:
        has_changed = (self.entries, self.places) != (shown.entries, shown.places)
        return has_changed or self.time - shown.time > AGES_REDRAWN


def _complete(sight: _Sight) -> None:
    """Work out what the cards lack, and draw them again."""
    for storm in cards.glances(sight.entries):
        cards.work_out_threat(storm, sight.places)
        st.session_state.get("page")  # Streamlit takes up a click here, so that it need not wait for the rest.
    st.rerun()


@st.fragment(run_every=POLL_S)
def _follow_the_desk(shown: _Sight) -> None:
    try:
        if (sight := _Sight.now(Desk(patience_s=catalogue.BUNDLED_PATIENCE_S))).outdates(shown):
            _complete(sight)
    except LockedError:
        return


def _heading(storms: int, clock: BoardTime) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<h1 class="cc-board-title">{count(storms, "live storm")}</h1>', width="content")
        if clock.is_replay:
            st.html(
                elements.note(f"Replay: ages count from the newest fix, {moment(clock.now, True)}."), width="content"
            )
        st.space("stretch")
        units_menu.control()


def _display(storm: StormSummary) -> Display:
    last = storm.fixes.iloc[-1]
    return units_menu.for_track(storm.fixes["lon"].ffill().iloc[-1], last["factor"], last["unit"])


def _markup(storm: StormSummary | Unforecast, threat: ThreatenedPlace | None, clock: BoardTime) -> str:
    if isinstance(storm, Unforecast):
        return board_markup.unforecast_card(storm)
    return board_markup.card(storm, threat, _display(storm), clock)


def _key(storms: list[StormSummary | Unforecast]) -> str:
    scales = sorted({_display(storm).scale.name for storm in storms if isinstance(storm, StormSummary)})
    by_area = ", by area" if len(scales) > 1 else ""
    categories = f"Categories: {'; '.join(scales)}{by_area}." if scales else ""
    display = units_menu.current()
    rise_kt, _ = RAPID[0]
    key = _KEY.format(rise=f"{whole(rise_kt * PER_KNOT[display.unit]):.0f} {display.unit} (1-min)")
    return elements.note(f"{key} {categories} {elements.DISCLAIMER}")


def _card(number: int, entry: Entry, content: str) -> None:
    with st.container(key=f"card-{entry.key}"):
        st.html(content)
        shortcut = str(number) if number <= SHORTCUTS else None
        if st.button(plain(f"Open {entry.title}"), key=f"open-{entry.key}", type="tertiary", shortcut=shortcut):
            state.open_storm(entry.storm)
            st.rerun()


def _cards(storms: list[StormSummary | Unforecast], threats: list[ThreatenedPlace | None], clock: BoardTime) -> None:
    ranked = sorted(zip(storms, threats, strict=True), key=lambda pair: storm_summary.urgency(*pair), reverse=True)
    with st.container(key="board"):
        for number, (storm, threat) in enumerate(ranked, 1):
            _card(number, storm.entry, _markup(storm, threat, clock))
    st.html(_key(storms))


def show() -> None:
    st.html(f"<style>{STYLE}</style>")
    sight = _Sight.now(Desk())
    storms = cards.glances(sight.entries)
    threats = [cards.known_threat(storm, sight.places) for storm in storms]
    replayed = storm_summary.replay_time(storms, sight.time)
    clock = BoardTime(replayed or sight.time, is_replay=replayed is not None)
    _heading(len(storms), clock)
    if storms:
        _cards(storms, threats, clock)
    else:
        st.info("A storm appears here as soon as it has a real-time fix. **Add a storm** brings one in.")
    if None in threats:
        _complete(sight)
    _follow_the_desk(sight)
