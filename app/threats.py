"""A forecast's threats, worked out once for all viewers, and ahead of time for the starts on either side."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

import pandas as pd

from forecasting.prediction.predict import Forecast
from forecasting.threats import own_places
from forecasting.threats.assessment import Threats, assess

from .case import Case

NOTABLE = 0.1
"""From this chance, a threat is brought forward."""
KEPT = 48
"""Each holds about 2 MB of scenarios."""

_wanted: deque[Threats] = deque(maxlen=4)
_background = ThreadPoolExecutor(1, "threats")


@dataclass(frozen=True)
class _Key:
    """A forecast counts by its identity, which no other can take while the key holds it."""

    identity: int
    own_places: tuple[tuple, ...]
    forecast: Forecast = field(compare=False)


@lru_cache(KEPT)
def _assessed(key: _Key) -> Threats:
    return assess(key.forecast)


def threats_of(forecast: Forecast) -> Threats | None:
    """With the office's places as they now stand. None for a start that has no position."""
    if not forecast.starts.windows.located[0]:
        return None
    own = own_places.read().table
    return _assessed(_Key(id(forecast), tuple(map(tuple, own.to_numpy())) if len(own) else (), forecast))


def leading(places: pd.DataFrame, count: int, *, with_own: bool = False) -> pd.DataFrame:
    """So many of the threatened places, in their order, and `with_own` all the office's besides.

    A third of the room goes to those where most people may get gales, so that islets do not crowd out a capital.
    """
    people = (places["population"] * places["p34"])[places["p34"] >= NOTABLE]
    populous = people.nlargest(count // 3).index
    chosen = populous.union(places.index.difference(populous)[: count - len(populous)])
    return places[places.index.isin(chosen) | (places["is_own"] & with_own)]


def _work_out_the_latest() -> None:
    """When steps come faster than this, the starts that have been passed drop out of the queue."""
    with suppress(IndexError):
        threats = _wanted.pop()
        _ = threats.places, threats.landfall, threats.gale_field


def look_ahead(case: Case) -> None:
    """Begin on the neighbouring starts, the later one first."""
    for row in (case.row - 1, case.row + 1):
        if 0 <= row < len(case.storm.times) and (threats := threats_of(case.storm.forecast(row, case.recipe))):
            _wanted.append(threats)
    for _ in range(len(_wanted)):
        _background.submit(_work_out_the_latest)
