import pandas as pd
import pytest

from forecasting.guidance import aids
from forecasting.reading.read import read
from forecasting.tracks.notes import Code
from tests.ensembles import weather_lab
from tests.reading.test_tables import reader_rows
from tests.samples import bdeck, text, track

NAME = "FNV3_2027_01_24T06_00_paired.csv"
NOTICE = '# Made up, "as it is\n# © nobody\n# BEGIN DATA\n'


def saved(*frames, name=NAME):
    return text(NOTICE + pd.concat(frames).to_csv(index=False).replace(" 00:00:00,", ","), name)


def test_the_mean_and_the_members_are_one_models_guidance():
    members = weather_lab()
    guidance = read([saved(members), saved(weather_lab(1).assign(sample=-1))]).record.guidance
    assert guidance.groupby(["storm", "aid", "member"]).size().to_dict() == {
        ("SH072027", "FNV3", member): 5 for member in (-1, 0, 1, 2)
    }
    last = guidance[guidance["member"] == 2]
    assert list(last["wind"]) == list(members["maximum_sustained_wind_speed_knots"][10:])
    assert list(last["time"] - last["base_time"]) == list(members["lead_time"][10:])
    assert aids.identify(["FNV3"])["FNV3"].kind == aids.AidKind.SKILLED


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("runs/GENC_2027_01_24T06_00_paired (1).csv", "GENC"),
        ("copy of fnv3p2.csv", "FNV3P2"),
        ("NEW7_2027_01_24T06_00_paired.csv", "NEW7"),
        ("cooperation.csv", "WeatherLab"),
    ],
)
def test_the_model_is_named_by_the_file(name, model):
    reading = read([saved(weather_lab(), name=name)])
    assert set(reading.record.guidance["aid"]) == {model}
    assert any(note.code == Code.MODEL for note in reading.notes) == (model == "WeatherLab")


@pytest.mark.parametrize("track_id", ["SH072027", "SH072026", "IO072026", "IO022026", "SH932026"])
def test_a_run_joins_its_storm_however_it_is_labelled(track_id):
    start = "2026-12-24 06:00"
    other = weather_lab(track_id="IO032026", start=start, lon=60)
    deck = text(bdeck(track(2, start="2026-12-24")), "bsh072027.dat")
    guidance = read([deck, saved(weather_lab(track_id=track_id, start=start), other)]).record.guidance
    assert list(guidance["storm"] == "SH072027") == [True] * 15 + [False] * 15


def test_northern_and_unformed_storms_are_skipped_whole():
    crossing = weather_lab(track_id="IO012027", lat=0.9, lon=85)
    assert (crossing["lat"] < 0).any()
    reading = read([saved(weather_lab(), crossing, weather_lab(track_id="12", lon=100))])
    assert list(reading.record.guidance["storm"]) == ["SH072027"] * 15
    skipped = {note.code: note.lines for note in reading.notes if note.kind == "skipped"}
    assert skipped == {Code.NORTHERN: tuple(range(20, 35)), Code.BAD_LINE: tuple(range(35, 50))}


def test_radii_are_converted_from_kilometres():
    run = weather_lab(1, 1).assign(radius_34_knot_winds_sw_km=370.4, radius_50_knot_winds_ne_km=None)
    row = reader_rows(saved(run)).iloc[0]
    assert (row["r34_ne_nm"], row["r34_sw_nm"], row["r64_nw_nm"]) == (100, 200, 0)
    assert pd.isna(row.get("r50_ne_nm"))


def test_a_member_that_lost_its_number_is_not_taken_for_the_mean():
    members = weather_lab(2, 1).assign(sample=[None, 1])
    assert list(reader_rows(saved(members))["member"]) == [1]
    assert list(reader_rows(saved(members.drop(columns="sample")))["member"]) == [-1, -1]
