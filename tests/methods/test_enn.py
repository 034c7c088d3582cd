from dataclasses import replace

import numpy as np
import pytest

from forecasting.experiments.enn.study import output_node
from forecasting.methods import enn
from forecasting.methods.enn.evolution import Search, evolve
from forecasting.methods.enn.readout import nmse
from forecasting.methods.learner import Samples
from forecasting.predictors.inputs import LEADS_H, SUBTASKS, Inputs, PredictorColumn


def storms(count, seed):
    """Winds that follow their trend, which one fix cannot show, and bend with the square of the wind."""
    rng = np.random.default_rng(seed)
    wind, trend = rng.uniform(-1.5, 1.5, (2, count))
    columns = (
        PredictorColumn("constant", 1, "intensity"),
        PredictorColumn("wind", 1, "intensity"),
        PredictorColumn("trend", 2, "trend"),
    )
    values = np.float32(np.c_[np.ones(count), wind, trend])
    inputs = Inputs(values, columns, np.full(count, 7), np.tile(55 + 30 * wind[:, None], 7))
    change_kt = (2 * trend - wind**2)[:, None] * np.sqrt(LEADS_H)
    change_kt[::3, 10:] = np.nan
    return Samples(inputs, change_kt, np.ones(count), rng.integers(1990, 2000, count), np.ones(count, bool))


@pytest.fixture(scope="module")
def weights():
    return enn.fit(storms(2000, 0), np.random.default_rng(0), 0.02)


def test_learns_what_no_linear_forecast_can(weights):
    later = storms(500, 1)
    change_kt = later.change_kt[:, 3]
    linear = later.inputs.values @ np.linalg.lstsq(later.inputs.values, change_kt)[0]
    error_kt = np.abs(enn.predict(weights, later.inputs)[:, 3] - change_kt).mean()
    assert error_kt < 0.3 * np.abs(linear - change_kt).mean()


def test_answers_from_the_first_fix_and_for_any_mix_of_subtasks(weights):
    later = storms(500, 1)
    first = enn.predict(weights, later.inputs.limit(1))
    assert np.nanmean(np.abs(first - later.change_kt)) < 0.95 * np.nanmean(np.abs(later.change_kt))
    mixed = later.inputs.limit(np.resize(SUBTASKS, 500))
    np.testing.assert_allclose(enn.predict(weights, mixed)[::5], first[::5], atol=0.05, equal_nan=False)
    assert enn.predict(weights, mixed.take(np.arange(0))).shape == (0, len(LEADS_H))


def test_the_same_generator_gives_the_same_weights(weights):
    np.testing.assert_equal(enn.fit(storms(2000, 0), np.random.default_rng(0), 0.02), weights)


def test_a_lead_that_no_storm_reached_is_forecast_as_no_change():
    samples = storms(300, 0)
    samples = replace(samples, change_kt=np.where(LEADS_H > 96, np.nan, samples.change_kt))
    predicted = enn.predict(enn.fit(samples, np.random.default_rng(0), 0.02), samples.inputs)
    assert predicted[:, 3].any()
    assert not predicted[:, -1].any()


def test_evolution_alone_improves_the_papers_own_output_node():
    inputs = np.random.default_rng(0).uniform(-0.5, 0.5, (2, 100))
    targets = inputs[:1] - 0.5 * inputs[1:]

    def error(rounds):
        evolved = evolve(inputs, targets, Search(output_node, None, 30, rounds), np.random.default_rng(0))
        return nmse(evolved.network.states(inputs)[-1:], targets)

    assert error(12) < 0.5 * error(1)
