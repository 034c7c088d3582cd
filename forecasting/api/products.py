"""A forecast as the text of a file: a briefing, CSV, JSON, an a-deck or GeoJSON."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from forecasting.api.preparing import Choices, prepare
from forecasting.api.tracks import Sources
from forecasting.forecasts.predict import Forecast
from forecasting.model_files.model import Model
from forecasting.products import adeck
from forecasting.products.formats import FILE_TYPES, Form, text_of
from forecasting.products.units import ExportUnits
from forecasting.reading.options import ReadOptions
from forecasting.support import resources
from forecasting.support.errors import InputError
from forecasting.tracks.tables import Tracks


def product(made: Forecast, tracks: Tracks, form: Form, units: ExportUnits, atcf_number: int | None = None) -> str:
    """One product of a forecast that was made from `tracks`. Only the briefing loads Plotly."""
    if form not in FILE_TYPES:
        raise InputError(f"There is no format {form!r}. Choose from {', '.join(FILE_TYPES)}.")
    if form == "atcf":
        return adeck.to_adeck(made.table(), adeck.storm_numbers(made.starts.fixes, tracks.turns, atcf_number))
    if form != "briefing":
        return text_of(made, form, units)
    if len(made.starts) != 1:
        raise InputError(f"A briefing is of one forecast, and there are {len(made.starts):,}. Choose a storm and time.")
    return str(resources.app_module("handout").briefing_of(made, tracks, units))


def export(
    form: Form,
    sources: Sources | None = None,
    *,
    storm: str | None = None,
    at: str | datetime | None = None,
    units: ExportUnits | None = None,
    atcf_number: int | None = None,
    method: str | None = None,
    model: Model | str | Path | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
    without: Sequence[str] = (),
) -> str:
    """Give a forecast as the text of a file, as the dashboard's Export does. Stores nothing.

    `help(forecasting)` describes the other parameters.

    Args:
        form: "briefing" (HTML, of one storm), "csv", "json", "atcf" or "geojson".
        atcf_number: The storm's number in an a-deck, from 1 to 99, in place of its own.

    Returns:
        The text, to be saved as UTF-8. An a-deck is always in 1-minute knots, whatever `units` say.

    Example:
        >>> print(forecasting.export("atcf", storm="Winston", at="2016-02-18T06:00Z", atcf_number=11))
        SH, 11, 2016021806, 03, CMTL, ...
    """
    prepared = prepare(
        sources,
        storm=storm,
        at=at,
        method=method,
        model=model,
        agency=agency,
        options=options,
        choices=Choices(without),
    )
    return product(prepared.predict(), prepared.tracks, form, units or ExportUnits(), atcf_number)
