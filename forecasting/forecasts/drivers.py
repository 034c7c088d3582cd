"""What drives a forecast, in knots: each group of predictors' Shapley value, and what each later module adds."""

from dataclasses import replace
from math import comb

import numpy as np

from forecasting import methods
from forecasting.forecasts.predict import Forecast
from forecasting.forecasts.starts import Starts
from forecasting.model_files.model import TYPICAL_WINDS_KT, Model
from forecasting.predictors.inputs import LEADS_H

GROUPS = ("trend", "ocean", "land", "position", "season")
DRIVERS = ("usual", *GROUPS, "shear", "guidance", "limits")
"""First comes the usual change of a steady storm of this strength, far from land; all sum to the forecast change."""

_KNOWN = (np.arange(2 ** len(GROUPS))[:, None] >> np.arange(len(GROUPS)) & 1).astype(bool)
"""(coalition, group): which groups keep the storm's own values."""


def _shapley_matrix() -> np.ndarray:
    """(driver, coalition) weights that turn every coalition's forecast into the drivers."""
    others = _KNOWN.sum(axis=1, keepdims=True) - _KNOWN
    ways = np.array([len(GROUPS) * comb(len(GROUPS) - 1, size) for size in range(len(GROUPS))])
    return np.vstack([~_KNOWN.any(axis=1), (np.where(_KNOWN, 1, -1) / ways[others]).T])


def _shapley_kt(starts: Starts, subtask: np.ndarray, method: str, model: Model) -> np.ndarray:
    result = np.empty((len(starts), 1 + len(GROUPS), len(LEADS_H)))
    for batch in starts.batches:
        ensemble = model.ensemble(method, batch.located)
        own = ensemble.own_columns(batch.inputs).limit(subtask[batch.rows])
        groups = np.array([column.group for column in own.columns])
        nearest = np.abs(starts.wind_kt[batch.rows, None] - TYPICAL_WINDS_KT).argmin(axis=1)
        neutral = model.typical(batch.located)[nearest] * ~np.isin(groups, ("trend", "land"))
        hidden = ~_KNOWN @ (groups == np.array(GROUPS)[:, None])
        values = np.where(hidden, neutral[:, None], own.values[:, None]).reshape(-1, len(groups))
        each = np.repeat(np.arange(len(batch.rows)), len(_KNOWN))
        inputs = own.take(each)
        steady = np.tile(~_KNOWN[:, :1], (len(batch.rows), 1))
        history_kt = np.where(steady, inputs.history_kt[:, :1], inputs.history_kt)
        inputs = replace(inputs, values=values, history_kt=history_kt).limit(inputs.subtask)
        change_kt = ensemble.change_kt(inputs, batch.season[each])
        result[batch.rows] = _shapley_matrix() @ change_kt.reshape(len(batch.rows), len(_KNOWN), -1)
    return result


def drivers_kt(forecast: Forecast) -> np.ndarray:
    """(start, driver, lead), for whichever methods and modules made the forecast."""
    starts = forecast.starts
    each_kt = [_shapley_kt(starts, forecast.subtask, method, model) for method, model in forecast.sources]
    own_kt = np.where(starts.is_guided[:, None, None], each_kt[0], np.mean(each_kt, axis=0))
    added_kt = np.stack([np.nan_to_num(forecast.shear_kt), forecast.guidance_kt], axis=1)
    rest_kt = forecast.outlook.median_kt - starts.wind_kt[:, None] - own_kt.sum(axis=1) - added_kt.sum(axis=1)
    return np.concatenate([own_kt, added_kt, rest_kt[:, None]], axis=1)


def lost_to_land_kt(forecast: Forecast, row: int) -> np.ndarray:
    """(lead) how much stronger one start's median would be with no land anywhere, as far as a network made it."""
    if forecast.method[row] not in (*methods.NETWORKS, methods.CONSENSUS):
        return np.zeros(len(LEADS_H))
    [batch], (method, model) = forecast.starts.take(row).batches, forecast.sources[0]
    ensemble, twice = model.ensemble(method, batch.located), np.zeros(2, int)
    inputs = ensemble.own_columns(batch.inputs).limit(forecast.subtask[row]).take(twice)
    inputs.values[1, [column.group == "land" for column in inputs.columns]] = 0
    with_land_kt, without_kt = ensemble.change_kt(inputs, batch.season[twice])
    own_share = 1 - forecast.weights[forecast.starts.runs.start == row].sum(axis=0)
    return np.maximum(without_kt - with_land_kt, 0) * own_share.clip(0, 1)
