"""What the shipped figures mean, in sentences. Each takes one sample's rows of `expected_skill` in one basin."""

from collections.abc import Iterable

import pandas as pd

from forecasting.support.wording import count
from forecasting.verification import expected

from ..display import Display
from .names import BASINS, forecast_name

LEAD_H = 24
CLOSE = 1.05
"""A rival whose error is within this factor of ours does about as well."""
LEAST_COVERAGE = 0.75
FEW_STORMS = 30
_INPUTS = {
    expected.FIXES: (
        "Forecasts from JTWC's real-time estimates, scored against its final best tracks. The model learnt only from "
        "earlier seasons."
    ),
    expected.SHEAR: (
        "Forecasts from JTWC's real-time estimates, scored against its final best tracks. The shear is reanalysed, "
        "with the error of a real estimate added. Each storm is forecast by a fit that never saw its season, but the "
        "settings were chosen on some of these storms."
    ),
    expected.GUIDANCE: (
        "Forecasts from real-time analyses with FNV3's run of six hours before, scored against the later analyses. "
        "Each storm is forecast by a fit that never saw it, but the settings were chosen on these storms."
    ),
}


def _at(leads_h: Iterable[int]) -> str:
    *others, last = map(str, leads_h)
    return f"at {', '.join(others)} and {last} h" if others else f"at {last} h"


def _by_lead(rows: pd.DataFrame, score: str) -> pd.DataFrame:
    return rows.pivot(index="lead_h", columns="forecast", values=score)


def headline(rows: pd.DataFrame, sample: str, display: Display) -> str:
    day = rows[rows["lead_h"] == LEAD_H].set_index("forecast")
    ours, rival = day.loc[sample], "cliper" if sample == expected.FIXES else expected.FIXES
    against = "for CLIPER" if sample == expected.FIXES else "from fixes alone on the same cases"
    error, rival_error = display.wind([ours["mae_kt"], day.loc[rival, "mae_kt"]])
    return (
        f"At {LEAD_H} h the forecast is wrong by {error:.1f} {display.unit} on average, against {rival_error:.1f} "
        f"{against}. Its 80% band held {ours['coverage_80']:.0%} of the outcomes."
    )


def rivals(rows: pd.DataFrame, sample: str) -> str:
    """Where a baseline or an aid wins, and where it comes close."""
    error_kt = _by_lead(rows, "mae_kt")
    ratios = error_kt.drop(columns=[sample, expected.FIXES]).div(error_kt[sample], axis="index")
    wins = [
        f"{forecast_name(str(name))} is better {_at(ratio.index[ratio < 1])}."
        for name, ratio in ratios.items()
        if (ratio < 1).any()
    ]
    near = [
        f"{forecast_name(str(name))} is within {CLOSE - 1:.0%} of it {_at(ratio.index[ratio.between(1, CLOSE)])}."
        for name, ratio in ratios.items()
        if ratio.between(1, CLOSE).any()
    ]
    beaten = error_kt.index[error_kt["cliper"] < error_kt[expected.FIXES]]
    alone = [f"From fixes alone, CLIPER is better {_at(beaten)}."] if sample != expected.FIXES and len(beaten) else []
    return " ".join([*(wins or ["No baseline beats it at any lead."]), *near, *alone])


def cautions(rows: pd.DataFrame, sample: str) -> str:
    ours = rows[rows["forecast"] == sample]
    narrow = ours.loc[ours["coverage_80"] < LEAST_COVERAGE, "lead_h"]
    storms = ours.set_index("lead_h").loc[LEAD_H, "storms"]
    bands = [f"The band was too narrow {_at(narrow)}."] if len(narrow) else []
    few = [f"With only {count(storms, 'storm')}, these figures are rough."] if storms < FEW_STORMS else []
    return " ".join([*bands, *few])


def basis(rows: pd.DataFrame, sample: str) -> str:
    """How many cases there are, and what input they rest on."""
    day = rows[rows["lead_h"] == LEAD_H].iloc[0]
    first, last = day["first_season"], day["last_season"]
    seasons = f"season {first}" if first == last else f"seasons {first}–{last}"
    size = f"{count(day['cases'], 'case')} of {count(day['storms'], 'storm')} at {LEAD_H} h, in {seasons}."
    return f"{size} {_INPUTS[sample]}"


def unmeasured(rows: pd.DataFrame) -> list[str]:
    """The basins in which a sample has no case at the headline's lead. `rows` are those of all its basins."""
    measured = set(rows.loc[rows["lead_h"] == LEAD_H, "basin"])
    return [basin for basin in BASINS if basin not in measured]
