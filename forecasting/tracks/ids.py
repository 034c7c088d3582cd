"""Storm ids and names, as the agencies write them."""

import re
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from forecasting.tracks import groups

ATCF, SID, INVEST, DESIGNATION, OWN = "atcf", "sid", "invest", "designation", "own"
NORTHERN_BASINS = ("AL", "EP", "CP", "WP", "IO")
"""Only training reads these."""
_BASIN = f"(SH|{'|'.join(NORTHERN_BASINS)})"
_FAMILIES = {
    SID: r"\d{7}[NS]\d{5}",
    ATCF: rf"{_BASIN}[0-7]\d{{5}}",
    "bom": r"AU\d{6}_\w+",
    "fms": r"\d{4}-\d+F",
    "mfr": r"SWI\d+-\d{8}",
    DESIGNATION: r"(?i)(T[CDLS][ -]?|(tropical )?(low|depression|disturbance|cyclone) )?\d\d[FUPSR]",
    INVEST: rf"{_BASIN}[89]\d{{5}}(-\d+)*",
}
PREFERENCE = (OWN, *_FAMILIES)
"""The order in which a storm's ids are chosen to stand for it."""
PROVISIONAL = frozenset({DESIGNATION, INVEST})
"""The families whose ids a system bears only until it has a name or a storm number."""
LASTING = frozenset(_FAMILIES) - PROVISIONAL
"""The families whose ids are never used again."""
_PLACEHOLDER = re.compile(r"INVEST|NO.?NAME|NAMELESS|UNNAMED|NOT.NAMED|UNKNOWN|PASTED|TYPED|SANS.NOM", re.IGNORECASE)
_UNITS = "ONE|TWO|THREE|FOUR|FIVE|SIX|SEVEN|EIGHT|NINE"
_NOT_A_NAME = (
    rf"{_PLACEHOLDER.pattern}|GENESIS.*|(T[CDL])?[\d\s_-]+[A-Z]?|{_UNITS}|TEN|ELEVEN|TWELVE"
    r"|(THIR|FOUR|FIF|SIX|SEVEN|EIGH|NINE)TEEN|(TWENTY|THIRTY|FORTY).*"
)


@lru_cache(maxsize=65536)
def family(storm: str) -> str:
    """Who numbers storms this way. Two ids of one family are two storms."""
    return next((name for name, pattern in _FAMILIES.items() if re.fullmatch(pattern, storm)), OWN)


def is_placeholder(storm: str) -> bool:
    """Whether this only says that a storm has no name."""
    return bool(_PLACEHOLDER.fullmatch(storm))


def undated(storm: str) -> str:
    """An invest's id, less the date that tells it from a later system of the same number."""
    return storm.partition("-")[0] if family(storm) == INVEST else storm


def comparable(storm: str) -> str:
    """An id, however it was typed: TD05F is 05F."""
    return (storm[-3:] if family(storm) == DESIGNATION else undated(storm)).casefold()


def _atcf_season(number: Any, year: Any, month: Any) -> Any:
    """The season's first storm may form in June, and its last live into July."""
    by_date = year + (month >= 7)
    formed_early = (month == 6) & (number < 5)
    lived_late = (month == 7) & (number >= 10) & (number < 50)
    return by_date + formed_early - lived_late


def atcf_id(number: int, time: datetime) -> str:
    return f"SH{number:02d}{_atcf_season(number, time.year, time.month)}"


def atcf_ids(number: np.ndarray, time: np.ndarray) -> pd.api.extensions.ExtensionArray:
    """The same for many at once. A NaN number or a NaT time gives an id of no meaning."""
    number = np.nan_to_num(number).astype(int)
    cycle = groups.numbered(number, time)
    first = groups.firsts(cycle)
    number, time = number[first], time[first]
    months_since_1970 = np.where(np.isnat(time), 0, time.astype("datetime64[M]").astype(int))
    season = _atcf_season(number, 1970 + months_since_1970 // 12, 1 + months_since_1970 % 12)
    codes, keys = pd.factorize(100_000 * number + season)
    storms = pd.array([f"SH{key // 100_000:02d}{key % 100_000}" for key in keys.tolist()], dtype="str")
    return storms.take(codes[cycle])


def northern_ids(basin: np.ndarray, number: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Northern storms are numbered by the calendar year."""
    years = time.astype("datetime64[Y]").astype(int) + 1970
    return np.array(
        [f"{code}{each:02.0f}{year}" for code, each, year in zip(basin, number, years, strict=True)], object
    )


@lru_cache(maxsize=4096)
def proper_name(name: str) -> str:
    """An agency's name for a storm, or "" for a placeholder such as INVEST or ELEVEN."""
    name = name.strip(" \t\0")
    if re.fullmatch(_NOT_A_NAME, name, re.IGNORECASE):
        return ""
    return name.title() if name.replace("-", "").replace(":", "").isalpha() else name
