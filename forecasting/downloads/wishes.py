"""What a user asks `fetch` for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from forecasting.support.errors import InputError
from forecasting.tracks import ids

_BASINS = {"IBTRACS": ("SP", "SI"), "SP": ("SP",), "SI": ("SI",)}


@dataclass(frozen=True)
class Wishes:
    basins: tuple[str, ...]
    seasons: tuple[str, ...]
    storms: tuple[str, ...]
    """Their ATCF ids."""
    active: bool

    @property
    def include_guidance(self) -> bool:
        return self.active or bool(self.storms)


def _atcf_id(word: str) -> str:
    """SH012027, or 01P or 01S in this season."""
    if not (match := re.fullmatch(r"(?:SH)?(\d\d)[SP]?(\d{4})?", word.upper(), re.ASCII)):
        raise InputError(f"{word!r} is not active, ibtracs, SP, SI, a season, or a storm id such as SH012027 or 01P.")
    return f"SH{match[1]}{match[2]}" if match[2] else ids.atcf_id(int(match[1]), datetime.now(UTC))


def parse(what: str | Iterable[str]) -> Wishes:
    text = what if isinstance(what, str) else " ".join(what)
    if not (words := text.replace(",", " ").split()):
        raise InputError("Say what to fetch, such as active or SH012027.")
    basins: list[str] = []
    seasons, storms, active = [], [], False
    for word in words:
        if word.upper() == "ACTIVE":
            active = True
        elif word.upper() in _BASINS:
            basins += _BASINS[word.upper()]
        elif re.fullmatch(r"(19|20)\d\d", word, re.ASCII):
            seasons.append(word)
        else:
            storms.append(_atcf_id(word))
    return Wishes(tuple(dict.fromkeys(basins)), tuple(dict.fromkeys(seasons)), tuple(dict.fromkeys(storms)), active)
