"""Forecasts as ATCF a-deck lines."""

import pandas as pd

from forecasting.methods import METHODS
from forecasting.own_forecast.forecast import UNNAMED
from forecasting.support.errors import InputError

TEST_NUMBERS = range(80, 90)
_NOWHERE = "  0N,    0W"


def storm_numbers(atcf_ids: dict[str, str]) -> dict[str, int]:
    """Each storm's ATCF number. One that has none takes a test number, which no real storm can have."""
    unnumbered = [storm for storm, atcf_id in atcf_ids.items() if not atcf_id]
    if len(unnumbered) > len(TEST_NUMBERS):
        raise InputError(f"An a-deck needs storm numbers, and {len(unnumbered)} storms have none. Choose one storm.")
    numbered = {storm: int(atcf_id[2:4]) for storm, atcf_id in atcf_ids.items() if atcf_id}
    return numbered | dict(zip(unnumbered, TEST_NUMBERS, strict=False))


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
