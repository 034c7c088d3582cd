"""The bundled storms' names, and finding storms by them."""

from pathlib import Path

import pandas as pd
import pytest

import forecasting
from forecasting.reading.read import read
from forecasting.support.errors import InputError
from forecasting.tracks import archive, fixes, matching
from forecasting.tracks.course import courses
from forecasting.tracks.notes import Code
from tests.samples import bdeck, ibtracs, text, track

WRITTEN = pd.read_csv(Path(__file__).parents[2] / "scripts/written_names.csv", comment="#", keep_default_na=False)
ELINE, FIRST_ANA, LAST_ANA = "2000032S11116", "2021029S16171", "2022020S13060"


def found(wanted, *files):
    [storm] = forecasting.read_tracks(files or None, storm=wanted)["storm"].unique()
    return storm


def offered(caplog):
    notes = [record.note for record in caplog.records if hasattr(record, "note")]
    return [note.choice for note in notes if note.code == Code.NAMESAKES]


@pytest.fixture(scope="module")
def jtwc(real_data):
    return read([real_data / f"jtwc/bsh{season}.zip" for season in range(1980, 2025)])


def test_a_fresh_install_names_most_storms_and_every_strong_one_since_2002():
    storms = forecasting.storms()
    named = storms[storms["name"] != ""]
    assert len(named) == len(archive.names()) >= 850
    assert named["name"].str.fullmatch(r"[A-Z][a-z]+(/[A-Z][a-z]+)?").all()
    assert storms.query("name == '' and season >= 2002")["peak_kt"].max() < 64


def test_a_name_and_a_season_are_enough_to_tell_storms_apart():
    storms = forecasting.storms().query("name != ''")
    assert not storms.assign(name=storms["name"].str.split("/")).explode("name").duplicated(["name", "season"]).any()


def test_every_named_storm_is_in_jtwcs_zips_and_has_the_name_that_they_give(jtwc):
    twins = matching.twins(courses(archive.southern()), jtwc.courses, concurrent=True)
    assert archive.names().keys() <= twins.keys()
    given = {storm: name for storm, twin in twins.items() if (name := jtwc.identities[twin].name)}
    ours = {storm: set(archive.names().get(storm, "").split("/")) for storm in given}
    differing = {storm: name for storm, name in given.items() if not ours[storm].issuperset(name.split("-"))}
    assert len(given) > 350 and differing == {}


def test_each_written_name_is_where_and_when_jtwcs_zips_have_its_storm(jtwc):
    def storm_near(rows, written):
        that_day = rows[rows["time"].dt.normalize() == pd.Timestamp(written.date, tz="UTC")]
        apart_km = fixes.distance_km(that_day["lat"], that_day["lon"], written.lat, written.lon)
        [storm] = that_day.loc[apart_km <= matching.SAME_PLACE_KM, "storm"].unique()
        return storm

    for written in WRITTEN.itertuples():
        assert jtwc.identities[storm_near(jtwc.record.reports, written)].name in ("", written.name)
        assert archive.names().get(storm_near(archive.southern(), written), "") == written.name


@pytest.mark.parametrize("wanted", ["Leon/Eline", "eline", "LEON", "Leon-Eline", "Eline:Leon", "Leon 2000"])
def test_a_storm_with_two_names_is_found_by_either(wanted):
    assert found(wanted) == ELINE


@pytest.mark.parametrize("wanted", ["Elin", "Leon-Winston", "Ana 1999", "2021", "/", "-", " "])
def test_a_near_miss_finds_no_storm(wanted):
    with pytest.raises(InputError, match="There is no storm"):
        found(wanted)


def test_a_reused_name_finds_the_latest_storm_and_tells_of_the_others(caplog):
    assert found("Ana") == LAST_ANA
    assert offered(caplog) == [FIRST_ANA]


@pytest.mark.parametrize("wanted", ["ana 2021", "Ana (2021)", FIRST_ANA])
def test_the_earlier_storm_is_found_by_its_season_or_its_id(wanted, caplog):
    assert found(wanted) == FIRST_ANA
    assert offered(caplog) == []


def test_a_live_storm_comes_before_its_bundled_namesakes(caplog):
    forecasting.import_files(text(bdeck(track(), name="ANA")))
    assert found("Ana") == "SH072027"
    assert offered(caplog) == [LAST_ANA]
    assert found("Ana 2027") == "SH072027"
    assert found("Ana 2022") == LAST_ANA


def test_names_work_alike_in_files_and_on_the_desk(caplog):
    earlier = text(ibtracs(track(start="2026-01-24"), "2026024S12176", "TESSA:UNA", "SH072026"), "earlier.csv")
    later = text(bdeck(track()))
    assert found("Tessa", earlier, later) == "SH072027"
    assert offered(caplog) == ["2026024S12176"]
    assert found("Tessa 2026", earlier, later) == found("Una", earlier, later) == "2026024S12176"
    forecasting.import_files([earlier, later])
    caplog.clear()
    assert found("Tessa") == "SH072027"
    assert offered(caplog) == ["2026024S12176"]
    assert found("Tessa 2026") == found("Una") == "2026024S12176"


@pytest.mark.parametrize("name", ["WINSTON", "ELEVEN", ""])
def test_a_working_deck_keeps_its_bundled_storms_name_and_row(name, caplog):
    before, best = forecasting.storms(), archive.southern().query("name == 'Winston'")
    forecasting.import_files(text(bdeck(best.assign(wind_kt=best["wind_kt"] + 5), 11, name)))
    pd.testing.assert_frame_equal(forecasting.storms()[["storm", "name"]], before[["storm", "name"]])
    assert set(forecasting.read_tracks(storm="SH112016")["name"]) == {"Winston"}
    assert found("Winston") == "SH112016"
    assert offered(caplog) == []


def test_jtwcs_zips_change_no_name_and_add_no_storm(real_data):
    before = forecasting.storms()
    forecasting.import_files([real_data / f"jtwc/bsh{season}.zip" for season in (2000, 2008, 2022)])
    pd.testing.assert_frame_equal(forecasting.storms()[["storm", "name"]], before[["storm", "name"]])
