"""The places that a storm may threaten, and finding one by its name or position.

The bundled towns and islands are from GeoNames (CC BY 4.0). All can be asked for by name. Only the main ones,
which are spaced so that a city stands for its suburbs, are watched without being asked for.
"""

import difflib
import logging
from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd

from forecasting import resources, wording
from forecasting.errors import InputError
from forecasting.threats import own_places
from forecasting.threats.place import PLACES, name_key, read_position
from forecasting.tracks.fixes import distance_km

BUNDLED = resources.DATA / "geography" / "places.parquet"
CREDIT = "Places from GeoNames (CC BY 4.0)"
NEAR_KM = 2500
"""Of several places with one name, the storm's is the only one that lies so near to it."""

Asked = str | tuple[float, float]
"""A name, which a comma and its country may follow; a position in words; or latitude and longitude."""

log = logging.getLogger("forecasting")


@cache
def _bundled() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The main places, and the others."""
    table = pd.read_parquet(BUNDLED)
    return PLACES.of(table[table["is_main"]]), PLACES.of(table[~table["is_main"]])


def places() -> pd.DataFrame:
    """The office's own places, then the main bundled ones, with the columns of `PLACES`."""
    own, main = own_places.read().table, _bundled()[0]
    return pd.concat([own, main], ignore_index=True) if len(own) else main.reset_index(drop=True)


def _called(table: pd.DataFrame, words: str) -> pd.DataFrame:
    """The rows with this name; or else with this name and a country that begins so."""
    keys = np.array([name_key(place) for place in table["place"].tolist()], object)
    if (is_named := keys == name_key(words)).any() or "," not in words:
        return table[is_named]
    name, _, country = words.rpartition(",")
    named = table[keys == name_key(name)]
    return named.loc[[name_key(each).startswith(name_key(country)) for each in named["country"]]]


def _unknown(words: str, known: pd.DataFrame) -> InputError:
    names = {name_key(place): place for place in known["place"].tolist()}
    wanted = name_key(words.partition(",")[0])
    longer = [key for key in names if len(wanted) > 3 and wanted in key]
    alike = dict.fromkeys([*difflib.get_close_matches(wanted, names, cutoff=0.75), *longer[:3]])
    hint = f" Did you mean {' or '.join(names[key] for key in alike)}?" if alike else ""
    return InputError(f"There is no place {words[:60]!r}.{hint} You can also give a position, such as 17.7S,168.3E.")


def _with_name(words: str) -> pd.DataFrame:
    """The office's place comes before a main one, and that before a suburb or village."""
    ranks = own_places.read().table, *_bundled()
    for table in ranks:
        if len(found := _called(table, words)):
            return found
    raise _unknown(words, pd.concat(ranks))


def _described(found: pd.DataFrame) -> str:
    rows = found.itertuples()
    return "; ".join(f"{row.place}, {row.country} ({wording.position(row.lat, row.lon)})" for row in rows)


def _near(found: pd.DataFrame, fixes: pd.DataFrame) -> pd.DataFrame:
    lat, lon = (found[name].to_numpy()[:, None] for name in ("lat", "lon"))
    apart_km = distance_km(lat, lon, fixes["lat"].to_numpy(), fixes["lon"].to_numpy())
    return found[(apart_km < NEAR_KM).any(axis=1)]


def _by_name(words: str, near: pd.DataFrame | None) -> dict:
    found = _with_name(words)
    if len(found) > 1:
        if near is None or len(nearby := _near(found, near)) != 1:
            raise InputError(
                f"{words!r} could be {_described(found)}. Add its country after a comma, or give a position."
            )
        log.info("%r is taken as %s, which is the one near the storm.", words, _described(found := nearby))
    return found.iloc[0].to_dict()


def _by_position(lat: float, lon: float) -> dict:
    place = wording.position(lat, lon, exact=True)
    if lat > own_places.NORTHERN_LIMIT:
        log.warning("%s is north of the equator. A southern latitude has a minus sign or an S.", place)
    return {"place": place, "country": "", "lat": lat, "lon": lon, "population": 0, "is_own": False}


def _one(asked: Asked, near: pd.DataFrame | None) -> dict:
    words = asked if isinstance(asked, str) else "; ".join(f"{degrees:f}" for degrees in asked)
    position = read_position(words)
    return _by_position(*position) if position else _by_name(words, near)


def find(words: Asked | Iterable[Asked], near: pd.DataFrame | None = None) -> pd.DataFrame:
    """A row for each place asked for, in that order, with the columns of `PLACES`.

    Case, accents and punctuation do not matter in a name. `near` holds the `lat` and `lon` of the storm's fixes,
    which settle a name that several places share. Raises InputError if a name is unknown or stays ambiguous.
    """
    each = [words] if isinstance(words, str) else list(words)
    if each and isinstance(each[0], int | float):
        each = [tuple(each)]  # type: ignore[list-item]
    rows = pd.DataFrame([_one(asked, near) for asked in each], columns=list(PLACES.fields))  # type: ignore[arg-type]
    return PLACES.of(rows).drop_duplicates(ignore_index=True)
