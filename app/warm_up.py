"""Work that the first chart needs, done while the browser is still loading its scripts."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from forecasting.support.errors import InputError
from forecasting.support.startup import without_collection

SWITCH_INTERVAL_S = 0.0002
"""The server waits so long for its turn after each piece of a script that it sends. Python's own 5 ms add up."""


@contextmanager
def _beside_the_server() -> Iterator[None]:
    usual_interval_s = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    try:
        yield
    finally:
        sys.setswitchinterval(usual_interval_s)


def run() -> None:
    with _beside_the_server(), without_collection(), suppress(InputError):  # The page will say what is wrong.
        from .views import forecast

        forecast.rehearse()
