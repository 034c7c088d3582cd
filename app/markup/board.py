"""A live storm's card as HTML. All text is escaped here."""

import math
from dataclasses import dataclass
from html import escape

import pandas as pd

from forecasting.api.storm_summary import HOUR, NOTABLE, Cycle, StormSummary, ThreatenedPlace, Unforecast
from forecasting.desk.live import is_in_future
from forecasting.predictors.inputs import lead_index
from forecasting.support.wording import percent
from forecasting.threats.at_places import LEAST_CHANCE

from ..display import Display, age, moment
from ..figures.sparkline import sparkline
from .elements import ALERT
from .headlines import NOTABLE_RAPID

STALE_FIX = 9 * HOUR
"""A fix comes up to three hours after its time, so the next is then overdue."""
STALE_GUIDANCE = 18 * HOUR
"""Models take about six hours to run, so by then two cycles have been missed."""


@dataclass(frozen=True)
class BoardTime:
    """What ages count from: the present, or a replay's newest fix."""

    now: pd.Timestamp
    is_replay: bool = False

    def age(self, time: pd.Timestamp) -> str:
        return f"{(self.now - time) / HOUR:.0f} h old" if self.is_replay and time <= self.now else age(time, self.now)


def _fact(term: str, text: str, mark: str = "") -> str:
    """A marked fact is "notable" or "stale"."""
    value = f'<strong class="cc-{mark}">{escape(text)}</strong>' if mark else escape(text)
    return f"<dt>{escape(term)}</dt><dd>{value}</dd>"


def _trend(storm: StormSummary, display: Display) -> str:
    change_kt, hours = storm.trend
    if math.isnan(change_kt):
        return "No trend yet"
    # The difference of the two winds as they are shown, so that it agrees with the chart and the fixes.
    change = float(display.observed(storm.wind_kt)) - float(display.observed(storm.wind_kt - change_kt))
    words = f"{'▲ Up' if change > 0 else '▼ Down'} {abs(change):.3g} {display.unit} in" if change else "Steady for"
    return f"{words} {hours:.3g} h"


def _tomorrow(storm: StormSummary, display: Display) -> str:
    outlook, day = storm.forecast.outlook, lead_index(24)
    if outlook.p_ended[0, day] > 0.5:
        return "Likely gone in 24 h"
    return f"{display.text(outlook.median_kt[0, day])} {display.unit} at +24 h"


def _wind(storm: StormSummary, display: Display) -> str:
    figure = f"<b>{display.observed(storm.wind_kt)} <small>{escape(display.label)}</small></b>"
    lines = display.categories[display.category(storm.wind_kt)], _trend(storm, display), _tomorrow(storm, display)
    words = "".join(f"<span>{escape(line)}</span>" for line in lines)
    return f'<div class="cc-card-wind"><div>{figure}{words}</div>{sparkline(storm, display)}</div>'


def _threat(threat: ThreatenedPlace | None) -> str:
    if threat is None:
        return _fact("Gales", "Working it out…")
    if threat.problem:
        return _fact("Gales", f"Unknown. {threat.problem}", "stale")
    if not threat.place:
        return _fact("Gales", f"Under {percent(LEAST_CHANCE)} at every listed place")
    where = ", ".join(filter(None, (threat.place, threat.country)))
    return _fact("Gales", f"{percent(threat.p34)} at {where}", "notable" if threat.p34 >= NOTABLE else "")


def _aged(term: str, time: pd.Timestamp, clock: BoardTime, limit: pd.Timedelta) -> str:
    text = f"{moment(time)} · {clock.age(time)}"
    if clock.now - time > limit:
        return _fact(term, f"{text} · stale", "stale")
    return _fact(term, text, "stale" if is_in_future(time, clock.now) else "")


def _guidance(storm: StormSummary, clock: BoardTime) -> str:
    if (time := storm.guidance_time) is None:
        return _fact("Guidance", "None")
    if not storm.forecast.has_guidance[0]:
        return _fact("Guidance", f"{moment(time)} · {clock.age(time)} · not used", "stale")
    return _aged("Guidance", time, clock, STALE_GUIDANCE)


def _card(storm: StormSummary | Unforecast, badge: str, colour: str, content: str) -> str:
    entry = storm.entry
    known_as = f" <small>{escape(entry.storm)}</small>" if entry.title != entry.storm else ""
    heading = f"<header><h2>{escape(entry.title)}{known_as}</h2>{badge}</header>"
    return f'<article class="cc-card" style="border-left-color:{colour}">{heading}{content}</article>'


def card(storm: StormSummary, threat: ThreatenedPlace | None, display: Display, clock: BoardTime) -> str:
    facts = (
        _threat(threat),
        _fact("Rapid rise", percent(storm.p_rapid), "notable" if storm.p_rapid >= NOTABLE_RAPID else ""),
        _aged("Last fix", storm.time, clock, STALE_FIX),
        _guidance(storm, clock),
    )
    tick = "✓ " if storm.cycle == Cycle.ISSUED else ""
    badge = f'<span class="cc-cycle cc-{storm.cycle.name.lower()}">{tick}{storm.cycle.capitalize()}</span>'
    colour = display.colour(display.category(storm.wind_kt))
    return _card(storm, badge, colour, f"{_wind(storm, display)}<dl>{''.join(facts)}</dl>")


def unforecast_card(storm: Unforecast) -> str:
    badge = '<strong class="cc-cycle cc-stale">No forecast</strong>'
    return _card(storm, badge, ALERT, f"<p>{escape(storm.problem)}</p>")
