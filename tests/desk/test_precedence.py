"""Which file is in force, whatever the order of saving."""

import pandas as pd
import pytest

import forecasting
from forecasting.desk import saving
from forecasting.desk.database import Desk
from forecasting.reading.read import read
from tests.desk.helpers import STORM, at, carq, changed, deck, dump, observed, save, warning, winds
from tests.samples import adeck, csv, fiji, text, track


def test_a_deck_may_go_back_to_an_earlier_value():
    save(deck(track(3)), deck(changed(track(3), 2, wind_kt=60)))
    assert save(deck(track(4))).revised == 1
    assert winds(STORM) == [30, 35, 40, 45]


def test_a_table_saved_again_with_other_answers_is_as_last_previewed():
    table = csv(track(2).rename(columns={"wind_kt": "wind"}))
    save(table)
    save(table, ten_minute=True)
    assert winds()[0] > 30
    assert forecasting.import_files(table, dry_run=True).revised == 2
    save(table)
    assert winds() == [30, 35]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_the_newest_deck_outranks_an_older_one_and_carq(order):
    files = deck(track(4)), deck(track(3, wind_kt=20)), carq(track(5, wind_kt=40))
    save(*(files[place] for place in order))
    assert winds(STORM) == [30, 35, 40, 45, 60]


def test_a_warning_outranks_later_carq():
    plan = save(warning(track(2)), carq(track(3, wind_kt=40)))
    assert winds(STORM) == [40, 35, 50]
    assert plan.by_storm[0].outranked == 1


def test_a_misdated_fix_is_withdrawn_by_the_mended_deck():
    assert save(deck(changed(track(3), 2, time=at(6))), deck(track(4))).withdrawn == 1
    assert list(observed(STORM)["time"]) == [at(step) for step in range(4)]


def test_the_last_lines_of_a_deck_withdraw_nothing():
    save(deck(track(6)), deck(track(7)[5:]))
    assert len(winds(STORM)) == 7


def test_a_removed_storm_does_not_haunt_its_mended_table():
    save(changed(track(3), 2, time=at(5)))
    forecasting.remove("A")
    save(track(3))
    assert list(observed()["time"]) == [at(0), at(1), at(2)]


def test_my_track_stays_and_jtwcs_is_offered():
    plan = save(track(7, storm="Tessa"), warning(track(8, wind_kt=40)))
    assert plan.by_storm[0].offered == ("JTWC",)
    assert (winds("Tessa"), winds("Tessa", "JTWC")) == (list(track(7)["wind_kt"]), [75])


def test_a_deck_takes_over_from_lead_zero_and_keeps_the_typed_fix():
    save(text(adeck(track(6)[2:])))
    forecasting.set_fix(STORM, at(3), wind=52, lat=-13.2, lon=178.4)
    save(deck(track(3)))
    assert winds(STORM) == [30, 35, 40, 52]


def test_a_dry_run_writes_nothing_and_says_what_the_save_says():
    save(deck(track(3)))
    before, newer = dump(), deck(track(4, wind_kt=35))
    shown = forecasting.import_files(newer, dry_run=True)
    assert dump() == before
    assert shown.sentences() == save(newer).sentences() == ["Joins Tessa (SH072027): 1 fix added, 3 fixes revised."]


def test_a_preview_lapses_only_if_its_own_storm_changes():
    save(track(3))
    shown = saving.preview(Desk(), read([csv(track(4))]))
    save(track(storm="B", lon=60))
    assert saving.apply(Desk(), shown).added == 1
    shown = saving.preview(Desk(), read([csv(track(5))]))
    forecasting.set_fix("A", at(1), wind=37)
    with pytest.raises(saving.OutdatedPlanError):
        saving.apply(Desk(), shown)
    assert winds() == [30, 37, 40, 45]


def test_another_agencys_later_fixes_do_not_change_an_earlier_forecast():
    files = [deck(track(4)), text(fiji(track(12)[4:]))]
    pd.testing.assert_frame_equal(forecasting.forecast(files, at=at(3)), forecasting.forecast(files[0]))
