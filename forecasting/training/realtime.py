"""Best tracks made as rough as what a forecaster has on the day.

docs/method.md gives the source of each constant, and `benchmarks.realtime_error` measures them.
"""

import numpy as np

from forecasting.predictors.inputs import LEADS_H, STEP_H
from forecasting.predictors.path import FORECAST_ERROR, GivenTrack
from forecasting.predictors.windows import Windows
from forecasting.tracks.fixes import KM_PER_DEGREE
from forecasting.tracks.units import ESTIMATE_ERROR

PULL, PIVOT_KT = 0.034, 57
"""Estimates are pulled towards a middling wind by this share of their distance from it."""
LAG, SMOOTHING = 0.27, 0.10
"""They miss this share of the last 6 hours' change, and hindsight moves this share of it into the next."""
WIND_MEMORY, POSITION_MEMORY = 0.44, 0.35
"""Correlations between the errors of consecutive fixes."""
POSITION_SCATTER = 12
"""The error in position along each axis is this many degrees, over the wind in knots."""


def red_noise(shape: tuple[int, ...], memory: float, rng: np.random.Generator) -> np.ndarray:
    """Noise of unit variance that persists along the last axis, with the heavy tails of real errors."""
    noise = rng.standard_normal(shape, np.float32)
    for step in range(1, shape[-1]):
        noise[..., step] = memory * noise[..., step - 1] + (1 - memory**2) ** 0.5 * noise[..., step]
    return noise * np.sqrt(rng.standard_exponential((*shape[:-1], 1), np.float32))


def estimated(final: Windows, next_kt: np.ndarray, rng: np.random.Generator) -> Windows:
    """Final tracks with the errors of estimates made on the day. `next_kt` is each case's wind 6 hours later."""
    wind_kt = final.wind_kt
    changes_kt = np.nan_to_num(-np.diff(wind_kt, prepend=next_kt[:, None], append=np.float32(np.nan)))
    next_change_kt, last_change_kt = changes_kt[:, :-1], changes_kt[:, 1:]
    bias_kt = SMOOTHING * next_change_kt - LAG * last_change_kt - PULL * (wind_kt - PIVOT_KT)
    scatter_kt = ESTIMATE_ERROR * np.sqrt(wind_kt) * red_noise(wind_kt.shape, WIND_MEMORY, rng)
    rough_kt = wind_kt + bias_kt + scatter_kt
    # JTWC rounds to 5 kt, but a wind converted from another unit or averaging period is not round.
    rough_kt = np.where(rng.random((len(final), 1)) < 0.75, 5 * np.round(rough_kt / 5), rough_kt)
    north, east = POSITION_SCATTER / np.maximum(wind_kt, 30) * red_noise((2, *wind_kt.shape), POSITION_MEMORY, rng)
    return Windows(final.time, np.maximum(rough_kt, 10), final.lat + north, final.lon + east)


def track_forecasts(lat: np.ndarray, lon: np.ndarray, rng: np.random.Generator) -> GivenTrack:
    """From true future positions: none for half of the cases, and for the rest a forecast or the truth."""
    cases = len(lat)
    rate = rng.choice(np.array([np.nan, FORECAST_ERROR, 0], np.float32), (cases, 1), p=(0.5, 0.3, 0.2))
    length_h = np.where(rng.random((cases, 1)) < 0.7, LEADS_H[-1], rng.choice(LEADS_H, (cases, 1)))
    # The stated error depends on this random length, never on when the storm ended, which would leak.
    rate = np.where(length_h >= LEADS_H, rate, np.nan)
    drift = STEP_H * rate / KM_PER_DEGREE * red_noise((2, *lat.shape), 0.95, rng).cumsum(axis=-1)
    return GivenTrack(lat + drift[0], lon + drift[1], rate)
