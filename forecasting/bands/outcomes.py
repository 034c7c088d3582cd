"""Whether the events that an outlook gives chances of came about: 1 if so, 0 if not, and NaN if that is unknown."""

import numpy as np

from forecasting.bands.spread import RAPID_KT, RAPID_LEADS


def intensified_rapidly(wind_kt: np.ndarray, observed_kt: np.ndarray, ended: np.ndarray) -> np.ndarray:
    """(case, threshold) from the present winds, and the (case, lead) later winds and dissipation.

    The chance allows for dissipation, so a system that is gone counts as one that did not intensify.
    """
    rise_kt = observed_kt[:, RAPID_LEADS] - wind_kt[:, None]
    without_a_fix = np.where(ended[:, RAPID_LEADS] == 1, 0, np.nan)
    return np.where(np.isnan(rise_kt), without_a_fix, rise_kt >= RAPID_KT)


def ended_in_step(ended: np.ndarray) -> np.ndarray:
    """(case, lead) the outcome of `Outlook.hazard`. There is none for a system that had dissipated earlier."""
    had_lasted = np.pad(ended[:, :-1], ((0, 0), (1, 0))) == 0
    return np.where(had_lasted, ended, np.nan)
