"""The kinds of product, and the text of those that need no chart."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from forecasting.forecasts.predict import Forecast
from forecasting.products import adeck
from forecasting.products.table import export_table
from forecasting.products.units import ExportUnits
from forecasting.support import table_text
from forecasting.support.errors import InputError

Form = Literal["briefing", "csv", "json", "atcf", "geojson"]


@dataclass(frozen=True)
class FileType:
    extension: str
    mime: str


FILE_TYPES: dict[Form, FileType] = {
    "briefing": FileType(".html", "text/html"),
    "csv": FileType(".csv", "text/csv"),
    "json": FileType(".json", "application/json"),
    "atcf": FileType(".dat", "text/plain"),
    "geojson": FileType(".geojson", "application/geo+json"),
}


def atcf_numbers(fixes: pd.DataFrame, chosen: int | None = None) -> dict[str, int]:
    """The number under which each storm goes in an a-deck: the chosen one, or its own, or one for tests."""
    atcf_ids = dict(zip(fixes["storm"], fixes["atcf_id"], strict=True))
    if chosen is None:
        return adeck.storm_numbers(atcf_ids)
    if chosen not in range(1, 100):
        raise InputError(f"An ATCF number is from 1 to 99, not {chosen}.")
    if len(atcf_ids) > 1:
        raise InputError(f"An ATCF number is for one storm, and there are {len(atcf_ids)}. Choose one storm.")
    return dict.fromkeys(atcf_ids, int(chosen))


def _geojson(forecast: Forecast, units: ExportUnits) -> str:
    from forecasting.products.features import collection  # A plain forecast need not wait for these imports.
    from forecasting.threats.assessment import assess

    if not (rows := forecast.starts.windows.located.nonzero()[0].tolist()):
        raise InputError("GeoJSON needs a position, and no fix to start from has one. Add latitude and longitude.")
    return collection((assess(forecast, row) for row in rows), units)


def text_of(forecast: Forecast, form: Form, units: ExportUnits, atcf_number: int | None = None) -> str:
    """CSV, JSON, GeoJSON or an a-deck. That format has no place for a unit, and is always in 1-minute knots."""
    if form == "atcf":
        return adeck.to_adeck(forecast.table(), atcf_numbers(forecast.starts.fixes, atcf_number))
    if form == "geojson":
        return _geojson(forecast, units)
    return {"csv": table_text.to_csv, "json": table_text.to_json}[form](export_table(forecast, units))
