"""HLNet and EvoLearn behind the interface that every learner has."""

import numpy as np
import pytest

from forecasting.methods import evolearn, hlnet
from forecasting.methods.evolearn.fitting import split
from forecasting.methods.learner import Samples
from forecasting.predictors.inputs import LEADS_H, SUBTASKS, Inputs, PredictorColumn

EFFORT = 0.25


def storms(count, seed):
    """Winds that change with the sea, which one fix knows, and with their trend, which takes two."""
    rng = np.random.default_rng(seed)
    sea, trend = rng.normal(size=(2, count))
    columns = (
        PredictorColumn("constant", 1, "intensity"),
        PredictorColumn("sea", 1, "ocean"),
        PredictorColumn("trend", 2, "trend"),
    )
    values = np.stack([np.ones(count), sea, trend], axis=1, dtype=np.float32)
    history_kt = (60 - 3 * trend[:, None] * np.arange(7)).astype(np.float32)
    change_kt = np.outer(sea + trend, np.sqrt(LEADS_H)).astype(np.float32)
    change_kt[::3, 12:] = np.nan
    inputs = Inputs(values, columns, np.full(count, 7), history_kt)
    return Samples(inputs, change_kt, np.ones(count, np.float32), rng.integers(1990, 2010, count), np.ones(count, bool))


TRAINING, UNSEEN = storms(3000, 0), storms(300, 1)


def share_of_persistence_error(forecast_kt):
    return np.nanmean(np.abs(forecast_kt - UNSEEN.change_kt)) / np.nanmean(np.abs(UNSEEN.change_kt))


@pytest.fixture(scope="module", params=[hlnet, evolearn], ids=["hlnet", "evolearn"])
def trained(request):
    return request.param, request.param.fit(TRAINING, np.random.default_rng(0), EFFORT)


def test_it_answers_from_the_first_fix_and_better_from_more(trained):
    learner, weights = trained
    first, *later = (learner.predict(weights, UNSEEN.inputs.limit(subtask)) for subtask in SUBTASKS)
    # The sea alone leaves 1 / sqrt(2) of the error.
    assert 0.6 < share_of_persistence_error(first) < 0.85
    assert max(map(share_of_persistence_error, later)) < 0.3


def test_the_same_generator_gives_the_same_plain_weights(trained):
    learner, weights = trained
    again = learner.fit(TRAINING, np.random.default_rng(0), EFFORT)
    np.testing.assert_equal(again, weights)
    assert {type(array) for array in weights.values()} == {np.ndarray}


def test_any_number_of_cases_gets_the_same_forecasts(trained):
    learner, weights = trained
    everything = learner.predict(weights, TRAINING.inputs)
    for count in (0, 1, 257):
        some = learner.predict(weights, TRAINING.inputs.take(np.arange(count)))
        np.testing.assert_allclose(some, everything[:count], atol=1e-3)


def test_hlnet_levels_forecast_their_own_moving_averages():
    weights = hlnet.fit(TRAINING, np.random.default_rng(0), 2 * EFFORT)
    levels = hlnet.levels(weights, UNSEEN.inputs)
    np.testing.assert_array_equal(levels[-1], hlnet.predict(weights, UNSEEN.inputs))

    path_kt = np.hstack([UNSEEN.inputs.history_kt[:, ::-1] - 60, UNSEEN.change_kt])
    at_12_h = np.stack([path_kt[:, 9 - window : 9].mean(axis=1) for window in hlnet.WINDOWS])
    distances = np.abs(levels[:, None, :, 1] - at_12_h).mean(axis=-1)
    np.testing.assert_array_equal(distances.argmin(axis=1), [0, 1, 2])


def test_evolearn_validates_on_whole_seasons():
    training, validation = split(TRAINING, np.random.default_rng(0))
    assert len(training) + len(validation) == len(TRAINING)
    assert len(set(validation.season)) == 3
    assert not set(training.season) & set(validation.season)
