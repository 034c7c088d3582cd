"""A live storm in brief: its latest forecast, how fresh its evidence is, and how far the office has got with it."""

import logging
import math
from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

from forecasting.desk import live, stored_tracks
from forecasting.desk.database import Desk, LockedError
from forecasting.desk.loading import Entry
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.starts import starts
from forecasting.guidance import aids
from forecasting.guidance.runs import MAX_AGE
from forecasting.issuing import drafts, ledger
from forecasting.predictors.inputs import LEADS_H
from forecasting.support.errors import InputError
from forecasting.threats import assessment

HOUR = pd.Timedelta(hours=1)
TREND_SPAN = 12 * HOUR
REPLAY_AGE = pd.Timedelta(days=7)
"""Live storms that are all older than this are being replayed, and are not merely late."""
NOTABLE = 0.1
"""From this chance of gales at a place, a storm comes before those that threaten nobody."""

log = logging.getLogger("forecasting")


class Cycle(StrEnum):
    """What the office has done from the latest fix."""

    ISSUED = "issued"
    DRAFTED = "drafted"
    OPEN = "not issued"


@dataclass(frozen=True)
class Unforecast:
    """A live storm that could not be forecast."""

    entry: Entry
    problem: str


@dataclass(frozen=True)
class ThreatenedPlace:
    """The most threatened place, with its chances of 34, 50 and 64 kt within 120 h. Blank if none is threatened."""

    place: str = ""
    country: str = ""
    p34: float = math.nan
    p50: float = math.nan
    p64: float = math.nan
    problem: str = ""
    """Why nothing can be said."""


@dataclass(frozen=True, eq=False)
class StormSummary:
    entry: Entry
    fixes: pd.DataFrame
    """The working track, up to the forecast's start."""
    forecast: Forecast
    """The default one, from the latest fix."""
    cycle: Cycle

    @property
    def time(self) -> pd.Timestamp:
        return self.fixes["time"].iloc[-1]

    @property
    def wind_kt(self) -> float:
        return float(self.fixes["wind_kt"].iloc[-1])

    @property
    def p_rapid(self) -> float:
        """The chance of a rise of 30 kt in 24 h."""
        return float(self.forecast.outlook.p_rapid[0, 0])

    @property
    def trend(self) -> tuple[float, float]:
        """The change of wind in knots, and the hours that it took: 12, or fewer if that is all there is. Or NaN."""
        first = self.fixes[self.fixes["time"] >= self.time - TREND_SPAN].iloc[0]
        if first["time"] == self.time:
            return math.nan, math.nan
        return self.wind_kt - float(first["wind_kt"]), (self.time - first["time"]) / HOUR

    @property
    def guidance_time(self) -> pd.Timestamp | None:
        """When the newest run in the forecast began; or, if the forecast could use none, the newest that there is."""
        start = self.forecast.starts
        counted = start.votes.weight > 0 if start.is_guided[0] else ~start.runs.are(aids.AidKind.OWN)
        if not counted.any():
            return None
        newest_age_h = float(start.runs.age_h[counted].min())
        return self.time - newest_age_h * HOUR


def _cycle(desk: Desk, storm: Entry, time: pd.Timestamp) -> Cycle:
    issues = ledger.issues(desk, storm.key)
    if ((issues["base_time"] == time) & ~issues["withdrawn"]).any():
        return Cycle.ISSUED
    return Cycle.DRAFTED if time in drafts.drafts(desk, storm) else Cycle.OPEN


def _glance(desk: Desk, storm: Entry) -> StormSummary:
    tracks = stored_tracks.desk_tracks(desk, [storm.key], runs_within=MAX_AGE)
    forecast = predict(starts(tracks))
    time = forecast.starts.fixes["time"].iloc[0]
    return StormSummary(storm, tracks.fixes[tracks.fixes["time"] <= time], forecast, _cycle(desk, storm, time))


def glance(desk: Desk, storm: Entry) -> StormSummary | Unforecast:
    """Whatever is wrong with one storm must not hide the others, so only a locked desk raises an error."""
    try:
        return _glance(desk, storm)
    except LockedError:
        raise
    except InputError as error:
        return Unforecast(storm, error.problem)
    except Exception:
        log.exception("The forecast of %s failed.", storm.storm)
        return Unforecast(storm, "The forecast failed. Check the storm's latest fixes and guidance.")


def threat(storm: StormSummary) -> ThreatenedPlace:
    """The most threatened place. It is slow to find, so it is kept apart from the glance."""
    if not storm.forecast.starts.windows.located[0]:
        return ThreatenedPlace(problem="The fix has no position.")
    try:
        places = assessment.assess(storm.forecast).places
    except Exception:
        log.exception("The threats of %s failed.", storm.entry.storm)
        return ThreatenedPlace(problem="The threats could not be worked out.")
    if places.empty:
        return ThreatenedPlace()
    worst = places.iloc[0]
    return ThreatenedPlace(
        worst["place"], worst["country"], float(worst["p34"]), float(worst["p50"]), float(worst["p64"])
    )


def urgency(storm: StormSummary | Unforecast, threat: ThreatenedPlace | None) -> tuple[float, float]:
    """The greater, the more urgent: no forecast at all, then the threat to a place, then the wind within a day."""
    if isinstance(storm, Unforecast):
        return math.inf, 0
    chances = round(threat.p34 + threat.p50 + threat.p64, 1) if threat and threat.p34 >= NOTABLE else 0
    first_day_kt = storm.forecast.outlook.median_kt[0, LEADS_H <= 24]
    return chances, max(storm.wind_kt, float(first_day_kt.max()))


def replay_time(storms: list[StormSummary | Unforecast], now: pd.Timestamp) -> pd.Timestamp | None:
    """The newest fix, if the storms are being replayed. Ages then count from it, and not from the clock."""
    past = [each.time for each in storms if isinstance(each, StormSummary) and not live.is_in_future(each.time, now)]
    return max(past) if past and now - max(past) > REPLAY_AGE else None
