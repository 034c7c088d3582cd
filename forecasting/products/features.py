"""Threats as one GeoJSON collection, with each storm's present state and its winds in the chosen units."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from forecasting.products.table import present_state
from forecasting.products.units import ExportUnits
from forecasting.support import table_text
from forecasting.threats.assessment import Threats

_WINDS_KT = ("wind_kt", "q10", "q90")


def _features(threats: Threats, units: ExportUnits) -> Iterator[dict[str, Any]]:
    """The properties in knots stay, since the areas and chances are those of 1-minute winds."""
    fix = threats.forecast.starts.fixes.iloc[[threats.row]]
    [factor] = units.factors(fix)
    [present] = json.loads(table_text.to_json(pd.DataFrame(present_state(fix, units))))
    for feature in json.loads(threats.geojson())["features"]:
        given = feature["properties"]
        winds = [name for name in _WINDS_KT if units.suffix and given.get(name) is not None]
        given |= {units.column(name): float(units.converted(given[name], factor)) for name in winds} | present
        yield feature


def collection(each: Iterable[Threats], units: ExportUnits) -> str:
    """One collection, however many starts there are."""
    features = [feature for threats in each for feature in _features(threats, units)]
    return json.dumps({"type": "FeatureCollection", "features": features}, separators=(",", ":")) + "\n"
