"""Which reader a file needs, judged by its content. To add a format, add its `READER` here."""

from forecasting.reading.files import File
from forecasting.reading.formats import (
    already_read,
    atcf,
    bom_database,
    bom_forecast_track,
    ecmwf,
    fiji,
    ibtracs,
    jtwc_alert,
    jtwc_tcw,
    jtwc_warning,
    meteofrance,
    model_diagnostics,
    nrl,
    pandas_frame,
    plain_table,
    ships,
    tcvitals,
    weather_lab,
)
from forecasting.reading.parsing.jobs import Reader

# The first to recognise a file reads it. A .tcw holds the warning text too, so the order matters.
READERS = (
    already_read.READER,
    pandas_frame.READER,
    ecmwf.READER,
    bom_forecast_track.READER,
    model_diagnostics.READER,
    ships.READER,
    atcf.READER,
    jtwc_tcw.READER,
    jtwc_warning.READER,
    jtwc_alert.READER,
    tcvitals.READER,
    nrl.READER,
    meteofrance.READER,
    weather_lab.READER,
    ibtracs.READER,
    fiji.READER,
    bom_database.READER,
    plain_table.READER,  # It takes any file, so it stays last.
)


def reader_for(file: File) -> Reader:
    return next(reader for reader in READERS if reader.recognises(file))
