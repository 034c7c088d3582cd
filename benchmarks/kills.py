"""Kill a write, `watch` and an upgrade of the desk at random moments, and check what each leaves."""

import os
import random
import shutil
import signal
import sqlite3
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import forecasting
from benchmarks.inputs import fixes
from benchmarks.watcher import expected_products, products_in
from forecasting.desk.database import Desk
from forecasting.desk.layout import FORMAT_VERSION
from forecasting.support import resources
from tests import samples

Work = Callable[[], object]
_OVERRUN = 1.1
"""Kills are spread over a little more than the work's time, so that some fall at its very end."""
_CLOCK_COLUMNS = ("key", "saved_at")
"""They follow the clock, so they differ between two runs of the same work."""


def _fork(work: Work, delay_s: float = 0) -> int:
    """Begin the work in a copy of this process, so that no kill is spent on start-up. Gives the copy's id."""
    if child := os.fork():
        return child
    try:
        time.sleep(delay_s)
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def _join(child: int) -> None:
    exit_code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert exit_code in (0, -signal.SIGKILL), "the work failed of itself"


def _kill(child: int, after_s: float) -> None:
    time.sleep(after_s)
    os.kill(child, signal.SIGKILL)
    _join(child)


def _duration_s(work: Work) -> float:
    start_s = time.perf_counter()
    _join(_fork(work))
    return time.perf_counter() - start_s


def _moments_s(duration_s: float, kills: int) -> Iterator[float]:
    """One at random in each equal part of the work, so that a few kills still reach all of it."""
    part_s = _OVERRUN * duration_s / kills
    return (part_s * (part + random.random()) for part in range(kills))


def _rows(db: sqlite3.Connection, table: str) -> Counter[tuple[object, ...]]:
    columns = [f'"{name}"' for _, name, *_ in db.execute(f"PRAGMA table_info({table})") if name not in _CLOCK_COLUMNS]
    return Counter(db.execute(f"SELECT {', '.join(columns)} FROM {table}"))


@dataclass(frozen=True)
class Contents:
    """All that a desk's file holds, read without Cyclocast, which would upgrade it."""

    version: int
    tables: dict[str, Counter[tuple[object, ...]]]

    @staticmethod
    def of(path: Path) -> "Contents":
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",), f"{path.name} is damaged"
            [version] = db.execute("PRAGMA user_version").fetchone()
            names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            return Contents(version, {name: _rows(db, name) for [name] in names})


def _copy_afresh(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)


def _was_left_open() -> bool:
    return any(Path(f"{Desk().path}-{log}").exists() for log in ("wal", "journal"))


def _outcome(before: Contents, after: Contents) -> str:
    """Of killed work, which must have done all or nothing."""
    was_open = _was_left_open()
    left = Contents.of(Desk().path)
    assert left in (before, after), "the kill left half of a change on the desk"
    if left == after:
        return "complete"
    return "killed with the desk open" if was_open else "not begun"


def _kill_write(work: Work, original: Path, kills: int) -> Counter[str]:
    _copy_afresh(original, resources.home())
    before = Contents.of(Desk().path)
    duration_s = _duration_s(work)
    after = Contents.of(Desk().path)
    assert after != before, "the work changes nothing"
    outcomes: Counter[str] = Counter()
    for moment_s in _moments_s(duration_s, kills):
        _copy_afresh(original, resources.home())
        _kill(_fork(work), moment_s)
        outcomes[_outcome(before, after)] += 1
    return outcomes


def kill_writes(scratch: Path, kills: int) -> None:
    forecasting.import_files(samples.track())
    original = shutil.copytree(resources.home(), scratch / "original")
    season = samples.csv(fixes("archive", 0).head(8000))
    works = {
        "import": partial(forecasting.import_files, season),
        "save": partial(forecasting.set_fix, "A", "2027-01-26", wind=70, lat=-15, lon=-178),
    }
    for name, work in works.items():
        outcomes = _kill_write(work, original, kills)
        print(f"{name}: the desk was whole after every kill: {dict(outcomes)}", flush=True)


@dataclass(frozen=True)
class WatchedFolder:
    """Two storms have products, and a new fix of each is waiting."""

    scratch: Path

    @property
    def out(self) -> Path:
        return self.scratch / "products"

    def watch_once(self) -> None:
        problems = forecasting.watch(self.scratch / "in", self.out, once=True, settle_s=0).problems
        assert not problems, problems

    def _drop_tracks(self, fix_count: int) -> None:
        for storm, lon in (("A", 176.0), ("B", 80.0)):
            samples.track(fix_count, storm=storm, lon=lon).to_csv(self.scratch / "in" / f"{storm}.csv", index=False)

    def prepare(self) -> None:
        (self.scratch / "in").mkdir()
        self._drop_tracks(7)
        self.watch_once()
        self._drop_tracks(8)
        for folder in (resources.home(), self.out):
            shutil.copytree(folder, self.scratch / "original" / folder.name)

    def reset(self) -> None:
        for folder in (resources.home(), self.out):
            _copy_afresh(self.scratch / "original" / folder.name, folder)


def _count_renewed(out: Path, old: dict[str, str], new: dict[str, str]) -> int:
    """Whoever reads the folder after a kill must find each product whole, whether old or new."""
    left = products_in(out)
    for name in new:
        assert left.get(name) in (old[name], new[name]), f"{name} is missing or cut short"
    return sum(left[name] == new[name] for name in new)


def kill_watch(scratch: Path, kills: int) -> None:
    folder = WatchedFolder(scratch)
    folder.prepare()
    old = products_in(folder.out)
    duration_s = _duration_s(folder.watch_once)
    after, new = Contents.of(Desk().path), expected_products()
    assert len(new) == 10 and all(old[name] != new[name] for name in new), "the new fixes do not renew every product"
    renewed: Counter[int] = Counter()
    for moment_s in _moments_s(duration_s, kills):
        folder.reset()
        _kill(_fork(folder.watch_once), moment_s)
        renewed[_count_renewed(folder.out, old, new)] += 1
        folder.watch_once()
        assert Contents.of(Desk().path) == after, "after a restart, a file is missing from the desk or is on it twice"
        assert products_in(folder.out) == new, "after a restart, the products differ from the command's"
    print(
        f"watch: a restart finished the work after every kill. Kills by products renewed: {dict(renewed)}", flush=True
    )


def _put_old_desk(old_desk: Path) -> None:
    shutil.rmtree(resources.home(), ignore_errors=True)
    resources.home().mkdir()
    shutil.copy(old_desk, Desk().path)


def _check_one_copy_is_kept(before: Contents) -> None:
    names = sorted(path.name for path in resources.home().iterdir())
    assert names == ["desk-format-1.sqlite", "desk.sqlite"], f"the upgrade left {names}"
    assert Contents.of(resources.home() / names[0]) == before, "the copy differs from the old desk"


def _rehearse_upgrade(old_desk: Path) -> tuple[Contents, Contents, float]:
    """The desk before and after an upgrade that nothing disturbs, and the seconds that one takes."""
    _put_old_desk(old_desk)
    before = Contents.of(Desk().path)
    forecasting.changes()
    after = Contents.of(Desk().path)
    assert (before.version, after.version) == (1, FORMAT_VERSION), f"{old_desk} was not upgraded from format 1"
    _put_old_desk(old_desk)
    return before, after, _duration_s(forecasting.changes)


def kill_upgrade(old_desk: Path, kills: int) -> None:
    before, after, duration_s = _rehearse_upgrade(old_desk)
    outcomes: Counter[str] = Counter()
    for moment_s in _moments_s(duration_s, kills):
        _put_old_desk(old_desk)
        _kill(_fork(forecasting.changes), moment_s)
        outcomes[_outcome(before, after)] += 1
        forecasting.changes()
        assert Contents.of(Desk().path) == after, "the second upgrade gave another desk"
        _check_one_copy_is_kept(before)
    print(f"upgrade: the next to open the desk finished it after every kill: {dict(outcomes)}", flush=True)


def _read_whole_desk(storms: set[str]) -> None:
    assert storms <= set(forecasting.storms()["storm"]), "a reader saw a desk that lacked storms"


def _check_upgraded_once(after: Contents, newcomers: set[str]) -> None:
    assert (forecasting.changes()["kind"] == "upgrade").sum() == 1, "the desk was upgraded twice"
    assert newcomers <= set(forecasting.storms()["storm"]), "a save that met the upgrade was lost"
    left = Contents.of(Desk().path)
    for table in ("observations", "edits", "guidance", "ledger"):
        assert after.tables[table] <= left.tables[table], f"rows of {table} were lost"


def open_during_upgrade(old_desk: Path, rounds: int) -> None:
    """Two readers and two writers come while the desk is upgraded. In every other round, the upgrader is killed."""
    before, after, duration_s = _rehearse_upgrade(old_desk)
    read = partial(_read_whole_desk, set(forecasting.storms()["storm"]))
    newcomers = {name: samples.track(start="2035-01-24", storm=name, lon=lon) for name, lon in (("P", 60), ("Q", 90))}
    others = [read, read, *(partial(forecasting.import_files, track) for track in newcomers.values())]
    for number, moment_s in enumerate(_moments_s(duration_s, rounds)):
        _put_old_desk(old_desk)
        upgrader = _fork(forecasting.changes)
        children = [_fork(work, random.uniform(0, duration_s)) for work in others]
        if number % 2:
            _kill(upgrader, moment_s)
        else:
            _join(upgrader)
        for child in children:
            _join(child)
        _check_upgraded_once(after, set(newcomers))
        _check_one_copy_is_kept(before)
    print(f"upgrade: {len(others)} others read and saved meanwhile, in each of {rounds} rounds", flush=True)
