import numpy as np
import pandas as pd
import pytest

from forecasting.guidance.runs import HOURS
from forecasting.threats import coast, gazetteer
from forecasting.threats.crossings import Crossings, crossings
from forecasting.threats.landfall import landfall, time_window_h, wind_band_kt
from tests.futures import BASE_TIME, along, fan

MADAGASCAR = [(0, -19, 54), (48, -19, 46)]


def names(scenarios):
    return [coast.name(landmass) for landmass in crossings(scenarios).landmass]


@pytest.mark.parametrize(
    ("name", "lat", "lon"),
    [
        ("Efate", -17.67, 168.4),
        ("Tanna", -19.5, 169.35),
        ("Viti Levu", -17.8, 178),
        ("Taveuni", -16.85, -179.97),
        ("Tongatapu", -21.18, -175.2),
        ("Réunion", -21.1, 55.5),
        ("Mauritius", -20.3, 57.6),
        ("Rarotonga", -21.23, -159.78),
    ],
)
def test_a_fast_track_cannot_hop_over_an_island(name, lat, lon):
    scenarios = along([(0, lat, lon % 360 + 1.1), (6, lat, lon % 360 - 1.6)])
    assert not coast.landmass_at(scenarios.lat, scenarios.lon).any()
    assert names(scenarios).count(name) == 1


def test_an_island_that_180_degrees_divides_is_one_island():
    west, east = coast.landmass_at(np.array([-16.93, -16.8]), np.array([179.93, -179.92]))
    assert west == east
    assert coast.name(west) == "Taveuni"


def test_no_step_that_changes_landmass_is_passed_over():
    rng = np.random.default_rng(0)
    start = rng.uniform((-25, 110), (-8, 185), (20_000, 2))
    lat, lon = (start[..., None] + rng.normal(0, 0.3, (20_000, 2, 1)) * np.linspace(0, 1, 9)).swapaxes(0, 1)
    changes = np.ptp(coast.landmass_at(lat, lon), axis=1) > 0
    assert changes.sum() > 200
    assert coast.may_meet_coast(lat[:, ::8], lon[:, ::8])[changes].all()


def test_the_time_and_place_are_those_of_the_coast():
    found = landfall(along(MADAGASCAR))
    (row,) = found.coasts.itertuples()
    assert (found.chance, row.chance, found.is_ashore) == (1, 1, False)
    assert (row.lat, row.lon) == pytest.approx((-19, 49.08), abs=0.06)
    assert abs(row.likeliest - BASE_TIME - pd.Timedelta(hours=29.5)) < pd.Timedelta(minutes=30)
    assert row.where.startswith("Madagascar, near ")


@pytest.mark.parametrize(
    ("before_kt", "after_kt", "expected_kt"), [(100, 55, 100), (100, 0, 100), (90, 55, 104.6), (100, 112, 111)]
)
def test_the_wind_at_the_coast_ignores_the_decay_that_follows(before_kt, after_kt, expected_kt):
    wind_kt = np.select([HOURS < 24, HOURS == 24], [before_kt, 100], after_kt)
    assert crossings(along(MADAGASCAR, wind_kt)).wind_kt == pytest.approx([expected_kt], abs=0.6)


def landfalls(lead_h, wind_kt):
    return Crossings(*np.broadcast_arrays(0, lead_h, 1, -19, 49, wind_kt))


def test_a_window_from_only_ten_landfalls_still_holds_eight_in_ten():
    samples_h = np.random.default_rng(0).uniform(0, 100, (300, 10))
    windows_h = np.array([time_window_h(landfalls(each, 80)) for each in samples_h])
    assert np.ptp(windows_h, axis=1).mean() == pytest.approx(80, abs=2)


@pytest.mark.parametrize(
    ("lead_h", "least_kt", "most_kt", "expected_kt"),
    [(6, 50, 150, (60, 100, 140)), (72, 50, 150, (52, 100, 148)), (72, 0, 200, (10, 100, 185))],
)
def test_the_band_is_wider_for_a_later_landfall_but_stays_possible(lead_h, least_kt, most_kt, expected_kt):
    winds_kt = np.linspace(least_kt, most_kt, 1001)
    assert wind_band_kt(landfalls(lead_h, winds_kt)) == pytest.approx(expected_kt, abs=0.3)


def test_a_system_that_has_dissipated_makes_no_landfall():
    found = landfall(along(MADAGASCAR, np.where(HOURS < 24, 40, 0)))
    assert found.chance == 0
    assert found.coasts.dtypes.equals(landfall(along(MADAGASCAR)).coasts.dtypes)
    assert found.coasts.empty


def test_a_second_landfall_has_its_own_row_and_wind():
    scenarios = along([(0, -19.8, 52), (120, -19.8, 32)], np.where(HOURS < 30, 110, 70))
    first, second = landfall(scenarios).coasts.itertuples()
    assert (first.where.split(",")[0], first.wind_kt) == ("Madagascar", 110)
    assert (second.where, second.wind_kt) == ("Mozambique, near Beira", 70)


def test_a_storm_ashore_makes_only_its_next_landfall():
    inland, onward = (landfall(along([(0, -19.8, 47), (120, -19.8, lon)])) for lon in (45, 32))
    assert (inland.is_ashore, inland.chance) == (True, 0)
    assert (onward.is_ashore, onward.coasts["where"].tolist()) == (True, ["Mozambique, near Beira"])


def test_one_landmass_is_struck_again_across_a_gulf():
    coasts = landfall(along([(0, -13, 147), (120, -13, 134)])).coasts
    assert coasts["lon"].tolist() == pytest.approx([143.5, 136.6], abs=0.3)


def test_a_ragged_coast_and_its_islets_are_one_landfall():
    kimberley = along([(0, -13, 127), (48, -16.3, 123.9)])
    hours = np.linspace(0, 48, 500)
    landmass = coast.landmass_at(*(np.interp(hours, HOURS, each[0]) for each in (kimberley.lat, kimberley.lon)))
    assert (np.diff(landmass) > 0).sum() > 3
    assert names(kimberley) == ["Australia"]
    assert names(along([(0, -16.9, 52), (24, -16.9, 48)])) == ["Madagascar"]  # Over Sainte-Marie.


def test_a_long_coast_is_named_by_its_ends_and_the_chance_is_the_share_that_strike():
    found = landfall(fan((-19, 56), [(lat, 47.0) for lat in np.linspace(-17.5, -23, 60)] + [(-10, 56)] * 40))
    (row,) = found.coasts[found.coasts["where"].str.startswith("Madagascar")].itertuples()
    assert row.chance == found.chance == 0.6
    assert row.earliest < row.likeliest < row.latest
    towns = gazetteer.find(row.where.removeprefix("Madagascar, between ").split(" and "))
    assert sorted(towns["lat"]) == pytest.approx([-22, -18.2], abs=0.5)


def test_a_threat_is_never_cut_in_two_wherever_it_lies_on_the_shore():
    for lon, lat in coast.shore(coast.landmass_at(np.array([-19]), np.array([47]))[0])[::4]:
        start = (lat + (lat + 19) * 0.2, lon + (lon - 47) * 0.2)
        ends = [(lat - (lat + 19) * 0.3 + shift, lon - (lon - 47) * 0.3 + shift) for shift in (-0.2, 0, 0.2)]
        assert landfall(fan(start, ends)).coasts["where"].str.startswith("Madagascar").sum() == 1


def test_longitudes_past_180_degrees_are_reported_as_west():
    (row,) = landfall(along([(0, -21.18, 183), (24, -21.18, 184.8)])).coasts.itertuples()
    assert row.where.startswith("Tongatapu, near ")
    assert row.lon == pytest.approx(-175.3, abs=0.1)


def test_a_coast_far_from_any_town_gives_the_distance_and_direction():
    towns = pd.DataFrame({"place": ["Broome"], "country": "Australia", "lat": -17.96, "lon": 122.24, "population": 9})
    coasts = landfall(along([(0, -18, 121), (24, -21, 121)]), towns).coasts
    assert coasts["where"].tolist() == ["Australia, 230 km south-west of Broome"]


def test_a_group_of_small_islands_is_one_row():
    haapai = landfall(fan((-19.75, 187), [(lat, 185) for lat in np.linspace(-19.55, -19.95, 20)])).coasts
    assert haapai["where"].iloc[0] == "Islands near Pangai (Tonga)"
    assert haapai["where"].is_unique
