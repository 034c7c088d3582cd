"""Forecasts as ATCF a-deck lines."""

from collections.abc import Collection, Mapping

import pandas as pd

from forecasting.methods import METHODS
from forecasting.own_forecast.forecast import UNNAMED
from forecasting.support.errors import InputError

TEST_NUMBERS = range(80, 90)
_NOWHERE = "  0N,    0W"


def _test_number(turn: int, taken: Collection[int]) -> int:
    """The one whose turn it is, or else the next that is free."""
    first = turn % len(TEST_NUMBERS)
    return next(number for number in (*TEST_NUMBERS[first:], *TEST_NUMBERS[:first]) if number not in taken)


def _usual_numbers(atcf_ids: Mapping[str, str], turns: Mapping[str, int]) -> dict[str, int]:
    turn_of = {storm: turns.get(storm, 0) for storm, atcf_id in atcf_ids.items() if not atcf_id}
    if len(turn_of) > len(TEST_NUMBERS):
        raise InputError(
            f"An a-deck has {len(TEST_NUMBERS)} test numbers, and {len(turn_of)} storms have no ATCF id. "
            "Choose one storm."
        )
    test_numbers: dict[str, int] = {}
    for storm in sorted(turn_of, key=turn_of.__getitem__, reverse=True):  # Of two with one number, the newer keeps it.
        test_numbers[storm] = _test_number(turn_of[storm], test_numbers.values())
    return {storm: int(atcf_id[2:4]) for storm, atcf_id in atcf_ids.items() if atcf_id} | test_numbers


def storm_numbers(fixes: pd.DataFrame, turns: Mapping[str, int], chosen: int | None = None) -> dict[str, int]:
    """The number under which each storm goes in an a-deck: the chosen one, or else that of its ATCF id.

    A storm with neither takes a test number, which no real storm can have. `turns` are those of `Tracks`.
    """
    atcf_ids = dict(zip(fixes["storm"], fixes["atcf_id"], strict=True))
    if chosen is None:
        return _usual_numbers(atcf_ids, turns)
    if chosen not in range(1, 100):
        raise InputError(f"An ATCF number is from 1 to 99, not {chosen}.")
    if len(atcf_ids) > 1:
        raise InputError(f"An ATCF number is for one storm, and there are {len(atcf_ids)}. Choose one storm.")
    return dict.fromkeys(atcf_ids, int(chosen))


def _position(lat: float, lon: float) -> str:
    """In tenths of a degree. Zeros are how a deck says that it has none."""
    if pd.isna(lat):
        return _NOWHERE
    return f"{abs(10 * lat):3.0f}{'N' if lat > 0 else 'S'}, {abs(10 * lon):4.0f}{'W' if lon < 0 else 'E'}"


def _check_fits_a_deck(table: pd.DataFrame) -> None:
    if (table["method"] == UNNAMED).any():
        raise InputError("An a-deck needs the office's aid name. Give it one, of four characters.")
    if table.duplicated(["storm", "base_time", "lead_h"]).any():
        raise InputError("An a-deck holds one forecast for each start time. Choose one subtask.")
    if (table["base_time"].dt.minute != 0).any():
        raise InputError("An a-deck's start times are whole hours, and these fixes are not. Use CSV or JSON.")


def to_adeck(table: pd.DataFrame, numbers: dict[str, int]) -> str:
    """Lines in whole knots, which end once the system is likelier gone than not.

    A model's give only the wind. A forecaster's own give the track too, under the office's aid name.
    """
    _check_fits_a_deck(table)
    table = table[table["p_dissipated"] <= 0.5]
    codes, times = pd.factorize(table["base_time"])
    storms, methods, leads_h, winds_kt = (table[name].tolist() for name in ("storm", "method", "lead_h", "wind_kt"))
    aids = {method: METHODS[method].aid if method in METHODS else method for method in set(methods)}
    places = map(_position, table["lat"], table["lon"]) if "lat" in table else [_NOWHERE] * len(table)
    rows = zip(storms, times.strftime("%Y%m%d%H").to_numpy()[codes], methods, leads_h, places, winds_kt, strict=True)
    return "".join(
        f"SH, {numbers[storm]:02d}, {start}, 03, {aids[method]}, {lead_h:3d}, {place}, "
        f"{wind_kt:3.0f},    0, XX,   0,    ,    0,    0,    0,    0,\n"
        for storm, start, method, lead_h, place, wind_kt in rows
    )
