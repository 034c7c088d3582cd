"""Which storms are live, on shift and in a replay, and the board's table of them."""

import math
import time

import pandas as pd
import pytest

import forecasting
from forecasting.api import storm_summary
from forecasting.support.errors import InputError
from tests.desk.helpers import save
from tests.samples import adeck, bdeck, text, track

NOW = pd.Timestamp("2030-02-10T02:00Z")
HOUR = pd.Timedelta(hours=1)


@pytest.fixture(autouse=True)
def wait(monkeypatch):
    """The clock stands at `NOW`, until a test waits some hours."""
    clock = [NOW]
    monkeypatch.setattr(time, "time", lambda: clock[-1].timestamp())
    return lambda hours: clock.append(clock[-1] + hours * HOUR)


def ending(last, storm="A", lon=176.0, wind_kt=30, count=4):
    return track(count, pd.Timestamp(last) - 6 * (count - 1) * HOUR, storm, lon, wind_kt)


def live():
    return set(forecasting.live_storms()["storm"])


def test_an_empty_desk_has_no_live_storms_and_stays_unmade(home):
    assert live() == set() and forecasting.board().empty and not home.exists()


def test_on_shift_a_storm_goes_quiet_a_day_after_its_last_fix_and_returns_with_the_next(wait):
    save(ending("2030-02-10"))
    wait(21)
    assert live() == {"A"}
    wait(4)
    forecasting.rename("A", "Oma")
    assert live() == set()
    forecasting.set_fix("Oma", "2030-02-11T00:00Z", wind=40, lat=-14, lon=179)
    assert live() == {"Oma"}


def test_a_final_track_is_never_live_and_ends_no_replay():
    save(ending("2030-02-10"), final=True)
    save(ending("2026-01-10", "B"))
    assert live() == {"B"}


def test_an_old_file_beside_todays_storm_is_not_live_even_once_that_is_closed():
    save(ending("2030-02-10", count=1), ending("2019-03-01", "Old"))
    assert live() == {"A"}
    forecasting.close("A")
    assert live() == set()


def test_a_replayed_storm_is_live_until_it_is_left_a_day_behind_or_nothing_is_saved(wait):
    save(ending("2026-01-10"), ending("2026-01-11", "B", 60))
    assert live() == {"A", "B"}
    save(ending("2026-01-11T06:00", "B", 60, count=5))
    assert live() == {"B"}
    wait(25)
    assert live() == set()


def test_a_season_saved_at_once_is_not_live_until_it_is_carried_on():
    save(pd.concat([ending(f"2026-0{month}-10", f"S{month}") for month in range(1, 7)]))
    assert live() == set()
    forecasting.set_fix("S6", "2026-06-10T06:00Z", wind=50, lat=-13.6, lon=179)
    assert live() == {"S6"}


@pytest.mark.parametrize(
    ("last", "mistyped"), [("2030-02-10", "2031-02-10"), ("2026-01-10", "2062-01-10"), ("2026-01-10", "2026-10-01")]
)
def test_a_mistyped_date_ends_no_other_storm(last, mistyped):
    save(ending(last), ending(last, "B", 60))
    forecasting.set_fix("B", mistyped, wind=50, lat=-14, lon=63, options=forecasting.ReadOptions(jumps="keep"))
    assert live() == {"A", "B"}


def test_a_whole_file_in_the_future_ends_no_replay():
    save(ending("2026-01-10"), ending("2062-01-10", "B", 60))
    assert live() == {"A", "B"}


def test_a_fix_that_comes_a_little_before_its_time_is_todays():
    save(ending("2030-02-10T02:30", count=1), ending("2019-03-01", "Old"), ending("2062-01-10", "Misdated", 60))
    assert live() == {"A", "Misdated"}


def test_a_storm_with_a_fix_today_stays_live_beside_one_that_is_misdated_by_more():
    save(ending("2030-02-10"), ending("2062-01-10", "B", 60))
    forecasting.set_fix("A", "2031-02-10", wind=50, lat=-14, lon=179, options=forecasting.ReadOptions(jumps="keep"))
    assert live() == {"A", "B"}


def test_the_board_gives_a_fix_in_the_future_a_problem_and_no_age(monkeypatch):
    now = pd.Timestamp.now("UTC").floor("min")
    monkeypatch.setattr(time, "time", now.timestamp)
    for storm, ahead_h in (("Past", -3), ("Early", 0.5), ("Misdated", 48)):
        save(ending(now + ahead_h * HOUR, storm).drop(columns=["lat", "lon"]))
    board = forecasting.board().set_index("storm").loc[["Past", "Early", "Misdated"]]
    assert board["fix_age_h"].tolist() == pytest.approx([3, 0, math.nan], nan_ok=True)
    assert board["problem"].str.contains("in the future").tolist() == [False, False, True]


def test_closing_and_reopening_are_journalled_and_can_be_undone():
    save(ending("2030-02-10"))
    closed = forecasting.close("A", author="Ana")
    assert live() == set() and len(forecasting.forecast(storm="A"))
    assert forecasting.changes("A").loc[0, ["author", "text"]].tolist() == ["Ana", "Closed A."]
    with pytest.raises(InputError, match="already closed"):
        forecasting.close("A")
    reopened = forecasting.reopen("A")
    assert live() == {"A"}
    with pytest.raises(InputError, match="not closed"):
        forecasting.reopen("A")
    forecasting.undo(reopened.number)
    assert live() == set()
    forecasting.undo(closed.number)
    assert live() == {"A"}


@pytest.mark.parametrize(("closing_kt", "later_kt", "revives"), [(45, 45, False), (20, 30, False), (30, 35, True)])
def test_a_closed_storm_returns_only_if_it_strengthens_at_gale_force(closing_kt, later_kt, revives):
    save(ending("2030-02-09T18:00", wind_kt=closing_kt - 5, count=2))
    forecasting.close("A")
    forecasting.set_fix("A", "2030-02-10T00:00Z", wind=later_kt, lat=-12.8, lon=177.6)
    assert bool(live()) == revives


def test_a_revived_storm_can_be_closed_again():
    save(ending("2030-02-09T18:00"))
    forecasting.close("A")
    forecasting.set_fix("A", "2030-02-10T00:00Z", wind=60, lat=-13.6, lon=179.2)
    forecasting.close("A")
    assert live() == set()


def test_the_board_agrees_with_the_forecast_and_puts_a_threat_before_a_stronger_storm():
    near_fiji = ending("2026-01-10", lon=173, wind_kt=40, count=7)
    run = track(12, "2026-01-09T18:00", lon=177, wind_kt=65).assign(lat=lambda run: run["lat"] - 2)
    save(text(bdeck(near_fiji), "bsh072026.dat"), text(adeck(run), "ash072026.dat"))
    save(ending("2026-01-09T12:00", "Strong", 80, 100))
    first, second = forecasting.board().itertuples()
    day = forecasting.forecast(storm="Tessa").query("lead_h == 24").iloc[0]
    place = forecasting.assess(storm="Tessa").places.iloc[0]
    assert (first.wind_24h_kt, first.p_ri, first.place) == (day["wind_kt"], day["p_ri"], place["place"])
    assert (first.wind_kt, first.trend_kt, first.trend_h, first.fix_age_h, first.guidance_age_h) == (70, 10, 12, 0, 6)
    assert (second.storm, second.fix_age_h, second.place) == ("Strong", 12, "")


def test_a_cycle_counts_as_issued_until_it_is_withdrawn_or_the_next_fix_comes():
    save(ending("2026-01-10").drop(columns=["lat", "lon"]))
    forecasting.issue(storm="A")
    assert forecasting.board()["cycle"].item() == "issued"
    withdrawal = forecasting.withdraw(1)
    assert forecasting.board()["cycle"].item() == "not issued"
    forecasting.undo(withdrawal.number)
    forecasting.set_fix("A", "2026-01-10T06:00Z", wind=50)
    assert forecasting.board()["cycle"].item() == "not issued"


def test_a_storm_whose_forecast_fails_comes_first_and_hides_no_other(monkeypatch):
    save(ending("2026-01-10"), ending("2026-01-10", "B", 60))
    real = storm_summary.predict
    monkeypatch.setattr(
        storm_summary, "predict", lambda start: real(start) if start.fixes["storm"].item() == "A" else 1 / 0
    )
    failed, sound = forecasting.board().itertuples()
    assert (failed.storm, sound.storm, sound.wind_kt) == ("B", "A", 45) and "failed" in failed.problem
