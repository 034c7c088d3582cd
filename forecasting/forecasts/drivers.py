"""What drives a forecast, in knots: each group of predictors' Shapley value, and what each later module adds."""

from dataclasses import replace
from itertools import product
from math import comb

import numpy as np

from forecasting import methods
from forecasting.forecasts.predict import Forecast
from forecasting.forecasts.starts import Batch, Starts
from forecasting.model_files.model import TYPICAL_WINDS_KT, Model
from forecasting.predictors.inputs import LEADS_H, Inputs

GROUPS = ("trend", "ocean", "land", "position", "season")
DRIVERS = ("usual", *GROUPS, "shear", "guidance", "limits")
"""First comes the usual change of a steady storm of this strength, far from land; all sum to the forecast change."""

_ZERO_WHEN_NEUTRAL = ("trend", "land")
"""Without one of these groups its predictors are 0. Without another, they are typical of storms of that strength."""
_COALITIONS = np.array([keeps[::-1] for keeps in product((False, True), repeat=len(GROUPS))])
"""(coalition, group) every choice of the groups that keep the storm's own values."""


def _shapley_matrix() -> np.ndarray:
    """(driver, coalition) weights that turn every coalition's forecast into the usual change and each group's value.

    A Shapley value is the mean gain from adding a group, over every order in which the groups could be added.
    """
    others_kept = _COALITIONS.sum(axis=1, keepdims=True) - _COALITIONS
    divisor_by_size = np.array([len(GROUPS) * comb(len(GROUPS) - 1, size) for size in range(len(GROUPS))])
    by_group = np.where(_COALITIONS, 1, -1) / divisor_by_size[others_kept]
    keeps_nothing = ~_COALITIONS.any(axis=1)
    return np.vstack([keeps_nothing, by_group.T])


def _neutral_values(own: Inputs, typical: np.ndarray) -> np.ndarray:
    """(case, column) the predictors of a steady storm of each case's strength, far from land."""
    nearest_wind = np.abs(own.history_kt[:, :1] - TYPICAL_WINDS_KT).argmin(axis=1)
    is_kept = np.array([column.group not in _ZERO_WHEN_NEUTRAL for column in own.columns])
    return typical[nearest_wind] * is_kept


def _in_every_coalition(own: Inputs, neutral: np.ndarray) -> Inputs:
    """Each case once for every coalition, with neutral values for the groups that the coalition leaves out."""
    is_in_group = np.array([[column.group == group for column in own.columns] for group in GROUPS])
    is_left_out = ~_COALITIONS @ is_in_group  # (coalition, column)
    values = np.where(is_left_out, neutral[:, None], own.values[:, None]).reshape(-1, len(own.columns))
    repeated = own.take(np.repeat(np.arange(len(own)), len(_COALITIONS)))
    is_steady = np.tile(~_COALITIONS[:, GROUPS.index("trend")], len(own))
    history_kt = np.where(is_steady[:, None], repeated.history_kt[:, :1], repeated.history_kt)
    return replace(repeated, values=values, history_kt=history_kt).limit(repeated.subtask)


def _coalition_changes_kt(batch: Batch, subtask: np.ndarray, method: str, model: Model) -> np.ndarray:
    """(case, coalition, lead) the method's forecast of the change in wind."""
    ensemble = model.ensemble(method, batch.located)
    own = ensemble.own_columns(batch.inputs).limit(subtask)
    inputs = _in_every_coalition(own, _neutral_values(own, model.typical(batch.located)))
    change_kt = ensemble.change_kt(inputs, np.repeat(batch.season, len(_COALITIONS)))
    return change_kt.reshape(len(own), len(_COALITIONS), -1)


def _shapley_kt(starts: Starts, subtask: np.ndarray, method: str, model: Model) -> np.ndarray:
    result = np.empty((len(starts), 1 + len(GROUPS), len(LEADS_H)))
    for batch in starts.batches:
        result[batch.rows] = _shapley_matrix() @ _coalition_changes_kt(batch, subtask[batch.rows], method, model)
    return result


def drivers_kt(forecast: Forecast) -> np.ndarray:
    """(start, driver, lead) in the order of `DRIVERS`, for whichever methods and modules made the forecast."""
    starts = forecast.starts
    by_method_kt = [_shapley_kt(starts, forecast.subtask, method, model) for method, model in forecast.sources]
    from_fixes_kt = np.where(starts.is_guided[:, None, None], by_method_kt[0], np.mean(by_method_kt, axis=0))
    from_modules_kt = np.stack([np.nan_to_num(forecast.shear_kt), forecast.guidance_kt], axis=1)
    change_kt = forecast.outlook.median_kt - starts.wind_kt[:, None]
    from_limits_kt = change_kt - from_fixes_kt.sum(axis=1) - from_modules_kt.sum(axis=1)
    return np.concatenate([from_fixes_kt, from_modules_kt, from_limits_kt[:, None]], axis=1)


def lost_to_land_kt(forecast: Forecast, row: int) -> np.ndarray:
    """(lead, level) how much higher one start's quantiles would be with no land, as far as a network made them."""
    if forecast.method[row] not in (*methods.NETWORKS, methods.CONSENSUS):
        return np.zeros_like(forecast.outlook.quantiles_kt[row])
    batch = next(batch for batch in forecast.starts.batches if row in batch.rows)
    method, model = forecast.sources[0]
    twice = np.flatnonzero(batch.rows == row).repeat(2)  # The start as it is, and again with no land.
    inputs = batch.inputs.take(twice).limit(forecast.subtask[row])
    inputs.values[1, [column.group == "land" for column in inputs.columns]] = 0
    with_land_kt, without_kt = model.ensemble(method, batch.located).outlook(inputs, batch.season[twice]).quantiles_kt
    own_share = 1 - forecast.weights[forecast.starts.runs.start == row].sum(axis=0)
    return np.maximum(without_kt - with_land_kt, 0) * own_share.clip(0, 1)[:, None]
