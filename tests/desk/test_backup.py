import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

import forecasting
from forecasting.desk.database import Desk
from forecasting.support.errors import InputError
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
