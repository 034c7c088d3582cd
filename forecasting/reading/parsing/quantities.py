"""Numbers and positions, coded or typed. What cannot be read raises ValueError with the reason."""

import re
import unicodedata
from functools import lru_cache
from math import nan

MISSING = {"", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "-999", "-9999", "-999.0", "-99"}
_COMPASS = ("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW")
_PLAIN = str.maketrans("−–—,º′″’", "---.°'\"'")
_NUMBER = r"\d+(?:\.\d*)?|\.\d+"
_QUANTITY = re.compile(rf"([+-]?(?:{_NUMBER})(?:e[+-]?\d\d?)?)\s*(\D*)")
_ANGLE = re.compile(
    rf"([a-z]?)\s*([+-]?)\s*({_NUMBER})\s*(?:°|deg)?(?:(?<=[°\s])\s*(?P<minutes>{_NUMBER})\s*'?"
    rf"(?:\s*(?P<seconds>{_NUMBER})\s*\")?)?\s*([a-z]?)"
)


def quoted(text: str) -> str:
    return repr(text.strip()[:30])


def _plain(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text.translate(_PLAIN)).strip().lstrip("'").lower()
    # Some spreadsheet formats write -14.5 as (14.5) or 14.5-.
    return re.sub(r"^\(([\d.]+)\)$|^([\d.]+)-$", r"-\1\2", plain)


@lru_cache(maxsize=4096)
def quantity(text: str) -> tuple[float, str]:
    """A number, NaN if it is left blank, and whatever follows it."""
    plain = _plain(text)
    if plain in MISSING:
        return nan, ""
    if not (match := _QUANTITY.fullmatch(plain)):
        raise ValueError(f"{quoted(text)} is not a number")
    return float(match[1]), match[2]


def number(text: str) -> float:
    value, rest = quantity(text)
    if rest:
        raise ValueError(f"{quoted(text)} is not a number")
    return value


def bearing(text: str) -> float:
    """Degrees clockwise from north, or a point of the compass such as NW."""
    if (point := _plain(text).replace("o", "w").upper()) in _COMPASS:
        return 22.5 * _COMPASS.index(point)
    is_a_word = point.isalpha() and _plain(text) not in MISSING
    degrees, rest = (nan, point) if is_a_word else quantity(text)
    if rest not in ("", "°", "deg") or degrees < 0 or degrees > 360:
        raise ValueError(f"{quoted(text)} is not a direction")
    return degrees


def _no_angle(text: str, hemispheres: str) -> ValueError:
    return ValueError(f"{quoted(text)} is not a {'latitude' if hemispheres == 'ns' else 'longitude'}")


@lru_cache(maxsize=65536)
def _degrees(text: str, hemispheres: str, unsigned: int = 1) -> float:
    """-14.5, 14.5S, S14,5 or 14°30'S. `hemispheres` is "ns" or "ew"; `unsigned` signs a bare number."""
    plain = _plain(text)
    if plain in MISSING:
        return nan
    if re.fullmatch(r"[+-]?\d(\.\d+)?e[+-]\d\d?", plain):  # A spreadsheet's scientific format.
        plain = f"{float(plain):f}"
    positive, negative = tuple(hemispheres)
    angle = _ANGLE.fullmatch(plain)
    if angle and all(float(part or 0) <= 60 for part in angle.group("minutes", "seconds")):
        before, sign, degrees, minutes, seconds, after = angle.groups()
        letter = (before + after).replace("o", "w")  # ouest
        size = float(degrees) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
        if letter == negative or (sign == "-" and not letter):
            return -size
        if sign != "-" and letter in ("", positive):
            return size if letter or sign else size * unsigned
    raise _no_angle(text, hemispheres)


def latitude(text: str, unsigned: int = 1) -> float:
    return _degrees(text, "ns", unsigned)


def longitude(text: str, unsigned: int = 1) -> float:
    return _degrees(text, "ew", unsigned)


@lru_cache(maxsize=16384)
def tenths(text: str, hemispheres: str) -> float:
    """A coded position such as 145S."""
    if not (match := re.fullmatch(r"\s*(\d{1,4})([NSEW])\s*", text)):
        raise ValueError(f"{quoted(text)} is not a position in tenths of a degree")
    size, letter = int(match[1]) / 10, match[2].lower()
    if letter not in hemispheres:
        raise _no_angle(text, hemispheres)
    return size if letter in "ne" else -size
