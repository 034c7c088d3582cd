"""A forecast's threats, worked out once for all viewers."""

from dataclasses import dataclass, field
from functools import lru_cache

import pandas as pd

from forecasting.api import browsing
from forecasting.forecasts.predict import Forecast
from forecasting.threats import own_places
from forecasting.threats.assessment import Threats

NOTABLE = 0.1
"""From this chance, a threat is brought forward."""
PLACE_TILES = 3
"""So many places have a tile under the charts."""
KEPT = 48
"""Each holds about 2 MB of scenarios."""


@dataclass(frozen=True)
class _Key:
    """A forecast counts by its identity, which no other can take while the key holds it."""

    identity: int
    own_places: str
    forecast: Forecast = field(compare=False)


@lru_cache(KEPT)
def _assessed(key: _Key) -> Threats:
    return browsing.threats(key.forecast)


def own_places_now() -> str:
    """The office's places, in a form that can be part of a key."""
    own = own_places.read().table
    return own.to_csv() if len(own) else ""


def threats_of(forecast: Forecast) -> Threats | None:
    """With the office's places as they now stand. None for a start that has no position."""
    if not forecast.starts.windows.located[0]:
        return None
    return _assessed(_Key(id(forecast), own_places_now(), forecast))


def leading(places: pd.DataFrame, count: int, *, with_own: bool = False) -> pd.DataFrame:
    """So many of the threatened places, in their order, and `with_own` all the office's besides.

    A third of the room goes to those where most people may get gales, so that islets do not crowd out a capital.
    """
    people = (places["population"] * places["p34"])[places["p34"] >= NOTABLE]
    populous = people.nlargest(count // 3).index
    chosen = populous.union(places.index.difference(populous)[: count - len(populous)])
    return places[places.index.isin(chosen) | (places["is_own"] & with_own)]
