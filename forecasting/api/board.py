"""The board of live storms, as a table."""

import math
from typing import Any

import pandas as pd

from forecasting.api import storm_summary
from forecasting.api.storm_summary import HOUR, StormSummary, ThreatenedPlace, Unforecast
from forecasting.desk import live
from forecasting.desk.database import Desk
from forecasting.predictors.inputs import lead_index

_COLUMNS = ["storm", "name", "last_fix", "wind_kt", "trend_kt", "trend_h", "wind_24h_kt", "p_ri"]
_COLUMNS += ["place", "country", "p34", "fix_age_h", "guidance_age_h", "cycle", "problem"]
_WORDS = ("name", "place", "country", "cycle", "problem")
_IN_FUTURE = "The last fix is in the future. If its date is wrong, remove it."


def _age_h(time: pd.Timestamp | None, now: pd.Timestamp) -> float:
    if time is None or live.is_in_future(time, now):
        return math.nan
    return round(max((now - time) / HOUR, 0.0), 1)


def _figures(storm: StormSummary, now: pd.Timestamp) -> dict[str, Any]:
    trend_kt, trend_h = storm.trend
    return {
        "last_fix": storm.time,
        "wind_kt": storm.wind_kt,
        "trend_kt": round(trend_kt, 2),
        "trend_h": trend_h,
        "wind_24h_kt": round(float(storm.forecast.outlook.median_kt[0, lead_index(24)]), 2),
        "p_ri": round(storm.p_rapid, 4),
        "fix_age_h": _age_h(storm.time, now),
        "guidance_age_h": _age_h(storm.guidance_time, now),
        "cycle": str(storm.cycle),
    }


def _row(storm: StormSummary | Unforecast, threat: ThreatenedPlace, now: pd.Timestamp) -> dict[str, Any]:
    blank = dict.fromkeys(_WORDS, "") | {"storm": storm.entry.storm, "name": storm.entry.name}
    if isinstance(storm, Unforecast):
        return blank | {"problem": storm.problem}
    place = {"place": threat.place, "country": threat.country, "p34": round(threat.p34, 4)}
    problems = (_IN_FUTURE if live.is_in_future(storm.time, now) else "", threat.problem)
    return blank | _figures(storm, now) | place | {"problem": " ".join(filter(None, problems))}


def board() -> pd.DataFrame:
    """Each live storm in brief, by its default forecast, the most urgent first. Stores nothing.

    Returns:
        One row for each storm. Winds are 1-minute knots and times are UTC. `trend_kt` is the change over the last
        `trend_h` hours, `wind_24h_kt` the median a day ahead, and `p_ri` the chance of a rise of 30 kt in 24 h.
        `p34` is the chance of gales within 120 h at the most threatened `place`. `fix_age_h` and `guidance_age_h`
        count from now, or in a replay from the newest fix. `cycle` is "issued", "drafted" or "not issued".
        `problem` says why a storm has no forecast or no place, or that its last fix is in the future and has no age.

    Example:
        >>> forecasting.board()[["storm", "wind_kt", "trend_kt", "cycle"]]
           storm  wind_kt  trend_kt       cycle
        0  Tessa     65.0      15.0  not issued
    """
    desk = Desk()
    clock = pd.Timestamp.now("UTC")
    storms = [storm_summary.glance(desk, entry) for entry in live.entries(desk)]
    pairs = [
        (each, storm_summary.threat(each) if isinstance(each, StormSummary) else ThreatenedPlace()) for each in storms
    ]
    pairs.sort(key=lambda pair: storm_summary.urgency(*pair), reverse=True)
    now = storm_summary.replay_time(storms, clock) or clock
    return pd.DataFrame([_row(storm, threat, now) for storm, threat in pairs], columns=_COLUMNS)
