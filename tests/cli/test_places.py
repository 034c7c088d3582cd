import io
import json

import numpy as np
import pandas as pd
import pytest

import forecasting
from tests import samples

CHANCES = ["p34", "p50", "p64"]


@pytest.fixture
def track(tmp_path):
    """It ends at 14.8S 178.4W, just past Futuna, with 65 kt."""
    samples.track().to_csv(path := tmp_path / "track.csv", index=False)
    return path


def table(printed):
    return pd.read_csv(io.StringIO(printed.out))


def test_each_place_asked_for_has_rows_whose_chances_are_in_order(run, track):
    arguments = "places", track, "--place", "-16,-176", "--place", "Broome", "--place", "neiafu", "--format", "csv"
    found = table(printed := run(*arguments))
    assert found["place"].unique().tolist() == ["16°S 176°W", "Broome", "Neiafu"]
    assert {24, 48, 120} <= set(found["lead_h"])
    assert found[["storm", "base_time", "averaging_minutes", "track"]].drop_duplicates().to_numpy().tolist() == [
        ["A", "2027-01-25T18:00:00Z", 1, "extrapolated"]
    ]
    ahead, broome, _ = chances = found[CHANCES].to_numpy().reshape(3, -1, 3)
    assert ahead[-1, 0] > 0.3 and not broome.any()
    assert (np.diff(chances, axis=1) >= 0).all() and (np.diff(chances, axis=2) <= 0).all()
    assert run(*arguments).out == printed.out


def test_either_longitude_convention_gives_the_same_numbers():
    fixes = samples.track(6)
    west = forecasting.places(fixes, places=[(-15, -179), (-14.5, 179.5)])
    east = forecasting.places(fixes.assign(lon=fixes["lon"] % 360), places=["-15,181", "14.5S,179.5E"])
    pd.testing.assert_frame_equal(west, east)
    assert (west.loc[west["lead_h"] == 120, "p34"] > 0.2).all()


def test_a_start_gives_the_same_numbers_alone_as_among_every_fix():
    fixes = samples.track(4)
    every = forecasting.places(fixes, every_fix=True, places="Futuna")
    alone = forecasting.places(fixes, at=fixes["time"][2], places="Futuna")
    assert every["base_time"].nunique() == 4 and alone["p34"].max() > 0
    pd.testing.assert_frame_equal(every[every["base_time"] == fixes["time"][2]].reset_index(drop=True), alone)


def test_the_table_tells_the_track_landfall_and_the_threatened_places(run, track):
    forecasting.add_place("Our buoy", -15.2, -177.6)
    threats, text = forecasting.assess(track), run("places", track).out
    assert threats.scenarios.basis in text and "landfall" in text and "1-minute" in text
    assert threats.places["place"][0] == "Our buoy" and "Our buoy" in text and "Broome" not in text
    assert (threats.places["earliest_onset"] <= threats.places["likeliest_onset"]).all()
    assert all(where in text for where in forecasting.landfall(track)["where"])


def test_a_storm_that_threatens_nowhere_says_so(run, tmp_path):
    samples.track(lon=82.0, wind_kt=15).assign(lat=-25.0).to_csv(path := tmp_path / "far.csv", index=False)
    assert "No listed place" in run("places", path).out
    assert "p34" in (found := table(run("places", path, "--format", "csv"))) and found.empty
    assert json.loads(run("places", path, "--format", "json").out) == []


def test_several_storms_share_one_geojson_and_one_without_a_position_is_skipped(run, tmp_path):
    storms = samples.track(), samples.track(storm="B", lon=55.0), samples.track(storm="C").drop(columns=["lat", "lon"])
    pd.concat(storms).to_csv(path := tmp_path / "three.csv", index=False)
    printed = run("places", path, "--format", "geojson")
    assert {feature["properties"]["storm"] for feature in json.loads(printed.out)["features"]} == {"A", "B"}
    assert "C: skipped 1 start without a position" in printed.err
    assert "has a position" in run("places", path, "--storm", "C", code=1).err
    with pytest.raises(forecasting.InputError, match="2 starts"):
        forecasting.assess(path)


def test_a_bad_request_prints_no_results(run, track):
    printed = run("places", track, "--place", "Suva", "--place", "Savusav", code=1)
    assert "Did you mean Savusavu" in printed.err and not printed.out
    assert "either" in run("places", track, "--every-fix", "--at", "2027-01-25", code=1).err
    with pytest.raises(TypeError, match="place"):
        forecasting.places(track, place="Suva")
