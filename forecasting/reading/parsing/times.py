"""Times, coded or typed, as UTC without a zone attached.

A whole column is read at once. Texts in one of `_FORMS` are read by arithmetic, and others are first respelled as one.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from forecasting.reading.parsing.cells import CellColumn
from forecasting.reading.parsing.jobs import NO_TIME, Job
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.quantities import quoted
from forecasting.support.errors import AmbiguousError, InputError
from forecasting.tracks.notes import Code

ZONES_H = {"UTC": 0, "GMT": 0, "Z": 0, "TU": 0, "RET": 4, "MUT": 4, "EAT": 3, "AWST": 8, "ACST": 9.5, "AEST": 10}
ZONES_H |= {"ACDT": 10.5, "AEDT": 11, "VUT": 11, "NCT": 11, "FJT": 12, "NZST": 12, "NZDT": 13}
OFFSET = re.compile(r"(?:UTC|GMT)\s*([+-])(\d\d?)(?::?(\d\d))?", re.IGNORECASE)

_YEAR, _DAY = r"(?P<year>[12]\d{3})", r"(?P<day>\d\d?)"
_ZONE = r"(?P<zone>Z| UTC|[+-][01]\d:[0-5]\d)"
_CLOCK = rf"(?:[T ](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>[0-5]\d))?{_ZONE}?)?"
_RUN_ON_CLOCK = r"(?P<hour>\d\d)(?:(?P<minute>\d\d)(?P<second>[0-5]\d)?)?"
_DATES = (rf"{_YEAR}-(?P<month>\d\d?)-{_DAY}", rf"{_DAY}[ -](?P<month>[^\d .,/-]+)[ -]{_YEAR}")
_ISO = _DATES[0] + _CLOCK
_CODED = rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d){_RUN_ON_CLOCK}(?:[.,]0+)? ?(?P<zone>Z|UTC)?"
_FORMS = (_ISO, _DATES[1] + _CLOCK, *(f"{date} {_RUN_ON_CLOCK}(?P<zone>Z| UTC)" for date in _DATES), _CODED)
_DAY_MONTH = r"(?P<before>^|[^\d/.:-])(?P<date>(?P<first>\d\d?)[/.-](?P<second>\d\d?)[/.-](?P<year>%s))(?P<after>\D|$)"
_UNDECIDED = _DAY_MONTH % r"\d{4}|\d\d"
_CENTURIES = {"19": r"[7-9]\d", "20": r"[0-6]\d"}
_MINUTE = np.timedelta64(1, "m")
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


_WORDS = _Words()
_PARSER = parser.parser(_WORDS)


def instants(year: np.ndarray, month: np.ndarray, day: np.ndarray, hour: np.ndarray, minute: np.ndarray) -> np.ndarray:
    """NaT where there is no such time."""
    first = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    found = first.astype("datetime64[us]") + (60 * (24 * (day - 1) + hour) + minute) * _MINUTE
    real = (found.astype("datetime64[M]") == first) & (month >= 1) & (month <= 12) & (hour < 24) & (minute < 60)
    return np.where(real, found, NO_TIME)


def coded(digits: np.ndarray) -> np.ndarray:
    """From numbers of the form YYYYMMDDHHMM."""
    date, clock = digits // 10_000, digits % 10_000
    return instants(year=date // 10_000, month=date // 100 % 100, day=date % 100, hour=clock // 100, minute=clock % 100)


def full_year(digits: str) -> str:
    """A coded time that begins with a two-digit year, given its century."""
    return next((century for century, years in _CENTURIES.items() if re.match(years, digits)), "") + digits


def _number(text: str) -> int:
    """From digits or a month's name; 0 for anything else."""
    return int(text) if text.isascii() and text.isdecimal() else _WORDS.month(text) or 0


def _ahead_min(zone: str) -> int:
    """From +11:00, or from Z or UTC."""
    if ":" not in zone:
        return 0
    hours, minutes = zone[1:].split(":")
    size_min = 60 * int(hours) + int(minutes)
    return -size_min if zone.startswith("-") else size_min


def _instants_of(parts: pa.StructArray, utc_offset_h: float) -> np.ndarray:
    """From the groups of one of the forms, to the nearest minute."""

    def numbers(name: str, number: Callable[[str], int] = _number) -> np.ndarray:
        distinct = parts.field(name).dictionary_encode()
        return np.array([number(text) for text in distinct.dictionary.tolist()], int)[distinct.indices]

    local = instants(numbers("year"), numbers("month"), numbers("day"), numbers("hour"), numbers("minute"))
    ahead_min = numbers("zone", lambda zone: _ahead_min(zone) if zone else round(60 * utc_offset_h))
    return local + ((numbers("second") >= 30) - ahead_min) * _MINUTE


def _plain(texts: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        texts = pc.utf8_normalize(texts, "NFKC")
    return pc.utf8_trim(pc.replace_substring_regex(texts, r"\s\s+|[^\S ]", " "), " '")


def _year_first(texts: pa.Array, day_first: bool) -> pa.Array:
    """With 24/01/27 and its like as 2027-01-24."""
    month_day = r"\4-\3" if day_first else r"\3-\4"
    for century, year in ({"": r"\d{4}"} | _CENTURIES).items():
        texts = pc.replace_substring_regex(texts, _DAY_MONTH % year, rf"\1{century}\5-{month_day}\6")
    return texts


def _zone(name: str | None, offset_s: int | None) -> timezone | None:
    if offset_s is None and name and name not in ZONES_H:
        raise ValueError(name)
    if offset_s is None:
        return timezone(timedelta(hours=ZONES_H[name])) if name else None
    return timezone(timedelta(seconds=offset_s))


def _freely_written(text: str) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
    if re.fullmatch(r"\d{9,}\D*", text):  # A coded time with a digit too few or too many.
        raise ValueError(text)
    if re.match(r"[\d-]+[ T]\d\d[.,]\d*[1-9]", text):  # 06.30 may be minutes, or a part of an hour.
        raise ValueError(text)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # dateutil reads UTC+10 the POSIX way, as ten hours behind.
    text = OFFSET.sub(lambda m: f"{m[1]}{m[2]:0>2}:{m[3] or '00'}", text)
    text = re.sub(r"(?<![\d:+-])(\d\d?)\s*h\s*(\d\d)?\b", lambda m: f"{m[1]}:{m[2] or '00'}", text)
    text = re.sub(r"(?<![\d:.+-])(\d\d?)(\d\d)?\s*(Z|UTC)\b", lambda m: f"{m[1]}:{m[2] or '00'} UTC", text)
    # Two defaults show up any part of the date that the text leaves out.
    first, second = (_PARSER.parse(text, datetime(year, year % 10, year % 10), tzinfos=_zone) for year in (2001, 2003))
    if first != second:
        raise ValueError(text)
    return first


def _as_iso(text: str) -> str:
    """Empty if it is no time."""
    try:
        return _freely_written(text).isoformat(timespec="seconds")
    except (ValueError, ArithmeticError):
        return ""


def parse(texts: pa.Array, day_first: bool = True, utc_offset_h: float = 0) -> np.ndarray:
    """Times as people and spreadsheets write them, to the nearest minute. NaT for what is no time."""
    found = np.full(len(texts), NO_TIME)
    rows = np.flatnonzero(pc.not_equal(texts, ""))
    left = texts.take(rows)
    attempts: tuple[tuple[Callable[[pa.Array], pa.Array], tuple[str, ...]], ...] = (
        (lambda texts: texts, (_ISO, _CODED)),
        (lambda texts: _year_first(_plain(texts), day_first), _FORMS),
        (lambda texts: pa.array(map(_as_iso, texts.tolist()), pa.string()), (_ISO,)),
    )
    for respell, forms in attempts:
        left = respell(left)
        for form in forms:
            matches = pc.extract_regex(left, f"^{form}$")
            if (matched := np.asarray(matches.is_valid())).any():
                found[rows[matched]] = _instants_of(matches.drop_null(), utc_offset_h)
                left, rows = left.filter(~matched), rows[~matched]
            if not len(rows):
                return found
    return found


def _no_time(text: str) -> NoReturn:
    raise ValueError(f"{quoted(text)} is not a date and time")


@lru_cache(maxsize=4096)
def typed(text: str, day_first: bool = True) -> datetime:
    """One time by itself, such as a header's."""
    return parse(_one(text), day_first)[0].item() or _no_time(text)


def _one(text: str) -> pa.Array:
    return pa.array([text.encode(errors="replace")], pa.string())


def _undecided(texts: pa.Array) -> pa.Array:
    """The dates that are written as day/month/year or month/day/year."""
    plain = _plain(texts.filter(pc.match_substring_regex(texts, _UNDECIDED + "|[^[:ascii:]]")))
    return pc.extract_regex(plain, _UNDECIDED).drop_null().field("date").unique()


def _plausibility(reading: np.ndarray) -> tuple[int, int]:
    """How many of the dates exist, and then how many follow the day before."""
    days = np.unique(reading[~np.isnat(reading)])
    return len(days), int(np.sum(np.diff(days) == np.timedelta64(1, "D")))


def _evident_day_first(dates: pa.Array) -> bool | None:
    """The order under which all dates exist or, failing that, days follow one another. None if neither."""
    readings = parse(pa.concat_arrays([_year_first(dates, order) for order in (True, False)])).reshape(2, -1)
    if np.array_equal(readings[0], readings[1], equal_nan=True):
        return True
    day_first, month_first = map(_plausibility, readings)
    return None if day_first == month_first else day_first > month_first


def utc(time: str | datetime) -> pd.Timestamp:
    """A time that a user gave as an option or an argument. Without a zone it is UTC."""
    if isinstance(time, str):
        if (day_first := _evident_day_first(_undecided(_one(time)))) is None:
            raise InputError(f"{quoted(time)} could be day/month or month/day. Write it as 2027-01-24T06:00Z.")
        try:
            time = typed(time, day_first)
        except ValueError as error:
            raise InputError(f"{error}. Write it as 2027-01-24T06:00Z.") from None
    return pd.to_datetime(time, utc=True).as_unit("us")


class TimeStyle(NamedTuple):
    """How one file writes its times."""

    day_first: bool = True
    utc_offset_h: float = 0

    @staticmethod
    def of(job: Job, column: CellColumn, utc_offset_h: float = 0) -> "TimeStyle":
        """With the order of day and month that these cells show, unless the user gave it."""
        if job.options.date_order or not len(dates := _undecided(column.texts.take(column.used()))):
            return TimeStyle(job.options.date_order != "mdy", utc_offset_h)
        if (day_first := _evident_day_first(dates)) is None:
            problem = f"{job.file.label}: the date {quoted(dates[0].as_py())} could be day/month or month/day."
            raise AmbiguousError(problem, "date_order", ("dmy", "mdy"))
        job.note(Code.DATE_ORDER, f"dates are {'day/month' if day_first else 'month/day'}, the only order that fits")
        return TimeStyle(day_first, utc_offset_h)

    def read(self, column: CellColumn, sieve: Sieve, among: np.ndarray | bool = True) -> np.ndarray:
        """Each row's time. The chosen rows that have none are skipped."""
        if column.values is not None:
            sieve.skip("no time", np.isnat(column.values) & among)
            return column.values - (0 if column.zoned else round(60 * self.utc_offset_h)) * _MINUTE
        found = parse(column.texts, self.day_first, self.utc_offset_h)[column.codes]
        sieve.parse(column, _no_time, among=np.isnat(found) & among)
        return found
