"""Times, coded or typed, as UTC without a zone attached."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache
from itertools import pairwise
from typing import Any

import pandas as pd
from dateutil import parser

from forecasting.errors import InputError
from forecasting.tracks.readers.values import quoted

ZONES_H = {"UTC": 0, "GMT": 0, "Z": 0, "TU": 0, "RET": 4, "MUT": 4, "EAT": 3, "AWST": 8, "ACST": 9.5, "AEST": 10}
ZONES_H |= {"ACDT": 10.5, "AEDT": 11, "VUT": 11, "NCT": 11, "FJT": 12, "NZST": 12, "NZDT": 13}
OFFSET = re.compile(r"(?:UTC|GMT)\s*([+-])(\d\d?)(?::?(\d\d))?", re.IGNORECASE)
_DAY_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_FRENCH_MONTHS = (
    "janv janvier",
    "févr février",
    "mars",
    "avr avril",
    "mai",
    "juin",
    "juil juillet",
    "août",
    "sept septembre",
    "oct octobre",
    "nov novembre",
    "déc décembre",
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class _Words(parser.parserinfo):
    MONTHS: Any = tuple(
        (*english, *french.split()) for english, french in zip(parser.parserinfo.MONTHS, _FRENCH_MONTHS, strict=True)
    )


WORDS = _Words()
_PARSER = parser.parser(WORDS)


@lru_cache(maxsize=65536)
def coded(digits: str) -> datetime:
    """YYYYMMDDHH, with or without minutes."""
    digits = digits.strip()
    with suppress(ValueError):
        if len(digits) in (10, 12, 14) and digits.isdigit():
            return datetime.fromisoformat(f"{digits[:8]}T{digits[8:]}")
    raise ValueError(f"{quoted(digits)} is not a valid time")


def full_year(digits: str) -> str:
    """A coded time that begins with a two-digit year, given its century."""
    return ("19" if digits >= "70" else "20") + digits


def _zone(name: str | None, offset_s: int | None) -> timezone | None:
    if offset_s is None and name and name not in ZONES_H:
        raise ValueError(name)
    if offset_s is None:
        return timezone(timedelta(hours=ZONES_H[name])) if name else None
    return timezone(timedelta(seconds=offset_s))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lstrip("'").split())


def _written(text: str, day_first: bool) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
    if match := re.fullmatch(r"(\d{10}|\d{12}|\d{14})(?:[.,]0+)?\s*(Z|UTC)?", text):
        return coded(match[1]).replace(tzinfo=UTC if match[2] else None)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # dateutil reads UTC+10 the POSIX way, as ten hours behind.
    text = OFFSET.sub(lambda m: f"{m[1]}{m[2]:0>2}:{m[3] or '00'}", text)
    text = _DAY_MONTH.sub(lambda m: _iso_date(m, day_first), text)
    text = re.sub(r"(?<![\d:+-])(\d\d?)\s*h\s*(\d\d)?\b", lambda m: f"{m[1]}:{m[2] or '00'}", text)
    text = re.sub(r"(?<![\d:.+-])(\d\d?)(\d\d)?\s*(Z|UTC)\b", lambda m: f"{m[1]}:{m[2] or '00'} UTC", text)
    # Two defaults show up any part of the date that the text leaves out.
    first, second = (_PARSER.parse(text, datetime(year, year % 10, year % 10), tzinfos=_zone) for year in (2001, 2003))
    if first != second:
        raise ValueError(text)
    return first


def _iso_date(match: re.Match[str], day_first: bool) -> str:
    day, month = (match[1], match[3]) if day_first else (match[3], match[1])
    year = match[4] if len(match[4]) == 4 else full_year(match[4])
    return datetime(int(year), int(month), int(day)).date().isoformat()


def typed(text: str, day_first: bool = True, utc_offset_h: float = 0) -> datetime:
    """A time as people and spreadsheets write it, to the nearest minute."""
    try:
        time = _written(_plain(text), day_first)
        offset = time.utcoffset()
        time = time.replace(tzinfo=None) - (timedelta(hours=utc_offset_h) if offset is None else offset)
        return (
            (time + timedelta(seconds=30)).replace(second=0, microsecond=0) if time.second or time.microsecond else time
        )
    except (ValueError, ArithmeticError):
        raise ValueError(f"{quoted(text)} is not a date and time") from None


def utc(time: str | datetime) -> pd.Timestamp:
    """A time that a user gave as an option or an argument. Without a zone it is UTC."""
    if isinstance(time, str):
        if (day_first := evident_day_first(undecided([time]))) is None:
            raise InputError(f"{quoted(time)} could be day/month or month/day. Write it as 2027-01-24T06:00Z.")
        try:
            time = typed(time, day_first)
        except ValueError as error:
            raise InputError(f"{error}. Write it as 2027-01-24T06:00Z.") from None
    return pd.to_datetime(time, utc=True).as_unit("us")


def undecided(texts: Iterable[str]) -> list[str]:
    """The times that are written as day/month/year or month/day/year."""
    return [text for text in map(_plain, texts) if _DAY_MONTH.search(text)]


def evident_day_first(texts: list[str]) -> bool | None:
    """The order under which all dates exist or, failing that, days follow one another. None if neither."""
    dates = {match[0]: match for text in texts if (match := _DAY_MONTH.search(text))}.values()
    days: dict[bool, set[datetime]] = {True: set(), False: set()}
    for match in dates:
        for day_first, found in days.items():
            with suppress(ValueError):
                found.add(datetime.fromisoformat(_iso_date(match, day_first)))
    if days[True] == days[False] and all(int(match[1]) == int(match[3]) for match in dates):
        return True
    scores = {
        day_first: (len(found), sum(later - day == timedelta(days=1) for day, later in pairwise(sorted(found))))
        for day_first, found in days.items()
    }
    return None if scores[True] == scores[False] else scores[True] > scores[False]
