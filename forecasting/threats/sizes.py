"""How far strong winds reach in each scenario: the reported radii, relaxing to the usual ones for such a storm.

The model is linear in the square root of the radius, whose errors are near to normal and which may be 0.
"""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.forecasts.starts import Starts
from forecasting.predictors.windows import LONGEST, Windows
from forecasting.threats.constants import Constants
from forecasting.threats.tracks import LAT
from forecasting.tracks import radii

SHAPE = len(radii.THRESHOLDS_KT), len(radii.QUADRANTS)
PROFILE_EXPONENT = 0.6
"""Outside the core, the wind falls as this power of the distance: JTWC's gale radii are twice its 50-kt radii."""
_LEAST_RADIUS_KM = 15
"""Where a wind is reached at all, it reaches this far."""


def size_terms(winds_kt: np.ndarray, lat: np.ndarray, east: np.ndarray, north: np.ndarray) -> np.ndarray:
    """(term, ...) from a window of winds, newest last; the latitude; and the motion in degrees per 6 hours.

    A storm grows while it is strong, and stays large as it weakens, so its past winds count too.
    """
    strengths = np.log(winds_kt.clip(25, 150) / 65)
    strength, latitude = strengths[..., -1].clip(min=np.log(34 / 65)), (np.abs(lat).clip(5, 35) - 17) / 7
    terms = [np.ones_like(strength), strength, strength**2, strengths.mean(axis=-1), strengths[..., 0], latitude]
    return np.stack([*terms, east.clip(-2, 2), north.clip(-2, 2)], dtype=np.float32)


def past_winds_kt(windows: Windows) -> np.ndarray:
    """(start, lag) newest last. Before its first fix, a storm is taken to have been as it then was."""
    lags = np.minimum(np.arange(LONGEST), windows.depth[:, None] - 1)
    return np.take_along_axis(windows.wind_kt, lags, axis=1)[:, ::-1]


def reported_km(fixes: pd.DataFrame) -> np.ndarray:
    """(threshold, quadrant, fix) as radii of 1-minute winds, which reach further than 10-minute winds of that speed."""
    given_km = radii.KM_PER_NM * fixes[list(radii.COLUMNS)].to_numpy(np.float32).T.reshape(*SHAPE, -1)
    factor = np.where(fixes["minutes"] == 10, fixes["factor"], 1)
    return given_km * factor ** (-1 / PROFILE_EXPONENT)


def _wandering(memory: np.ndarray, scenarios: int, is_known: bool, rng: np.random.Generator) -> np.ndarray:
    """(scenario, point) the part of a storm's size that its start does not tell, in standard deviations."""
    noise = rng.standard_normal((scenarios, len(memory)), np.float32)
    if is_known:
        noise[:, 0] = 0
    for point, kept in enumerate(memory[1:] / memory[:-1], 1):
        noise[:, point] = kept * noise[:, point - 1] + np.sqrt(1 - kept**2) * noise[:, point]
    return noise


def _present_departure(reported: np.ndarray, usual: np.ndarray, spread: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of (threshold, quadrant) roots: each threshold's mean departure, and each quadrant's from that.

    A threshold that is not reported is as unusual as the one below it.
    """
    size, shape = np.zeros(SHAPE[0]), np.zeros(SHAPE)
    for threshold, departure in enumerate(reported - usual):
        if np.nansum(reported[threshold]) > 0:
            size[threshold] = np.nanmean(departure)
            shape[threshold] = np.nan_to_num(departure - size[threshold])
        elif threshold:
            size[threshold] = size[threshold - 1] * spread[threshold] / spread[threshold - 1]
    return size, shape


def draw_radii_km(
    start: Starts, position: np.ndarray, wind_kt: np.ndarray, constants: Constants, rng: np.random.Generator
) -> np.ndarray:
    """(threshold, quadrant, scenario, point). A stronger wind never reaches further than a weaker one."""
    east, north = np.gradient(position, axis=-1).swapaxes(0, 1)
    before_kt = past_winds_kt(start.windows)[:, :-1].repeat(len(wind_kt), axis=0)
    winds_kt = sliding_window_view(np.hstack([before_kt, wind_kt]), LONGEST, axis=1)
    usual = np.tensordot(constants.root_radius, size_terms(winds_kt, position[:, LAT], east, north), 1)
    usual[..., 0] = usual[..., 0].mean(axis=-1, keepdims=True)
    size, shape = _present_departure(np.sqrt(reported_km(start.fixes)[..., 0]), usual[..., 0, 0], constants.size_spread)
    remembered = size[:, None, None] * constants.size_memory + shape[..., None] * constants.shape_memory
    wandering = _wandering(constants.size_memory, len(wind_kt), bool(size.any()), rng)
    root = usual + remembered[:, :, None].astype(np.float32) + constants.size_spread[:, None, None, None] * wandering
    return np.minimum.accumulate(np.maximum(root, np.float32(np.sqrt(_LEAST_RADIUS_KM))) ** 2, axis=0)
