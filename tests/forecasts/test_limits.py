import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import forecasting
from forecasting import ReadOptions, methods
from tests.samples import track

QUANTILES = ["q05", "q10", "q25", "wind_kt", "q75", "q90", "q95"]
FREAKS = st.builds(
    lambda wind_kt, lat, lon, north, east, month: track(7, f"2027-{month:02d}-10").assign(
        wind_kt=wind_kt,
        lat=np.clip(lat + north * np.arange(-6, 1), -79, -1),
        lon=np.clip(lon + east * np.arange(-6, 1), 11, 289),
    ),
    *(st.integers(*span) for span in ((10, 185), (-50, -3), (20, 280), (-6, 6), (-6, 6), (1, 12))),
)


@pytest.mark.parametrize("method", methods.ALL)
@given(FREAKS, st.none() | st.integers(0, 100))
def test_every_method_stays_within_possible_winds_and_agrees_with_itself(method, storm, shear_kt):
    table = forecasting.forecast(storm, method=method, shear_kt=shear_kt, options=ReadOptions(jumps="keep"))
    assert table[QUANTILES].stack().between(10, 185).all()
    assert (np.diff(table[QUANTILES]) >= 0).all()
    rise_kt = table["wind_kt"].iloc[3] - storm["wind_kt"].iloc[-1]
    assert table["p_ri"].iloc[0] <= 0.5 or rise_kt >= 29.99


def test_a_winter_low_does_not_become_a_cyclone():
    low = track(7, "2027-07-10").assign(wind_kt=15, lat=-20.0, lon=np.arange(-107, -70, 6))
    assert forecasting.forecast(low, method="cliper")["wind_kt"].max() < 64


@pytest.mark.parametrize("method", [each for each in methods.ALL if each != methods.PERSISTENCE])
def test_winds_do_not_regrow_well_inland(method):
    stalled = track(7).assign(lat=-23.5, lon=133.0, wind_kt=[70, 60, 50, 45, 40, 35, 30])
    stay = stalled.tail(1).assign(base_time=stalled["time"].iloc[-1], aid="JTWC", wind_kt=60)
    stay = pd.concat(stay.assign(time=stay["time"] + pd.Timedelta(hours=lead_h)) for lead_h in (12, 120))
    table = forecasting.forecast([stalled, stay], method=method)
    assert (np.diff(table[QUANTILES], axis=0) <= 0).all()
    assert table["wind_kt"].max() <= 30


def test_yasi_decays_over_the_desert():
    table = forecasting.forecast(storm="Yasi", at="2011-02-02T18:00Z").set_index("lead_h")
    assert table.loc[48:, "q90"].max() < 55
