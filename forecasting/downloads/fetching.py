"""Fetching all that was asked for, side by side."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from datetime import UTC, datetime

from forecasting.downloads import addresses, feeds, terms, transfer, worldwide
from forecasting.downloads.attempt import Attempt, Delivery
from forecasting.downloads.feeds import Feed
from forecasting.downloads.outcomes import Download, FeedOutcome, Status
from forecasting.downloads.wishes import Wishes
from forecasting.reading.files import File
from forecasting.reading.formats.already_read import Excerpt
from forecasting.support.errors import InputError
from forecasting.support.progress import Progress, silent
from forecasting.tracks.course import Course, joined

_POLL_S = 0.25


def needs_terms(wishes: Wishes | None = None) -> bool:
    """Whether Weather Lab would be asked, if only Google's terms had been accepted."""
    wanted = wishes is None or wishes.include_guidance
    return wanted and not terms.accepted() and any(addresses.mirrors()[key] for key in feeds.WEATHER_LAB)


class Fetching:
    """Starts at once. `wait`, or `advance` now and then, sees it through, and `finish` gives what has come.

    `kept_course` says where a storm was by the desk, for when none of its own files comes.
    """

    def __init__(self, wishes: Wishes, kept_course: Callable[[str], Course | None]) -> None:
        self._wishes, self._kept_course, self._mirrors = wishes, kept_course, addresses.mirrors()
        self._attempts: list[Attempt] = []
        self._unasked: list[FeedOutcome] = []
        self._storms: list[str] = []
        self.began = time.monotonic()
        transfer.drop_old_copies()
        self._lists = self._start(feeds.lists_of_storms() if wishes.active else [])
        self._start([*map(feeds.ibtracs_basin, wishes.basins), *map(feeds.jtwc_season, wishes.seasons)])
        self._follow(wishes.storms)

    def _start(self, wanted: Iterable[Feed]) -> list[Attempt]:
        started = []
        for feed in wanted:
            if not self._mirrors[feed.key]:
                self._unasked.append(FeedOutcome(feed.title, Status.NOT_ASKED, "sources.toml gives it no address"))
            elif feed.key in feeds.WEATHER_LAB and not terms.accepted():
                self._unasked.append(FeedOutcome(feed.title, Status.NEEDS_TERMS))
            else:
                started.append(Attempt(feed, self._mirrors[feed.key]))
        self._attempts += started
        return started

    def _follow(self, storms: Iterable[str]) -> None:
        """Ask for each new storm's own files. The models' runs serve all, so they go with the first."""
        for storm in storms:
            if storm not in self._storms:
                self._start(feeds.of_storm(storm))
                if not self._storms:
                    self._start(feeds.newest_runs(datetime.now(UTC)))
                self._storms.append(storm)

    def _listed(self) -> list[str]:
        return sorted({storm for each in self._lists if each.delivery for storm in each.delivery.content.storms})

    def advance(self) -> bool:
        """Follow the storms that the lists have named by now, and say whether every feed has come or failed."""
        lists_ended = all(each.future.done() for each in self._lists)
        self._follow(self._listed())
        return lists_ended and all(each.future.done() for each in self._attempts)

    def statuses(self) -> list[tuple[str, Status | None]]:
        """Each feed's title and status, which is None while it is awaited."""
        return [(each.feed.title, _outcome(each).status if each.future.done() else None) for each in self._attempts]

    def wait(self, progress: Progress = silent) -> None:
        """Until every feed has come or failed. `progress` is called on this thread, even while nothing comes."""
        ended = False
        try:
            while not ended:
                ended = self.advance()
                for each in self._attempts:
                    sizes = (int(each.delivery is not None), 1) if each.future.done() else each.bytes_so_far
                    progress(f"Fetching {each.feed.title}", *sizes)
                wait([each.future for each in self._attempts if not each.future.done()], _POLL_S, FIRST_COMPLETED)
        finally:
            self.abandon()

    def abandon(self) -> None:
        for each in self._attempts:
            each.abandon()

    def _courses(self, deliveries: Iterable[Delivery]) -> dict[str, Course]:
        placed = [delivery.content.storms for delivery in deliveries]
        found = {}
        for storm in self._storms:
            given = [course for storms in placed if (course := storms.get(storm))]
            course = joined(given) if given else self._kept_course(storm)
            if course:
                found[storm] = course
        return found

    def _remark(self, deliveries: dict[Attempt, Delivery]) -> str:
        if not self._wishes.active:
            return ""
        if listed := self._listed():
            return f"Active: {', '.join(listed)}."
        answered = ", ".join(each.feed.title for each in self._lists if each in deliveries)
        return f"There is no active storm in the South Indian Ocean or South Pacific. Checked: {answered}."

    def _model_runs(self, deliveries: dict[Attempt, Delivery]) -> Iterator[tuple[Attempt, Excerpt, Excerpt | None]]:
        """Each model's file, and the part of it that belongs to the wanted storms."""
        course_of = self._courses(deliveries.values())
        for attempt, delivery in deliveries.items():
            if runs := delivery.content.runs:
                yield attempt, runs, worldwide.belonging_to(runs, course_of)

    def _missing(self, served: set[str], deliveries: dict[Attempt, Delivery]) -> list[str]:
        named = (*self._wishes.basins, *self._wishes.seasons, *self._wishes.storms)
        missing = [subject for subject in named if subject not in served]
        if self._wishes.active and deliveries.keys().isdisjoint(self._lists):
            missing.append("the lists of active storms")
        return missing

    def finish(self) -> Download:
        """Give up on what has not come. Raises InputError if that leaves nothing of something that was named."""
        outcomes = {each: _outcome(each) for each in self._attempts}
        deliveries = {each: each.future.result() for each in outcomes if outcomes[each].status != Status.FAILED}
        self.abandon()
        files: list[File] = [each.content.keep for each in deliveries.values() if each.content.keep]
        served = {each.feed.subject for each in deliveries}
        for attempt, runs, ours in self._model_runs(deliveries):
            if ours:
                files.append(ours)
                served.update(ours.rows["storm"].unique())
            else:
                outcomes[attempt] = FeedOutcome(attempt.feed.title, Status.ABSENT, runs.name)
        report = [*outcomes.values(), *self._unasked]
        if missing := self._missing(served, deliveries):
            raise _nothing_came(missing, report)
        return Download(files, report, self._remark(deliveries))


def _outcome(attempt: Attempt) -> FeedOutcome:
    title = attempt.feed.title
    if not attempt.future.done():
        return FeedOutcome(title, Status.FAILED, "it had not come when the fetch was stopped")
    try:
        received = attempt.future.result().received
    except InputError as error:
        return FeedOutcome(title, Status.FAILED, error.problem)
    return FeedOutcome(title, Status.UNCHANGED if received.unchanged else Status.NEW, received.file.name)


def _nothing_came(missing: list[str], outcomes: list[FeedOutcome]) -> InputError:
    lines = [f"Nothing came for {', '.join(missing)}, so nothing is kept.", *map(str, outcomes)]
    return InputError("\n".join([*lines, "Check what you asked for, or download it in a browser and import it."]))
