"""A wind comes back from the desk as it was given."""

import pandas as pd
import pytest

import forecasting
from forecasting.desk import arranging, catalogue, stored_tracks
from forecasting.desk.database import Desk
from tests.desk.helpers import at, observed, save, winds
from tests.samples import REUNION, text, track


def shown(storm):
    """In 10-minute knots."""
    fixes = stored_tracks.desk_tracks(Desk(), [catalogue.on_desk(Desk(), storm).key]).fixes
    return list(fixes["wind_kt"] * fixes["factor"])


@pytest.mark.parametrize("lon", [65.0, 89.0, 170.0])
def test_a_steady_ten_minute_wind_stays_steady_in_any_area(lon):
    save(track(4, lon=lon).assign(wind_kt=86).rename(columns={"wind_kt": "10-min wind (kt)"}))
    assert shown("A") == pytest.approx([86] * 4, abs=0.01)
    assert set(winds()) == set(forecasting.storms().query("storm == 'A'")["peak_kt"])


def test_a_factor_changes_one_storms_derived_winds_and_can_be_cleared():
    save(text(REUNION), track(2, "2027-03-01").rename(columns={"wind_kt": "10-min wind (kt)"}))
    key, usual, other = catalogue.on_desk(Desk(), "Tessa").key, winds("Tessa"), winds()
    arranging.set_factor(Desk(), key, 0.95)
    assert (winds("Tessa"), shown("Tessa"), winds()) == ([60.21], pytest.approx([57.2], abs=0.01), other)
    arranging.set_factor(Desk(), key, None)
    assert winds("Tessa") == usual


def test_a_typed_wind_keeps_its_unit_and_period():
    save(track())
    forecasting.set_fix("A", at(7), wind=195, options=forecasting.ReadOptions(unit="km/h", ten_minute=True))
    assert tuple(observed()[["given_wind", "given_unit", "given_minutes"]].iloc[-1]) == (195, "km/h", 10)


def test_a_frame_of_a_bundled_storm_forecasts_as_the_storm_does():
    frame, time = forecasting.read_tracks(storm="Winston"), "2016-02-18T00:00Z"
    pd.testing.assert_frame_equal(forecasting.forecast(frame, at=time), forecasting.forecast(storm="Winston", at=time))
