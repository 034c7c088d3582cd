"""Downloading tracks and guidance, and putting them on the desk."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from forecasting.api import google_terms
from forecasting.api.tracks import import_files
from forecasting.desk import catalogue, stored_tracks
from forecasting.desk.database import Desk
from forecasting.desk.plan import SavePlan
from forecasting.downloads import wishes
from forecasting.downloads.fetching import Fetching
from forecasting.downloads.outcomes import FeedOutcome, Status
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.progress import Progress, silent
from forecasting.support.user import LOGIN_NAME
from forecasting.tracks.course import Course, courses

log = logging.getLogger("forecasting")


@dataclass(frozen=True)
class Fetched:
    outcomes: list[FeedOutcome]
    """One for each feed, with its `feed`, `status` and `detail`."""
    plan: SavePlan | None
    """What changed on the desk. None if there was nothing to keep, as when no storm is active."""


def kept_course(storm: str) -> Course | None:
    """Where a storm was, if it is on the desk."""
    try:
        entry = catalogue.on_desk(Desk(), storm)
    except InputError:
        return None
    fixes = stored_tracks.desk_fixes(Desk(), [entry.key])
    by_storm = courses(fixes.assign(wind=fixes["wind_kt"]))
    return next(iter(by_storm.values()), None)


def fetch(
    what: str | Iterable[str],
    *,
    accept_google_terms: bool = False,
    options: ReadOptions | None = None,
    author: str = LOGIN_NAME,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Fetched:
    """Download tracks and guidance, and keep them on the desk as one change.

    A feed that fails is logged and the rest are kept. If nothing comes of something that was named, InputError is
    raised.

    `help(forecasting)` describes the other parameters.

    Args:
        what: "active" for every live storm; one storm, such as "SH012027" or "01P"; a JTWC season, such as "2025";
            "SP", "SI" or "ibtracs" for final tracks; or a list of these.

    Returns:
        The `outcomes`, each with a `feed`, `status` and `detail`; and the `plan`, as from `import_files`, or None if
        there was nothing to keep.

    Example:
        >>> forecasting.fetch("SH012027").plan.storms
        ('SH012027',)
    """
    words = what if isinstance(what, str) else list(what)
    google_terms.state(words, accept_google_terms, author)
    return download(words, options, author, dry_run, progress)


def download(
    what: str | Iterable[str],
    options: ReadOptions | None,
    author: str,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Fetched:
    """The rest of `fetch`, for an interface that has dealt with the terms in its own way."""
    fetching = Fetching(wishes.parse(what), kept_course)
    fetching.wait(progress)
    found = fetching.finish()
    for outcome in found.outcomes:
        level = logging.WARNING if outcome.status in (Status.FAILED, Status.NEEDS_TERMS) else logging.INFO
        log.log(level, "%s", outcome)
    if found.remark:
        log.info("%s", found.remark)
    if not found.files:
        return Fetched(found.outcomes, None)
    plan = import_files(found.files, options=options, author=author, dry_run=dry_run, progress=progress)
    return Fetched(found.outcomes, plan)
