"""The rules that docs/architecture.md gives for every predictor."""

from dataclasses import replace

import numpy as np
import pytest

from forecasting.forecasts.drivers import GROUPS
from forecasting.predictors.build import build
from forecasting.predictors.inputs import SUBTASKS
from forecasting.predictors.path import GivenTrack
from forecasting.predictors.windows import windows
from forecasting.tracks import archive

PAST = windows(archive.southern(), slice(None, None, 40))
FULL = PAST.take(np.flatnonzero(PAST.depth == SUBTASKS[-1]))


def inputs(lags):
    return build(lags, np.zeros(len(lags), bool), GivenTrack.none(len(lags)))


def failing(found, is_wrong):
    return [
        column.name for column, values in zip(found.columns, found.values.T, strict=True) if is_wrong(column, values)
    ]


def test_each_has_a_known_group_and_is_of_order_one():
    found = inputs(FULL)
    assert {column.group for column in found.columns} <= {"intensity", *GROUPS}
    assert not failing(found, lambda _, values: (np.abs(values) > 5).mean() > 0.1)


@pytest.mark.parametrize("subtask", SUBTASKS[:-1])
def test_none_looks_back_beyond_its_subtask(subtask):
    shift = np.arange(SUBTASKS[-1]) >= subtask
    other = replace(FULL, wind_kt=FULL.wind_kt + 10 * shift, lat=FULL.lat - shift, lon=FULL.lon + shift)
    usual, changed = inputs(FULL), inputs(other)
    difference = replace(usual, values=usual.values - changed.values)
    assert not failing(difference, lambda column, values: column.subtask <= subtask and np.abs(values).max() > 1e-3)


def test_trend_is_zero_for_a_steady_storm_and_land_is_zero_far_from_it():
    ones = np.ones_like(FULL.wind_kt[:1])
    at_sea = inputs(replace(FULL.take(np.array([0])), wind_kt=60 * ones, lat=-22 * ones, lon=88 * ones))
    assert not failing(at_sea, lambda column, values: column.group in ("trend", "land") and abs(values[0]) > 0.01)
