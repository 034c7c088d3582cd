"""Getting one feed's file, in the background, from the first of its mirrors that has it."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import dataclass, field
from threading import Event, Thread
from typing import TypeVar

from forecasting.downloads import addresses, transfer
from forecasting.downloads.feeds import Content, Feed
from forecasting.support.errors import InputError

HEAD_START_S = 2
"""How long a mirror may keep silent before the next is asked as well."""
STALLED_S = 30
"""How long it may take over a few kilobytes. A server that trickles them never meets the time-out."""
_POLL_S = 0.1

Result = TypeVar("Result")


def _in_background(work: Callable[[], Result]) -> Future[Result]:
    """An executor's threads would keep the program from ending while a server hangs."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


@dataclass(frozen=True)
class Delivery:
    """A feed's file that came whole and passed its check."""

    url: str
    received: transfer.Received
    content: Content


@dataclass
class _Mirror:
    feed: Feed
    template: str
    abandoned: Event
    bytes_so_far: tuple[int, int | None] = (0, None)
    heard_at: float = field(default_factory=time.monotonic)
    has_file: bool = False
    url: str = ""

    @property
    def silent_s(self) -> float:
        return 0 if self.has_file else time.monotonic() - self.heard_at

    def _watch(self, done: int, total: int | None) -> None:
        if self.abandoned.is_set():
            raise CancelledError
        self.bytes_so_far, self.heard_at = (done, total), time.monotonic()

    def _delivery(self, url: str) -> Delivery:
        self.url = url
        self._watch(0, None)
        received = transfer.get(url, self._watch)
        self.has_file = True
        try:
            return Delivery(url, received, self.feed.examine(received.file))
        except InputError:
            transfer.forget(url)
            raise

    def ask(self) -> Delivery:
        urls = list(dict.fromkeys(addresses.filled(self.template, fields) for fields in self.feed.fields))
        for url in urls:
            try:
                return self._delivery(url)
            except transfer.NotPublishedError as error:
                cause = error.problem
            except InputError as error:
                raise InputError(f"{url}: {error.problem}") from None
        earlier = f", as for the {len(urls) - 1} runs before it" if len(urls) > 1 else ""
        raise InputError(f"{urls[0]}: {cause}{earlier}")


class Attempt:
    """Starts at once. `future` gives a `Delivery`, or an InputError with each mirror's failure."""

    def __init__(self, feed: Feed, templates: Sequence[str]) -> None:
        self.feed, self._abandoned = feed, Event()
        self._asked: list[_Mirror] = []
        self.future = _in_background(lambda: self._first_good(list(templates)))

    @property
    def delivery(self) -> Delivery | None:
        return self.future.result() if self.future.done() and not self.future.exception() else None

    @property
    def bytes_so_far(self) -> tuple[int, int | None]:
        return max((mirror.bytes_so_far for mirror in self._asked), key=lambda sizes: sizes[0], default=(0, None))

    def abandon(self) -> None:
        self._abandoned.set()

    def _first_good(self, untried: list[str]) -> Delivery:
        running: dict[Future[Delivery], _Mirror] = {}
        failures = []
        while untried or running:
            if untried and all(mirror.silent_s > HEAD_START_S for mirror in running.values()):
                mirror = _Mirror(self.feed, untried.pop(0), self._abandoned)
                self._asked.append(mirror)
                running[_in_background(mirror.ask)] = mirror
            for future in wait(running, _POLL_S, FIRST_COMPLETED).done:
                del running[future]
                try:
                    delivery = future.result()
                except InputError as error:
                    failures.append(error.problem)
                else:
                    self.abandon()
                    return delivery
            for future in [future for future, mirror in running.items() if mirror.silent_s > STALLED_S]:
                failures.append(f"{running.pop(future).url}: the download stalled")
        self.abandon()
        raise InputError("\n".join(failures))
