"""Replay a season through `cyclocast watch`, cycle by cycle, with the dashboard open and kills at random.

    python -m benchmarks.replay FOLDER [--first N] [--cycles N] [--kill-chance P] [--no-dashboard]

FOLDER holds `observed.csv` and the season's a-decks, named `*_sh*.txt`. It exits with 1 unless every product equals
the command's, none is made for a dead storm, each file is imported once, and the time per cycle does not grow.
"""

import argparse
import io
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import psutil

import forecasting
from forecasting import cli
from forecasting.api.watching import OUT_LOCK, POLL_S
from forecasting.watching.shelf import MANIFEST
from tests import serving

COMMANDS = {
    ".csv": ("forecast", "csv"),
    ".json": ("forecast", "json"),
    ".dat": ("forecast", "atcf"),
    ".html": ("forecast", "briefing"),
    ".geojson": ("places", "geojson"),
}
DEAD_AFTER = pd.Timedelta(hours=24)
PATIENCE_S = 180
MOST_GROWTH = 1.5
"""Of the median time in the last third of the replay over that in the first."""
_PASSING = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d+ (h|days|years) ago")
"""A briefing's random chart ids, and the age of its fix."""


@dataclass(frozen=True)
class Cycle:
    time: pd.Timestamp
    files: dict[str, str]
    """Each active storm's track so far, under the same name every time, and this cycle's runs."""
    last_fix: pd.Series
    """By storm."""


def cycles(data: Path) -> Iterator[Cycle]:
    observed = pd.read_csv(data / "observed.csv", parse_dates=["time"])
    runs: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for deck in sorted(data.glob("*_sh*.txt")):
        for line in deck.read_text().splitlines():
            start = line.split(",")[2].strip()
            runs[start][f"guidance/{deck.name.partition('_')[0]}_{start}.dat"] += f"{line}\n"
    for now, fixes in observed.groupby("time"):
        known = observed[observed["time"] <= now]
        tracks = {f"{storm}.csv": known[known["storm"] == storm].to_csv(index=False) for storm in fixes["storm"]}
        yield Cycle(now, runs[f"{now:%Y%m%d%H}"] | tracks, known.groupby("storm")["time"].max())


def printed(storm: str, command: str, form: str) -> str:
    output = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with redirect_stdout(output), redirect_stderr(io.StringIO()):
        cli.build(command)([command, "--storm", storm, "--format", form], standalone_mode=False)
    return _PASSING.sub("", output.buffer.getvalue().decode())


def wait_for(is_done: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not is_done():
        if time.monotonic() > deadline:
            raise SystemExit(f"FAILED: {what}.")
        time.sleep(0.2)


@dataclass
class Replay:
    root: Path
    kill_chance: float
    rng: random.Random
    dropped: int = 0
    kills: int = 0
    compared: int = 0
    cpu_s: list[float] = field(default_factory=list)
    """The watcher's, for each storm with a new fix, in the cycles that had no kill."""

    def __post_init__(self) -> None:
        self.folder, self.out, self.log = self.root / "in", self.root / "in" / "products", self.root / "watch.log"
        (self.folder / "guidance").mkdir(parents=True)
        self._start()

    def _start(self) -> None:
        command = [*serving.COMMAND, "watch", self.folder, "--out", self.out, "--settle", "0.5"]
        with self.log.open("a") as log:
            self.process = psutil.Popen(command, stdin=subprocess.DEVNULL, stderr=log)
        self.is_warm = False

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def _used_s(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def _products(self) -> dict[str, Path]:
        return {path.name: path for path in self.out.iterdir() if path.name not in (MANIFEST, OUT_LOCK)}

    def _holds(self, expected: dict[str, str]) -> bool:
        found = self._products()
        try:
            texts = (_PASSING.sub("", found[name].read_text("utf-8")) for name in expected)
            return found.keys() == expected.keys() and all(map(str.__eq__, texts, expected.values()))
        except FileNotFoundError:
            return False

    def _drop(self, files: dict[str, str]) -> None:
        for name, text in self.rng.sample(sorted(files.items()), len(files)):
            (self.folder / name).write_text(text)
        self.dropped += len(files)

    def _kill_at_work(self, lines_before: int) -> None:
        """Soon after this cycle's first import, so that the kill falls among imports and writes."""
        wait_for(lambda: self.log.read_text().count("Imported") > lines_before, "the watcher imported nothing")
        time.sleep(self.rng.uniform(0, POLL_S / 2))
        self.kill()
        self.kills += 1
        self._start()

    def _check(self, cycle: Cycle, began_s: float) -> None:
        wait_for(lambda: len(forecasting.changes()) == self.dropped, f"{cycle.time}: not one import for each file")
        live = set(forecasting.live_storms()["storm"])
        if missing := set(cycle.last_fix.index[cycle.last_fix == cycle.time]) - live:
            raise SystemExit(f"FAILED: {cycle.time}: {missing} have a new fix but are not live.")
        expected = {storm + end: printed(storm, *command) for storm in live for end, command in COMMANDS.items()}
        wait_for(lambda: self._holds(expected), f"{cycle.time}: the products differ from the command's")
        self.compared += len(expected)
        for name, path in self._products().items():
            if cycle.time - cycle.last_fix[path.stem] > DEAD_AFTER and path.stat().st_mtime > began_s:
                raise SystemExit(f"FAILED: {cycle.time}: {name} was made for a dead storm.")

    def play(self, cycle: Cycle) -> None:
        began_s, used_s, imports = time.time(), self._used_s(), self.log.read_text().count("Imported")
        self._drop(cycle.files)
        if self.rng.random() < self.kill_chance:
            self._kill_at_work(imports)
        self._check(cycle, began_s)
        if self.is_warm:
            self.cpu_s.append((self._used_s() - used_s) / (cycle.last_fix == cycle.time).sum())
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
    if late_s > MOST_GROWTH * early_s:
        raise SystemExit("FAILED: the time per cycle grows.")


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
        os.environ["CYCLOCAST_HOME"] = str(home := Path(root, "home"))
        look = (lambda: None) if given.no_dashboard else running.enter_context(open_dashboard(home))
        replay = Replay(Path(root), given.kill_chance, random.Random(given.seed))
        running.callback(lambda: print(*re.findall(".*Error.*\n", replay.log.read_text()), sep="", end=""))
        running.callback(replay.kill)
        for cycle in chosen:
            replay.play(cycle)
            look()
            print(f"{cycle.time:%Y-%m-%d %HZ}: {len(cycle.files)} files, {replay.kills} kills so far", flush=True)
        report(replay, len(chosen))


if __name__ == "__main__":
    main()
