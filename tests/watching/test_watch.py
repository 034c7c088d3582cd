import json
import os
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import forecasting
from forecasting import ExportUnits, InputError, ReadOptions
from forecasting.api import watching
from forecasting.reading.files import load
from forecasting.support import atomic
from forecasting.watching import cut_lines, problems, product_folder, receipts
from tests import samples
from tests.publishers import rss
from tests.serving import COMMAND

STORM = "SH072027"
EXTENSIONS = {"csv": ".csv", "json": ".json", "atcf": ".dat", "geojson": ".geojson"}
FILES = {STORM + extension for extension in (*EXTENSIONS.values(), ".html")}


class Killed(BaseException):
    pass


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def quick(monkeypatch):
    """Only the CSV, for tests that are not about what a product holds."""
    monkeypatch.setattr(watching, "FILE_TYPES", {"csv": watching.FILE_TYPES["csv"]})


@pytest.fixture
def once(folder, out):
    return lambda out=out, **more: forecasting.watch(folder, out, once=True, settle_s=0, **more)


@pytest.fixture
def running(folder, out, quick, monkeypatch):
    monkeypatch.setattr(watching, "PATIENCE_S", 0.01)
    with watching.watcher(folder, out, ExportUnits(), ReadOptions(), "", settle_s=0) as watcher:
        yield watcher


def deck(folder, count=6, name="b.dat"):
    (folder / name).write_text(samples.bdeck(samples.track(count)))
    return folder / name


def names(out):
    return {path.name for path in out.iterdir()} - {product_folder.MANIFEST, watching.OUT_LOCK}


def present_kt(out):
    return pd.read_csv(out / f"{STORM}.csv")["present_wind_kt"].iloc[0]


def errors(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]


def test_products_equal_the_exports_and_are_made_once(once, folder, out):
    (folder / "deep").mkdir()
    path = deck(folder / "deep")
    before, units = path.stat(), ExportUnits("km/h", ten_minute=True)
    assert once(units=units).imported == [path]
    assert names(out) == FILES
    for form, extension in EXTENSIONS.items():
        assert (out / (STORM + extension)).read_text() == forecasting.export(form, storm=STORM, units=units)
    assert "km/h, 10-min" in (out / f"{STORM}.html").read_text(encoding="utf-8")
    assert once(units=units) == watching.Round([], [], {})
    assert path.stat().st_ctime_ns == before.st_ctime_ns


def test_changes_from_elsewhere_renew_the_products(running, folder, out):
    deck(folder)
    running.round()
    forecasting.set_fix(STORM, "2027-01-25T06:00Z", wind=60)
    assert running.round().written and present_kt(out) == 60
    forecasting.add_place("Mine", -15, 181)
    assert running.round().written
    (out / f"{STORM}.csv").unlink()
    assert running.round().written and not running.round().written


def test_guidance_waits_for_its_storms_first_fix(running, folder, out, caplog):
    caplog.set_level("INFO", "forecasting")
    (folder / "a.dat").write_text(samples.adeck(samples.track(16)[5:]).split("\n", 1)[1])
    assert not running.round().problems and not names(out)
    assert "No storm on the desk is live" in caplog.text
    deck(folder)
    running.round()
    assert set(pd.read_csv(out / f"{STORM}.csv")["method"]) == {"consensus"}


def test_a_renamed_merged_closed_or_removed_storm_leaves_no_product(running, folder, out):
    (folder / "low.csv").write_bytes(samples.csv(samples.track(6, storm="Low", lon=172)).data)
    deck(folder)
    running.round()
    steps = [
        (lambda: forecasting.rename("Low", "SH092027"), {STORM, "SH092027"}),
        (lambda: forecasting.merge("SH092027", STORM, options=ReadOptions(jumps="keep")), {STORM}),
        (lambda: forecasting.close(STORM), set()),
        (lambda: forecasting.reopen(STORM), {STORM}),
        (lambda: forecasting.remove(STORM), set()),
    ]
    assert names(out) == {"Low.csv", f"{STORM}.csv"}
    for act, left in steps:
        act()
        assert not running.round().problems
        assert names(out) == {f"{storm}.csv" for storm in left}


def test_a_line_cut_in_its_wind_waits_and_is_reported_once(running, folder, out, caplog):
    whole = samples.csv(samples.track(6, storm=STORM, wind_kt=80)).data.replace(b".0\n", b"\n")
    (folder / "t.csv").write_bytes(whole[:-2])
    assert running.round().problems.keys() == running.round().problems.keys() == {str(folder / "t.csv")}
    assert len(errors(caplog)) == 1 and not names(out)
    (folder / "t.csv").write_bytes(whole)
    assert not running.round().problems and present_kt(out) == 105


def test_every_cut_of_a_last_line_is_noticed_but_a_whole_one_needs_no_line_break():
    text = samples.adeck(samples.track(3, wind_kt=95))
    start = text.rindex("\n", 0, -1) + 1
    assert all(cut_lines.is_cut(samples.text(text[:end]), ReadOptions()) for end in range(start + 5, len(text) - 1))
    assert not cut_lines.is_cut(samples.text(text[:-1]), ReadOptions())


def test_no_agencys_file_passes_for_cut(real_data):
    paths = [path for path in (real_data / "formats").iterdir() if path.is_file()]
    assert paths and [path.name for path in paths if cut_lines.is_cut(load(path), ReadOptions())] == []


def test_a_growing_file_is_not_read(folder, out, caplog):
    with watching.watcher(folder, out, ExportUnits(), ReadOptions(), "", settle_s=600) as watcher:
        for count in (3, 4, 5):
            deck(folder, count)
            assert not watcher.round().imported
    assert len(errors(caplog)) == 1


def test_a_bad_file_stops_nothing_and_is_tried_again(running, folder, out, caplog, monkeypatch):
    monkeypatch.setattr(problems, "FIRST_RETRY_S", 0)
    (folder / "0.txt").write_text("Dear colleague\n")
    (folder / "1.zip").write_bytes(b"PK\x03\x04 cut")
    deck(folder)
    assert len(running.round().problems) == len(running.round().problems) == len(errors(caplog)) == 2
    assert names(out) == {f"{STORM}.csv"}
    (folder / "0.txt").unlink()
    assert len(running.round().problems) == 1


def test_a_touched_or_moved_file_does_not_come_back_over_an_undo(running, folder):
    path = deck(folder)
    running.round()
    forecasting.undo(int(forecasting.changes()["change"].iloc[0]))
    os.utime(path, (1, 1))
    assert not running.round().imported
    path.rename(folder / "moved.dat")
    assert not running.round().imported and forecasting.live_storms().empty


def test_a_new_file_that_repeats_a_deleted_one_has_the_last_word(running, folder, out):
    os.utime(first := deck(folder), (1, 1))
    running.round()
    first.unlink()
    (folder / "second.dat").write_text(samples.bdeck(samples.track(6, wind_kt=35)))
    running.round()
    deck(folder, name="third.dat")
    assert running.round().written and present_kt(out) == 55


def test_a_restored_desk_gets_back_what_came_since(running, folder, out, tmp_path):
    deck(folder)
    running.round()
    forecasting.back_up(tmp_path / "copy.sqlite")
    later = deck(folder, 7, "later.dat")
    running.round()
    forecasting.restore_backup(tmp_path / "copy.sqlite")
    assert running.round().imported == [later] and present_kt(out) == 60


def test_a_locked_desk_is_waited_out(running, folder, out, home):
    deck(folder)
    running.round()
    with closing(sqlite3.connect(home / "desk.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        deck(folder, 7)
        assert running.round().problems.keys() == {"importing"}
    assert not running.round().problems and present_kt(out) == 60


def test_a_full_disk_leaves_no_old_product_and_is_waited_out(running, folder, out, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(problems, "FIRST_RETRY_S", 0)
    deck(folder)
    running.round()
    deck(folder, 7)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert "No space" in running.round().problems[STORM].problem and not names(out)
    assert not running.round().problems and present_kt(out) == 60


@pytest.mark.parametrize(
    ("owner", "step", "calls"), [(receipts.Receipts, "put", 0), *((Path, "replace", calls) for calls in (1, 2, 3))]
)
def test_a_kill_at_each_step_loses_and_repeats_nothing(once, quick, folder, out, monkeypatch, owner, step, calls):
    def dying(*arguments, real=getattr(owner, step), left=iter(range(calls))):  # noqa: B008
        if next(left, None) is None:
            raise Killed
        return real(*arguments)

    deck(folder)
    once()
    deck(folder, 7)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, step, dying)
        patch.setattr(Path, "unlink", lambda *_, **__: None)  # A killed program tidies nothing.
        once()
    assert not once().problems
    assert (names(out), present_kt(out), len(forecasting.changes())) == ({f"{STORM}.csv"}, 60, 2)


def test_products_inside_the_watched_folder_are_not_read_back(once, quick, folder):
    deck(folder)
    once(folder / "first")
    (folder / "link.csv").symlink_to(folder / "first" / f"{STORM}.csv")
    assert not once(folder / "second").imported and not once(folder / "second").imported
    with pytest.raises(InputError, match="folder of their own"):
        once(folder)


def test_the_users_files_among_the_products_are_left_alone(once, quick, folder, out):
    deck(folder)
    atomic.write_whole(out / f"{STORM}.csv", b"mine")
    assert "left alone" in once().problems[STORM].problem
    forecasting.remove(STORM)
    once()
    assert (out / f"{STORM}.csv").read_bytes() == b"mine"


def test_a_second_watcher_is_refused(running, once, out, tmp_path):
    with pytest.raises(InputError, match="already watching"):
        once(tmp_path / "elsewhere")
    (tmp_path / "other").mkdir()
    with pytest.raises(InputError, match="already writing"):
        forecasting.watch(tmp_path / "other", out, once=True)


def test_file_names_are_safe_and_distinct():
    storms = ["../up", "up", "Zoé", "Zoe", "CON", "a/b", "a b", "台风", "-rf", ".hidden", "x" * 300]
    stems = [product_folder.file_stem(storm) for storm in storms]
    assert len(set(stems)) == len(storms) and "CON" not in stems
    assert all(
        stem.isascii() and stem.replace("-", "").isalnum() and stem[0] != "-" and len(stem) < 50 for stem in stems
    )


def test_a_start_off_the_hour_has_no_adeck(once, folder, out):
    deck(folder)
    once()
    forecasting.set_fix(STORM, "2027-01-25T07:30Z", wind=55, lat=-14.1, lon=-179.8)
    assert not once().problems and names(out) == FILES - {f"{STORM}.dat"}


def test_fetching_keeps_to_the_terms_and_its_interval(served, quick, folder, out, home):
    served.files["jtwc.rss"] = rss("sh0727")
    (stop := threading.Event()).set()
    assert not forecasting.watch(folder, out, fetch=True, stop=stop).problems
    assert f"{STORM}.csv" in names(out) and not (home / "google_terms.txt").exists()
    [mark] = (home / "watch").glob("*.fetched")
    fetched = mark.stat().st_mtime_ns
    forecasting.watch(folder, out, fetch=True, stop=stop)
    assert mark.stat().st_mtime_ns == fetched
    with pytest.raises(InputError, match="at least 10 minutes"):
        forecasting.watch(folder, out, fetch=True, fetch_every_min=1)


def test_feeds_that_give_nothing_hold_up_no_file(once, quick, folder, out):
    deck(folder)
    assert once(fetch=True).problems.keys() == {"fetching"} and names(out)


def test_the_command_gives_the_remedy_and_survives_a_real_kill(folder, out):
    (folder / "dates.csv").write_text("time,lat,lon,wind_kt\n02/03/2027 00:00,-12,80,40\n")
    deck(folder)
    command = [*COMMAND, "watch", folder, "--out", out, "--settle", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            next(line for line in process.stderr if "Imported" in line)
            time.sleep(0.2)
        finally:
            process.kill()
    ended = subprocess.run([*command, "--once"], capture_output=True, text=True, check=False)
    assert ended.returncode == 1 and "--date-order dmy|mdy" in ended.stderr
    assert names(out) == FILES and len(forecasting.changes()) == 1
    assert json.loads((out / f"{STORM}.json").read_text())[0]["present_wind_kt"] == 55


def one_fix(folder, name, lon, hours_ahead=0):
    when = pd.Timestamp.now("UTC").floor("h") + pd.Timedelta(hours=hours_ahead)
    (folder / f"{name}.csv").write_text(f"storm,time,lat,lon,wind_kt\n{name},{when:%Y-%m-%dT%H:%MZ},-15,{lon},50\n")


def test_storms_without_ids_have_different_numbers(folder, out, once, monkeypatch):
    monkeypatch.setattr(watching, "FILE_TYPES", {"atcf": watching.FILE_TYPES["atcf"]})
    one_fix(folder, "Bruno", 70)
    one_fix(folder, "Dan", 170)
    once()
    assert {path.read_text()[:6] for path in out.glob("*.dat")} == {"SH, 80", "SH, 81"}
    assert (out / "Dan.dat").read_text() == forecasting.export("atcf", storm="Dan")


@pytest.mark.parametrize(("hours_ahead", "is_warned"), [(0, False), (22, True)])
def test_a_start_in_the_future_is_warned_of(folder, once, quick, caplog, hours_ahead, is_warned):
    one_fix(folder, "Cora", 120, hours_ahead)
    once()
    assert ("in the future" in caplog.text) == is_warned
