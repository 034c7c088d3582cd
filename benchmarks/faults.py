"""Kill Cyclocast at random moments, and feed it more than its limits: `python -m benchmarks.faults`."""

import gzip
import logging
import os
import random
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import typer

import forecasting
from benchmarks import kills
from forecasting.support import resources
from tests import samples
from tests.serving import COMMAND

OLD_DESK = Path(samples.__file__).with_name("fixtures") / "desk-1-busy.sqlite"
MEMORY_CAP_BYTES = 2**31


def kill_training(folder: Path, times: int) -> None:
    model = shutil.copy(resources.DATA / "models/cmtl.npz", folder / "model.npz")
    command = [*COMMAND, "train", "--method", "cliper", "--basin", "SP", "--effort", "0.01", "--out", model]
    for _ in range(times):
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as process:
            time.sleep(random.uniform(0.5, 8))
            os.killpg(process.pid, signal.SIGKILL)
        assert len(forecasting.forecast(samples.track(), model=model)) == 20
    print(f"training: the model opened after each of {times} kills", flush=True)


def _oversized_files(folder: Path) -> list[Path]:
    bomb, nested, endless = folder / "bomb.csv.gz", folder / "nested.zip", folder / "endless.csv"
    row = b"A,2027-01-24T00:00Z,-12.0,176.0,30\n"
    block = row * 100_000
    with gzip.open(bomb, "wb", 1) as stream:
        stream.writelines([block] * (700 * 10**6 // len(block)))
    inner = samples.zipped("", {"a.csv": row})
    nested.write_bytes(samples.zipped("", {"inner.zip": inner.data}).data)
    endless.write_bytes(b"7" * 400 * 10**6)
    return [bomb, nested, endless, Path("/dev/zero")]


def _cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))


def exceed_limits(folder: Path) -> None:
    for path in _oversized_files(folder):
        start_s = time.perf_counter()
        result = subprocess.run([*COMMAND, "forecast", path], capture_output=True, text=True, preexec_fn=_cap_memory)
        assert result.returncode == 1 and path.name in result.stderr and "Traceback" not in result.stderr, result.stderr
        message = result.stderr.strip().replace(str(folder), "")
        print(f"refused in {time.perf_counter() - start_s:.1f} s under 2 GB: {message}", flush=True)


def _in_new_home(trial: Callable[[Path], None]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CYCLOCAST_HOME"] = str(Path(scratch, "home"))
        trial(Path(scratch))


def main(
    write_kills: int = 50,
    watch_kills: int = 20,
    upgrade_kills: int = 50,
    crowded_upgrades: int = 20,
    training_kills: int = 4,
    limits: bool = True,
    old_desk: Path = OLD_DESK,
) -> None:
    """A count of 0 leaves that trial out. The old desk is any of format 1; only copies of it are upgraded."""
    logging.disable(logging.WARNING)
    if write_kills:
        _in_new_home(lambda scratch: kills.kill_writes(scratch, write_kills))
    if watch_kills:
        _in_new_home(lambda scratch: kills.kill_watch(scratch, watch_kills))
    if upgrade_kills:
        _in_new_home(lambda _: kills.kill_upgrade(old_desk, upgrade_kills))
    if crowded_upgrades:
        _in_new_home(lambda _: kills.open_during_upgrade(old_desk, crowded_upgrades))
    if training_kills:
        _in_new_home(lambda scratch: kill_training(scratch, training_kills))
    if limits:
        _in_new_home(exceed_limits)


if __name__ == "__main__":
    typer.run(main)
