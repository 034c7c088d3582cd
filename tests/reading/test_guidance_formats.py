"""ECMWF's BUFR, the Bureau's forecast track, model diagnostics and SHIPS text."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import forecasting
from forecasting.guidance.paths import forecast_tracks
from forecasting.guidance.runs import latest_runs
from forecasting.guidance.votes import votes
from forecasting.predictors.shear import known_shear
from forecasting.reading.files import File
from forecasting.reading.formats import ecmwf
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.read import read
from forecasting.support.errors import InputError
from forecasting.tracks import radii
from forecasting.tracks.notes import Code, Notebook
from tests import samples
from tests.guidance_samples import CONTENTS, DIAGNOSTICS, GML, SHIPS, bufr
from tests.samples import text, tracks

DECK = text(samples.bdeck(samples.track()), "deck.dat")
START = pd.Timestamp("2027-01-25T18:00Z")


def skipped(*files):
    return {(note.code, note.lines) for note in read(files).notes if note.kind == "skipped"}


def test_ecmwf_gives_the_models_own_centre_and_wind():
    points = tracks(File("run", bufr())).guidance
    assert points[["lat", "lon", "wind"]].to_numpy().tolist() == [
        [-14.8, -178.4, 30.2],
        [-15.8, -177, 32.2],
        [-16.8, -176, 34.2],
    ]
    assert points["wind_kt"].iloc[0] == pytest.approx(58.7, abs=0.01)
    assert list(points["time"]) == list(pd.date_range(START, periods=3, freq="12h"))
    assert (points["member"] == -1).all()


def test_ecmwf_radii_are_in_nautical_miles_by_quadrant():
    rows = ecmwf.read([Job(0, File("run", bufr()), ReadOptions(), Notebook())])
    assert rows[list(radii.COLUMNS)].iloc[1].tolist() == [50, 60, 70, 80, *[0] * 8]


def test_ecmwfs_run_and_ensemble_vote_once():
    found = tracks(DECK, File("run", bufr()), File("ensemble", bufr(members=(1, 2, 51, 52))))
    assert sorted(found.guidance["member"].unique()) == [-1, 1, 2, 51, 52]
    runs = latest_runs(found.fixes.tail(1), found.guidance)
    assert set(runs.facts("family")) == {"ECMWF"}
    weights = dict(zip(runs.name, votes(runs, np.zeros(len(runs), bool)).weight, strict=True))
    assert weights == {"ECMF": 0.5, "ECMWF members": 0.5}


def test_a_lone_perturbed_run_stays_a_member():
    assert set(tracks(File("run", bufr(members=(7,)))).guidance["member"]) == {7}


@pytest.mark.parametrize(("storm", "name"), [("12U", "TESSA"), ("09P", "TESSA"), ("05F", "05F")])
def test_ecmwfs_own_number_does_not_decide_the_storm(storm, name):
    found = tracks(DECK, File("run", bufr(storm, name)))
    assert set(found.guidance["storm"]) == set(found.fixes["storm"]) == {"SH072027"}


def test_another_storm_with_jtwcs_number_is_not_joined():
    assert set(tracks(DECK, File("run", bufr("07P", "UMA", lat=-30))).guidance["storm"]) == {"Uma"}


def test_a_global_file_loads_its_southern_storms_and_reports_the_rest():
    messages = [bufr("03W", "KIRA", lat=12), bufr(), bufr("71P", "71P"), bufr()[:90], bufr(centre=7)]
    file = File("all", b"JSXX01 ECMF 251800\r\r\n".join([b"", *messages, bufr("08P", "UMA", lat=-30)]))
    assert list(read([file]).record.storms["name"]) == ["Tessa", "Uma"]
    assert skipped(file) == {(Code.OUTSIDE, (1,)), (Code.GENESIS, (3,)), (Code.BAD_LINE, (4,)), (Code.BAD_LINE, (5,))}


def test_herolds_ensemble_has_52_runs_of_which_two_are_empty(real_data):
    paths = sorted(real_data.glob("formats/*HEROLD*.bufr4"))
    single, ensemble = map(tracks, paths)
    assert set(ensemble.guidance["member"]) == set(range(1, 53)) - {7, 50}
    assert [note.text for note in read(paths).notes if note.kind == "skipped"] == ["2 of 52 runs never found the storm"]
    assert single.guidance[["lat", "lon", "wind"]].iloc[0].tolist() == [-26.0, 72.0, 16.5]
    # Member 52 is the single run, though the two files round one wind differently.
    place = ["lat", "lon", "wind"]
    last_member = ensemble.guidance[ensemble.guidance["member"] == 52]
    assert last_member[place].to_numpy() == pytest.approx(single.guidance[place].to_numpy(), abs=0.11)


@pytest.mark.parametrize("name", ["Tessa", "Tropical Low 12U"])
def test_the_bureaus_track_is_the_path_and_gives_no_fix(name):
    found = tracks(DECK, text(GML.replace("Tessa", name)), File("run", bufr()))
    assert len(found.fixes) == 8
    assert set(found.fixes["name"]) == {"Tessa"}
    start = found.fixes.tail(1)
    path, whose = forecast_tracks(start, latest_runs(start, found.guidance))
    assert list(whose) == ["BOM"]
    assert np.nanmin(path.lat) == pytest.approx(-17.5)


def test_the_bureaus_real_tracks(real_data):
    record = read(sorted(real_data.glob("formats/*.gml"))).record
    assert record.reports.empty
    assert list(record.storms["name"]) == ["Courtney", "Fina"]
    assert record.guidance.groupby("storm").size().tolist() == [11, 3]
    assert record.guidance[["lat", "lon"]].iloc[-1].tolist() == [-15.1994, 127.0075]


def test_a_bad_position_in_gml_is_reported_with_its_line():
    assert skipped(text(GML.replace("-179.0,-16.0", "-179,0,-16,0"))) == {(Code.BAD_LINE, (6,))}


@pytest.mark.parametrize(
    "content",
    [
        DIAGNOSTICS,
        DIAGNOSTICS.replace("SHR_HDG", "SHR DIR").replace("SHR_MAG", "SHR MAG").replace("\n", "\r\n"),
        SHIPS,
        SHIPS.replace("(DEG N)    -14.8 -15.6 -16.4 -17.2", "(DEG S)     14.8  15.6  16.4  17.2"),
        SHIPS.replace("(DEG N)", "(DEG S)"),
        SHIPS.replace("W)    178.4 177.0 175.6 174.2", "E)    181.6 183.0 184.4 185.8"),
        SHIPS.replace("    178.4 177.0 175.6 174.2", "   -181.6-183.0-184.4-185.8"),
    ],
    ids=range(7),
)
def test_shear_along_the_track_is_the_same_in_every_layout(content):
    found = tracks(DECK, text(content))
    assert found.environment[["shear_kt", "shear_from_deg"]].to_numpy().tolist() == [[32, 270], [36, 315], [40, 20]]
    assert (found.environment["base_time"] == START).all()
    assert found.guidance["lon"].tolist() == [-178.4, -177, -175.6, -174.2]
    assert found.guidance["lat"].tolist() == [-14.8, -15.6, -16.4, -17.2]
    assert not skipped(text(content))
    shear = known_shear(found.fixes.tail(1), found.environment)
    assert (shear.present_kt[0], shear.from_deg[0], np.nanmax(shear.ahead_kt)) == (32, 270, 40)


def test_each_run_in_a_file_is_read():
    both = text(DIAGNOSTICS + DIAGNOSTICS.replace("AVNO", "HWRF").replace(" 36    40", "-36    40"))
    assert tracks(both).environment["source"].value_counts().to_dict() == {"AVNO": 3, "HWRF": 2}
    assert skipped(both) == {(Code.BAD_LINE, (24,))}


def test_real_shear_agrees_with_the_files_own_winds(real_data):
    [path] = real_data.glob("formats/tcdiag.*")
    winds = {
        line[:6]: np.array(line.split()[2:], float) / 10 for line in path.read_text().splitlines() if "10KT" in line
    }
    east, north = winds["U_0200"] - winds["U_0850"], winds["V_0200"] - winds["V_0850"]
    shear = tracks(path).environment
    assert shear["shear_kt"].to_numpy() == pytest.approx(np.hypot(east, north), abs=1)
    assert shear["shear_from_deg"].to_numpy() == pytest.approx(np.degrees(np.arctan2(-east, -north)) % 360, abs=1.5)


def test_real_ships_text_is_skipped_as_northern_and_read_if_moved_south(real_data):
    atlantic = (real_data / "formats/ships-atlantic-2010.txt").read_text()
    with pytest.raises(InputError, match="not in the South Indian Ocean"):
        read([text(atlantic)])
    moved = atlantic.replace("AL06", "SH06").replace("DEG N", "DEG S").replace("DEG W", "DEG E")
    shear = tracks(text(moved.replace("CX,CY: -15", "CX,CY:  15"))).environment
    assert shear[["shear_kt", "shear_from_deg"]].iloc[[0, -1]].to_numpy().tolist() == [[11, 291], [26, 217]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GML[:400], "cut short"),
        (GML.replace("<tcData", "<!DOCTYPE tcData [<!ENTITY a 'b'>]><tcData"), "document type"),
        (GML.replace(">Forecast<", ">Observed<"), "no forecast position"),
        (DIAGNOSTICS.replace("    36    40", "    40"), "line 11 has 4 values for 5 leads"),
        (DIAGNOSTICS.replace("SHR_MAG (KT)", "SHR_MAG (M/S)"), "no row of shear in knots"),
        (DIAGNOSTICS[: DIAGNOSTICS.index("9\nSTM")], "cut short"),
        (DIAGNOSTICS.replace("2027012518", ""), "heading"),
        (SHIPS.replace("DEG W", "DEG E"), "contradicts"),
        (SHIPS.replace(" -1", "  1"), "contradicts"),
    ],
    ids=range(9),
)
def test_the_message_names_the_cause(content, cause):
    with pytest.raises(InputError, match=rf"file\.txt.*{cause}"):
        read([text(content)])


@pytest.mark.parametrize("form", CONTENTS)
@pytest.mark.parametrize("deck_first", [True, False])
def test_guidance_joins_its_storm_on_the_desk_once(form, deck_first):
    file = File(form, CONTENTS[form])
    for each in (DECK, file, file) if deck_first else (file, DECK, file):
        forecasting.import_files(each)
    kept, together = forecasting.read_tracks(), forecasting.read_tracks([DECK, file])
    assert kept["storm"].nunique() == 1
    compared = ["time", "lat", "lon", "wind_kt", "aid", "shear_kt", "shear_from_deg"]
    pd.testing.assert_frame_equal(kept[compared], together[compared])


@given(st.sampled_from(sorted(CONTENTS)), st.data())
def test_damage_never_makes_guidance_an_observation(form, data):
    content = bytearray(CONTENTS[form])
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    with suppress(InputError):
        assert samples.fixes(File("damaged", bytes(content)))["stand_in"].all()
