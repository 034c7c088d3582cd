import gzip
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import forecasting
from forecasting.predictors.windows import usable
from forecasting.reading.files import File
from forecasting.reading.parsing import comma_cells
from forecasting.reading.read import read
from forecasting.support.errors import AmbiguousError, InputError
from tests import samples
from tests.samples import fixes, text, track, tracks


@pytest.mark.parametrize("form", samples.ONE_FIX)
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda content: content.replace("\n", "\r\n").encode("utf-16"),
        lambda content: gzip.compress(content.encode("utf-8-sig")),
        lambda content: f"\xa0\n{content}\n\xa0\n".encode() if content[0] != "{" else content.encode(),
    ],
    ids=["clean", "notepad", "gzip", "web page"],
)
def test_every_format_gives_the_same_fix(form, save):
    fix = fixes(File("unhelpful.name", save(samples.ONE_FIX[form]))).iloc[-1]
    assert (fix["name"], fix["time"], fix["lat"], fix["lon"]) == ("Tessa", pd.Timestamp("2027-01-31T18Z"), -15, 179)
    assert fix["wind_kt"] == pytest.approx(65, abs=1)


@pytest.mark.parametrize(("form", "aid"), [("warning", "JTWC"), ("tcw", "JTWC"), ("reunion", "MFR")])
def test_official_forecasts_become_guidance(form, aid):
    [point] = tracks(text(samples.ONE_FIX[form])).guidance.itertuples()
    assert (point.aid, point.time, point.lon, point.wind_kt) == (aid, pd.Timestamp("2027-02-01T06Z"), -179.5, 75)
    assert point.base_time == pd.Timestamp("2027-01-31T18Z")


def test_fiji_forecast_rows_are_not_observations():
    found = forecasting.read_tracks(text(samples.fiji(track(4), kind="Official Forecast Track")))
    assert list(found["kind"]) == ["observed", "forecast", "forecast", "forecast"]


def test_the_ten_minute_factor_can_be_changed():
    assert fixes(text(samples.fiji(track(1, wind_kt=93))), factor=0.93)["wind_kt"].item() == 100


def test_a_warning_without_a_date_asks_for_its_month():
    undated = text(samples.WARNING.partition("REMARKS")[0])
    with pytest.raises(AmbiguousError, match="month=YYYY-MM"):
        fixes(undated)
    assert fixes(undated, month="2027-01")["time"].iloc[0] == pd.Timestamp("2027-01-31T18Z")


def test_bad_lines_are_reported_with_line_and_reason():
    skipped = {note.lines: note.text for note in read([text(samples.VITALS)]).notes if note.kind == "skipped"}
    assert "not in the South" in skipped[2,]
    assert "not a valid time" in skipped[3,]


def test_deck_details():
    found = forecasting.read_tracks(
        text(
            "# a comment\n"
            "SH, 07, 2027012400, 30, BEST,   0, 120S, 1760E,  30\n"
            "SH, 07, 2027012406,   , BEST,   0, 120S, 1760E,-999\n"
            "SH, 07, 2027012412, 01, CARQ,   0, 125S, 1765E,  40\n"
            "SH, 07, 2027012418, 01, CARQ,  -6, 125S, 1765E,  45\n"
            "SH, 07, 2027012412, 03, SHIP,  12,   0N,    0W,  50\n"
        )
    )
    assert list(found["time"].dt.strftime("%d %H:%M")) == ["24 00:30", "24 12:00", "25 00:00"]
    assert list(found["wind_kt"]) == [30, 40, 50]
    assert list(found["lat"].isna()) == [False, False, True]


def test_a_file_cut_in_the_middle_of_a_wind_does_not_weaken_the_storm():
    lines = samples.bdeck(track(2, wind_kt=110)).splitlines()
    reading = read([text(f"{lines[0]}\n{lines[2][: lines[2].index('115') + 2]}")])
    assert list(reading.record.reports["wind"]) == [110]
    assert "cut short" in str(reading.notes[-1])


def test_ibtracs_leaves_out_interpolated_rows():
    lines = samples.ibtracs(track(3)).splitlines()
    lines[3] = lines[3].replace("O_______O", "P_______P")
    assert list(fixes(text("\n".join(lines)))["wind_kt"]) == [30, 40]


def test_ibtracs_uses_another_agency_only_for_a_storm_without_usa_winds():
    frame = track(3)
    some = samples.ibtracs(frame).replace(",35,46", ", ,46")
    assert list(fixes(text(some))["wind_kt"]) == [30, 40]
    none = fixes(text(some.replace(",30,46", ", ,46").replace(",40,46", ", ,46")))
    assert (list(none["wind_kt"]), set(none["agency"])) == ([50, 50, 50], {"FMS"})


def test_ibtracs_reads_the_same_with_a_ragged_line_or_retyped_headings():
    clean = samples.ibtracs(track())
    pd.testing.assert_frame_equal(fixes(text(clean + "2027024S12176,SP\n")), fixes(text(clean)))
    pd.testing.assert_frame_equal(fixes(text(clean.replace("ISO_TIME", "Iso Time"))), fixes(text(clean)))


def test_only_published_reanalysis_is_final():
    deck = samples.bdeck(track())
    assert (
        read([samples.zipped("bsh2027.zip", {"bsh072027.dat": deck, "readme": "Hello"})]).record.reports["final"].all()
    )
    assert read([text(samples.ibtracs(track()))]).record.reports["final"].all()
    for file in (
        text(deck),
        samples.zipped("mine.zip", {"bsh072027.dat": deck}),
        text(samples.ibtracs(track(), kind="PROVISIONAL")),
    ):
        assert not read([file]).record.reports["final"].any()


@given(st.sampled_from(sorted(samples.ONE_FIX)), st.data())
def test_damage_raises_nothing_but_input_errors(form, data):
    content = bytearray(samples.ONE_FIX[form].encode())
    for _ in range(3):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.integers(0, 12))] = data.draw(st.binary(max_size=6))
    try:
        assert len(forecasting.read_tracks(File("damaged", bytes(content)))) > 0
    except InputError as error:
        assert "damaged" in str(error)


def test_real_files_start_from_the_expected_fix(real_data):
    expected = pd.read_csv(real_data / "formats/expected.tsv", sep="\t", parse_dates=["start_time"])
    for row in expected.itertuples():
        fix = usable(fixes(real_data / "formats" / row.file)).sort_values("time").iloc[-1]
        assert fix["time"] == row.start_time, row.file
        assert (fix["lat"], fix["lon"]) == pytest.approx((row.lat, row.lon), abs=0.01), row.file
        assert fix["wind_kt"] == pytest.approx(row.wind_kt, abs=1), row.file


@pytest.mark.parametrize(("year", "kept"), [(2327, 1), (9027, 1)])
def test_a_mistyped_year_in_ibtracs_does_not_stop_the_rest(year, kept):
    assert len(fixes(text(samples.ibtracs(track(2)).replace("2027-01-24 06", f"{year}-01-24 06")))) == kept


@pytest.mark.parametrize("time", ["Time", "Time[fmt=yyyy-MM-dd'T'HH:mm:ss'Z']"])
def test_a_rearranged_fiji_table_is_still_in_ten_minute_winds(time):
    header = samples.fiji(track(1)).partition("Time[")[0]
    table = f"MeanWind,Longitude,{time},Latitude\n46,176,2027-01-24T00:00:00Z,-12\n"
    assert fixes(text(header + table))["wind_kt"].item() == 50


def test_ones_own_table_under_fijis_headings_is_a_plain_table():
    assert fixes(text("Time,Latitude,Longitude,MeanWind\n2027-01-24 00:00,-12,176,46"))["wind_kt"].item() == 46


def test_reunions_local_time_marked_as_utc_is_put_right():
    local = samples.REUNION.replace("01-31T18", "01-31T22").replace("02-01T06", "02-01T10")
    dated = '"reference_time": "2027-01-31T18:00:00Z", "features"'
    found, true = (
        forecasting.read_tracks(text(each.replace('"features"', dated))) for each in (local, samples.REUNION)
    )
    pd.testing.assert_frame_equal(found, true)
    assert found["time"].iloc[0] == pd.Timestamp("2027-01-31T18Z")


def test_a_past_fix_near_the_equator_is_not_taken_for_a_warnings_heading():
    foot = "0727013106  85S 655E 105\n0727013112  90S 650E 110\n"
    warning = "2027013118 07S TESSA      002  01 130 09 SATL 030\nT000 095S 0645E 115\nT012 100S 0640E 120\n"
    assert list(fixes(text(warning + foot))["wind_kt"]) == [105, 110, 115]


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_a_formation_alert_gives_the_invests_fixes(space):
    found = forecasting.read_tracks(text((samples.ALERT + samples.ALERT_TEXT).replace(" ", space)))
    assert set(found["storm"]) == {"SH932027"}
    assert found[["kind", "lon", "wind_kt"]].to_numpy().tolist() == [["observed", 159.5, 25], ["observed", 160.2, 30]]


def test_an_alerts_text_gives_its_one_fix_once_the_month_is_known():
    with pytest.raises(AmbiguousError) as question:
        fixes(text(samples.ALERT_TEXT))
    assert question.value.option == "month"
    [fix] = fixes(text(samples.ALERT_TEXT), month="2027-02").itertuples()
    assert (fix.storm, fix.time, fix.lat, fix.wind_kt) == ("SH932027", pd.Timestamp("2027-02-10T06Z"), -15.1, 30)


def headless_fiji(name="fiji.csv"):
    whole = samples.fiji(track(4), kind="Official Forecast Track")
    return text(whole[whole.index("Time[") :], name)


def test_a_fiji_track_without_its_header_asks_for_its_base_time():
    with pytest.raises(AmbiguousError) as question:
        fixes(headless_fiji())
    assert question.value.option == "base_time"
    as_forecast, as_analysis = (tracks(headless_fiji(), base_time=answer) for answer in question.value.choices)
    assert (len(as_forecast.fixes), len(as_forecast.guidance)) == (1, 3)
    assert (len(as_analysis.fixes), len(as_analysis.guidance)) == (4, 0)


def test_a_base_time_never_turns_forecasts_into_fixes_by_accident():
    with pytest.raises(InputError, match="outside the track"):
        fixes(headless_fiji(), base_time="2028-01-24T00:00Z")
    with pytest.raises(InputError, match="one at a time"):
        fixes(headless_fiji(), headless_fiji("other.csv"), base_time="2027-01-24T06:00Z")
    stated = text(samples.fiji(track(4), kind="Official Forecast Track"))
    assert len(fixes(stated, base_time="2027-01-24T18:00Z")) == 1


@given(st.lists(st.lists(st.lists(st.text("aé1 ", max_size=12), min_size=1, max_size=5), min_size=1), min_size=1))
def test_fields_found_by_their_offsets_are_those_that_split_gives(decks):
    texts = ["\n".join(map(",".join, lines)) + "\n" for lines in decks]
    cells = comma_cells.cells(map(str.encode, texts), {"first": 0, "third": 2})
    expected = [
        (job, line, len(row), row[0].strip(), "".join(row[2:3]).strip())
        for job, lines in enumerate(decks)
        for line, row in enumerate(lines, 1)
        if row[0].strip()
    ]
    found = zip(cells.job, cells.line, cells.width, cells["first"].words(), cells["third"].words(), strict=True)
    assert list(found) == expected


def test_only_the_format_of_a_file_is_loaded():
    code = (
        "import sys; from forecasting.reading import files, read;"
        f"read.read([files.File('deck', {samples.bdeck(track()).encode()!r})]); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if ".reading.formats." in name] == ["forecasting.reading.formats.atcf"]
