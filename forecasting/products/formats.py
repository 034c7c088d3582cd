"""The kinds of product, and the text of those that need nothing but a forecast."""

from dataclasses import dataclass
from typing import Literal

from forecasting.forecasts.predict import Forecast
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


def _geojson(forecast: Forecast, units: ExportUnits) -> str:
    from forecasting.products.features import collection  # A plain forecast need not wait for these imports.
    from forecasting.threats.assessment import assess

    if not (rows := forecast.starts.windows.located.nonzero()[0].tolist()):
        raise InputError("GeoJSON needs a position, and no fix to start from has one. Add latitude and longitude.")
    return collection((assess(forecast, row) for row in rows), units)


def text_of(forecast: Forecast, form: Form, units: ExportUnits) -> str:
    """CSV, JSON or GeoJSON."""
    if form == "geojson":
        return _geojson(forecast, units)
    return {"csv": table_text.to_csv, "json": table_text.to_json}[form](export_table(forecast, units))
