import io
import os
from collections import Counter
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

import forecasting
from forecasting import cli
from forecasting.api.fetching import kept_course
from forecasting.downloads import addresses, attempt, feeds, terms, transfer, wishes
from forecasting.downloads.addresses import MIRRORS as BUILT_IN
from forecasting.downloads.fetching import Fetching
from forecasting.downloads.outcomes import Status
from forecasting.support.errors import InputError
from tests import samples
from tests.publishers import AHEAD, DECK, FAR_AWAY, NORTHERN_LINE, TRACK, rss, run_path, worldwide_run

TESSA = "SH072027"
OWN_FILES = [f"{TESSA} {kind}" for kind in ("b-deck", "warning", "a-deck")]


def statuses(what=TESSA, **settings):
    return {each.feed: each.status for each in forecasting.fetch(what, **settings).outcomes}


def aids(storm=TESSA):
    return set(forecasting.read_tracks(storm=storm).query("kind == 'forecast'")["aid"])


def on_desk():
    return set(forecasting.storms().query("source == 'desk'")["atcf_id"])


def command(*arguments):
    result = CliRunner().invoke(cli.cyclocast, ["fetch", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stderr


def test_a_live_storm_comes_from_the_first_mirror_that_works(served):
    served.use("refused", "forbidden", "html", "flaky")
    forecasting.fetch(TESSA)
    assert (forecasting.read_tracks(storm=TESSA)["kind"] == "observed").sum() == 8
    assert aids() == {"JTWC", "HWRF"}
    asked = Counter(manner for manner, path in served.asked if path == "bsh072027.dat")
    assert asked == {"forbidden": 1, "html": 1, "flaky": 3}


def test_of_a_worldwide_run_only_what_starts_at_the_storm_is_kept(served):
    fetched = forecasting.fetch(TESSA, accept_google_terms=True)
    assert fetched.plan.storms == (TESSA,) and aids() == {"JTWC", "HWRF", "FNV3", "F000", "F001"}
    assert forecasting.read_tracks(storm=TESSA).query("aid == 'FNV3'")["lon"].tolist() == AHEAD["lon"].tolist()
    assert not [note for note in fetched.plan.reading.notes if note.kind == "skipped"]


def test_a_run_without_the_storm_is_reported_and_not_kept(served):
    served.files[run_path("weather_lab_mean")] = samples.adeck(FAR_AWAY, "FNV3").encode()
    assert statuses(accept_google_terms=True)["Weather Lab mean"] == Status.ABSENT
    assert "FNV3" not in aids() and on_desk() == {TESSA}


def weather_lab_csv(*members):
    """Neither storm has a southern id, and Tessa's number has gone to the distant one."""
    lines = ["# BEGIN DATA", "init_time,track_id,sample,valid_time,lat,lon,maximum_sustained_wind_speed_knots"]
    for track_id, track in (("IO072027", FAR_AWAY), ("IO122027", AHEAD), ("WP012027", AHEAD.assign(lat=15))):
        for member in members:
            run = f"{track['time'].iloc[0]:%F %T},{track_id},{member}"
            lines += [f"{run},{row.time:%F %T},{row.lat},{row.lon},{row.wind_kt}" for row in track.itertuples()]
    return "\n".join([*lines, ""]).encode()


def test_weather_labs_csv_is_named_by_its_file_and_matched_by_place(served):
    served.files[run_path("weather_lab_mean")] = weather_lab_csv(-1)
    served.files[run_path("weather_lab_ensemble")] = weather_lab_csv(0, 1)
    plan = forecasting.fetch(TESSA, accept_google_terms=True).plan
    runs = plan.after.guidance.query("aid == 'FNV3'")
    assert plan.storms == (TESSA,) and set(runs["lon"]) == set(AHEAD["lon"])
    assert runs["member"].value_counts().to_dict() == dict.fromkeys((-1, 0, 1), len(AHEAD))


def test_ecmwfs_runs_join_the_storm_that_they_start_at(served, real_data):
    for feed, kind in (("ecmwf", "det"), ("ecmwf_ensemble", "eps")):
        served.files[run_path(feed)] = (real_data / f"formats/tracks_22S_HEROLD_2020031912.{kind}.bufr4").read_bytes()
    start = forecasting.read_tracks(samples.File("run", served.files[run_path("ecmwf")])).iloc[0]
    herold = samples.track(1, start="2020-03-19 12:00").assign(lat=start["lat"], lon=start["lon"])
    served.files["bsh232020.dat"] = samples.bdeck(herold, 23, "HEROLD").encode()
    plan = forecasting.fetch(["SH232020", TESSA]).plan
    assert set(plan.storms) == {"SH232020", TESSA}
    runs = plan.after.guidance.query("aid == 'ECMF'")
    assert set(runs["storm"]) == {"SH232020"} and runs["member"].nunique() > 50


def test_the_newest_run_is_the_only_one_taken(served):
    served.files[older := run_path("weather_lab_mean", 2)] = worldwide_run("GENC")
    forecasting.fetch(TESSA, accept_google_terms=True)
    assert "FNV3" in aids() and older not in served.sent


def test_runs_find_a_desk_storm_whose_own_feeds_are_down(served):
    served.use("good", deck=["refused"], warning=["forbidden"], adeck=["other"])
    forecasting.import_files(samples.text(DECK.decode()))
    found = statuses(accept_google_terms=True)
    assert {found[feed] for feed in OWN_FILES} == {Status.FAILED} and aids() == {"FNV3", "F000", "F001"}


@pytest.mark.parametrize("what", ["2027", "SP"])
def test_published_seasons_arrive_as_final(served, what):
    forecasting.fetch(what)
    assert forecasting.read_tracks(storm="Tessa")["final"].all() and len(served.asked) == 1


@pytest.mark.parametrize(
    ("manner", "cause"),
    [
        ("refused", "connection failed"),
        ("forbidden", "403"),
        ("html", "web page"),
        ("cut", "cut off"),
        ("cut-unsized", "cut off"),
        ("silent", "in time"),
        ("other", "not SH072027"),
        ("last-season", "not SH072027"),
    ],
)
def test_a_failed_download_leaves_the_desk_as_it_was(served, home, monkeypatch, manner, cause):
    if manner == "silent":
        monkeypatch.setattr(transfer, "TIMEOUT_S", 0.2)
    served.use(manner)
    forecasting.import_files(samples.track())
    before = (home / "desk.sqlite").read_bytes()
    with pytest.raises(InputError, match=cause):
        forecasting.fetch(TESSA, accept_google_terms=True)
    assert (home / "desk.sqlite").read_bytes() == before


def test_one_basin_is_not_kept_without_the_other(served, home):
    with pytest.raises(InputError, match="404"):
        forecasting.fetch("ibtracs")
    assert not (home / "desk.sqlite").exists()


def test_a_mirror_with_last_seasons_storm_is_passed_over(served):
    served.use("last-season", "good")
    assert forecasting.fetch(TESSA).plan.storms == (TESSA,)


@pytest.mark.parametrize("storm", ["SH012027", "SH902027"])
def test_a_season_begins_in_the_year_before_its_number(served, storm):
    assert forecasting.fetch(storm).plan.storms == (storm,)


@pytest.mark.parametrize("manner", ["good", "dated", "packed"])
def test_only_a_changed_file_is_sent_again(served, manner):
    served.use(manner)
    assert statuses()[OWN_FILES[0]] == Status.NEW
    served.sent.clear()
    served.files["bsh072027.dat"] = samples.bdeck(samples.track(9, start="2027-01-30")).encode()
    found = statuses()
    assert [found[feed] for feed in OWN_FILES] == [Status.NEW, Status.UNCHANGED, Status.UNCHANGED]
    assert served.sent == ["bsh072027.dat"]
    assert (forecasting.read_tracks(storm=TESSA)["kind"] == "observed").sum() == 9


def test_a_304_that_cannot_be_read_brings_the_whole_file(served):
    served.use("always-chunked")
    assert statuses("SP") == statuses("SP") == {"IBTrACS SP": Status.NEW}


def test_an_unchanged_file_is_saved_if_the_desk_never_had_it_or_lost_it(served):
    forecasting.fetch(TESSA, dry_run=True)
    served.sent.clear()
    added = forecasting.fetch(TESSA).plan.added
    forecasting.undo(1)
    assert not on_desk()
    assert forecasting.fetch(TESSA).plan.added == added > 0 and not served.sent


def test_a_damaged_copy_is_replaced_and_an_old_one_dropped(served, home):
    forecasting.fetch(TESSA)
    copies = [path for path in (home / "downloads").rglob("*") if path.is_file()]
    for path in copies:
        path.write_bytes(path.read_bytes()[:300])
    assert statuses()[OWN_FILES[0]] == Status.NEW
    for path in copies:
        os.utime(path, (0, 0))
    forecasting.fetch("SP")
    assert copies and not any(path.exists() for path in copies)


def test_a_feed_that_hangs_holds_up_no_other_and_progress_goes_on(served):
    served.use("good", deck=["silent"])
    fetching, done = Fetching(wishes.parse(TESSA), kept_course), {}

    def progress(task, so_far, total):
        done[task] = so_far == total
        if (
            not served.released.is_set()
            and [feed for feed, status in fetching.statuses() if not status] == OWN_FILES[:1]
        ):
            assert [file.name for file in fetching.finish().files] == ["sh0727.tcw", "ash072027.dat"]
            served.released.set()

    fetching.wait(progress)
    assert served.released.is_set() and not done[f"Fetching {TESSA} b-deck"]


def test_a_silent_mirror_is_overtaken_by_the_next(served, monkeypatch):
    monkeypatch.setattr(attempt, "HEAD_START_S", 0)
    monkeypatch.setattr(transfer, "TIMEOUT_S", 600)
    served.use("good", deck=["silent", "good"])
    assert statuses()[OWN_FILES[0]] == Status.NEW


def test_a_server_that_trickles_is_given_up(served, monkeypatch):
    monkeypatch.setattr(attempt, "STALLED_S", 0.3)
    served.use("trickling")
    with pytest.raises(InputError, match="stalled"):
        forecasting.fetch("SP")


@pytest.mark.parametrize(("issue", "deck"), [("v04r00.2024-05", "bsh242024.dat"), ("v04r01.2025-09", "bsh032026.dat")])
def test_real_lists_name_their_southern_storms_and_without_them_none(served, real_data, issue, deck):
    lines = (real_data / "formats" / f"ibtracs.ACTIVE.list.{issue}.csv").read_bytes().splitlines(keepends=True)
    served.files["ACTIVE.csv"] = b"".join(line for line in lines if line[7:8] != b"S" or line.startswith(b"SID"))
    assert "no active storm" in (said := command("active")) and "failed" not in said
    served.files["ACTIVE.csv"] = b"".join(lines)
    forecasting.fetch("active")
    assert ("good", deck) in served.asked


def test_weather_lab_is_not_asked_before_a_yes_which_is_remembered(served):
    assert terms.ADDRESS in (said := command(TESSA)) and "--accept-google-terms" in said
    assert aids() == {"JTWC", "HWRF"} and not any("FNV3" in path for _, path in served.asked)
    said = command(TESSA, "--accept-google-terms")
    assert said.index(terms.ADDRESS) < said.index("Fetching") and "FNV3" in aids()
    assert terms.ADDRESS not in (said := command(TESSA)) and "Weather Lab mean: unchanged" in said


@pytest.mark.parametrize(("answer", "accepted"), [("y\n", True), ("\n", False)])
def test_a_terminal_is_asked_about_the_terms(served, monkeypatch, answer, accepted):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("sys.stdin", Terminal(answer))
    cli.cyclocast(["fetch", TESSA], standalone_mode=False)
    assert terms.accepted() == accepted == ("FNV3" in aids())


def test_a_feed_without_addresses_is_off(served):
    served.use("good", weather_lab_mean=[], weather_lab_ensemble=[])
    assert terms.ADDRESS not in (said := command(TESSA)) and "Weather Lab mean: not asked" in said


@pytest.mark.parametrize("word", ["active", "ACTIVE"])
def test_no_southern_storm_is_not_a_failure(served, home, word):
    said = command(word)
    assert "no active storm" in said and "browser" not in said and "failed" not in said
    assert len(served.asked) == 3 and not (home / "desk.sqlite").exists()


@pytest.mark.parametrize("manner", ["refused", "html", "other"])
def test_lists_that_fail_do_not_mean_that_no_storm_is_active(served, manner):
    served.use(manner)
    with pytest.raises(InputError, match="Nothing came for the lists"):
        forecasting.fetch("active")


def test_active_follows_the_storms_of_every_list_and_asks_for_each_run_once(served):
    served.files["jtwc.rss"] = rss("wp3127", "sh0127")
    served.files["atcf_sector_file"] = f"{NORTHERN_LINE}90S INVEST 270131 1200 14.4S 64.8E SHEM 25 1004\n".encode()
    served.files["bsh902027.dat"] = samples.bdeck(FAR_AWAY[:1], number=90, name="INVEST").encode()
    served.files["ACTIVE.csv"] = samples.ibtracs(TRACK[:3], kind="PROVISIONAL").encode()
    forecasting.fetch("active", accept_google_terms=True)
    assert on_desk() == {"SH012027", TESSA, "SH902027"}
    assert "FNV3" in aids() & aids("SH902027") and not aids("SH012027")
    assert served.sent.count(run_path("weather_lab_mean")) == 1


@pytest.mark.parametrize("what", ["", "Tessa", "SH072027 ../x"])
def test_a_wrong_word_is_refused_before_anything_is_asked(served, what):
    with pytest.raises(InputError, match="SH012027"):
        forecasting.fetch(what)
    assert not served.asked


def test_the_built_in_addresses_are_the_publishers():
    assert all(url.startswith("https://") for urls in BUILT_IN.values() for url in urls)
    newest, earlier = feeds.newest_runs(datetime(2027, 1, 31, 17, tzinfo=UTC))[0].fields[:2]
    assert addresses.filled(BUILT_IN["ecmwf_ensemble"][0], newest).endswith(
        "/forecasts/20270131/12z/ifs/0p25/enfo/20270131120000-360h-enfo-tf.bufr"
    )
    assert addresses.filled(BUILT_IN["ecmwf"][0], earlier).endswith("/oper/20270131060000-144h-oper-tf.bufr")
    assert addresses.filled(BUILT_IN["weather_lab_mean"][0], earlier).endswith(
        "/FNV3/ensemble_mean/paired/atcf/FNV3_2027_01_31T06_00_atcf_a_deck.txt"
    )


def test_no_test_has_a_built_in_address():
    assert not any(addresses.mirrors().values())
