"""Threats as GeoJSON (RFC 7946), for a GIS or a web map."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from forecasting.guidance.runs import HOURS
from forecasting.own_forecast.forecast import maker
from forecasting.support import table_text
from forecasting.threats import gazetteer
from forecasting.threats.gale_field import GALE_KT, GaleField, gale_field
from forecasting.threats.scenarios import AVERAGING_MINUTES
from forecasting.tracks.fixes import wrap

if TYPE_CHECKING:
    from forecasting.threats.assessment import Threats

DECIMALS = 5
"""Of a degree: about a metre, so that rounding leaves the smallest contour a valid polygon."""

Feature = tuple[str, list, dict[str, Any]]
"""The type of geometry, its coordinates, and the properties."""


def to_geojson(threats: "Threats") -> str:
    """One collection of gale areas, the central track, places and landfalls, which the property `kind` tells apart.

    Every feature says which forecast it is from, since a GIS keeps nothing else of a collection.
    Shapes that cross 180° are cut there.
    """
    scenarios = threats.scenarios
    kinds = {
        "gale_area": _gale_areas(gale_field(scenarios, fine=True)),
        "track": [("MultiLineString", _lines(scenarios.centre_lat, scenarios.centre_lon), {})],
        "track_point": _points(_track_points(threats)),
        "place": _points(_credited(threats.places)),
        "landfall": _points(threats.landfall.coasts.assign(chance_anywhere=threats.landfall.chance)),
    }
    about = _about(threats)
    features = [_written(feature, kind, about) for kind, features in kinds.items() for feature in features]
    return json.dumps({"type": "FeatureCollection", "features": features}, allow_nan=False, separators=(",", ":"))


def _written(feature: Feature, kind: str, about: dict[str, Any]) -> dict[str, Any]:
    shape, coordinates, properties = feature
    geometry = {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": {"kind": kind, **properties, **about}}


def _about(threats: "Threats") -> dict[str, Any]:
    about = {
        "storm": threats.storm,
        "name": threats.forecast.starts.fixes["name"].iloc[threats.row],
        "base_time": threats.base_time,
        "unit": "kt",
        "averaging_minutes": AVERAGING_MINUTES,
        "method": maker(threats.forecast, threats.row),
        "model": threats.forecast.model_label(threats.row),
        "track": threats.track,
        "track_basis": threats.scenarios.basis,
    }
    return _records(pd.DataFrame([about]))[0]


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows of plain values, with times in ISO 8601 and null for a blank."""
    numbers = table.select_dtypes("floating").astype(float).round(DECIMALS)
    return json.loads(table_text.to_json(table.assign(**numbers)))


def _points(table: pd.DataFrame) -> Iterator[Feature]:
    for row in _records(table.assign(lon=wrap(table["lon"]))):
        yield "Point", [row.pop("lon"), row.pop("lat")], row


def _credited(places: pd.DataFrame) -> pd.DataFrame:
    is_bundled = ~places["is_own"] & (places["country"] != "")
    return places.assign(credit=np.where(is_bundled, gazetteer.CREDIT, ""))


def _track_points(threats: "Threats") -> pd.DataFrame:
    time = threats.base_time + pd.to_timedelta(HOURS, unit="h")
    lat, lon = threats.scenarios.centre_lat, threats.scenarios.centre_lon
    return pd.DataFrame({"lat": lat, "lon": lon, "lead_h": HOURS, "time": time})


def _positions(points: np.ndarray) -> list[list[float]]:
    """For (point, 2) longitudes and latitudes that keep to one side of 180°, though they may touch it."""
    middle_lon = (points[:, 0].min() + points[:, 0].max()) / 2
    return np.round(points - (middle_lon - wrap(middle_lon), 0), DECIMALS).tolist()


def _lines(lat: np.ndarray, lon: np.ndarray) -> list[list[list[float]]]:
    """The parts of a track between its crossings of 180°."""
    points = np.stack([lon, lat], axis=1, dtype=float)
    parts = [[points[0]]]
    for here, there in pairwise(points):
        if (here[0] < 180) != (there[0] < 180):
            crossing = np.array([180, here[1] + (there[1] - here[1]) * (180 - here[0]) / (there[0] - here[0])])
            parts[-1].append(crossing)
            parts.append([crossing])
        parts[-1].append(there)
    return [_positions(np.array(part)) for part in parts if np.ptp(part, axis=0).any()]


def _gale_areas(field: GaleField) -> Iterator[Feature]:
    """Each side of 180° is contoured on its own, which cuts the areas there."""
    sides = (field.lon <= 180, field.lon >= 180)
    west, east = (replace(field, lon=field.lon[side], chance=field.chance[:, side]).contours() for side in sides)
    for level in west:
        if polygons := [[_positions(ring) for ring in polygon] for polygon in west[level] + east[level]]:
            yield "MultiPolygon", polygons, {"chance_at_least": level, "wind_kt": GALE_KT, "lead_h": field.lead_h}
