"""Which storm on the desk a file joins."""

import io

import openpyxl
import pandas as pd
import pytest

import forecasting
from forecasting.reading.files import File
from forecasting.tracks import archive
from tests.desk.helpers import STORM, deck, kept, observed, save, winds
from tests.samples import WINSTON, csv, track

FAR = {"lon": 58.0, "wind_kt": 70}


def nameless(*arguments, **options):
    return track(*arguments, **options).drop(columns="storm")


def sizes():
    return sorted(len(winds(storm)) for storm in kept())


@pytest.mark.parametrize(("name", "start"), [("pasted", "2027-01-25"), ("track.csv", "2027-01-24")])
def test_a_file_name_does_not_join_distant_tables(name, start):
    save(csv(nameless(2), name), csv(nameless(3, start, **FAR), name))
    assert sizes() == [2, 3]


def test_each_sheet_is_a_storm():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for sheet, frame in ((book.active, nameless(2)), (book.create_sheet(), nameless(3, **FAR))):
        for row in (frame.columns, *frame.astype(str).to_numpy()):
            sheet.append(list(row))
    book.save(buffer)
    save(File("storms.xlsx", buffer.getvalue()))
    assert sizes() == [2, 3]


@pytest.mark.parametrize("lon", [58.0, 179.0])
def test_an_invest_number_is_free_once_its_system_is_numbered(lon):
    save(deck(track(2), 95, "INVEST"), deck(track(3)), deck(track(2, "2027-01-26", lon=lon), 95, "INVEST"))
    assert (kept(), sizes()) == ({STORM, "SH952027"}, [2, 3])


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(("name", "start"), [("Oma", "2027-02-12"), ("Oma", "2028-01-20"), ("UNNAMED", "2027-01-24")])
def test_a_name_does_not_join_what_no_storm_could(name, start, together):
    tables = [track(2, storm=name), track(3, start, name, **FAR)]
    save(*([pd.concat(tables)] if together else tables))
    assert sizes() == [2, 3]


def test_a_name_that_is_used_again_finds_its_latest_storm():
    save(track(2, storm="Oma"), track(2, "2028-01-20", "Oma", **FAR), track(3, "2028-01-20", "Oma", **FAR))
    assert (kept(), winds("oma")) == ({"Oma", "Oma-20270124"}, [70, 75, 80])


def test_a_numbered_depression_takes_its_name():
    save(track(2, storm="TD09F"), track(3, storm="Oma"))
    assert (kept(), winds("TD09F")) == ({"Oma"}, [30, 35, 40])


def test_two_names_in_one_place_are_offered_a_merge():
    assert save(track(2), track(3, storm="B")).by_storm[0].twin == "A"


def test_a_named_low_is_not_absorbed_by_a_storm_that_ended_nearby():
    save(deck(track(2)), track(2, "2027-01-24T18:00", "Oma", lon=-177.9))
    assert kept() == {STORM, "Oma"}


def test_the_user_can_overrule_the_match():
    save(nameless(2))
    forecasting.import_files(nameless(3), new=True)
    assert sizes() == [2, 3]
    forecasting.import_files(track(4, storm="B"), into=min(kept()))
    assert (len(kept()), sizes()[-1]) == (2, 4)


def test_a_practice_table_does_not_name_a_bundled_storm():
    before = forecasting.storms()
    unnamed = before.query("name == '' and season > 2000")["storm"].iloc[0]
    fixes = archive.southern().query("storm == @unnamed")[["time", "lat", "lon", "wind_kt"]]
    save(fixes.assign(name="Drill"))
    assert forecasting.storms().set_index("storm").loc[unnamed, "name"] == ""


def test_a_working_deck_shares_its_bundled_storms_row():
    best = archive.southern().query("storm == @WINSTON")
    save(deck(best.assign(wind_kt=best["wind_kt"] + 5), 11, "WINSTON"))
    assert list(forecasting.storms().query("name == 'Winston'")["storm"]) == [WINSTON]
    assert observed("SH112016")["wind_kt"].max() == observed(WINSTON)["wind_kt"].max() + 5
