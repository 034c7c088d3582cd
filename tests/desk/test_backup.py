import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import forecasting
from forecasting.desk.database import Desk
from forecasting.support.errors import InputError
from forecasting.threats import own_places
from tests.desk.helpers import dump, kept, killed_after, save
from tests.samples import csv, track
from tests.serving import COMMAND


@pytest.fixture
def backup(tmp_path):
    """Of storm A. The desk has since gained B."""
    save(track())
    path = forecasting.back_up(tmp_path / "backup.sqlite")
    save(track(storm="B", lon=60))
    return path


def test_a_second_backup_replaces_the_first(backup):
    assert subprocess.run([*COMMAND, "backup", backup], capture_output=True).returncode == 0
    before = dump()
    forecasting.remove("A")
    forecasting.restore_backup(backup)
    assert dump() == before


def test_a_backup_made_during_a_write_holds_what_was_committed(backup):
    before = dump()
    with Desk().writing() as db:
        db.execute("DELETE FROM observations")
        forecasting.back_up(backup)
    forecasting.restore_backup(backup)
    assert dump() == before


def test_a_restore_can_be_taken_back(backup):
    replaced = forecasting.restore_backup(backup)
    assert kept() == {"A"}
    forecasting.restore_backup(replaced)
    assert kept() == {"A", "B"}


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_restore_after_a_kill_in_mid_write(backup, tmp_path):
    (table := tmp_path / "more.csv").write_bytes(csv(track(storm="C", lon=100)).data)
    killed_after("cycles.store", f"forecasting.import_files({str(table)!r})")
    forecasting.restore_backup(backup)
    assert kept() == {"A"}
    with Desk().reading() as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


@pytest.mark.parametrize("start", [0, 20480])
def test_a_restore_onto_a_damaged_desk_keeps_that_aside(backup, start):
    sound = Desk().path.read_bytes()
    Desk().path.write_bytes(damaged := sound[:start] + b"\xff" * 4096 + sound[start + 4096 :])
    with pytest.raises(InputError, match="damaged"):
        forecasting.back_up(backup)
    assert forecasting.restore_backup(backup).read_bytes() == damaged
    assert kept() == {"A"}


@pytest.mark.parametrize("kind", ["text", "database", "cut short"])
def test_a_file_that_is_no_desk_is_neither_restored_nor_overwritten(backup, tmp_path, kind):
    path, before = tmp_path / "other", dump()
    if kind == "database":
        with closing(sqlite3.connect(path)) as db:
            db.executescript("CREATE TABLE storms (storm); PRAGMA user_version = 1")
    else:
        path.write_bytes(csv(track()).data if kind == "text" else backup.read_bytes()[:10000])
    content = path.read_bytes()
    for call in (forecasting.restore_backup, forecasting.back_up):
        with pytest.raises(InputError, match="not a Cyclocast desk"):
            call(path)
    assert (dump(), path.read_bytes()) == (before, content)


def test_a_path_that_ends_in_a_slash_is_a_folder(backup, tmp_path):
    assert forecasting.back_up(f"{tmp_path}/copies/").parent == tmp_path / "copies"


def place_names():
    return list(own_places.read().table["place"])


def test_a_restore_on_a_new_machine_brings_the_offices_files_but_no_secret(home, tmp_path, monkeypatch):
    save(track())
    forecasting.add_place("Rig", -13.6, 83.2)
    for name in ("aids.csv", "sources.toml", "secrets.toml"):
        (home / name).write_bytes(f"# {name} \xe9\r\n".encode("latin-1"))
    before, path = dump(), forecasting.back_up(tmp_path / "backup.sqlite")
    assert b"secrets.toml" not in path.read_bytes()
    monkeypatch.setenv("CYCLOCAST_HOME", str(new_home := tmp_path / "new"))
    assert forecasting.restore_backup(path) is None
    assert dump() == before and place_names() == ["Rig"]
    for name in ("aids.csv", "sources.toml"):
        assert (new_home / name).read_bytes() == (home / name).read_bytes()


def test_places_that_a_restore_replaces_are_kept_and_come_back_with_their_desk(backup, home):
    forecasting.add_place("Rig", -13.6, 83.2)
    forecasting.back_up(backup)
    forecasting.add_place("Mine", -22.3, 166.9)
    replaced = forecasting.restore_backup(backup)
    forecasting.restore_backup(backup)
    [kept_places] = home.glob("places-before-restore*.csv")
    assert place_names() == ["Rig"] and b"Mine" in kept_places.read_bytes()
    forecasting.restore_backup(replaced)
    assert place_names() == ["Rig", "Mine"]


def test_a_backup_of_format_1_restores_and_leaves_the_places_alone():
    forecasting.add_place("Rig", -13.6, 83.2)
    forecasting.restore_backup(Path(__file__).parents[1] / "fixtures/desk-1.sqlite")
    assert "SH072027" in kept() and place_names() == ["Rig"]
