import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting import methods
from forecasting.forecasts.starts import starts
from forecasting.support.errors import InputError
from tests.samples import csv, text, track, tracks

STORM = track()
LAST = STORM["time"].iloc[-1]


def forecast(*sources, **more):
    return forecasting.forecast(list(sources), **more).set_index("lead_h")


def ahead(*shear_kt):
    """Forecast rows that give shear alone, a day apart."""
    times = pd.date_range(LAST, periods=len(shear_kt) + 1, freq="24h")[1:]
    return pd.DataFrame(
        {"storm": "A", "time": times, "base_time": LAST, "aid": "GFS", "wind_kt": np.nan, "shear_kt": shear_kt}
    )


@pytest.mark.parametrize("method", methods.NETWORKS)
def test_more_shear_gives_a_weaker_storm(method):
    tables = [forecast(STORM.assign(shear_kt=shear_kt), method=method) for shear_kt in (5, 15, 25, 35)]
    assert set(tables[0]["evidence"]) == {"fixes+shear"}
    assert (np.diff([table.loc[24, "wind_kt"] for table in tables]) < -1).all()
    assert (np.diff([table["p_ri"].iloc[0] for table in tables]) < 0).all()


def test_without_shear_the_module_changes_nothing():
    pd.testing.assert_frame_equal(forecast(csv(STORM.assign(shear_kt=np.nan))), forecast(STORM))
    pd.testing.assert_frame_equal(forecast(STORM.assign(shear_kt=[30] * 5 + [np.nan] * 3)), forecast(STORM))


def test_later_shear_is_never_used():
    storm = STORM.assign(shear_kt=[10] * 6 + [40] * 2)
    pd.testing.assert_frame_equal(forecast(storm, ahead(40, 40), at=STORM["time"][5]), forecast(storm[:6]))


def test_forecast_shear_acts_when_it_comes():
    storm = STORM.assign(shear_kt=10)
    steady, rising = forecast(storm, ahead(10, 10, 10)), forecast(storm, ahead(10, 35, 35))
    change_kt = rising["wind_kt"] - steady["wind_kt"]
    assert change_kt[24] == 0 and change_kt[72] < -8


def test_a_trial_is_the_forecast_from_that_shear():
    pd.testing.assert_frame_equal(forecast(STORM, shear_kt=25), forecast(STORM.assign(shear_kt=[np.nan] * 7 + [25])))
    storm = STORM.assign(shear_kt=10)
    pd.testing.assert_frame_equal(forecast(storm, later_shear_kt=25), forecast(storm, ahead(*[25] * 5)))
    with pytest.raises(InputError, match="from 0 to 120"):
        forecast(STORM, shear_kt=-5)


@pytest.mark.parametrize(
    "columns",
    [
        "shear_kt,shear_from_deg\n{},20,315",
        "Wind shear (m/s),Shear direction\n{},10.29,NW",
        "VWS,Shear from\n{},37.04 km/h,315°",
    ],
)
def test_shear_as_people_write_it(columns):
    table = "time,lat,lon,wind_kt," + columns.format("2027-01-24 06:00,-14,170,50")
    shear = starts(tracks(text(table))).shear
    assert (shear.present_kt[0], shear.from_deg[0]) == pytest.approx((20, 315), abs=0.02)


def test_a_bad_shear_cell_is_reported_and_its_fix_kept(caplog):
    found = tracks(text("time,wind,shear\n2027-01-24 06:00,50,high\n2027-01-24 12:00,55,999"))
    assert (len(found.fixes), len(found.environment)) == (2, 0)
    assert "lines 2, 3" in caplog.text


def test_shear_without_a_unit_beside_winds_in_another_is_not_guessed():
    with pytest.raises(InputError, match="names no unit"):
        tracks(text("time,wind (m/s),shear\n2027-01-24 06:00,25,10"))


def test_the_desk_keeps_shear_and_a_typed_value_stands():
    sources = [STORM.assign(shear_kt=10, shear_from_deg=270), ahead(20, 30)]
    forecasting.import_files(sources)
    pd.testing.assert_frame_equal(forecasting.forecast(storm="A"), forecasting.forecast(sources))
    pd.testing.assert_frame_equal(
        forecasting.forecast(forecasting.read_tracks(storm="A")), forecasting.forecast(sources)
    )
    typed = forecasting.set_shear("A", LAST, 28)
    forecasting.import_files(STORM.assign(shear_kt=12))

    def present_kt():
        return forecasting.read_tracks(storm="A").set_index("time").loc[LAST, "shear_kt"]

    assert present_kt() == 28
    forecasting.undo(typed.number)
    assert present_kt() == 12
