"""Rapid intensification as a yes or a no: hits, misses and false alarms."""

import pandas as pd

from forecasting.bands.spread import RAPID

RISE_KT, LEAD_H = RAPID[0]
ALERT_CHANCE = 0.3
"""A chance this high counts as a yes. A median seldom rises so fast, since the event is seldom more likely than not."""
BY_WIND, BY_CHANCE = "wind", "chance"


def _is_rapid(rise_kt: pd.Series) -> pd.Series:
    """To the nearest knot, so that a converted wind does not fall short by a fraction."""
    return rise_kt >= RISE_KT - 0.5


def _counts(rows: pd.DataFrame, called: pd.Series, called_by: str) -> pd.DataFrame:
    happened = _is_rapid(rows["observed_kt"] - rows["start_kt"])
    outcomes = {
        "hits": called & happened,
        "misses": ~called & happened,
        "false_alarms": called & ~happened,
        "correct_negatives": ~called & ~happened,
    }
    counts = pd.DataFrame(outcomes).groupby(rows["forecast"], observed=True).sum().reset_index()
    return counts.assign(called_by=called_by)[["forecast", "called_by", *outcomes]]


def contingency(rows: pd.DataFrame) -> pd.DataFrame:
    """From rows of `homogeneous.per_case`: each forecast by its wind, and also by its chance if it always gives one."""
    day = rows[rows["lead_h"] == LEAD_H]
    with_chance = day[day["p_ri"].notna().groupby(day["forecast"], observed=True).transform("all")]
    by_wind = _counts(day, _is_rapid(day["wind_kt"] - day["start_kt"]), BY_WIND)
    by_chance = _counts(with_chance, with_chance["p_ri"] >= ALERT_CHANCE, BY_CHANCE)
    table = pd.concat([by_wind, by_chance]).sort_values("forecast", kind="stable", ignore_index=True)
    return table.astype({"forecast": "str"}).assign(
        detection_rate=table["hits"] / (table["hits"] + table["misses"]),
        false_alarm_ratio=table["false_alarms"] / (table["hits"] + table["false_alarms"]),
    )
