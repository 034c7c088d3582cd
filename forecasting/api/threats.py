"""Landfall, and the chance of strong winds at places."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np
import pandas as pd

from forecasting.api.preparing import Choices, prepare
from forecasting.api.tracks import Sources, log, with_final
from forecasting.forecasts.predict import Forecast
from forecasting.forecasts.starts import Starts
from forecasting.model_files.model import Model
from forecasting.own_forecast.forecast import maker
from forecasting.products.table import present_state
from forecasting.products.units import ExportUnits
from forecasting.reading.options import ReadOptions
from forecasting.support import threads
from forecasting.support.errors import InputError
from forecasting.support.wording import count, iso
from forecasting.threats import gazetteer, own_places
from forecasting.threats.assessment import Threats
from forecasting.threats.gazetteer import Asked

_STARTS_AT_ONCE = 64


class Request(TypedDict, total=False):
    """Which forecasts to assess, and where. `places` describes each."""

    storm: str | None
    at: str | datetime | None
    every_fix: bool
    method: str | None
    model: Model | str | Path | None
    final: bool
    agency: str | None
    options: ReadOptions | None
    without: Sequence[str]
    own_track: bool
    draft: bool
    places: Asked | Iterable[Asked] | None


def _forecast(sources: Sources | None, request: Request) -> Forecast:
    if unknown := request.keys() - Request.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    is_draft = request.get("draft", False)
    prepared = prepare(
        sources,
        storm=request.get("storm"),
        at=request.get("at"),
        every_fix=request.get("every_fix", False),
        method=request.get("method"),
        model=request.get("model"),
        agency=request.get("agency"),
        options=with_final(request.get("options"), request.get("final", False)),
        choices=Choices(request.get("without", ()), follow_tracks=not request.get("own_track")),
        may_keep=is_draft,
    )
    if not is_draft:
        return prepared.predict()
    from forecasting.api import own_forecast

    return own_forecast.edited(prepared, own_forecast.Edits(draft=True), author="")


def _located_rows(starts: Starts) -> np.ndarray:
    """The starts that have a position. The others are reported."""
    if not starts.windows.located.any():
        raise InputError(
            "No fix to start from has a position, so no place can be assessed. Add latitude and longitude."
        )
    for storm, times in starts.fixes[~starts.windows.located].groupby("storm", sort=False)["time"]:
        skipped = count(len(times), "start")
        log.warning("%s: skipped %s without a position, from %s.", storm, skipped, iso(times.iloc[0]))
    return np.flatnonzero(starts.windows.located)


def assess_each(sources: Sources | None = None, **request: Unpack[Request]) -> Iterator[Threats]:
    """Work out the threats from many starts, one at a time, so that they need not all fit in memory.

    `help(forecasting)` describes the other parameters.

    Args:
        request: The keywords that `places` takes.

    Returns:
        What `assess` gives, for each start that has a position.

    Example:
        >>> [threats.base_time.hour for threats in forecasting.assess_each(fixes, every_fix=True)]
        [0, 6, 12, 18, 0]
    """
    made = _forecast(sources, request)
    rows = _located_rows(made.starts)
    asked = request.get("places")
    candidates = gazetteer.places() if asked is None else gazetteer.find(asked, near=made.starts.fixes)
    return (Threats(made, row, candidates, is_asked=asked is not None) for row in rows.tolist())


def assess(sources: Sources | None = None, **request: Unpack[Request]) -> Threats:
    """Work out all that one forecast threatens. It must be of one storm, from one start. Stores nothing.

    `help(forecasting)` describes the other parameters.

    Args:
        request: The keywords that `places` takes.

    Returns:
        The threats: `places`, `by_lead`, `landfall`, `gale_field`, `scenarios` and `geojson()`. Each is worked out when
        it is first used.

    Source:
        The chances are shares of 1,000 scenarios, after DeMaria and others (2009, 2013). See docs/method.md.

    Example:
        >>> threats = forecasting.assess(storm="Tessa")
        >>> threats.places["country"].iloc[0]
        'Vanuatu'
    """
    first, *others = assess_each(sources, **request)
    if others:
        raise InputError(f"There are {len(others) + 1:,} starts. Choose one storm and time, or use assess_each.")
    return first


def places(sources: Sources | None = None, **request: Unpack[Request]) -> pd.DataFrame:
    """Give the chances of gale, storm and hurricane-force winds at places. Stores nothing.

    `help(forecasting)` describes the other parameters.

    Args:
        request: Keywords: `storm`, `at`, `every_fix`, `method`, `model`, `final`, `agency`, `options`, `without`, and
            the three below.
        places: Names, or positions such as "17.7S,168.3E" or (-17.7, 168.3). The default is those threatened.
        own_track: Extrapolate the track even if guidance gives one.
        draft: Assess the desk's draft from this start, in place of the model's forecast.

    Returns:
        A row for each start, place and lead. `p34`, `p50` and `p64` are the chances of 1-minute winds of so many knots
        at any time up to `lead_h`. docs/commands.md lists every column.

    Source:
        The chances are shares of 1,000 scenarios, after DeMaria and others (2009, 2013). See docs/method.md.

    Example:
        >>> table = forecasting.places(storm="Tessa", places=["Port Vila", "Apia"])
        >>> table.query("lead_h == 120 and p34 > 0.5")["place"].tolist()
        ['Port Vila']
    """
    each = assess_each(sources, **request)
    return pd.concat([_with_origin(some) for some in _in_batches(each)], ignore_index=True)


def _with_origin(some: list[Threats]) -> pd.DataFrame:
    """The places by lead, with the present state of the storm and the forecast that they come from."""
    tables = list(threads.mapped(lambda one: one.by_lead, some))
    made = some[0].forecast
    rows = [one.row for one in some]
    origin = {
        "unit": "kt",
        **present_state(made.starts.fixes.iloc[rows], ExportUnits()),
        "method": [maker(made, row) for row in rows],
        "model": [made.model_label(row) for row in rows],
    }
    start_of_row = np.repeat(np.arange(len(some)), [len(table) for table in tables])
    origin_of_row = pd.DataFrame(origin).take(start_of_row).reset_index(drop=True)
    return pd.concat([pd.concat(tables, ignore_index=True), origin_of_row], axis=1)


def _in_batches(each: Iterator[Threats]) -> Iterator[list[Threats]]:
    """A few at a time, since each holds its scenarios."""
    while some := list(islice(each, _STARTS_AT_ONCE)):
        yield some


def landfall(sources: Sources | None = None, **request: Unpack[Request]) -> pd.DataFrame:
    """Give the chance of landfall by 120 h, with where, when and how strong. Stores nothing.

    `help(forecasting)` describes the other parameters.

    Args:
        request: The keywords that `places` takes.

    Returns:
        A row for each start and each coast that it may strike: `where`, `lat`, `lon` and `chance`; the `earliest`,
        `likeliest` and `latest` time; and `wind_kt`, `q10` and `q90` at the coast, in 1-minute knots. `chance_anywhere`
        is the chance of any landfall.

    Source:
        The chances are shares of 1,000 scenarios, after DeMaria and others (2009, 2013). See docs/method.md.

    Example:
        >>> coasts = forecasting.landfall(storm="Tessa")
        >>> coasts["where"].iloc[0]
        'Grande Terre, between ...'
    """
    return pd.concat([each.by_coast for each in assess_each(sources, **request)], ignore_index=True)


def add_place(place: str, lat: float | str, lon: float | str, country: str = "") -> None:
    """Watch a place from now on, for everyone who shares the data folder.

    Args:
        place: Its name, which none of the office's other places may have.
        lat: Degrees north, or words such as "17.7S".
        lon: Degrees east, or words such as "168.3E".
        country: Shown beside the name.

    Example:
        >>> forecasting.add_place("North wharf", "16.1S", "169.5E", country="Vanuatu")
        >>> forecasting.assess(storm="Tessa").places.query("is_own")["place"].tolist()
        ['North wharf']
    """
    own_places.add_place(place, lat, lon, country)


def remove_place(place: str) -> None:
    """Stop watching one of the office's own places.

    Args:
        place: The name under which it was added.

    Example:
        >>> forecasting.add_place("North wharf", -16.1, 169.5)
        >>> forecasting.remove_place("North wharf")
        >>> forecasting.assess(storm="Tessa").places.query("is_own").empty
        True
    """
    own_places.remove_place(place)
