"""Training cases from final best tracks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.methods.learner import Samples
from forecasting.predictors import windows
from forecasting.predictors.build import build, in_batches
from forecasting.predictors.inputs import Inputs
from forecasting.predictors.path import GivenTrack
from forecasting.predictors.windows import Windows
from forecasting.tracks.fixes import instants, season
from forecasting.training import realtime

NORTHERN_WEIGHT = 0.3
HALF_LIFE_SEASONS = 15
SOUTHERN_COPIES, NORTHERN_COPIES = 6, 2
"""How often each fix appears, each time with other errors."""


@dataclass(frozen=True)
class TrainingCases:
    samples: Samples
    ended: np.ndarray
    """(case, lead) whether the system had dissipated."""
    last_season: np.ndarray
    """The season of the storm's last fix; `samples.season` is that of its first."""

    def take(self, rows: np.ndarray) -> "TrainingCases":
        return TrainingCases(self.samples.take(rows), self.ended[rows], self.last_season[rows])


def _either(choice: np.ndarray, chosen: Windows, other: Windows) -> Windows:
    def pick(if_chosen: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        return np.where(choice[:, None], if_chosen, otherwise)

    return Windows(
        other.time, pick(chosen.wind_kt, other.wind_kt), pick(chosen.lat, other.lat), pick(chosen.lon, other.lon)
    )


def _inputs(recent: Windows, is_rough: np.ndarray, given: GivenTrack | None) -> Inputs:
    parts = []
    for rows in in_batches(np.arange(len(recent))):
        track = None if given is None else given.take(rows)
        parts.append(build(recent.take(rows), is_rough[rows], track))
    return Inputs.joined(parts)


def _storm_seasons(fixes: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each fix, the seasons of its storm's first fix and of its last."""
    seasons = pd.Series(season(instants(fixes["time"]))).groupby(fixes["storm"].array)
    return seasons.transform("first").to_numpy(), seasons.transform("last").to_numpy()


def _weights(home: np.ndarray, copies: np.ndarray, last_season: np.ndarray) -> np.ndarray:
    """For each case, with a mean of 1. A fix's copies share its weight, and northern and old storms count less."""
    age_seasons = last_season.max() - last_season
    weight = np.where(home, 1, NORTHERN_WEIGHT) / copies * 0.5 ** (age_seasons / HALF_LIFE_SEASONS)
    return (weight / weight.mean()).astype(np.float32)


def make(fixes: pd.DataFrame, home: np.ndarray, rng: np.random.Generator, *, located: bool) -> TrainingCases:
    """Cases from usable fixes: half as the best track has them, and half as they might have been on the day.

    `home` marks the fixes of our own region. Unless `located`, the cases have only the predictors from wind.
    """
    copies = np.where(home, SOUTHERN_COPIES, NORTHERN_COPIES)
    is_used = fixes["lat"].notna() | (not located)
    rows = np.repeat(np.arange(len(fixes)), copies * is_used)
    later_kt, later_lat, later_lon = (values[rows] for values in windows.future(fixes, "wind_kt", "lat", "lon"))
    final = windows.windows(fixes).take(rows)
    is_rough = np.arange(len(rows)) % 2 == 1
    as_given = _either(is_rough, realtime.estimated(final, later_kt[:, 0], rng), final)
    given = realtime.track_forecasts(later_lat, later_lon, rng) if located else None

    first_season, last_season = (seasons[rows] for seasons in _storm_seasons(fixes))
    change_kt = later_kt - as_given.wind_kt[:, :1]
    weight = _weights(home[rows], copies[rows], last_season)
    samples = Samples(_inputs(as_given, is_rough, given), change_kt, weight, first_season, home[rows])
    return TrainingCases(samples, windows.ended(fixes)[rows], last_season)
