"""The places that a storm may threaten, and finding one by its name or position.

The bundled towns and islands are from GeoNames (CC BY 4.0). All can be asked for by name. Only the main ones,
which are spaced so that a city stands for its suburbs, are watched without being asked for.
"""

import difflib
import logging
from collections.abc import Iterable
from functools import cache
from numbers import Real

import numpy as np
import pandas as pd
from pyarrow import parquet

from forecasting.support import resources, wording
from forecasting.support.errors import InputError
from forecasting.threats import own_places
from forecasting.threats.place import PLACES, name_key, read_position
from forecasting.tracks.fixes import distance_km

BUNDLED = resources.DATA / "geography" / "places.parquet"
CREDIT = "Places from GeoNames (CC BY 4.0)"
SAME_PLACE_KM = 100
"""An office's place replaces a bundled one of the same name that lies so near."""
NEAR_KM = 2500
"""Of several places with one name, the storm's is the only one that lies so near to it."""
_UNLISTED = {"country": "", "population": 0, "is_own": False}

Asked = str | tuple[float, float]
"""A name, which a comma and its country may follow; a position in words; or latitude and longitude."""

log = logging.getLogger("forecasting")


@cache
def _bundled() -> pd.DataFrame:
    return parquet.ParquetFile(BUNDLED).read(use_threads=False).to_pandas()


def _is_near(table: pd.DataFrame, points: pd.DataFrame, within_km: float) -> np.ndarray:
    """(row, point)."""
    lat, lon = (table[name].to_numpy()[:, None] for name in ("lat", "lon"))
    return distance_km(lat, lon, points["lat"].to_numpy(), points["lon"].to_numpy()) < within_km


def _keys(names: pd.Series) -> np.ndarray:
    return np.array([name_key(name) for name in names.tolist()], object)


def _without_namesakes(main: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    is_namesake = _keys(main["place"])[:, None] == _keys(own["place"])
    return main[~(is_namesake & _is_near(main, own, SAME_PLACE_KM)).any(axis=1)]


def places() -> pd.DataFrame:
    """The office's own places, then the main bundled ones, with the columns of `PLACES`."""
    own, main = own_places.read().table, PLACES.of(_bundled()[_bundled()["is_main"]])
    return PLACES.joined([own, _without_namesakes(main, own)]) if len(own) else main


def _by_precedence() -> list[pd.DataFrame]:
    """The office's places, the main ones, suburbs and villages, and the main ones under their other names.

    `called` is the key of the name that finds each row.
    """
    own, bundled = own_places.read().table, _bundled()
    main, lesser = bundled[bundled["is_main"]], bundled[~bundled["is_main"]]
    aliased = main.assign(called=main["other_names"].str.split("|")).explode("called")
    tables = [table.assign(called=table["place"]) for table in (own, main, lesser)]
    tables.append(aliased[aliased["called"] != ""])
    return [table.assign(called=_keys(table["called"])) for table in tables]


def _called(table: pd.DataFrame, words: str) -> pd.DataFrame:
    """The rows with this name; or else with this name and a country that begins so."""
    is_named = table["called"] == name_key(words)
    if is_named.any() or "," not in words:
        return table[is_named]
    name, _, country = words.rpartition(",")
    named = table[table["called"] == name_key(name)]
    return named.loc[[name_key(each).startswith(name_key(country)) for each in named["country"]]]


def _unknown(words: str, known: pd.DataFrame) -> InputError:
    names = dict(zip(known["called"], known["place"], strict=True))
    wanted = name_key(words.partition(",")[0])
    longer = [key for key in names if len(wanted) > 3 and wanted in key]
    similar = difflib.get_close_matches(wanted, names, cutoff=0.8)
    alike = dict.fromkeys(names[key] for key in similar + longer[:3])
    hint = f" Did you mean {' or '.join(alike)}?" if alike else ""
    return InputError(f"There is no place {words[:60]!r}.{hint} You can also give a position, such as 17.7S,168.3E.")


def _with_name(words: str, known: list[pd.DataFrame]) -> pd.DataFrame:
    for table in known:
        if len(found := _called(table, words)):
            return found
    raise _unknown(words, pd.concat(known))


def _described(found: pd.DataFrame) -> str:
    rows = found.itertuples()
    return "; ".join(f"{row.place}, {row.country} ({wording.position(row.lat, row.lon)})" for row in rows)


def _settled(words: str, found: pd.DataFrame, near: pd.DataFrame | None) -> dict:
    """The one place that the words mean, among those found under that name."""
    if len(found) == 1:
        return found.iloc[0].to_dict()
    nearby = found if near is None else found[_is_near(found, near, NEAR_KM).any(axis=1)]
    if len(nearby) != 1:
        remedy = "Add its country after a comma, or give its position"
        raise InputError(f"{words!r} could be {_described(found)}. {remedy}.")
    log.info("%r is taken as %s, which is the one near the storm.", words, _described(nearby))
    return nearby.iloc[0].to_dict()


def _at(lat: float, lon: float) -> dict:
    """A place without a name goes by its position, to about a kilometre."""
    place = wording.position(round(lat, 2), round(lon, 2), exact=True)
    if lat > own_places.NORTHERN_LIMIT:
        log.warning("%s is north of the equator. A southern latitude has a minus sign or an S.", place)
    return {"place": place, "lat": lat, "lon": lon}


def _in_words(asked: Asked | Iterable[Asked]) -> list[str]:
    each: list = [asked] if isinstance(asked, str) else list(asked)
    if each and isinstance(each[0], Real):
        each = [each]
    return [one if isinstance(one, str) else "; ".join(f"{degrees:.8f}" for degrees in one) for one in each]


def find(asked: Asked | Iterable[Asked], near: pd.DataFrame | None = None) -> pd.DataFrame:
    """A row for each place asked for, in that order, with the columns of `PLACES`.

    Case, accents and punctuation do not matter in a name. `near` holds the `lat` and `lon` of the storm's fixes,
    which settle a name that several places share. Raises InputError if a name is unknown or stays ambiguous.
    """
    positions = {words: read_position(words) for words in _in_words(asked)}
    known = [] if all(positions.values()) else _by_precedence()
    rows = [
        _at(*position) if position else _settled(words, _with_name(words, known), near)
        for words, position in positions.items()
    ]
    table = pd.DataFrame([_UNLISTED | row for row in rows], columns=PLACES.columns)
    return PLACES.of(table).drop_duplicates(ignore_index=True)
