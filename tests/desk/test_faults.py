import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

import forecasting
from forecasting.desk import catalogue
from forecasting.support.errors import InputError
from tests.desk.helpers import kept, killed_after
from tests.samples import WINSTON, csv, track
from tests.serving import COMMAND

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def desk(home):
    forecasting.import_files(track())
    return home / "desk.sqlite"


@pytest.fixture
def season(tmp_path):
    rows = (csv(track(30, f"{2030 + number}-01-01", f"S{number}")).data for number in range(60))
    (path := tmp_path / "season.csv").write_bytes(b"".join(rows))
    return path


def test_a_kill_in_mid_write_loses_only_that_write(desk, season):
    killed_after("cycles.store", f"forecasting.import_files({str(season)!r})")
    assert desk.with_name("desk.sqlite-wal").stat().st_size > 0
    assert kept() == {"A"}


def test_a_full_disk(desk, season):
    limit = f"ulimit -f {desk.stat().st_size // 512 + 8}"
    result = subprocess.run(
        ["sh", "-c", f'{limit}; exec "$@"', "-", *COMMAND, "import", season], capture_output=True, text=True
    )
    assert result.returncode == 1 and "is full" in result.stderr and "Traceback" not in result.stderr
    assert kept() == {"A"}


def test_a_read_only_folder_can_be_read_but_not_written(desk, season):
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is not here to stop that")
    command = ["setpriv", "--bounding-set=-dac_override", *COMMAND] if os.geteuid() == 0 else COMMAND
    desk.chmod(0o444)
    desk.parent.chmod(0o555)
    try:
        refused, served = (
            subprocess.run([*command, *more], capture_output=True, text=True)
            for more in (["import", season], ["tracks"])
        )
    finally:
        desk.parent.chmod(0o755)
    assert refused.returncode == 1 and "read-only" in refused.stderr
    assert len(served.stdout.splitlines()) == 9


def test_a_damaged_desk_is_named_and_left_alone(desk):
    desk.write_bytes(damaged := b"\xff" * 200 + desk.read_bytes()[200:])
    with pytest.raises(InputError, match=r"desk\.sqlite.*damaged"):
        forecasting.import_files(track(storm="B"))
    assert desk.read_bytes() == damaged
    assert len(forecasting.forecast(track())) == 20


def test_a_desk_from_a_newer_version_is_refused(desk):
    with closing(sqlite3.connect(desk)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer Cyclocast"):
        forecasting.import_files(track(storm="B"))


def test_a_bundled_storm_is_forecast_while_the_desk_is_locked(desk, monkeypatch, caplog):
    monkeypatch.setattr(catalogue, "BUNDLED_PATIENCE_S", 0.01)
    with closing(sqlite3.connect(desk, isolation_level=None)) as db:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("BEGIN EXCLUSIVE")
        assert set(forecasting.forecast(storm="Winston")["storm"]) == {WINSTON}
    assert "The desk is locked" in caplog.text
