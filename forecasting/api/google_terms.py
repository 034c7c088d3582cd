"""Google's terms for Weather Lab's guidance, which an office accepts once."""

import logging
from collections.abc import Iterable

from forecasting.downloads import wishes
from forecasting.downloads.terms import ADDRESS, NOTICE, accept

__all__ = ["ADDRESS", "NOTICE", "accept", "stand_in_the_way", "state"]

log = logging.getLogger("forecasting")


def stand_in_the_way(what: str | Iterable[str]) -> bool:
    """Whether this fetch would ask Weather Lab, if only the terms had been accepted."""
    from forecasting.downloads.fetching import needs_terms  # The command's help need not wait for this import.

    return needs_terms(wishes.parse(what))


def state(what: str | Iterable[str], is_accepted: bool, author: str) -> None:
    """Log the terms if they stand in the way, and record their acceptance."""
    if stand_in_the_way(what):
        log.warning("%s", NOTICE)
    if is_accepted:
        accept(author)
