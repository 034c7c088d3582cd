"""What a fetch brought, feed by feed."""

from dataclasses import dataclass
from enum import StrEnum

from forecasting.reading.files import File


class Status(StrEnum):
    NEW = "downloaded"
    UNCHANGED = "unchanged"
    """The server said so, and the last copy was used."""
    ABSENT = "lacks the storm"
    FAILED = "failed"
    NOT_ASKED = "not asked"
    NEEDS_TERMS = "terms not accepted"


@dataclass(frozen=True)
class FeedOutcome:
    feed: str
    status: Status
    detail: str = ""
    """The file's name, or a line for each mirror's failure."""

    def __str__(self) -> str:
        summary = f"{self.feed}: {self.status}"
        if self.status == Status.FAILED:
            return "\n  ".join([summary, *self.detail.splitlines()])
        return f"{summary} ({self.detail})" if self.detail else summary


@dataclass(frozen=True)
class Download:
    files: list[File]
    outcomes: list[FeedOutcome]
    remark: str = ""
    """What the lists of live storms came to, if they were asked."""
