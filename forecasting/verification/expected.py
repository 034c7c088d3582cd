"""The errors to expect on shift: figures that `python -m benchmarks.skill` measures and the package ships."""

from collections.abc import Sequence

import pandas as pd

from forecasting.support.resources import DATA
from forecasting.tracks.fixes import instants, season
from forecasting.verification import homogeneous
from forecasting.verification.cases import ScoredCases

PATH = DATA / "skill.csv"
FIXES, SHEAR, GUIDANCE = SAMPLES = ("fixes", "shear", "guidance")
"""Each names a set of cases, and also the forecast that has that much evidence."""
BOTH_BASINS = "both"


def _of_basin(rows: pd.DataFrame, basin: str) -> pd.DataFrame:
    seasons = season(instants(rows["base_time"]))
    scores = homogeneous.mean_errors(rows, ["forecast", "lead_h"])
    return scores.assign(basin=basin, first_season=seasons.min(), last_season=seasons.max())


def summarise(sample: str, cases: ScoredCases, leads_h: Sequence[int]) -> pd.DataFrame:
    """One sample's rows of the file: every forecast on the cases that all have, in both basins and in each."""
    rows = homogeneous.common(homogeneous.per_case(cases, leads_h), list(cases.forecasts))
    basins = [(BOTH_BASINS, rows), *rows.groupby("basin")]
    table = pd.concat([_of_basin(each, str(basin)) for basin, each in basins]).assign(sample=sample)
    table = table.set_index(["sample", "basin", "first_season", "last_season"]).reset_index()
    return table.round({"mae_kt": 2, "bias_kt": 2, "coverage_80": 3})


def load() -> pd.DataFrame:
    return pd.read_csv(PATH)
