from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import forecasting
from forecasting.desk import stored_tracks
from forecasting.desk.database import Desk
from forecasting.support.errors import InputError
from forecasting.tracks import archive
from tests.desk.helpers import dump, winds
from tests.samples import WINSTON, adeck, bdeck, csv, fiji, ibtracs, text, track, zipped

LAST = "2027-01-25T18:00Z"
BEST = archive.southern().query("storm == @WINSTON")


def test_a_kept_storm_forecasts_as_its_files_do():
    files = [text(bdeck(track())), text(adeck(track(12)[7:]))]
    for file in files:
        forecasting.import_files(file)
    pd.testing.assert_frame_equal(
        forecasting.forecast(storm="tessa", method="consensus"), forecasting.forecast(files, method="consensus")
    )


def test_forecasting_and_listing_store_nothing(home):
    forecasting.forecast(track())
    assert len(forecasting.storms()) == 1156
    assert not home.exists()


def test_importing_again_changes_nothing_not_even_a_correction():
    files = [
        csv(track()),
        text(bdeck(track(lon=60), 96, "INVEST")),
        csv(track(lon=100).drop(columns="storm")),
        csv(track()[["time", "wind_kt"]], "winds.csv"),
    ]
    forecasting.import_files(files)
    forecasting.set_fix("A", LAST, wind=80)
    before = dump()
    for again in (files, *files):
        assert forecasting.import_files(again).added == 0
    assert dump() == before
    assert winds()[-1] == 80


def test_a_corrected_file_makes_a_revision():
    forecasting.import_files(track())
    saved = forecasting.import_files(track(9).replace({"wind_kt": {65: 75}}))
    assert (saved.added, saved.revised, saved.unchanged) == (1, 1, 7)
    assert list(forecasting.history("A").set_index("time").loc[[pd.Timestamp(LAST)]]["wind_kt"]) == [75, 65]


def test_removals_can_be_undone():
    original = list(track()["wind_kt"])
    forecasting.import_files(track())
    forecasting.remove("A", LAST)
    assert winds() == original[:-1]
    forecasting.restore("A", LAST)
    forecasting.remove("A")
    assert "A" not in set(forecasting.storms()["storm"])
    forecasting.restore("A")
    assert winds() == original


@pytest.mark.parametrize("fix", [(985, -14, 170), (50, 14, 170), (float("nan"), -14, 170), (50, -14, float("nan"))])
def test_a_bad_fix_is_refused(fix):
    forecasting.import_files(track())
    before = dump()
    with pytest.raises(InputError, match="cannot be used"):
        forecasting.set_fix("A", LAST, wind=fix[0], lat=fix[1], lon=fix[2])
    assert dump() == before


def test_an_invest_grows_into_a_named_storm_but_its_number_can_be_reused():
    forecasting.import_files(text(bdeck(track()[:4], 96, "INVEST")))
    forecasting.import_files(text(bdeck(track())))
    forecasting.import_files(text(bdeck(track(3, "2027-04-01"), 96, "INVEST")))
    kept = forecasting.storms().query("source == 'desk'")
    assert list(zip(kept["name"], kept["atcf_id"], kept["peak_kt"], strict=True)) == [
        ("Tessa", "SH072027", 65),
        ("", "SH962027", 40),
    ]


def test_a_typed_fix_joins_the_agency_that_is_shown():
    forecasting.import_files([text(bdeck(track(6))), text(fiji(track()))])
    forecasting.set_fix("SH072027", "2027-01-26T00:00Z", wind=90, lat=-15, lon=-178)
    assert (len(winds("Tessa")), len(forecasting.read_tracks(storm="Tessa", agency="JTWC"))) == (9, 6)


@pytest.mark.parametrize(
    "file",
    [
        zipped("bsh2016.zip", {"bsh112016.dat": bdeck(BEST, 11)}),
        text(bdeck(BEST, 11)),
        text(ibtracs(BEST, WINSTON, atcf_id="SH112016")),
    ],
)
def test_best_tracks_label_the_archive_without_doubling_it(file):
    forecasting.import_files(file)
    storms = forecasting.storms()
    assert len(storms) == 1156
    assert list(storms.query("atcf_id == 'SH112016'")["storm"]) == [WINSTON]


def test_only_final_tracks_reach_training():
    forecasting.import_files(text(bdeck(track(10, wind_kt=25))))
    assert "SH072027" not in set(stored_tracks.final_tracks(Desk())["storm"])
    forecasting.import_files(zipped("bsh2027.zip", {"bsh072027.dat": bdeck(track())}))
    forecasting.import_files(text(bdeck(track(10, wind_kt=20))))
    assert list(stored_tracks.final_tracks(Desk()).query("storm == 'SH072027'")["wind_kt"]) == list(track()["wind_kt"])
    assert forecasting.verify(seasons=(2027, 2027)).errors["cases"].iloc[0] == 7


def test_an_issued_forecast_is_scored_as_it_was_issued():
    forecasting.import_files(track())
    first_kt = forecasting.forecast(storm="A")["wind_kt"].iloc[0]
    forecasting.issue("A")
    forecasting.set_fix("A", LAST, wind=100)
    forecasting.set_fix("A", "2027-01-26T00:00Z", wind=60, lat=-15, lon=-178)
    [scores] = forecasting.verify_issued().errors.query("by == 'all' and method == 'issued'").itertuples()
    assert (scores.bias_kt, scores.persistence_mae_kt) == pytest.approx((first_kt - 60, 5), abs=0.06)


def test_people_who_edit_one_fix_at_once_all_keep_their_revision():
    def work(number):
        forecasting.import_files(track(), author="")
        forecasting.set_fix("A", LAST, wind=70 + number, author=f"user {number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    revisions = forecasting.history("A").set_index("time").loc[[pd.Timestamp(LAST)]]
    assert dict(zip(revisions["author"], revisions["wind_kt"], strict=True)) == {"": 65} | {
        f"user {n}": 70 + n for n in range(4)
    }


def test_real_seasons_name_every_bundled_storm(real_data):
    zips = sorted((real_data / "jtwc").glob("*.zip"))
    forecasting.import_files(zips)
    bundled = forecasting.storms().query("source == 'archive'")
    assert (len(zips), len(bundled), (bundled["atcf_id"] == "").sum()) == (80, 1156, 0)
    assert list(forecasting.storms().query("season > 1980 and source == 'desk'")["storm"]) == ["SH161987"]


def test_two_ids_in_one_table_stay_two_storms_beside_a_third():
    forecasting.import_files(track(storm="elsewhere", lon=60))
    assert len(forecasting.import_files(pd.concat([track(), track(storm="SH072027")])).storms) == 2
