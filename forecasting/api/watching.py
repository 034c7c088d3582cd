"""Hands-off running: import what lands in a folder, and keep each live storm's products up to date."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

import pandas as pd

from forecasting.api import google_terms
from forecasting.api.fetching import download
from forecasting.api.preparing import prepare
from forecasting.api.products import product
from forecasting.api.tracks import log
from forecasting.desk import live
from forecasting.desk.database import Desk
from forecasting.products.formats import FILE_TYPES
from forecasting.products.units import ExportUnits
from forecasting.reading.files import digest_of
from forecasting.reading.options import ReadOptions
from forecasting.support import atomic, resources
from forecasting.support.errors import InputError
from forecasting.support.user import LOGIN_NAME
from forecasting.support.wording import iso
from forecasting.watching import outbox
from forecasting.watching.arrivals import Settling
from forecasting.watching.inbox import Inbox, still_growing
from forecasting.watching.outbox import Outbox
from forecasting.watching.problems import Problems
from forecasting.watching.product_folder import MANIFEST, ProductFolder
from forecasting.watching.receipts import Receipts

POLL_S = 2.0
SETTLE_S = 2.0
FETCH_EVERY_MIN = 30
LEAST_FETCH_MIN = 10
PATIENCE_S = 5.0
"""How long one round waits for a locked desk."""
FETCHED = "active"
OUT_LOCK = ".cyclocast-watch.lock"


@dataclass(frozen=True)
class Round:
    """What one look at the folder, the feeds and the desk came to."""

    imported: list[Path]
    written: list[Path]
    problems: dict[str, InputError]
    """All that still stand: by file, by storm, or under "importing", "fetching" or "writing"."""


def _texts(storm: str, units: ExportUnits) -> dict[str, str]:
    """By extension. A start without a position has no GeoJSON, and one off the hour has no a-deck."""
    prepared = prepare(storm=storm)
    made = prepared.predict()
    [fix] = made.starts.fixes.itertuples()
    if live.is_in_future(fix.time, pd.Timestamp.now("UTC")):
        log.warning(
            "%s starts from %s, which is in the future. If the date is wrong, remove that fix.", storm, iso(fix.time)
        )
    texts = {}
    for form, file_type in FILE_TYPES.items():
        try:
            texts[file_type.extension] = product(made, prepared.tracks, form, units)
        except InputError as error:
            log.warning("%s has no %s file. %s", storm, file_type.extension, error.problem)
    return texts


@dataclass
class Watcher:
    """Its stages fail on their own: a locked desk holds up no product, and a dead feed no file."""

    inbox: Inbox
    outbox: Outbox
    fetch_mark: Path
    """Its date is that of the last fetch, so that a service which keeps restarting does not keep asking."""

    def __post_init__(self) -> None:
        self._problems = Problems()
        self._fetched_s = self.fetch_mark.stat().st_mtime if self.fetch_mark.exists() else 0

    def round(self) -> Round:
        imported, written = [], []
        with self._problems.containing("importing"):
            imported = self.inbox.take_in()
        with self._problems.containing("writing"):
            written = self.outbox.bring_up_to_date()
            if imported and not self.outbox.shelf.storms and not self.outbox.problems.errors:
                log.info("No storm on the desk is live, so there are no products.")
        problems = self.inbox.problems.errors | self.outbox.problems.errors | self._problems.errors
        return Round(list(map(Path, imported)), written, problems)

    def is_fetch_due(self, every_min: float) -> bool:
        return abs(time.time() - self._fetched_s) >= 60 * every_min

    def fetch(self) -> None:
        self._fetched_s = time.time()
        options = ReadOptions(jumps=self.inbox.options.jumps)
        with self._problems.containing("fetching"):
            self.fetch_mark.touch()
            if plan := download(FETCHED, options, self.inbox.author).plan:
                log.info("Fetched %s", plan)


def _check_folders(folder: Path, out: Path) -> None:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder to watch. Check the path.")
    if folder == out:
        raise InputError(f"{out}: products need a folder of their own. One inside the watched folder will do.")
    if (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds a watcher's products, which must not be read back. Watch another folder.")
    if resources.home().resolve() in (folder, out):
        raise InputError(f"{resources.home()} is Cyclocast's data folder. Choose another.")


@contextmanager
def _alone(lock: Path, refusal: str) -> Iterator[None]:
    """The system frees the lock when its holder ends, however that happens."""
    from filelock import FileLock, Timeout

    atomic.check_writable(lock)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(lock, timeout=0))
        except Timeout:
            raise InputError(f"{refusal} Stop it, or choose another folder.") from None
        yield


@contextmanager
def watcher(
    folder: Path, out: Path, units: ExportUnits, options: ReadOptions, author: str, settle_s: float
) -> Iterator[Watcher]:
    """The only watcher of `folder` on this desk, and the only writer of `out`."""
    folder, out, home = (path.expanduser().resolve() for path in (folder, out, resources.home()))
    _check_folders(folder, out)
    state = home / "watch" / digest_of(bytes(folder))
    desk = Desk(patience_s=PATIENCE_S)
    with (
        _alone(state.with_suffix(".lock"), f"Another watcher is already watching {folder}."),
        _alone(out / OUT_LOCK, f"Another watcher is already writing to {out}."),
    ):
        receipts = Receipts(state.with_suffix(".sqlite"))
        inbox = Inbox(folder, {str(out), str(home)}, desk, receipts, Settling(settle_s), options, author)
        products = Outbox(desk, ProductFolder(out), partial(_texts, units=units), f"{outbox.release()} {units}")
        yield Watcher(inbox, products, state.with_suffix(".fetched"))


def _once(watching: Watcher, fetch: bool, settle_s: float) -> Round:
    """Files that have only just come get one wait in which to settle."""
    if fetch:
        watching.fetch()
    first = watching.round()
    if not watching.inbox.unsettled:
        return first
    time.sleep(settle_s)
    second = watching.round()
    growing = {path: still_growing(path) for path in watching.inbox.unsettled}
    for path, error in growing.items():
        watching.inbox.problems.report(path, error)
    written = list(dict.fromkeys(first.written + second.written))
    return Round(first.imported + second.imported, written, second.problems | growing)


def _until_stopped(watching: Watcher, fetch_every_min: float | None, poll_s: float, stop: Event) -> Round:
    while True:
        last = watching.round()
        if fetch_every_min is not None and watching.is_fetch_due(fetch_every_min):
            watching.fetch()
        elif stop.wait(poll_s):
            return last


def _check_intervals(fetch_every_min: float, settle_s: float) -> None:
    if not fetch_every_min >= LEAST_FETCH_MIN:
        raise InputError(
            f"The feeds change a few times a day. Leave at least {LEAST_FETCH_MIN} minutes between fetches."
        )
    if not 0 <= settle_s <= 3600:
        raise InputError(f"A file can be given from 0 to 3,600 seconds to settle, not {settle_s}.")


def watch(
    folder: str | Path,
    out: str | Path,
    *,
    fetch: bool = False,
    once: bool = False,
    units: ExportUnits | None = None,
    options: ReadOptions | None = None,
    author: str = LOGIN_NAME,
    accept_google_terms: bool = False,
    fetch_every_min: float = FETCH_EVERY_MIN,
    settle_s: float = SETTLE_S,
    stop: Event | None = None,
) -> Round:
    """Import what lands in a folder, and keep each live storm's briefing, CSV, JSON, a-deck and GeoJSON up to date.

    A problem is logged once and tried again. InputError is raised only at the start, as when a folder is taken.

    `help(forecasting)` describes the other parameters.

    Args:
        folder: Where track files and guidance land. It is only read, and `options` hold for every file in it.
        out: Where the products are kept.
        fetch: Also download the active storms.
        once: Do what is waiting and return.
        fetch_every_min: Minutes between fetches, at least 10.
        settle_s: For how many seconds a file must be still before it is read.
        stop: Unless `once` is given, it runs until this event is set.

    Returns:
        The last round: the files `imported` and `written`, and the `problems` that stand.

    Example:
        >>> from pathlib import Path
        >>> Path("incoming").mkdir()
        >>> last = forecasting.watch("incoming", "products", once=True)
        >>> sorted({path.suffix for path in last.written})
        ['.csv', '.dat', '.geojson', '.html', '.json']
    """
    _check_intervals(fetch_every_min, settle_s)
    units = units or ExportUnits()
    options = options or ReadOptions()
    with watcher(Path(folder), Path(out), units, options, author, settle_s) as watching:
        if fetch:
            google_terms.state(FETCHED, accept_google_terms, author)
        if once:
            return _once(watching, fetch, settle_s)
        log.info("Watching %s. Products go to %s.", folder, out)
        return _until_stopped(watching, fetch_every_min if fetch else None, POLL_S, stop or Event())
