import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import forecasting
from forecasting import ReadOptions, methods
from forecasting.forecasts import ingredients
from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import starts
from forecasting.support.errors import InputError
from forecasting.tracks import archive
from tests.samples import WINSTON, adeck, bdeck, csv, text, track, tracks

QUANTILES = ["q05", "q10", "q25", "wind_kt", "q75", "q90", "q95"]


def assert_same(left, right):
    left, right = (each.drop(columns="storm").reset_index(drop=True) for each in (left, right))
    pd.testing.assert_frame_equal(left, right, atol=0.011, rtol=0)


@pytest.mark.parametrize("method", methods.ALL)
def test_cutting_off_later_fixes_never_changes_a_forecast(method):
    storm = track(10)
    whole = forecasting.forecast(storm, every_fix=True, method=method)
    assert list(whole["subtask"][::20]) == [1, 2, 3, 3, 5, 5, 7, 7, 7, 7]
    for count in (1, 4, 8):
        start = storm["time"][count - 1]
        cut = forecasting.forecast(storm[:count], method=method)
        assert_same(cut, whole[whole["base_time"] == start])
        assert_same(cut, forecasting.forecast(storm, at=start, method=method))


def test_a_smaller_subtask_is_the_forecast_from_that_many_fixes():
    every = forecasting.forecast(track(), subtask="all")
    for subtask in (1, 2, 3, 5):
        assert_same(every[every["subtask"] == subtask], forecasting.forecast(track().tail(subtask)))


def test_an_unsupported_subtask_is_refused():
    with pytest.raises(InputError, match="needs 5 consecutive"):
        forecasting.forecast(track(4), subtask=5)


@given(st.lists(st.integers(5, 200), min_size=1, max_size=8), st.floats(-60, -1), st.floats(20, 280), st.booleans())
def test_any_storm_gets_ordered_quantiles_and_real_chances(winds, lat, lon, located):
    storm = track(len(winds), lon=lon).assign(wind_kt=winds, lat=lat)
    table = forecasting.forecast(
        storm if located else storm.drop(columns=["lat", "lon"]), subtask="all", options=ReadOptions(jumps="keep")
    )
    assert (np.diff(table[QUANTILES], prepend=0) >= 0).all()
    assert table.filter(like="p_").stack().between(0, 1).all()
    assert (table.groupby("subtask")["p_dissipated"].diff().dropna() >= 0).all()


def test_a_track_without_positions_is_labelled_wind_only():
    assert set(forecasting.forecast(track()[["time", "wind_kt"]])["track"]) == {"none (wind only)"}


def test_files_are_real_time_unless_said_to_be_final():
    rough, final = (forecasting.forecast(track(), final=final).iloc[0] for final in (False, True))
    assert rough["q90"] - rough["q10"] > 1.2 * (final["q90"] - final["q10"])


def test_an_uploaded_archive_storm_gets_the_same_forecast_as_the_browsed_one():
    copy = archive.southern().query(f"storm == {WINSTON!r}")[["time", "lat", "lon", "wind_kt"]]
    assert_same(
        forecasting.forecast(copy, every_fix=True, final=True), forecasting.forecast(storm="winston", every_fix=True)
    )


def test_a_forecast_track_over_land_weakens_the_storm():
    storm = track(lon=112, wind_kt=60)
    ashore = storm.iloc[[-1] * 5].assign(
        time=pd.date_range(storm["time"].iloc[-1], periods=5, freq="12h"), lat=[-14.8, -18, -21.5, -24, -26], lon=119.0
    )
    offshore = ashore.assign(lat=-14.8, lon=[117.6, 116, 114, 112, 110])
    over_land, at_sea = (
        forecasting.forecast([text(bdeck(storm)), text(adeck(run, "JTWC"))], method="cmtl").set_index("lead_h")
        for run in (ashore, offshore)
    )
    assert set(over_land["track"]) == {"JTWC"}
    assert over_land.loc[48, "wind_kt"] < at_sea.loc[48, "wind_kt"] - 25
    assert over_land.loc[72, "p_dissipated"] > at_sea.loc[72, "p_dissipated"] + 0.2


def test_which_cascade_answered():
    found = predict(starts(tracks(csv(track(7))), every_fix=True))
    assert ingredients.cascade(found, 4) == ("5 fixes", "the 7-fix cascade starts at 12Z")
    assert ingredients.cascade(found, 3) == ("3 fixes of the 4 in a row", "the 5-fix cascade starts at 00Z")


def test_a_forecast_starts_from_an_off_cycle_fix_with_earlier_values_interpolated():
    late = track(1, "2027-01-25 21:00", lon=182, wind_kt=85).assign(lat=-15.0)
    found = starts(tracks(pd.concat([track(), late])))
    assert found.fixes["time"].item() == pd.Timestamp("2027-01-25T21Z")
    assert list(found.windows.wind_kt[0]) == [85, 62.5, 57.5, 52.5, 47.5, 42.5, 37.5]
    assert found.windows.lon[0, 1:4] == pytest.approx([-178.8, -179.6, 179.6])
    assert forecasting.forecast(pd.concat([track(), late]))["wind_kt"].iloc[0] > 80


def test_nothing_is_interpolated_across_a_gap():
    late = track(1, "2027-01-25 21:00", lon=182, wind_kt=70).assign(lat=-15.0)
    assert list(starts(tracks(pd.concat([track().drop(index=5), late]))).windows.depth) == [2]


def test_the_note_agrees_with_the_table(caplog):
    caplog.set_level("INFO", "forecasting")
    assert set(forecasting.forecast(track(), subtask=1)["track"]) == {"climatological"}
    assert "from 1 fix;" in caplog.text and "along the climatological track" in caplog.text


def test_drivers_add_up_to_the_forecast_and_find_the_land():
    yasi = {"storm": "Yasi", "at": "2011-02-02T06:00Z"}
    drivers = forecasting.explain(**yasi).drivers
    present_kt = forecasting.read_tracks(storm="Yasi").set_index("time").loc[yasi["at"], "wind_kt"]
    np.testing.assert_allclose(present_kt + drivers["change_kt"], forecasting.forecast(**yasi)["wind_kt"], atol=0.06)
    assert drivers.set_index("lead_h").loc[24, "land_kt"] < -25


def test_similar_storms_are_earlier_ones_of_like_strength():
    similar = forecasting.explain(storm="Winston", at="2016-02-19T06:00Z").similar
    assert similar["storm"].nunique() == 5
    assert (similar["name"] != "").all()
    assert (similar["time"] < "2016-02-09").all()
    assert similar["wind_kt"].between(105, 145).all()
