"""What is known of a place, and how people write its name and position."""

import math
import re
import unicodedata
from functools import lru_cache

from forecasting.reading.parsing import quantities
from forecasting.reading.plain_tables import table_positions
from forecasting.support.errors import InputError
from forecasting.tracks.fixes import wrap
from forecasting.tracks.schema import FLAG, KEY, NUMBER, TEXT, Field, Schema

PLACES = Schema(
    {
        "place": KEY,
        "country": TEXT,
        "lat": NUMBER,
        "lon": NUMBER,  # From -180 to 180.
        "population": Field("int64", 0),  # 0 where it is not known.
        "is_own": FLAG,  # The office added it.
    }
)
_NOT_SPELLING = re.compile(r"[\W_ʻʼ]")
_SAINT = re.compile(r"\bst(e?)\b")
_ONLY_DEGREES = re.compile(r"[\W\d_NSEWOº]*\d[\W\d_NSEWOº]*", re.IGNORECASE)


@lru_cache(maxsize=16384)
def name_key(name: str) -> str:
    """A name without its case, accents, spaces or punctuation, and with St written out."""
    return _NOT_SPELLING.sub("", _SAINT.sub(r"saint\1", unicodedata.normalize("NFKD", name).casefold()))


def degrees(lat: str, lon: str) -> tuple[float, float]:
    """Latitude, and longitude from -180 to 180. Raises ValueError with the reason."""
    north, east = quantities.latitude(lat), quantities.longitude(lon)
    if math.isnan(north) or math.isnan(east):
        raise ValueError("a latitude and a longitude are both needed")
    if abs(north) > 90 or not -180 <= east <= 360:
        raise ValueError("latitude runs from -90 to 90, and longitude from -180 to 360")
    return north, round(wrap(east), 8)


def is_name(words: str) -> bool:
    """Whether they can be told from a position."""
    return not _ONLY_DEGREES.fullmatch(words[:100])


def read_position(words: str) -> tuple[float, float] | None:
    """From words such as "-17.7,168.3" or "17.7S 168.3E". None if they are a name."""
    if is_name(words):
        return None
    try:
        halves = table_positions.halves(words, lon_first=False)
    except ValueError:
        halves = words, ""
    try:
        return degrees(*halves)
    except ValueError as error:
        raise InputError(
            f"{words[:60]!r} is not a position: {error}. Give the latitude first, as in -17.7,168.3 or 17.7S,168.3E."
        ) from None
