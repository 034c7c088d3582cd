"""Landfall, and the chance of strong winds at places."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np
import pandas as pd

from forecasting.api.preparing import Choices, prepare
from forecasting.api.stores import Sources, log, with_final
from forecasting.forecasts.predict import Forecast
from forecasting.forecasts.starts import Starts
from forecasting.model_files.model import Model
from forecasting.own_forecast.forecast import maker
from forecasting.products.table import model_label, present_state
from forecasting.products.units import ExportUnits
from forecasting.reading.formats.base import ReadOptions
from forecasting.support import threads
from forecasting.support.errors import InputError
from forecasting.support.wording import count, iso
from forecasting.threats import gazetteer
from forecasting.threats.assessment import Threats
from forecasting.threats.gazetteer import Asked


class Request(TypedDict, total=False):
    """Which forecasts to assess, and where. All but the last three are as in `forecast`."""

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
    """Extrapolate the track even if guidance gives one."""
    draft: bool
    """Assess the desk's draft from this start, in place of the model's forecast."""
    places: Asked | Iterable[Asked] | None
    """Names, or positions such as "17.7S,168.3E" or (-17.7, 168.3). Without any, the places that are threatened."""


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
    from forecasting.api import own

    return own.edited(prepared, own.Edits(draft=True), author="")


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
    """The `Threats` from each start that has a position, one at a time. Stores nothing."""
    made = _forecast(sources, request)
    rows, asked = _located_rows(made.starts), request.get("places")
    candidates = gazetteer.places() if asked is None else gazetteer.find(asked, near=made.starts.fixes)
    return (Threats(made, row, candidates, is_asked=asked is not None) for row in rows.tolist())


def assess(sources: Sources | None = None, **request: Unpack[Request]) -> Threats:
    """All that one start threatens: `.places`, `.by_lead`, `.landfall`, `.gale_field`, `.scenarios`, `.geojson()`."""
    first, *others = assess_each(sources, **request)
    if others:
        raise InputError(f"There are {len(others) + 1:,} starts. Choose one storm and time, or use assess_each.")
    return first


def places(sources: Sources | None = None, **request: Unpack[Request]) -> pd.DataFrame:
    """A row for each start, place and lead. The keywords are those of `Request`.

    `p34`, `p50` and `p64` are the chances of 1-minute winds of so many knots at any time up to `lead_h`: the share
    of 1,000 scenarios that bring them, after DeMaria and others (2009). Times are in UTC.
    """
    each = assess_each(sources, **request)
    return pd.concat([_with_origin(some) for some in _in_batches(each)], ignore_index=True)


def _with_origin(some: list[Threats]) -> pd.DataFrame:
    """The places by lead, with the present state of the storm and the forecast that they come from."""
    tables = list(threads.mapped(lambda one: one.by_lead, some))
    made, rows = some[0].forecast, [one.row for one in some]
    origin = {
        "unit": "kt",
        **present_state(made.starts.fixes.iloc[rows], ExportUnits()),
        "method": [maker(made, row) for row in rows],
        "model": [model_label(made, row) for row in rows],
    }
    repeated = pd.DataFrame(origin).take(np.repeat(np.arange(len(some)), [len(table) for table in tables]))
    return pd.concat([pd.concat(tables, ignore_index=True), repeated.reset_index(drop=True)], axis=1)


def _in_batches(each: Iterator[Threats]) -> Iterator[list[Threats]]:
    """A few at a time, since each holds its scenarios."""
    while some := list(islice(each, 64)):
        yield some


def landfall(sources: Sources | None = None, **request: Unpack[Request]) -> pd.DataFrame:
    """A row for each start and each coast that it may strike by 120 h. The keywords are those of `Request`.

    `chance` is that coast's, and `chance_anywhere` that of any landfall. Winds are 1-minute knots at the coast.
    """
    return pd.concat([each.by_coast for each in assess_each(sources, **request)], ignore_index=True)
