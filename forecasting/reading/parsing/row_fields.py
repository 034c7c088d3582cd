"""The fields of the rows that every reader gives. Each row also has its `file` and `line`."""

from math import nan
from typing import Any

from forecasting.reading.parsing.jobs import NO_TIME
from forecasting.tracks import radii
from forecasting.tracks.record import Rank

REQUIRED = (
    "storm",  # Empty if the file gives no id.
    "name",
    "time",  # UTC, without a zone attached.
    "lat",
    "lon",
    "wind",  # As the file gives it, in `unit` and averaged over `minutes`.
    "source",  # The agency of an observation, or the aid of a forecast.
)
DEFAULTS: dict[str, Any] = {
    "rank": Rank.TRACK.value,
    "base_time": NO_TIME,  # When a forecast began. An observation has none.
    "final": False,
    "atcf_id": "",
    "unit": "kt",
    "minutes": 1,
    "member": -1,
    "deck": "",  # A word for the format, if the file lists a whole track. It withdraws what an older one had more.
    "typed": False,  # From a plain table, which anyone may have written.
    "sheet": 0,
    "shear_kt": nan,
    "shear_from_deg": nan,
}
OPTIONAL = radii.COLUMNS
"""Left out unless some row has a value, so that a large file without them does not carry them."""
FIELDS = frozenset({*REQUIRED, *DEFAULTS, *OPTIONAL})
