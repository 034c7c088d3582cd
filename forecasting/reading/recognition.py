"""Which reader a file needs, judged by its content. To add a format, add its module to `_CLUES`.

Loading every format takes longer than reading a storm's file. So each has a clue: something plain that all its files
show. Only for a file that shows it is the format loaded, and its `READER` then decides.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module

from forecasting.reading.files import File
from forecasting.reading.parsing import table_finder
from forecasting.reading.parsing.jobs import Reader

Clue = Callable[[File], bool]


def _holds(*words: str) -> Clue:
    """One of these words, which is far quicker to seek than a pattern."""
    return lambda file: any(word in file.head for word in words)


def _matches(pattern: str) -> Clue:
    return lambda file: bool(re.search(pattern, file.head))


def _headed(name: str) -> Clue:
    """A column's name, however it is cased and spaced. A workbook has no text in which to seek it."""
    return lambda file: file.is_workbook or table_finder.key(name) in table_finder.key(file.head)


def _is_made_in_memory(file: File) -> bool:
    return type(file) is not File


# The first to recognise a file reads it. A .tcw holds the warning text too, so the order matters.
_CLUES: dict[str, Clue] = {
    "already_read": _is_made_in_memory,
    "pandas_frame": _is_made_in_memory,
    "ecmwf": lambda file: b"BUFR" in file.data[:1000],
    "bom_forecast_track": _holds("bom.gov.au"),
    "model_diagnostics": _holds("NTIME"),
    "ships": _holds("INTENSITY", "(KT)"),
    "atcf": _matches(r"\d{10}"),
    "jtwc_tcw": _holds("ATCG", "T000"),
    "jtwc_warning": lambda file: "POSITION:" in file.head.upper(),
    "jtwc_alert": lambda file: "FORMATION" in file.head.upper(),
    "tcvitals": _matches(r"\d{6} +\d{4} "),
    "nrl": _matches(r"\d{6}\s+\d{4}\s"),
    "meteofrance": _holds("{", "["),
    "weather_lab": _headed("init_time"),
    "ibtracs": _headed("ISO_TIME"),
    "fiji": _headed("MeanWind"),
    "bom_database": _headed("DISTURBANCE_ID"),
    "plain_table": lambda file: True,  # It takes any file, so it stays last.
}
"""By the format's module in `formats/`."""


@cache
def _reader(module: str) -> Reader:
    return import_module(f"forecasting.reading.formats.{module}").READER


def reader_for(file: File) -> Reader:
    likely = (_reader(module) for module, clue in _CLUES.items() if clue(file))
    return next(reader for reader in likely if reader.recognises(file))
