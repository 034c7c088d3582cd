"""Replay a season through `cyclocast watch`, cycle by cycle, with the dashboard open and kills at random.

    python -m benchmarks.replay FOLDER [--first N] [--cycles N] [--kill-chance P] [--no-dashboard]

FOLDER holds `observed.csv` and the season's a-decks, named `*_sh*.txt`. It exits with 1 unless every product equals
the command's, none is made for a dead storm, each file is imported once, and the time per cycle does not grow.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

import forecasting
from benchmarks.watcher import WatchProcess, expected_products, wait_for
from forecasting.api.watching import POLL_S
from tests import serving

DEAD_AFTER = pd.Timedelta(hours=24)
MOST_GROWTH = 1.5
"""Of the median time in the last third of the replay over that in the first."""


@dataclass(frozen=True)
class CycleFiles:
    time: pd.Timestamp
    files: dict[str, str]
    """Each active storm's track so far, under the same name every time, and this cycle's runs."""
    last_fix: pd.Series
    """By storm."""

    @property
    def active_storms(self) -> set[str]:
        return set(self.last_fix.index[self.last_fix == self.time])


def cycles(data: Path) -> Iterator[CycleFiles]:
    observed = pd.read_csv(data / "observed.csv", parse_dates=["time"])
    runs: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for deck in sorted(data.glob("*_sh*.txt")):
        for line in deck.read_text().splitlines():
            start = line.split(",")[2].strip()
            runs[start][f"guidance/{deck.name.partition('_')[0]}_{start}.dat"] += f"{line}\n"
    for now, fixes in observed.groupby("time"):
        known = observed[observed["time"] <= now]
        tracks = {f"{storm}.csv": known[known["storm"] == storm].to_csv(index=False) for storm in fixes["storm"]}
        yield CycleFiles(now, runs[f"{now:%Y%m%d%H}"] | tracks, known.groupby("storm")["time"].max())


@dataclass
class Replay:
    watcher: WatchProcess
    kill_chance: float
    rng: random.Random
    dropped: int = 0
    kills: int = 0
    compared: int = 0
    is_warm: bool = False
    """Whether the watcher has done a cycle since it started."""
    cpu_s: list[float] = field(default_factory=list)
    """The watcher's, for each storm with a new fix, in the cycles that had no kill."""

    def _drop(self, files: dict[str, str]) -> None:
        (self.watcher.folder / "guidance").mkdir(exist_ok=True)
        for name, text in self.rng.sample(sorted(files.items()), len(files)):
            (self.watcher.folder / name).write_text(text)
        self.dropped += len(files)

    def _kill_at_work(self, imports_before: int) -> None:
        """Soon after this cycle's first import, so that the kill falls among imports and writes."""
        wait_for(lambda: self.watcher.imports() > imports_before, "the watcher imported nothing")
        time.sleep(self.rng.uniform(0, POLL_S / 2))
        self.watcher.kill()
        self.kills += 1
        self.watcher.start()
        self.is_warm = False

    def _check(self, cycle: CycleFiles, began_s: float) -> None:
        wait_for(lambda: len(forecasting.changes()) == self.dropped, f"{cycle.time}: not one import for each file")
        missing = cycle.active_storms - set(forecasting.live_storms()["storm"])
        assert not missing, f"{cycle.time}: {missing} have a new fix but are not live"
        expected = expected_products()
        wait_for(lambda: self.watcher.holds(expected), f"{cycle.time}: the products differ from the command's")
        self.compared += len(expected)
        for path in (self.watcher.out / name for name in expected):
            is_dead = cycle.time - cycle.last_fix[path.stem] > DEAD_AFTER
            assert not (is_dead and path.stat().st_mtime > began_s), f"{cycle.time}: {path.name} is of a dead storm"

    def play(self, cycle: CycleFiles) -> None:
        began_s = time.time()
        cpu_before_s, imports_before = self.watcher.cpu_s(), self.watcher.imports()
        self._drop(cycle.files)
        if self.rng.random() < self.kill_chance:
            self._kill_at_work(imports_before)
        self._check(cycle, began_s)
        if self.is_warm:
            self.cpu_s.append((self.watcher.cpu_s() - cpu_before_s) / len(cycle.active_storms))
        self.is_warm = True


@contextmanager
def open_dashboard(home: Path) -> Iterator[Callable[[], None]]:
    """Gives a function that reloads the page, and fails if it shows an exception."""
    from tests.browsing import chromium, expect, visit

    port = serving.free_port()
    with serving.dashboard(home, port), chromium() as browser, visit(browser, f"http://127.0.0.1:{port}") as page:

        def look() -> None:
            expect(page.get_by_test_id("stException")).to_have_count(0)
            page.goto(f"http://127.0.0.1:{port}")

        yield look


def report(replay: Replay, played: int) -> None:
    print(f"{played} cycles, {replay.dropped} files, {replay.kills} kills, {replay.compared} products compared.")
    if (third := len(replay.cpu_s) // 3) < 3:
        print("Too few cycles ran without a kill to compare their times.")
        return
    early_s, late_s = statistics.median(replay.cpu_s[:third]), statistics.median(replay.cpu_s[-third:])
    print(f"CPU time for a storm's cycle: {early_s:.2f} s in the first third, and {late_s:.2f} s in the last.")
    assert late_s <= MOST_GROWTH * early_s, "the time per cycle grows"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--first", type=int, default=0, help="how many cycles to skip")
    parser.add_argument("--cycles", type=int, help="how many to play (otherwise all)")
    parser.add_argument("--kill-chance", type=float, default=0.1, help="in each cycle")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-dashboard", action="store_true")
    return parser.parse_args()


def main() -> None:
    given = arguments()
    chosen = list(cycles(given.data))[given.first :][: given.cycles]
    with tempfile.TemporaryDirectory() as root, ExitStack() as running:
        home = Path(root, "home")
        os.environ["CYCLOCAST_HOME"] = str(home)
        look = (lambda: None) if given.no_dashboard else running.enter_context(open_dashboard(home))
        watcher = WatchProcess(Path(root))
        running.callback(lambda: print(*watcher.errors(), sep="\n"))
        running.callback(watcher.kill)
        replay = Replay(watcher, given.kill_chance, random.Random(given.seed))
        for cycle in chosen:
            replay.play(cycle)
            look()
            print(f"{cycle.time:%Y-%m-%d %HZ}: {len(cycle.files)} files, {replay.kills} kills so far", flush=True)
        report(replay, len(chosen))


if __name__ == "__main__":
    main()
