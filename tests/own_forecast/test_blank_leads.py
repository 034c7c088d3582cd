import numpy as np
import pytest

from forecasting.bands.outlook import Outlook
from forecasting.own_forecast.winds import through
from forecasting.predictors.inputs import LEADS_H, lead_index


def median_kt(given_kt):
    """Over a model that rises from 80 to 100 kt in two days, and then falls to 60."""
    quantiles_kt = np.interp(LEADS_H, (0, 48, 120), (80, 100, 60))[None, :, None] + np.linspace(-15, 15, 7)
    model = Outlook(quantiles_kt, np.full((1, 3), 0.1), LEADS_H[None] / 400)
    return through(model, given_kt, 80).median_kt[0]


def test_a_blank_lead_lies_between_the_winds_on_either_side():
    assert median_kt({24: 110, 48: 130})[lead_index(36)] == pytest.approx(120)
    assert median_kt({12: 15, 24: 15, 120: 15})[1:] == pytest.approx(15)


def test_one_bold_wind_makes_no_spike():
    shift_kt = median_kt({48: 140}) - median_kt({})
    assert shift_kt[lead_index(48)] == pytest.approx(40)
    assert np.abs(np.diff(shift_kt)).max() < 7
    assert shift_kt[-1] < 6


def test_a_late_wind_alone_keeps_the_models_peak():
    assert median_kt({120: 50}).max() == pytest.approx(96)
