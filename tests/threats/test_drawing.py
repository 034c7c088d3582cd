import numpy as np
import pandas as pd
import pytest

from forecasting import InputError
from forecasting.api.preparing import find_starts
from forecasting.api.tracks import load_tracks
from forecasting.bands.spread import LEVELS
from forecasting.forecasts.drivers import lost_to_land_kt
from forecasting.forecasts.predict import predict
from forecasting.predictors.inputs import LEADS_H
from forecasting.predictors.path import FORECAST_ERROR, GivenTrack
from forecasting.threats import constants
from forecasting.threats.crossings import crossings
from forecasting.threats.drawing import draw
from forecasting.threats.landfall import landfall
from forecasting.threats.reach import onset_h
from forecasting.tracks import radii
from forecasting.tracks.fixes import KM_PER_DEGREE, distance_km, wrap

NOW = pd.Timestamp("2027-02-01T00:00Z")
OPEN_SEA = -13.0, 82.0


def fixes(lat, lon, wind_kt=80, eastward=-0.7, count=7, **columns):
    steps = np.arange(1 - count, 1)
    times = NOW + pd.to_timedelta(6 * steps, "h")
    return pd.DataFrame({"time": times, "lat": lat, "lon": wrap(lon + eastward * steps), "wind_kt": wind_kt, **columns})


def run(aid, lat, lon, eastward=-0.7, southward=0.0, last_h=120, **columns):
    steps = np.arange(1, last_h // 6 + 1)
    place = {"lat": lat - southward * steps, "lon": wrap(lon + eastward * steps)}
    times = {"base_time": NOW, "time": NOW + pd.to_timedelta(6 * steps, "h")}
    return pd.DataFrame({"aid": aid, **times, **place, "wind_kt": 80, **columns})


def start(*tables):
    return find_starts(load_tracks(pd.concat(tables, ignore_index=True)), None, False)


def drawn(*tables):
    return draw(predict(start(*tables)))


def spread_km(scenarios, lead_h):
    point = lead_h // 6
    centre = scenarios.centre_lat[point], scenarios.centre_lon[point]
    return distance_km(*centre, scenarios.lat[:, point], scenarios.lon[:, point]).mean()


def two_camps(lat, lon, eastward=-0.7):
    return [run("FNV3", lat, lon, eastward, 0.5 * (member % 2), member=member) for member in range(10)]


@pytest.mark.parametrize("wind_kt", [30, 80, 130])
def test_over_open_sea_the_winds_and_dissipation_are_the_forecasts(wind_kt):
    forecast = predict(start(fixes(*OPEN_SEA, wind_kt)))
    winds_kt = draw(forecast).wind_kt[:, 1:]
    quantiles_kt = np.nanquantile(np.where(winds_kt > 0, winds_kt, np.nan), LEVELS, axis=0).T
    assert np.abs(quantiles_kt - forecast.outlook.quantiles_kt[0]).max() < 1
    assert (winds_kt == 0).mean(axis=0) == pytest.approx(forecast.outlook.p_ended[0], abs=0.001)
    assert (np.diff((winds_kt > 0).astype(int)) <= 0).all()


def test_scenarios_ashore_decay_and_those_at_sea_keep_their_strength():
    scenarios = drawn(fixes(-19, 54, 110), run("JTWC", -19, 54))
    lon, wind_kt = scenarios.lon[:, 8], scenarios.wind_kt[:, 8]
    inland_kt, at_sea_kt = wind_kt[lon < 47.3], wind_kt[lon > 49.6]
    assert min(len(inland_kt), len(at_sea_kt)) > 20
    assert np.median(inland_kt) < 55 < 85 < np.median(at_sea_kt)


def test_days_ahead_the_scenarios_that_reach_a_coast_are_stronger_than_those_far_from_it():
    scenarios = drawn(fixes(-17, 60, 70))
    found = crossings(scenarios)
    on_fourth_day = (found.lead_h > 72) & (found.lead_h < 96) & (found.lon < 51) & (found.lon > 47)
    far_kt = scenarios.wind_kt[scenarios.lon[:, 14] > 53, 14]
    assert np.median(found.wind_kt[on_fourth_day]) > np.median(far_kt[far_kt > 0]) + 20


def test_a_start_loses_as_much_to_land_alone_as_among_others():
    tracks = load_tracks(fixes(-19, 54, 110))
    alone, among = (predict(find_starts(tracks, None, every_fix)) for every_fix in (False, True))
    assert lost_to_land_kt(alone, 0).max() > 20
    assert lost_to_land_kt(among, 6) == pytest.approx(lost_to_land_kt(alone, 0), abs=0.01)


def test_the_spread_is_what_each_kind_of_track_deserves():
    observed = fixes(*OPEN_SEA)
    tables = [observed, run("FNV3", *OPEN_SEA)], [observed, run("JTWC", *OPEN_SEA)], [observed], [observed.tail(1)]
    spreads_km = [spread_km(drawn(*each), 48) for each in tables]
    assert spreads_km == sorted(spreads_km)
    assert 50 < spreads_km[0] < 100
    assert 300 < spreads_km[2] < 450


def test_a_short_track_is_extrapolated_and_says_so():
    short, whole = (drawn(fixes(*OPEN_SEA), run("JTWC", *OPEN_SEA, last_h=last_h)) for last_h in (48, 120))
    assert spread_km(short, 48) == pytest.approx(spread_km(whole, 48), rel=0.02)
    assert spread_km(short, 120) > 2 * spread_km(whole, 120)
    assert "JTWC track to 48 h" in short.basis


@pytest.mark.parametrize(("lon", "eastward"), [(82, -0.7), (177, 0.7), (-177, -0.7)])
def test_an_ensemble_that_splits_threatens_both_ways_and_not_the_middle(lon, eastward):
    scenarios = drawn(fixes(-10, lon, eastward=eastward), *two_camps(-10, lon, eastward))
    assert (scenarios.members, scenarios.basis) == (10, "This rests on the tracks of 10 members of FNV3.")
    assert scenarios.lon[:, -1].mean() == pytest.approx(lon % 360 + 20 * eastward, abs=0.3)
    north, middle, south = ((np.abs(scenarios.lat[:, -1] - lat) < 2).mean() for lat in (-10, -15, -20))
    assert min(north, south) > 0.45 and middle < 0.02


def test_a_chosen_track_is_followed_though_the_members_go_elsewhere():
    lat, lon = OPEN_SEA
    line = np.array([np.full(len(LEADS_H), lat), lon + LEADS_H / 12, np.full(len(LEADS_H), FORECAST_ERROR)])
    chosen = start(fixes(lat, lon), *two_camps(lat, lon)).with_track(GivenTrack(*line[:, None]), "NFFN")
    assert np.isfinite(onset_h(draw(predict(chosen)), [lat], [lon + 4])[0]).mean() > 0.7


@pytest.mark.parametrize(("members", "on_official_track"), [(10, 0.5), (1, 1)])
def test_an_official_track_counts_as_much_as_an_ensemble_and_more_than_one_member(members, on_official_track):
    scenarios = drawn(fixes(*OPEN_SEA), run("NFFN", *OPEN_SEA, eastward=0.7), *two_camps(*OPEN_SEA)[:members])
    assert (scenarios.lon[:, -1] > OPEN_SEA[1]).mean() == pytest.approx(on_official_track, abs=0.01)
    assert scenarios.centre_lon[-1] == pytest.approx(OPEN_SEA[1] + 14, abs=0.2)
    assert "the NFFN track" in scenarios.basis


def test_the_reported_radii_hold_at_the_start_and_then_relax():
    gales = dict(zip(radii.COLUMNS[:4], (250, 200, 100, 50), strict=True))
    scenarios, usual = drawn(fixes(*OPEN_SEA, **gales)), drawn(fixes(*OPEN_SEA))
    reach = radii.KM_PER_NM * np.array(list(gales.values())) / KM_PER_DEGREE / np.sqrt(2)
    north, east = np.array([[1, -1, -1, 1], [1, 1, -1, -1]]) * reach
    for share, has_gales in ((0.97, True), (1.03, False)):
        lat, lon = OPEN_SEA[0] + share * north, OPEN_SEA[1] + share * east / np.cos(np.radians(OPEN_SEA[0]))
        assert ((onset_h(scenarios, lat, lon)[0] == 0) == has_gales).all()
    excess_km = (scenarios.radii_km[0, 0] - usual.radii_km[0, 0]).mean(axis=0)
    assert 0 < excess_km[-1] < excess_km[4] < 0.6 * excess_km[0]


def test_stronger_winds_never_come_before_weaker_ones():
    lat, lon = np.random.default_rng(0).uniform((-20, 70), (-8, 85), (200, 2)).T
    onsets_h = onset_h(drawn(fixes(*OPEN_SEA, 120)), lat, lon)
    assert np.isfinite(onsets_h[2]).any()
    assert (onsets_h[:-1] <= onsets_h[1:]).all()


def test_a_fix_without_a_position_is_refused():
    with pytest.raises(InputError, match="no position"):
        drawn(fixes(*OPEN_SEA).drop(columns=["lat", "lon"]))


def test_no_start_uses_constants_that_saw_its_season():
    fits = {period: constants.of_period(period) for period in constants.PERIODS}
    for season in range(1980, 2030):
        [(first, last)] = [period for period, fit in fits.items() if fit is constants.for_season(season)]
        assert not first <= season <= last


def test_the_wind_at_a_coast_three_hours_away_still_has_a_band():
    [coast, *_] = landfall(drawn(fixes(-19, 49.5, 120))).coasts.itertuples()
    assert coast.likeliest - NOW < pd.Timedelta(hours=6)
    assert 105 < coast.q10 < coast.wind_kt - 5 < coast.q90 - 10
