"""One reader for each format, recognised by content. To add a format, add its `READER` here."""

from forecasting.reading.files import File
from forecasting.reading.formats import (
    alert,
    atcf,
    bom,
    bom_track,
    diagnostics,
    ecmwf,
    excerpt,
    fiji,
    frame,
    ibtracs,
    meteofrance,
    nrl,
    ships,
    table,
    tcvitals,
    tcw,
    warning,
    weather_lab,
)
from forecasting.reading.formats.base import Reader

# A .tcw holds the warning text too, and anything may be a plain table, so the order matters.
_WITH_SIGNATURE = (excerpt, frame, ecmwf, bom_track, diagnostics, ships)
_BY_LAYOUT = (atcf, tcw, warning, alert, tcvitals, nrl, meteofrance, weather_lab, ibtracs, fiji, bom, table)
READERS = tuple(module.READER for module in (*_WITH_SIGNATURE, *_BY_LAYOUT))


def reader_for(file: File) -> Reader:
    return next(reader for reader in READERS if reader.recognises(file))
