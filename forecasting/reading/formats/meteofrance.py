"""Météo-France La Réunion's trajectory JSON, in 10-minute knots."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from forecasting.reading.parsing import entry_cells, times, wind_radii
from forecasting.reading.parsing.cells import Entry
from forecasting.reading.parsing.jobs import NO_TIME, Job, Reader
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.tracks import ids, radii
from forecasting.tracks.fixes import MFR
from forecasting.tracks.notes import Code

_NAMES = ("storm", "name", "kind", "start", "time", "error_h", "lat", "lon", "wind", *radii.COLUMNS)
_THRESHOLDS_KT = {34: 34, 48: 50, 64: 64}  # Storm force begins at 48 kt, and is filed under 50 as in IBTrACS.
_NM_OF_KM = {str(5 * round(nm * radii.KM_PER_NM / 5)): nm for nm in range(0, wind_radii.MAX_NM, 5)}
_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, OverflowError)


def _trajectory(job: Job) -> tuple[dict[str, Any], bool]:
    """With whether it came wrapped, as the website's feed serves it."""
    try:
        document = json.loads(job.file.text)
    except (ValueError, RecursionError) as error:
        raise job.error(f"the JSON is cut short or damaged ({error}). Get the file again.") from None
    trajectory = document.get("cyclone_trajectory", document) if isinstance(document, dict) else None
    if not isinstance(trajectory, dict) or not isinstance(trajectory.get("features"), list):
        raise job.error("JSON, but not a Météo-France trajectory: it has no list of features.")
    return trajectory, trajectory is not document


def _radii(contours: list[Any]) -> dict[str, Any]:
    """Sectors are named NEQ, SEQ, SWQ and NWQ. The 28 kt contour has no column."""
    return {
        radii.column(_THRESHOLDS_KT[contour["wind_speed_kt"]], sector["sector"][:2].lower()): sector["value"]
        for contour in contours
        if contour["wind_speed_kt"] in _THRESHOLDS_KT
        for sector in contour["radius"]
    }


def _point(feature: Any) -> dict[str, Any] | None:
    properties = feature["properties"]
    if properties["data_type"] not in ("analysis", "forecast"):
        return None
    lon, lat = feature["geometry"]["coordinates"][:2]
    cyclone = properties.get("cyclone_data") or {}
    point = {
        "kind": properties["data_type"],
        "time": times.typed(properties["time"]),
        "lat": float(lat),
        "lon": float(lon),
        "wind": float((cyclone.get("maximum_wind") or {}).get("wind_speed_kt") or nan),
    }
    try:
        return point | _radii(cyclone.get("wind_contours") or [])
    except _MISSHAPEN:
        return point | {radii.COLUMNS[0]: "damaged"}


def _points(job: Job, trajectory: dict[str, Any]) -> dict[int, dict[str, Any]]:
    points = {}
    for number, feature in enumerate(trajectory["features"], 1):
        try:
            if point := _point(feature):
                points[number] = point
        except _MISSHAPEN:
            job.note(Code.BAD_LINE, f"feature {number} has no valid time, position or wind")
    return points


def _clock_error(job: Job, trajectory: dict[str, Any], last_analysis: datetime) -> timedelta:
    """One feed writes Réunion's local time and marks it Z. Its `reference_time` is in true UTC, and shows that."""
    local = timedelta(hours=times.ZONES_H["RET"])
    with suppress(ValueError):
        if last_analysis - times.typed(str(trajectory.get("reference_time"))) == local:
            job.note(Code.ZONE, "Réunion's local times to UTC, as the last analysis is 4 h after reference_time")
            return local
    return timedelta(0)


def _from_km(job: Job, points: Iterable[dict[str, Any]]) -> None:
    """The centre's own files give radii in steps of 5 nautical miles, and the website the same to the nearest 5 km.

    Neither names its unit, so radii that are not all such conversions are left unknown.
    """
    given = [(point, name) for point in points for name in radii.COLUMNS if point.get(name) is not None]
    miles = [_NM_OF_KM.get(str(point[name])) for point, name in given]
    if doubtful := None in miles:
        job.note(Code.BAD_LINE, "only the wind radii, which could be in km or in nautical miles")
    elif given:
        job.note(Code.UNIT, "wind radii from km, which the website's feed uses, to nautical miles")
    for (point, name), radius_nm in zip(given, miles, strict=True):
        point[name] = None if doubtful else radius_nm


def _entries(job: Job) -> Iterator[Entry]:
    trajectory, is_wrapped = _trajectory(job)
    if not (points := _points(job, trajectory)):
        return
    analyses = [point["time"] for point in points.values() if point["kind"] == "analysis"]
    start = max(analyses) if analyses else min(point["time"] for point in points.values())
    error = _clock_error(job, trajectory, start)
    if is_wrapped or error:
        _from_km(job, points.values())
    shared = {
        "storm": str(trajectory.get("cyclone_id") or "").replace("$", "").replace("/", "-"),
        "name": trajectory.get("cyclone_name") or "",
        "start": start,
        "error_h": error / timedelta(hours=1),
    }
    yield from ((number, point | shared) for number, point in points.items())


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    cells = entry_cells.cells(jobs, _entries, _NAMES)
    sieve = Sieve(jobs, cells)
    error = cells["error_h"].parsed(float).astype("m8[h]")
    time, start = (cells[name].parsed(datetime.fromisoformat, "M8[us]") - error for name in ("time", "start"))
    return sieve.rows(
        storm=cells["storm"].words(),
        name=cells["name"].words(ids.proper_name),
        time=time,
        lat=cells["lat"].parsed(float),
        lon=cells["lon"].parsed(float),
        wind=cells["wind"].parsed(float),
        minutes=10,
        source=MFR,
        base_time=np.where(cells["kind"].equals("forecast"), start, NO_TIME),
        deck=sieve.by_job(lambda job: job.deck("mfr")),
        **wind_radii.read(sieve, cells),
    )


READER = Reader("Météo-France JSON", lambda file: file.head.lstrip().startswith(("{", "[")), read)
