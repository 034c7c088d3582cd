import numpy as np
import pandas as pd
import pytest

from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import starts
from forecasting.own_forecast import forecast as own
from forecasting.own_forecast.carrying import Earlier, Units
from forecasting.own_forecast.judgement import WARNING_LEADS_H, Judgement, Position, Wind
from forecasting.own_forecast.track import path_of
from forecasting.predictors.inputs import lead_index
from forecasting.support.errors import InputError
from tests.samples import adeck, csv, text, track, tracks

FACTOR = 0.92
KNOTS = Units("kt", 1, FACTOR)
OVER_AUSTRALIA = track(4, lon=122, wind_kt=60).assign(lat=[-18.0, -19.0, -20.0, -21.0])


def start(*files, at=None):
    return starts(tracks(*(files or [csv(track())])), at)


def winds(**by_lead):
    return Judgement(tuple(Wind(int(lead[1:]), value) for lead, value in by_lead.items()))


def made(judgement, *files):
    return own.own_forecast(start(*files), judgement, FACTOR)


def median(forecast, *leads_h):
    return list(forecast.outlook.median_kt[0, lead_index(leads_h)])


def test_the_median_passes_through_the_winds_and_blank_leads_lie_between():
    mine = made(winds(h24=95, h72=120))
    assert median(mine, 24, 72) == [95, 120]
    assert 95 < median(mine, 36)[0] <= median(mine, 48)[0] <= 120


def test_bands_and_chances_move_with_the_winds():
    weak, strong = (made(winds(h24=kt)).outlook for kt in (50, 110))
    day = lead_index(24)
    assert (strong.quantiles_kt[0, day] > weak.quantiles_kt[0, day]).all()
    assert np.ptp(strong.quantiles_kt[0, day]) > np.ptp(weak.quantiles_kt[0, day])
    assert weak.p_rapid[0, 0] < 0.1 < 0.5 <= strong.p_rapid[0, 0]
    assert strong.p_ended[0, day] < weak.p_ended[0, day]


@pytest.mark.parametrize("frame", [track(), OVER_AUSTRALIA, track().drop(columns=["lat", "lon"])])
def test_any_winds_give_a_coherent_forecast_with_no_peak_of_its_own(frame):
    found, rng = start(csv(frame)), np.random.default_rng(0)
    for given_kt in rng.integers(10, 145, (10, len(WARNING_LEADS_H))).tolist():
        mine = own.own_forecast(found, Judgement(tuple(map(Wind, WARNING_LEADS_H, given_kt))), FACTOR)
        assert median(mine, *WARNING_LEADS_H) == given_kt
        assert mine.outlook.median_kt.max() <= max(*given_kt, found.wind_kt[0])
        assert (np.diff(mine.outlook.quantiles_kt) >= 0).all() and mine.outlook.quantiles_kt.min() >= 10
        assert (np.diff(mine.outlook.p_ended) >= 0).all() and mine.outlook.p_ended.max() < 0.5
        assert ((mine.outlook.p_rapid >= 0) & (mine.outlook.p_rapid <= 1)).all()


def test_a_strong_late_wind_is_not_cancelled_by_land_or_dissipation():
    assert predict(start(csv(OVER_AUSTRALIA))).outlook.p_ended[0, -1] > 0.8
    mine = made(winds(h120=90), csv(OVER_AUSTRALIA))
    assert median(mine, 120) == [90]
    assert mine.outlook.p_ended[0, -1] == pytest.approx(0.1)


def test_a_wind_is_converted_once_and_kept_as_given():
    table = made(Judgement((Wind.read(24, "185,0", "km/h", 10),))).table().set_index("lead_h")
    assert table.loc[24, "wind_kt"] == pytest.approx(185 / 1.852 / FACTOR, abs=0.01)
    assert list(table.loc[24, ["given_wind", "given_unit", "given_minutes"]]) == [185, "km/h", 10]


@pytest.mark.parametrize("typed", [("17.5S", "178.2W"), ("17,5", "181.8"), (-17.5, -178.2), ("17°30'S", "W178.2")])
def test_the_track_passes_through_a_position_however_it_is_typed(typed):
    position = Position.read(48, *typed)
    assert position == Position(48, -17.5, -178.2)
    table = made(Judgement(positions=(position,)), csv(track(4))).table().set_index("lead_h")
    assert list(table.loc[48, ["lat", "lon"]]) == [-17.5, -178.2]
    assert np.abs(np.diff(table["lon"] % 360)).max() < 1.5


def test_the_cascade_follows_the_track():
    offshore = track(4, lon=119, wind_kt=60).assign(lat=[-16.0, -16.5, -17.0, -17.5])
    ashore, at_sea = (
        made(Judgement(positions=(Position(48, *place),)), csv(offshore)) for place in ((-24, 123), (-16, 114))
    )
    assert median(ashore, 48)[0] < median(at_sea, 48)[0] - 25


def test_any_loaded_aids_track_or_the_extrapolated_one_can_be_chosen():
    run = track(12)[3:]
    files = csv(track(4, storm="SH072027")), text(adeck(run) + adeck(run.assign(lat=run["lat"].iloc[0]), "AVNO"))
    lat = {name: path_of(made(Judgement(track=name), *files).starts).lat[0, 8] for name in ("hwrf", "AVNO")}
    assert lat == pytest.approx({"hwrf": -16.4, "AVNO": -13.2})
    assert set(made(Judgement(track="extrapolated"), *files).table()["track"]) == {"extrapolated"}
    with pytest.raises(InputError, match="AVNO, HWRF, extrapolated"):
        made(Judgement(track="FNV3"), *files)


@pytest.mark.parametrize(
    ("judgement", "message"),
    [
        (lambda: winds(h48=950), "the most is 185 kt"),
        (lambda: winds(h12=160), "the most is 150 kt"),
        (lambda: winds(h24=-5), "at least 10 kt"),
        (lambda: Wind.read(24, "9o", "kt", 1), "not a number"),
        (lambda: Wind.read(24, "nan", "kt", 1), "not a number"),
        (lambda: Wind.read(25, 90, "kt", 1), "not a warning lead"),
        (lambda: Position.read(24, "17.5N", "178E"), "from 0 to 70°S"),
        (lambda: Position.read(24, "17.5S", ""), "both"),
        (lambda: Position.read(24, "17.5S", "1782"), "not on the globe"),
        (lambda: Position.read(24, "178E", "17S"), "not a latitude"),
        (lambda: Judgement(positions=(Position(24, -17, 120),)), "E or W"),
    ],
)
def test_impossible_values_are_refused(judgement, message):
    with pytest.raises(InputError, match=message):
        own.check(start(), judgement(), FACTOR)


def test_a_forecast_is_carried_forward_by_valid_time():
    frame, given = track(10), (Wind(24, 185, "km/h", 10), Wind(36, 120))
    old = own.own_forecast(start(csv(frame[:8])), Judgement(given, "", (Position(24, -17.25, -175),)), FACTOR)
    earlier = Earlier.decoded(pd.Timestamp(frame["time"][7]), Earlier.encode(old))
    half_a_day = earlier.carried(start(csv(frame)), KNOTS)
    assert half_a_day == Judgement((Wind(12, 185, "km/h", 10), Wind(24, 120)), "", (Position(12, -17.25, -175),))
    six_hours = earlier.carried(start(csv(frame[:9])), KNOTS)
    assert [wind.lead_h for wind in six_hours.winds] == [12, 24, 36]
    assert [wind.value for wind in six_hours.winds] == pytest.approx(median(old, 18, 30, 42), abs=0.52)
