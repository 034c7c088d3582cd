import doctest

import numpy as np
import pytest

from forecasting.verification import metrics

QUANTILES_KT = np.array([40.0, 45, 50, 60, 70, 75, 80])


def test_errors_are_the_forecast_less_the_outcome():
    forecast_kt, observed_kt = np.array([60.0, 70, np.nan]), np.array([65.0, 60, 50])
    np.testing.assert_array_equal(metrics.error(forecast_kt, observed_kt), [-5, 10, np.nan])
    np.testing.assert_array_equal(metrics.absolute_error(forecast_kt, observed_kt), [5, 10, np.nan])


def test_the_quantile_score_weighs_each_miss_by_its_level():
    too_low = 0.05 * 25 + 0.1 * 20 + 0.25 * 15 + 0.5 * 5
    too_high = 0.25 * 5 + 0.1 * 10 + 0.05 * 15
    assert metrics.quantile_score(QUANTILES_KT, np.array(65.0)) == pytest.approx((too_low + too_high) / 7)


@pytest.mark.parametrize(("percent", "inside"), [(50, [0, 0, 1, 0]), (80, [0, 1, 1, 0]), (90, [1, 1, 1, 0])])
def test_a_band_includes_its_edges(percent, inside):
    observed_kt = np.array([40, 75, 50, 81, np.nan])
    np.testing.assert_array_equal(metrics.inside_band(QUANTILES_KT, observed_kt, percent=percent), [*inside, np.nan])


def test_a_forecast_without_a_band_has_no_coverage():
    assert np.isnan(metrics.inside_band(np.where(QUANTILES_KT == 60, 60, np.nan), np.array(60.0)))


def test_the_brier_score():
    assert metrics.brier_score(np.array([0.3, 0.3]), np.array([1, 0])) == pytest.approx([0.49, 0.09])


def test_the_example_runs():
    results = doctest.testmod(metrics)
    assert results.attempted and not results.failed
