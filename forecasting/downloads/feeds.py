"""What there is to fetch, and how each feed's file is checked."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

import pandas as pd

from forecasting.downloads import addresses, worldwide
from forecasting.reading import files
from forecasting.reading.files import File
from forecasting.reading.formats import ibtracs, nrl, plain_table
from forecasting.reading.formats.already_read import Excerpt
from forecasting.reading.read import read
from forecasting.reading.recognition import reader_for
from forecasting.support.errors import InputError
from forecasting.tracks.course import Course

RUNS_TRIED = 8
"""The cycles in which a model's newest run is sought: two days' worth."""
SOONEST_RUN = pd.Timedelta(hours=4)
"""No run is published sooner after its start. About 7 hours is usual."""
WEATHER_LAB = {"weather_lab_mean": "Weather Lab mean", "weather_lab_ensemble": "Weather Lab ensemble"}
_MODELS = WEATHER_LAB | {"ecmwf": "ECMWF run", "ecmwf_ensemble": "ECMWF ensemble"}
_STORM_FILES = {"deck": "b-deck", "warning": "warning", "adeck": "a-deck"}


@dataclass(frozen=True)
class Content:
    """What a feed's file proved to hold."""

    keep: File | None = None
    """The file, if all of it is for the desk."""
    storms: Mapping[str, Course | None] = field(default_factory=dict)
    """The ATCF ids that it names, and where each storm was, if it says."""
    runs: Excerpt | None = None
    """A model's runs, of which only the wanted storms' are for the desk."""


@dataclass(frozen=True)
class Feed:
    key: str
    """Its entry in the table of addresses."""
    title: str
    fields: Sequence[Mapping[str, str]]
    """For its addresses. Each later set is tried only if the one before gives a file that is not published."""
    examine: Callable[[File], Content]
    """Raises InputError for a file that is not what was asked for."""
    subject: str = ""
    """The storm, season or basin that it is about, unless it covers all."""


def _placed(file: File) -> dict[str, Course]:
    """Where each numbered storm was. An invest's number stands for the latest system to bear it."""
    reading = read([file])
    by_end = sorted(reading.identities, key=lambda storm: reading.courses[storm].time_h[-1])
    return {atcf_id: reading.courses[storm] for storm in by_end if (atcf_id := reading.identities[storm].atcf_id)}


def _agency_tracks(file: File) -> Content:
    storms = _placed(file)
    if all(reader_for(member) is plain_table.READER for member in files.unpack(file)):
        raise InputError("this is not an agency's track file")
    return Content(file, storms)


def _tracks_of(storm: str, file: File) -> Content:
    if storm not in (storms := _agency_tracks(file).storms):
        raise InputError(f"this is not {storm}")
    return Content(file, {storm: storms[storm]})


def _only_member(file: File) -> File:
    if len(members := list(files.unpack(file))) != 1:
        raise InputError("this is an archive, and not one file")
    return members[0]


def _ibtracs_list(file: File) -> Content:
    if reader_for(member := _only_member(file)) is not ibtracs.READER:
        raise InputError("this is not an IBTrACS file")
    return Content() if worldwide.southern(member).rows.empty else _agency_tracks(file)


def _nrl_list(file: File) -> Content:
    """A line for each storm and invest in the world, as in NRL's track files."""
    if not file.data.strip():
        return Content()
    if reader_for(file) is not nrl.READER:
        raise InputError("this is not NRL's list of storms")
    return Content() if worldwide.southern(file).rows.empty else Content(storms=_placed(file))


def _jtwc_list(file: File) -> Content:
    """An RSS feed, with links to each warning and formation alert in force."""
    if "<rss" not in file.head or "</rss>" not in file.text:
        raise InputError("this is not JTWC's list of warnings")
    linked = re.findall(r"/sh(\d\d)(\d\d)(?:web\.txt|\.tcw)", file.text)
    return Content(storms={f"SH{number}20{yy}": None for number, yy in linked})


def _model_runs(file: File) -> Content:
    if reader_for(member := _only_member(file)) is plain_table.READER:
        raise InputError("this is not a model's track file")
    runs = worldwide.southern(member)
    if len(runs.rows) and runs.rows["base_time"].isna().any():
        raise InputError("this is not a model's track file: it has observations")
    return Content(runs=runs)


def ibtracs_basin(subset: str) -> Feed:
    return Feed("ibtracs", f"IBTrACS {subset}", [{"subset": subset}], _agency_tracks, subset)


def jtwc_season(season: str) -> Feed:
    def examine(file: File) -> Content:
        # The name is what marks the zip as JTWC's reanalysis, whatever a mirror calls it.
        return _agency_tracks(File(f"bsh{season}.zip", file.data))

    return Feed("season", f"JTWC's season {season}", [{"season": season}], examine, season)


def lists_of_storms() -> list[Feed]:
    """IBTrACS runs days behind, JTWC leaves out most invests, and any host may be down: so all three are asked."""
    return [
        Feed("jtwc_list", "JTWC's list", [{}], _jtwc_list),
        Feed("nrl_list", "NRL's list", [{}], _nrl_list),
        Feed("ibtracs", "IBTrACS ACTIVE", [{"subset": "ACTIVE"}], _ibtracs_list),
    ]


def of_storm(storm: str) -> list[Feed]:
    fields, examine = [addresses.storm_fields(storm)], partial(_tracks_of, storm)
    return [Feed(key, f"{storm} {title}", fields, examine, storm) for key, title in _STORM_FILES.items()]


def newest_runs(now: datetime) -> list[Feed]:
    starts = pd.date_range(end=(pd.Timestamp(now) - SOONEST_RUN).floor("6h"), periods=RUNS_TRIED, freq="6h")
    fields = [addresses.run_fields(start) for start in starts[::-1]]
    return [Feed(key, title, fields, _model_runs) for key, title in _MODELS.items()]
