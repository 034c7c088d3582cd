"""The scores of single cases. Each is called as `metric(forecast, observed)`.

The arguments may have any shapes that broadcast. A score is NaN where either is NaN, so `np.nanmean` gives the mean
over the cases that have both. Quantiles have one more axis, the last, with a value for each of `LEVELS`.
"""

import numpy as np

from forecasting.bands.spread import LEVELS, Q05, Q10, Q25, Q75, Q90, Q95

BANDS = {50: (Q25, Q75), 80: (Q10, Q90), 90: (Q05, Q95)}
"""By its percentage, the places of a band's edges among the quantiles."""


def error(forecast: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """The forecast less the outcome, in their unit. Its mean is the bias.

    >>> error(np.array([60.0, 70.0]), np.array([65.0, np.nan]))
    array([-5., nan])
    """
    return forecast - observed


def absolute_error(forecast: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """The size of the error. Its mean is the mean absolute error."""
    return np.abs(error(forecast, observed))


def quantile_score(forecast: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """The pinball loss of forecast quantiles, as a mean over their levels, in the unit of the outcome."""
    miss = observed[..., None] - forecast
    return np.maximum(LEVELS * miss, (LEVELS - 1) * miss).mean(axis=-1)


def inside_band(forecast: np.ndarray, observed: np.ndarray, *, percent: int = 80) -> np.ndarray:
    """1 where the outcome lies in that band of the forecast quantiles, edges included, and 0 where it does not.

    Its mean is the coverage, which should be near `percent` in 100.
    """
    lower, upper = BANDS[percent]
    low, high = forecast[..., lower], forecast[..., upper]
    is_inside = (low <= observed) & (observed <= high)
    return np.where(np.isnan(low) | np.isnan(observed), np.nan, is_inside)


def brier_score(forecast: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """The squared error of a chance from 0 to 1, where the outcome is 1 if the event happened and 0 if not."""
    return error(forecast, observed) ** 2
