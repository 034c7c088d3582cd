"""Measuring time and peak memory. What is measured for its memory runs in a process of its own."""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

IMPORT_PANDAS, THROUGH_PANDAS = "import pandas", "read_csv and to_csv"
# A process inherits its parent's peak memory, so a small one must stand between it and ours.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.executable, [sys.executable, *sys.argv[1:]], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1000, usage.ru_utime + usage.ru_stime, file=sys.stderr)
sys.exit(bool(status))
"""
_TIMED = """
import logging, time
logging.disable()
{setup}
timings, began = [], time.perf_counter()
for _ in range({repeats}):
    start, used = time.perf_counter(), time.process_time()
    {statement}
    timings.append((time.perf_counter() - start, time.process_time() - used))
    if time.perf_counter() - began > 5:
        break
print(*min(timings))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = float("nan")
    processor_s: float = float("nan")
    """Of all threads. Other work on the machine changes it far less than it does `seconds`."""


@dataclass(frozen=True)
class Result:
    feature: str
    interface: str
    size: str
    ours: Cost
    peer: str
    theirs: Cost

    def row(self) -> dict[str, object]:
        return {
            "feature": self.feature,
            "interface": self.interface,
            "size": self.size,
            "seconds": round(self.ours.seconds, 4),
            "processor_s": round(self.ours.processor_s, 4),
            "megabytes": round(self.ours.megabytes, 0),
            "peer": self.peer,
            "time_ratio": round(self.ours.seconds / self.theirs.seconds, 2),
            "memory_ratio": round(self.ours.megabytes / self.theirs.megabytes, 2),
        }


def _run(arguments: list[str], output: int) -> tuple[Cost, bytes]:
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *arguments]
    done = subprocess.run(launch, stdout=output, stderr=subprocess.PIPE)
    if done.returncode:
        raise RuntimeError(f"{arguments} failed:\n{done.stderr.decode()}")
    last_line = done.stderr.splitlines()[-1]
    return Cost(*map(float, last_line.split())), done.stdout


def program(*arguments: str | Path, repeats: int = 1) -> Cost:
    """Python with these arguments, start-up included; the best of so many runs."""
    costs = [_run(list(map(str, arguments)), subprocess.DEVNULL)[0] for _ in range(repeats)]
    return min(costs, key=lambda cost: cost.seconds)


def command(*arguments: str | Path, repeats: int = 1) -> Cost:
    return program("-m", "forecasting", *arguments, repeats=repeats)


def python(statement: str, setup: str = "", repeats: int = 4) -> Cost:
    """One statement, after its imports and set-up; the best of so many runs, or of those begun within 5 s."""
    setup = f"import pandas as pd, bs4, forecasting.api.forecasts, forecasting.api.skill\n{setup}"
    cost, printed = _run(["-c", _TIMED.format(setup=setup, statement=statement, repeats=repeats)], subprocess.PIPE)
    seconds, processor_s = map(float, printed.splitlines()[-1].split())
    return Cost(seconds, cost.megabytes, processor_s)


def processor_s(work: Callable[[], object]) -> float:
    """Processor time in this process, all threads counted; the best of five."""
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=5))


def import_pandas() -> Cost:
    return program("-c", "import pandas", repeats=5)


def through_pandas(path: str | Path) -> Cost:
    return program("-c", f"import pandas as pd; print(pd.read_csv({str(path)!r}).to_csv())")
