"""What is wrong at present. Each problem is reported once, and tried again at growing intervals."""

import logging
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from forecasting.support.errors import InputError

FIRST_RETRY_S = 30.0
LAST_RETRY_S = 3600.0

log = logging.getLogger("forecasting")


@dataclass(frozen=True)
class _StandingProblem:
    error: InputError
    version: object
    wait_s: float
    since_s: float


class Problems:
    """By subject: a file, a storm or the feeds. A `version` is anything that changes when its subject does."""

    def __init__(self, longest_wait_s: float = LAST_RETRY_S) -> None:
        self._longest_wait_s = longest_wait_s
        self._standing: dict[str, _StandingProblem] = {}

    @property
    def errors(self) -> dict[str, InputError]:
        return {subject: problem.error for subject, problem in self._standing.items()}

    def is_due(self, subject: str, version: object) -> bool:
        problem = self._standing.get(subject)
        return problem is None or problem.version != version or time.monotonic() - problem.since_s >= problem.wait_s

    def report(self, subject: str, error: InputError, version: object = None) -> None:
        """The log record carries the `error`, so that an interface can word the remedy in its own way."""
        earlier, wait_s = self._standing.get(subject), FIRST_RETRY_S
        if earlier and earlier.version == version:
            wait_s = min(2 * earlier.wait_s, self._longest_wait_s)
        if not earlier or earlier.error.problem != error.problem:
            log.error("%s", error, extra={"error": error})
        # A copy holds no traceback, and so none of the file that was being read.
        kept = InputError(error.problem, error.option, error.choices)
        self._standing[subject] = _StandingProblem(kept, version, wait_s, time.monotonic())

    def clear(self, subject: str) -> None:
        self._standing.pop(subject, None)

    def keep_only(self, subjects: Container[str]) -> None:
        self._standing = {subject: problem for subject, problem in self._standing.items() if subject in subjects}

    @contextmanager
    def containing(self, subject: str, version: object = None, but: type[Exception] | tuple[()] = ()) -> Iterator[None]:
        """Whatever goes wrong in the block is this subject's problem, and stops nothing else."""
        try:
            yield
        except but:
            raise
        except InputError as error:
            self.report(subject, error, version)
        except OSError as error:
            self.report(subject, InputError(f"{subject}: {error.strerror or error}. It will be tried again."), version)
        except Exception as error:
            log.debug("%s", subject, exc_info=True)
            self.report(subject, InputError(f"{subject}: Cyclocast failed ({error!r}). Please report this."), version)
        else:
            self.clear(subject)
