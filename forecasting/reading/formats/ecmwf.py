"""ECMWF's cyclone tracks in BUFR: a message for each storm, with one run or the ensemble's members."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from forecasting.reading.parsing import bufr, entry_cells, quantities, times, wind_radii
from forecasting.reading.parsing.cells import Entry
from forecasting.reading.parsing.jobs import OUTSIDE, Job, Reader
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.support.wording import count
from forecasting.tracks import ids, radii
from forecasting.tracks.notes import Code

AID = "ECMF"
FIRST_GENESIS_NUMBER = 70
"""From here on, numbers go to systems that form in a run. One number may be another system in each member."""
_NORTHERN_BASINS = "LECWAB"

# Descriptors of WMO's table B, and values of its code tables.
_NAME, _MEMBER, _RUN_KIND = 1027, 1091, 1092
_START = (4001, 4002, 4003, 4004, 4005)
_LEAD, _FEATURE, _LAT, _LON, _WIND = 4024, 8005, 5002, 6002, 11012
_THRESHOLD, _BEARING, _RADIUS = 19003, 5021, 19004
_STRONGEST_WIND = 3
_UNPERTURBED = (0, 1)
_RADIUS_COLUMNS = {
    (threshold_m_s, 90 * place): radii.column(threshold_kt, quadrant)
    for threshold_m_s, threshold_kt in zip((18, 26, 33), radii.THRESHOLDS_KT, strict=True)
    for place, quadrant in enumerate(radii.QUADRANTS)
}
"""By the threshold, and the bearing at which the quadrant begins."""
_NAMES = ("storm", "name", "member", "base_time", "lead", "lat", "lon", "wind", *radii.COLUMNS)


def _is_wanted(storm: str) -> bool:
    match = re.fullmatch(r"(\d\d)([A-Z])", storm)
    return match is not None and int(match[1]) < FIRST_GENESIS_NUMBER and match[2] not in _NORTHERN_BASINS


def _points(subset: bufr.Subset) -> list[dict[str, Any]]:
    """A run's points. At lead 0 the reported centre comes first, and the model's own then takes its place."""
    points: list[dict[str, Any]] = [{"lead": 0}]
    feature, threshold, bearings = None, 0, []
    for descriptor, value in subset:
        if descriptor == _LEAD:
            points.append({"lead": value})
        elif descriptor == _FEATURE:
            feature = value
        elif descriptor in (_LAT, _LON) and feature != _STRONGEST_WIND:
            points[-1]["lat" if descriptor == _LAT else "lon"] = value
        elif descriptor == _WIND:
            points[-1]["wind"] = value
        elif descriptor == _THRESHOLD:
            threshold = value
        elif descriptor == _BEARING:
            bearings.append(value)
        elif descriptor == _RADIUS:
            if len(bearings) == 2 and (column := _RADIUS_COLUMNS.get((threshold, bearings[0]))):
                points[-1][column] = value
            bearings.clear()
    return [point for point in points if point.get("lat") is not None and point["lead"] is not None]


def _run(subset: bufr.Subset, is_alone: bool) -> dict[str, Any]:
    first = dict(reversed(subset))
    if any(first.get(descriptor) is None for descriptor in (bufr.STORM_ID, _MEMBER, *_START)):
        raise ValueError("does not give the storm, the member and the start time")
    return {
        "storm": bufr.text(first[bufr.STORM_ID]),
        "name": ids.proper_name(bufr.text(first.get(_NAME))),
        "member": -1 if is_alone and first.get(_RUN_KIND) in _UNPERTURBED else first[_MEMBER],
        "base_time": "{:04}-{:02}-{:02}T{:02}:{:02}".format(*(first[descriptor] for descriptor in _START)),
    }


def _note_unwanted(job: Job, storm: str, number: int) -> None:
    if storm.endswith(tuple(_NORTHERN_BASINS)):
        job.note(Code.OUTSIDE, OUTSIDE, number)
    else:
        job.note(Code.GENESIS, "a system that forms in the run, and that no centre has reported", number)


def _entries(job: Job) -> Iterator[Entry]:
    """A message's number stands for its line."""
    decode = bufr.decoder(_is_wanted)
    for number, message in enumerate(bufr.messages(job.file.data), 1):
        try:
            subsets = decode(message)
            runs = [(_run(subset, len(subsets) == 1), _points(subset)) for subset in subsets]
        except bufr.UnwantedError as storm:
            _note_unwanted(job, str(storm), number)
            continue
        except ValueError as error:
            job.note(Code.BAD_LINE, f"the BUFR message {error}", number)
            continue
        if empty := sum(not points for _, points in runs):
            job.note(Code.EMPTY_RUN, f"{empty} of {count(len(runs), 'run')} never found the storm", number)
        job.unit("m/s")
        job.note(Code.ONE_MINUTE, "the model's winds count as 1-minute winds, as they do in an a-deck")
        yield from ((number, run | point) for run, points in runs for point in points)


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    cells = entry_cells.cells(jobs, _entries, _NAMES)
    sieve = Sieve(jobs, cells)
    base_time = times.TimeStyle().read(cells["base_time"], sieve)
    storm = cells["storm"].words()
    return sieve.rows(
        # The number need not be JTWC's, nor stay the same. So a named storm is matched by its name and place alone.
        storm=np.where(cells["name"].equals(""), storm, ""),
        sheet=pd.factorize(storm)[0],
        name=cells["name"].words(),
        member=cells["member"].parsed(float).astype(int),
        base_time=base_time,
        time=base_time + sieve.parse(cells["lead"], float).astype("m8[h]"),
        lat=sieve.parse(cells["lat"], quantities.latitude),
        lon=sieve.parse(cells["lon"], quantities.longitude),
        wind=sieve.parse(cells["wind"], quantities.number),
        unit="m/s",
        source=AID,
        **wind_radii.read(sieve, cells, per_nm=1000 * radii.KM_PER_NM),
    )


_BULLETIN_HEADING_BYTES = 200
READER = Reader("ECMWF track BUFR", lambda file: bool(bufr.START.search(file.data, 0, _BULLETIN_HEADING_BYTES)), read)
