import numpy as np
import pandas as pd
import pytest

from forecasting.threats.assessment import most_threatened
from forecasting.threats.at_places import at_places
from forecasting.threats.scenarios import Scenarios

HOURS = np.arange(0, 121, 6)


def southward(speeds_deg_h, last_h=120, lon=170.0):
    """Hurricanes that run south from 10°S, with gales out to 2°, storm force to 1° and hurricane force to 0.5°."""
    lat = -10 - np.outer(speeds_deg_h, HOURS)
    wind_kt = np.broadcast_to(np.where(last_h >= HOURS, 100.0, 0), lat.shape)
    radii_km = np.broadcast_to(111.2 * np.array([2, 1, 0.5])[:, None, None, None], (3, 4, *lat.shape))
    east = np.full(lat.shape, lon)
    base_time = pd.Timestamp("2027-01-24", tz="UTC")
    return Scenarios(base_time, lat, east, wind_kt, radii_km, np.median(lat, axis=0), east[0], 0, "")


def at(scenarios, *positions):
    return at_places(scenarios, *np.array(positions, float).T)


def test_a_chance_is_the_share_of_scenarios_that_bring_the_wind_by_the_lead():
    found = at(southward([0, 0.1, 0.2, 0.2]), (-16, 170), (-16, 171.5), (-16, 100))
    on_track, beside, far = found.chances
    assert on_track[:, 0].tolist() == [0, 0, 0.5, 0.5, 0.75, 0.75, 0.75, 0.75]
    assert on_track[:, 2].tolist() == [0, 0, 0, 0.5, 0.5, 0.75, 0.75, 0.75]
    assert beside[-1].tolist() == [0.75, 0, 0] and not far.any()


def test_onsets_are_the_tenth_and_the_median_of_the_gales_that_come():
    onsets_h = 3.0 * np.arange(10, 31)
    found = at(southward([*(4.01 / onsets_h), *[0] * 50]), (-16, 170))
    assert (found.earliest_h.item(), found.likeliest_h.item()) == (36, 60)


def test_a_remote_chance_has_no_onset():
    found = at(southward([0.1, *[0] * 99]), (-16, 170))
    assert found.chances[0, -1, 0] == 0.01 and np.isnan([found.earliest_h, found.likeliest_h]).all()


@pytest.mark.parametrize(("last_h", "hour", "km"), [(120, 63, 107), (30, 30, 382)])
def test_the_closest_approach_is_while_the_system_lasts(last_h, hour, km):
    found = at(southward([0.1], last_h, lon=179.5), (-16.3, -179.5))
    assert found.closest_h.item() == hour and found.closest_km.item() == pytest.approx(km, abs=1)


def test_with_like_chances_an_own_place_and_then_a_town_come_before_a_hamlet():
    places = pd.DataFrame({"population": [200, 36_000, 0, 90_000, 50], "is_own": [False, False, True, False, False]})
    chances = np.array([[0.62, 0.3, 0.1], [0.6, 0.3, 0.1], [0.59, 0.3, 0.1], [0.01, 0, 0], [0.9, 0.7, 0.5]])
    assert most_threatened(places, chances).tolist() == [4, 2, 1, 0]
