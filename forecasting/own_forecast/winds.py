"""A model's distribution, moved so that its median passes through a forecaster's winds."""

import numpy as np

from forecasting.bands.limits import MOST_RISE_KT, STRONGEST_KT, possible
from forecasting.bands.outlook import Outlook
from forecasting.bands.spread import LEAST_WIND_KT, MEDIAN
from forecasting.guidance.runs import HOURS
from forecasting.own_forecast.judgement import WARNING_LEADS_H, Wind
from forecasting.predictors.inputs import LEADS_H, lead_index
from forecasting.support.errors import InputError

# Assumed, as there is no record of forecasters' own errors to learn from.
WIDTH_POWER, HAZARD_POWER = 0.5, -2
"""The bands' width, and the rate of dissipation, go as these powers of the forecaster's wind over the model's."""
MOST_ENDED = {25: 0.45, 34: 0.25, 64: 0.1}
"""By wind in knots, the greatest chance of having dissipated at a lead for which the forecaster gives that wind."""
SHIFT_MEMORY_H = 36
"""After the last wind that is given, its departure from the model fades by a factor of e in this time."""


def _median_kt(model_kt: np.ndarray, given_kt: dict[int, float], now_kt: float) -> np.ndarray:
    """It keeps the model's shape, but between two given winds it makes no peak or dip that nobody forecast."""
    given_h, winds_kt = np.array([(0, now_kt), *sorted(given_kt.items())]).T
    shifts_kt = winds_kt - np.interp(given_h, HOURS, np.r_[now_kt, model_kt])
    fading = np.exp(-np.maximum(LEADS_H - given_h[-1], 0) / SHIFT_MEMORY_H)
    shaped_kt = np.maximum(model_kt + np.interp(LEADS_H, given_h, shifts_kt) * fading, min(LEAST_WIND_KT, *winds_kt))
    after = np.searchsorted(given_h, LEADS_H).clip(max=len(given_h) - 1)
    is_between = (given_h[-1] >= LEADS_H) & ((after > 1) | (given_h[1] == WARNING_LEADS_H[0]))
    least_kt, most_kt = np.sort([winds_kt[after - 1], winds_kt[after]], axis=0)
    return np.where(is_between, shaped_kt.clip(least_kt, most_kt), np.minimum(shaped_kt, max(STRONGEST_KT, now_kt)))


def _p_ended(model: Outlook, ratio: np.ndarray, given_kt: dict[int, float]) -> np.ndarray:
    """To give a wind is to say that the system lasts until then, and the stronger the wind, the more surely."""
    rates = -np.log1p(-model.hazard[0].clip(0, 0.999)) * ratio**HAZARD_POWER
    for lead_h, wind_kt in given_kt.items():
        most = -np.log1p(-np.interp(wind_kt, list(MOST_ENDED), list(MOST_ENDED.values())))
        until = slice(lead_index(lead_h) + 1)
        rates[until] *= most / max(rates[until].sum(), most)
    return -np.expm1(-rates.cumsum())[None].astype(np.float32)


def _about(outlook: Outlook, median_kt: np.ndarray) -> Outlook:
    """With this very median, whatever the limits made of it."""
    quantiles_kt, median_kt = outlook.quantiles_kt.copy(), median_kt[:, None]
    quantiles_kt[..., :MEDIAN] = np.minimum(quantiles_kt[..., :MEDIAN], median_kt)
    quantiles_kt[..., MEDIAN:] = np.maximum(quantiles_kt[..., MEDIAN:], median_kt)
    quantiles_kt[..., MEDIAN] = median_kt[:, 0]
    return Outlook(quantiles_kt, outlook.p_rapid, outlook.p_ended)


def through(model: Outlook, given_kt: dict[int, float], now_kt: float) -> Outlook:
    """One start's outlook, with these 1-minute knots by lead in hours as its median.

    The limits of sea and land are not applied again, since the forecaster has overruled them.
    """
    if not given_kt:
        return model
    median_kt, present_kt = _median_kt(model.median_kt[0], given_kt, now_kt), np.array([now_kt])
    ratio = np.maximum(median_kt, LEAST_WIND_KT) / np.maximum(model.median_kt[0], LEAST_WIND_KT)
    moved = model.moved(median_kt[None], present_kt)
    offsets_kt = model.offsets_kt * ratio[:, None] ** WIDTH_POWER
    widened = Outlook(median_kt[:, None] + offsets_kt, moved.p_rapid, _p_ended(model, ratio, given_kt))
    return _about(possible(widened, present_kt, None), median_kt)


def check_wind(wind: Wind, now_kt: float, factor: float) -> None:
    """Refuse a wind that no storm could have, so soon after this present wind."""
    per_knot = 1 / Wind(wind.lead_h, 1, wind.unit, wind.minutes).knots(factor)
    most_kt = min(now_kt + MOST_RISE_KT[lead_index(wind.lead_h)], max(now_kt, STRONGEST_KT))
    least, most = np.floor(min(now_kt, LEAST_WIND_KT) * per_knot), np.ceil(most_kt * per_knot)
    if wind.value < least:
        raise InputError(f"A wind of {wind} is too weak. Give at least {least:g} {wind.unit}, even for a remnant.")
    if wind.value > most:
        raise InputError(
            f"A wind of {wind} is beyond any on record from the present wind. "
            f"Check it and its unit: the most is {most:g} {wind.unit}."
        )
