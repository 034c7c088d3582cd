"""Training cases from final best tracks."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from forecasting.methods.learner import Samples
from forecasting.predictors import windows as lags
from forecasting.predictors.build import build, in_batches
from forecasting.predictors.inputs import Inputs
from forecasting.predictors.windows import Windows
from forecasting.tracks import fixes as tracks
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
    arrays = (np.where(choice[:, None], getattr(chosen, f.name), getattr(other, f.name)) for f in fields(other)[1:])
    return Windows(other.time, *arrays)


def make(fixes: pd.DataFrame, home: np.ndarray, rng: np.random.Generator, *, located: bool) -> TrainingCases:
    """Cases from usable fixes: half as the best track has them, and half as they might have been on the day."""
    copies = np.where(home, SOUTHERN_COPIES, NORTHERN_COPIES)
    rows = np.repeat(np.arange(len(fixes)), copies * (fixes["lat"].notna() | (not located)))
    wind_kt, lat, lon = (values[rows] for values in lags.future(fixes, "wind_kt", "lat", "lon"))
    final = lags.windows(fixes).take(rows)
    rough = np.arange(len(rows)) % 2 == 1
    windows = _either(rough, realtime.estimated(final, wind_kt[:, 0], rng), final)
    given = realtime.track_forecasts(lat, lon, rng) if located else None
    parts = in_batches(np.arange(len(rows)))
    inputs = Inputs.joined([build(windows.take(part), rough[part], given and given.take(part)) for part in parts])

    seasons = pd.Series(tracks.season(tracks.instants(fixes["time"]))).groupby(fixes["storm"].array)
    first, last = (seasons.transform(end).to_numpy()[rows] for end in ("first", "last"))
    weight = (np.where(home, 1, NORTHERN_WEIGHT) / copies)[rows] * 0.5 ** ((last.max() - last) / HALF_LIFE_SEASONS)
    samples = Samples(
        inputs, wind_kt - windows.wind_kt[:, :1], (weight / weight.mean()).astype(np.float32), first, home[rows]
    )
    return TrainingCases(samples, lags.ended(fixes)[rows], last)
