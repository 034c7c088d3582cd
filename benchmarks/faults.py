"""Kill the command at random moments, and feed it more than its limits: `python -m benchmarks.faults`."""

import gzip
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import typer

import forecasting
from benchmarks.inputs import fixes
from forecasting.desk.database import Desk
from forecasting.support import resources
from tests import samples
from tests.serving import COMMAND


def _contents() -> tuple[int, ...]:
    desk = Desk()
    with desk.reading() as db:
        counts = tuple(
            db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("storms", "observations", "edits")
        )
    with closing(sqlite3.connect(desk.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    return counts


def _killed(work: Callable[[], object], after_s: float | None) -> float:
    """Do the work in a forked copy of this process, so that every moment falls in it and none in start-up."""
    start = time.perf_counter()
    if (child := os.fork()) == 0:
        work()
        os._exit(0)
    if after_s is not None:
        time.sleep(after_s)
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return time.perf_counter() - start


def kill_writes(home: Path, times: int) -> None:
    forecasting.import_files(samples.track())
    original, before, season = (Desk().path.read_bytes(), _contents(), samples.csv(fixes("archive", 0).head(8000)))
    works = {
        "import": lambda: forecasting.import_files(season),
        "save": lambda: forecasting.set_fix("A", "2027-01-26", wind=50, lat=-15, lon=-178),
    }
    for name, work in works.items():
        duration_s, after, seen = _killed(work, None), _contents(), Counter()
        for _ in range(times // len(works)):
            Desk().path.write_bytes(original)
            _killed(work, random.uniform(0, 1.1 * duration_s))
            interrupted = (home / "desk.sqlite-wal").exists()
            seen[{before: "undone" if interrupted else "not begun", after: "complete"}[_contents()]] += 1
            (home / "desk.sqlite-wal").unlink(missing_ok=True)
        Desk().path.write_bytes(original)
        print(f"{name}: the desk was whole after every kill: {dict(seen)}", flush=True)


def kill_training(folder: Path, times: int) -> None:
    model = shutil.copy(resources.DATA / "models/cmtl.npz", folder / "model.npz")
    command = [*COMMAND, "train", "--method", "cliper", "--basin", "SP", "--effort", "0.01", "--out", model]
    for _ in range(times):
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as process:
            time.sleep(random.uniform(0.5, 8))
            os.killpg(process.pid, signal.SIGKILL)
        assert len(forecasting.forecast(samples.track(), model=model)) == 20
    print(f"training: the model opened after each of {times} kills", flush=True)


def limits(folder: Path) -> None:
    row = b"A,2027-01-24T00:00Z,-12.0,176.0,30\n"
    with gzip.open(folder / "bomb.csv.gz", "wb", 1) as bomb:
        bomb.writelines([row * 100_000] * (700 * 10**6 // len(row) // 100_000))
    (folder / "nested.zip").write_bytes(samples.zipped("", {"inner.zip": samples.zipped("", {"a.csv": row}).data}).data)
    (folder / "endless.csv").write_bytes(b"7" * 400 * 10**6)
    for path in (folder / "bomb.csv.gz", folder / "nested.zip", folder / "endless.csv", Path("/dev/zero")):
        start = time.perf_counter()
        result = subprocess.run(
            [*COMMAND, "forecast", path],
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
        )
        assert result.returncode == 1 and path.name in result.stderr and "Traceback" not in result.stderr, result.stderr
        print(
            f"refused in {time.perf_counter() - start:.1f} s under 2 GB: "
            f"{result.stderr.strip().replace(str(folder), '')}"
        )


def main(kills: int = 100, training_kills: int = 4) -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["CYCLOCAST_HOME"] = name
        kill_writes(Path(name), kills)
        kill_training(Path(name), training_kills)
        limits(Path(name))


if __name__ == "__main__":
    typer.run(main)
