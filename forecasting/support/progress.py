"""How slow work reports to whichever interface started it."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with what is under way, how much of it is done, and how much there is (None if unknown)."""


def silent(task: str, done: int, total: int | None) -> None:
    """Report nothing."""
