import io
import os
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecasting.reading.files import HEAD_BYTES, File
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.read import read
from forecasting.reading.recognition import reader_for
from forecasting.support.errors import AmbiguousError, InputError
from forecasting.tracks import radii
from forecasting.tracks.notes import Code, Notebook
from forecasting.tracks.units import PER_KNOT
from tests.samples import csv, fixes, text, track

VALUES = ["time", "lat", "lon", "wind_kt"]
LONGITUDES = [str, lambda lon: f"{lon % 360:.1f}", lambda lon: f"{abs(lon)}{'W' if lon < 0 else 'E'}"]


@given(
    st.sampled_from(list(PER_KNOT)),
    st.lists(st.sampled_from(LONGITUDES), min_size=8, max_size=8),
    st.permutations(range(8)),
    st.integers(40, 200),
)
def test_unit_longitude_convention_and_row_order_change_nothing(unit, conventions, order, lon):
    clean = track(lon=lon)
    written = clean.assign(lon=[write(each) for write, each in zip(conventions, clean["lon"], strict=True)])
    written[f"Wind ({unit})"] = written.pop("wind_kt") * PER_KNOT[unit]
    pd.testing.assert_frame_equal(fixes(csv(written.iloc[order]))[VALUES], fixes(csv(clean))[VALUES])


@pytest.mark.parametrize(
    "table",
    [
        "TIME,LATITUDE,LONGITUDE,VMAX\n2027012406,14.5S,172.5W,54",
        "Tessa, winds in m/s\n\ndate;heure;lat;long;vent max\n24/01/2027;06h00;-14,5;187,5;27,78\n;;;;",
        "Date\tTime (UTC)\tLat (°S)\tLon (°W)\tWind (km/h)\n24 Jan 2027\t0600\t14.5\t172.5\t100",
        "time,lat,lon,wind\n２０２７-01-24 06:00,(14.5),172.5-,５４",
        "All times are FJT\ntime,lat,lon,wind\n2027-01-24 18:00,-14.5,-172.5,54",
        f"{'A long title. ' * 8}Winds in km/h\ntime,lat,lon,wind\n2027-01-24 06:00,-14.5,-172.5,100",
        "time (UTC−10),lat,lon,wind\n2027-01-23 20:00,-14.5,-172.5,54",
        "time,lat,lon,wind\n2027-01-24 06:00,-1.45E+01,1.875E+02,5.40E+01",
        "time lat lon wind\n2027-01-24 06:00   −14.5  -172.5  54",
        "time,lat,lon,wind,gust\n2027-01-24T18:00+12:00,14°30'S,172°30'W,54 kt,70",
        "Time (FJT),lat,lon,Max wind 10-min (kt)\n1/24/2027 6:00 PM,-14.5,-172.5,49.68",
        "time (UTC+10),lat,lon,wind\n,deg,deg,mph\n2027-01-24 16:00,-14.5,-172.5,62.14",
        "year,month,day,hour,lat,lon,wind_kmh,wind_kt\n2027,1,24,6,-14.5,-172.5,99,54",
        "| time | lat | lon | wind |\n|---|---|---|---|\n| 06Z 24 janvier 2027 | -14.5 | -172.5 | 54 |",
        "time,lat,lon,wind\n46411.25,-14.5,-172.5,54\n2027-01-24 16:00 UTC+10,-14.5,-172.5,54",
        "time,lat,lon,wind,type\n2027-01-24 06:00,-14.5,-172.5,54,analysis\n2027-01-24 12:00,-15,-172,70,forecast",
    ],
)
def test_tables_as_people_write_them(table):
    [fix] = fixes(text(table))[VALUES].itertuples(index=False)
    assert fix == (pd.Timestamp("2027-01-24T06Z"), -14.5, -172.5, pytest.approx(54, abs=0.02))


def test_a_workbook_with_a_cover_sheet_and_a_title():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    sheet.append(["Season 2027"])
    sheet.append(["Storm", "Date", "Time", "Lat", "Lon", "Wind"])
    for row in track().itertuples():
        sheet.append([row.storm, row.time.date(), row.time.time(), row.lat, row.lon, row.wind_kt])
    book.save(buffer := io.BytesIO())
    pd.testing.assert_frame_equal(fixes(File("track.xlsx", buffer.getvalue())), fixes(csv(track())))


@pytest.mark.parametrize(
    ("table", "answer", "time", "wind_kt"),
    [
        ("time,wind\n02/03/2027 06:00,40", {"date_order": "mdy"}, "2027-02-03T06Z", 40),
        ("time,wind\n０２／０３／２０２７ 06:00,40", {"date_order": "mdy"}, "2027-02-03T06Z", 40),
        ("time,wind\n2027-03-02 06:00,40\n2027-03-02 06:00,45", {"duplicates": "last"}, "2027-03-02T06Z", 45),
        ("time,wind\n2027-03-02 06:00,40\n2027-03-02 12:00,985", {"implausible": "skip"}, "2027-03-02T06Z", 40),
        ("time,wind,max wind\n2027-03-02 06:00,40,50", {"wind_column": "max wind"}, "2027-03-02T06Z", 50),
        ("local time,wind\n2027-03-02 18:00,40", {"utc_offset": 12}, "2027-03-02T06Z", 40),
        ("Time (TOT),wind\n2027-03-02 19:00,40", {"utc_offset": 13}, "2027-03-02T06Z", 40),
        ("Winds in knots and motion in km/h\ntime,wind\n2027-03-02 06:00,40", {"unit": "kt"}, "2027-03-02T06Z", 40),
    ],
)
def test_what_is_ambiguous_is_asked(table, answer, time, wind_kt):
    with pytest.raises(AmbiguousError, match=r"file\.txt") as asked:
        fixes(text(table))
    assert asked.value.option in answer
    assert list(fixes(text(table), **answer)[["time", "wind_kt"]].iloc[-1]) == [pd.Timestamp(time), wind_kt]


@pytest.mark.parametrize("days", [("02/03", "03/03"), ("03/02", "03/03")])
def test_consecutive_days_settle_the_order_of_day_and_month(days):
    found = fixes(text("time,wind\n{}/2027 18:00,40\n{}/2027 00:00,45".format(*days)))
    assert list(found["time"].dt.strftime("%m-%d")) == ["03-02", "03-03"]


def test_an_unquoted_decimal_comma_is_not_misread():
    with pytest.raises(InputError, match="decimal comma"):
        fixes(text("time,lat,lon,wind\n2027-01-24 06:00,-14,5,172,5,54"))


def test_a_whole_position_under_latitude_is_not_taken_for_degrees_and_minutes():
    with pytest.raises(InputError, match="not a latitude"):
        fixes(text("time,lat,lon,wind\n2027-01-24 06:00,-17 178,178,54"))


def test_a_weak_storm_is_not_cut_short_by_the_strong_one_in_the_file_before():
    strong = text("time,lat,lon,wind\n2027-01-24 06:00,-15,60,130", "strong.csv")
    weak = text("time,lat,lon,wind\n2027-01-24 06:00,-12,176,25", "weak.csv")
    assert list(fixes(strong, weak)["wind_kt"]) == [130, 25]


@pytest.mark.parametrize("clock", ["", "-", "06.30"])
def test_an_unclear_time_of_day_is_not_guessed(clock):
    reading = read([text(f"date,time,wind\n2027-01-23,18.00,50\n2027-01-24,{clock},54")])
    assert list(reading.record.reports["time"]) == [pd.Timestamp("2027-01-23T18Z")]
    assert [note.lines for note in reading.notes if note.kind == "skipped"] == [(3,)]


def test_assumptions_are_reported():
    notes = " ".join(map(str, read([text("time,wind\n2027-01-24 06:00,54")]).notes))
    assert all(word in notes for word in ("knots", "1-minute", "no positions"))


def test_ids_stand_as_they_are():
    both = pd.concat([track(storm="007"), track(storm="NA")])
    assert list(fixes(csv(both))["storm"].unique()) == ["007", "NA"]


def test_unsigned_latitudes_need_saying():
    table = csv(track().assign(lat=lambda frame: -frame["lat"]))
    with pytest.raises(InputError, match=r"northern(.|\n)*south=True"):
        fixes(table)
    assert fixes(table, south=True)["lat"].iloc[0] == -12


def test_an_id_written_once_holds_though_its_own_row_is_skipped():
    rows = ["A,2027-01-24 00:00,30", ",2027-01-24 06:00,35", "B,2027-01-32 00:00,60", ",2027-02-01 06:00,65"]
    found = fixes(text("\n".join(["storm,time,wind", *rows])))
    assert list(zip(found["storm"], found["wind_kt"], strict=True)) == [("A", 30), ("A", 35), ("B", 65)]


@pytest.mark.parametrize("remark", ["fine", '"quoted, with a comma"', "déjà vu", "one,too many,"])
def test_lines_are_numbered_alike_however_the_table_is_split(remark):
    rows = ["Title,,", "time,wind,remark", "2027-01-24 00:00,30,", "", "# no fix,,", "time,wind,remark", "soon,35,"]
    reading = read([text("\r\n".join([*rows, f"2027-01-24 06:00,gale,{remark}", "2027-01-24 12:00,40,"]))])
    assert list(reading.record.reports["wind"]) == [30, 40]
    assert sorted(note.lines for note in reading.notes if note.kind == "skipped") == [(7,), (8,)]


@pytest.mark.parametrize("shift", ["", " "])
def test_a_heading_keeps_its_accents_wherever_the_head_of_the_file_ends(shift):
    table = f"année,mois,jour,heure,vent (nœuds),note\n2027,1,24,6,54,{shift}{'é' * HEAD_BYTES}"
    assert fixes(text(table), unit="m/s")["wind_kt"].item() == 54


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
@pytest.mark.parametrize(
    "heading", ["Wind strength (10-min km/h)", "Wind (km/h) 10-min average", "Vent moyen sur 10 mn (km/h)"]
)
def test_a_long_heading_keeps_its_unit_and_period(heading, delimiter):
    table = f"Time|Lat|Lon|{heading}\n2027-01-24 06:00|17.1S|177.6E|85".replace("|", delimiter)
    assert list(fixes(text(table))[["wind", "unit", "minutes"]].iloc[0]) == [85, "km/h", 10]


def test_a_heading_is_never_cut_at_a_space_from_its_unit():
    with pytest.raises(InputError, match="no wind column") as refused:
        fixes(text("Time\tLat\tLon\tWind by Dvorak (10-min, km/h)\n2027-01-24T06:00\t17.1S\t177.6E\t85"))
    assert refused.value.choices == ("Wind by Dvorak (10-min, km/h)",)


@pytest.mark.parametrize(
    "frame",
    [
        {"time": [pd.Timestamp("2027-01-24T18:00+12:00")], "lat": [-14.5], "lon": [187.5], "wind_kt": [54]},
        {"Time (FJT)": [pd.Timestamp("2027-01-24 18:00")], "Lat (°S)": [14.5], "Lon": ["172.5W"], "Wind (km/h)": [100]},
        {"time": [2027012406], "lat": ["14.5S"], "lon": [-172.5], "wind": ["54 kt"]},
        {"year": [2027.0], "month": [1], "day": [24], "hour": [6], "lat": [-14.5], "lon": [-172.5], "vmax": [54]},
    ],
)
def test_frames_as_people_build_them(frame):
    [fix] = fixes(pd.DataFrame(frame))[VALUES].itertuples(index=False)
    assert fix == (pd.Timestamp("2027-01-24T06Z"), -14.5, -172.5, pytest.approx(54, abs=0.02))


def test_each_sheet_without_a_storm_column_is_its_own_storm():
    book = openpyxl.Workbook()
    for sheet, lon in ((book.active, 176), (book.create_sheet(), 60)):
        sheet.append(["Time", "Lat", "Lon", "Wind"])
        for row in track(lon=lon).itertuples():
            sheet.append([row.time.tz_localize(None), row.lat, row.lon, row.wind_kt])
    book.save(buffer := io.BytesIO())
    assert list(fixes(File("season.xlsx", buffer.getvalue())).groupby("storm").size()) == [8, 8]


def reader_rows(file):
    return reader_for(file).read([Job(0, file, ReadOptions(), Notebook())])


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Position", "14.5S 172.5W"),
        ("Lat/Lon", "14.5S/172.5W"),
        ("Lat/Lon", "14.5s172.5w"),
        ("Lat, Long", "(-14.5, 187.5)"),
        ("Location", "-14,5 -172,5"),
        ("Centre position", "14°30'S 172°30'W"),
        ("Position", "S 14.5, W 172.5"),
        ("Position", "172.5 W 14.5 S"),
        ("Lon/Lat", "-172.5,-14.5"),
        ("Lat/Lon (°S/°W)", "14.5 172.5"),
    ],
)
def test_a_position_in_one_cell(heading, cell):
    found = fixes(text(f"Time\t{heading}\tWind\n2027-01-24 06:00\t{cell}\t54"))
    assert list(found[VALUES[1:]].iloc[0]) == [-14.5, -172.5, 54]


@pytest.mark.parametrize(("heading", "cells"), [("lat,lon", ",176"), ("lat,lon", "-12,"), ("position", "near Fiji")])
def test_a_wind_outlives_its_broken_position(heading, cells):
    reading = read([text(f"time,{heading},wind\n2027-01-24 06:00,{cells},54")])
    assert reading.record.reports[["lat", "lon", "wind"]].fillna(0).to_numpy().tolist() == [[0, 0, 54]]
    assert [note.lines for note in reading.notes if note.code == Code.BAD_LINE] == [(2,)]


@pytest.mark.parametrize(
    "table",
    [
        "dtg,tau,vmax\n2027020100,0,45\n2027020106,0,50\n2027020106,12,60\n2027020106,24,75",
        "dtg,tau,vmax\n2027020106,-6,45\n2027020106,0,50\n2027020106,+12 h,60\n2027020106,T+24,75",
        "time,lead,wind\n2027020100,,45\n2027020106,0,50\n2027020118,12,60\n2027020206,24,75",
        "valid time,lead (days),wind\n2027020100,0,45\n2027020106,0,50\n2027020118,0.5,60\n2027020206,1,75",
        "time,type,wind\n2027020206,Forecast,75\n2027020100,Observed,45\n2027020106,Observed,50\n2027020118,FC,60",
        "time,Obs/Fcst,wind\n2027020100,obs,45\n2027020106,obs,50\n2027020118,fcst,60\n2027020206,fcst,75",
    ],
)
def test_forecast_rows_without_a_base_time_are_guidance(table):
    record, start = read([text(table)]).record, pd.Timestamp("2027-02-01T06Z")
    hours = [list((rows["time"] - start) / pd.Timedelta(hours=1)) for rows in (record.reports, record.guidance)]
    assert dict(zip(hours[0], record.reports["wind"], strict=True)) == {-6: 45, 0: 50}
    assert dict(zip(hours[1], record.guidance["wind"], strict=True)) == {12: 60, 24: 75}
    assert set(record.guidance["base_time"]) == {start}


@pytest.mark.parametrize("start", ["dtg", "init_time"])
def test_each_aids_run_keeps_its_own_first_point(start):
    rows = ["HWRF,2027020106,0,50", "HWRF,2027020106,12,60", "AVNO,2027020106,0,40", "AVNO,2027020106,12,45"]
    guidance = read([text("\n".join([f"tech,{start},tau,vmax", *rows]))]).record.guidance
    found = zip(guidance["aid"], guidance["time"].dt.hour, guidance["wind"], strict=True)
    assert set(found) == {("HWRF", 6, 50), ("HWRF", 18, 60), ("AVNO", 6, 40), ("AVNO", 18, 45)}


@pytest.mark.parametrize(
    "table",
    [
        "time,lead,wind\n2027020100,,45\n2027020118,12,60",
        "time,type,wind\n2027020100,fix,45\n2027013118,forecast,60",
        "storm,time,type,wind\nA,2027020100,fix,45\nB,2027020118,forecast,60",
        "time,lead,wind\n2027020100,0,45\n2027020118,99999999999999999999,60",
    ],
)
def test_a_forecast_whose_start_is_unclear_is_skipped(table):
    reading = read([text(table)])
    assert (list(reading.record.reports["wind"]), len(reading.record.guidance)) == ([45], 0)
    assert [note.lines for note in reading.notes if note.kind == "skipped"] == [(3,)]


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ("name,time,wind\n'TESSA','2027-01-24 06:00',54", "TESSA"),
        ("'name';'time';'wind'\r\n'D''Arcy; late';'2027-01-24 06:00';'54'\r\n", "D'Arcy; late"),
        ("name time wind\n'Tessa B' \"2027-01-24 06:00\" 54", "Tessa B"),
        ("name,time,wind\nO'Brien,'2027-01-24 06:00,54", "O'Brien"),
    ],
)
def test_single_quotes(table, name):
    assert list(reader_rows(text(table))[["name", "wind"]].iloc[0]) == [name, 54]


@pytest.mark.parametrize("delimiter", ["\t", ";", " "])
@pytest.mark.parametrize("title", ["", "Copied on 24 Jan 2027\n"])
def test_cells_without_a_heading_are_asked_about(delimiter, title):
    rows = "A|2027-01-24 00:00|-14,1|170|990|92,6\nA|2027-01-24 06:00|-14,5|171|985|111,12"
    cells = text(title + rows.replace("|", delimiter))
    with pytest.raises(AmbiguousError, match="6 cells") as asked:
        fixes(cells)
    assert asked.value.option == "columns"
    found = fixes(cells, columns="name, time, lat, lon, -, wind (1-min, km/h)")
    assert found[VALUES[1:]].round(2).to_numpy().tolist() == [[-14.1, 170, 50], [-14.5, 171, 60]]
    for wrong, cause in (("time,lat,lon,wind", "names are for 4"), ("-,time,lat,lon,-,-", "a time and a wind")):
        with pytest.raises(InputError, match=cause):
            fixes(cells, columns=wrong)


def test_a_tables_own_heading_comes_before_the_users():
    assert list(fixes(text("time,gust,wind\n2027-01-24 06:00,70,54"), columns="time,wind,-")["wind_kt"]) == [54]


@pytest.mark.parametrize("title", ["A title\n", "A long title " * 100 + "\n"], ids=["short", "long"])
def test_sixty_rows_may_lie_above_the_heading(title):
    table = "time,wind\n2027-01-24 06:00,54"
    assert list(fixes(text(60 * title + table))["wind_kt"]) == [54]
    with pytest.raises(InputError, match="60"):
        fixes(text(61 * title + table))


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_a_table_may_be_as_wide_as_a_spreadsheet(delimiter):
    heading = ["time", *(f"remark {number}" for number in range(16_000)), "wind"]
    row = ["2027-01-24 06:00", *["a;b"] + ["none given"] * 15_999, "54"]
    assert list(fixes(text(f"{delimiter.join(heading)}\n{delimiter.join(row)}"))["wind_kt"]) == [54]


def test_accented_names_in_an_ascii_locale(tmp_path):
    (path := tmp_path / "Zoé.csv").write_text("time,wind\n2027-01-24 06:00,54")
    command = [sys.executable, "-m", "forecasting", "tracks", path, "--name", "Hélène"]
    done = subprocess.run(command, env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}, capture_output=True, check=True)
    assert "Hélène" in done.stdout.decode()
    assert "Zoé" in done.stderr.decode()


@pytest.mark.parametrize(
    ("heading", "cell", "threshold_kt", "quadrants"),
    [
        ("r34_ne_nm", 100, 34, ["ne"]),
        ("R50 SW (km)", 185, 50, ["sw"]),
        ("USA_R64_NW", 100, 64, ["nw"]),
        ("34 kt winds south-east (miles)", 115, 34, ["se"]),
        ("r34", 100, 34, radii.QUADRANTS),
        ("Gale radius (km)", 185, 34, radii.QUADRANTS),
        ("Wind (64 kt radius, n mi)", 100, 64, radii.QUADRANTS),
        ("Wind (radius of maximum)", 100, 0, []),
        ("Radius of 50 km/h winds (km)", 100, 0, []),
    ],
)
def test_wind_radii(heading, cell, threshold_kt, quadrants):
    row = reader_rows(text(f"time;{heading};vmax\n2027-01-24 06:00;{cell};70")).iloc[0]
    assert row["wind"] == 70
    assert row.filter(radii.COLUMNS).to_dict() == {radii.column(threshold_kt, each): 100 for each in quadrants}


def test_a_radius_without_a_unit_is_not_guessed_beside_metric_winds():
    file = text("time,wind (km/h),r34\n2027-01-24 06:00,100,200")
    assert reader_rows(file).filter(radii.COLUMNS).empty
    assert any(note.kind == "skipped" for note in read([file]).notes)
