"""Made-up storms as an office holds them on shift: a working track, and an a-deck with ensembles at every cycle."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forecasting.tracks import radii
from tests import crowded, samples
from tests.ensembles import weather_lab

CYCLES = 40
"""Ten days."""
LEADS_H = np.arange(0, 121, 6)
GEFS = [f"AP{member:02d}" for member in range(1, 31)]
ECMWF = [f"EE{member:02d}" for member in range(1, 51)]
AIDS = (*crowded.AIDS, *GEFS, *ECMWF)
WEATHER_LAB_MEMBERS = 50
_END_LONS = (174, 54, 165, 117, 148, 44, 62, 126, -176, 138)
"""Where each storm's last fix lies. All are near land, and the first is bound for Fiji."""
_END_LAT = -15
_SOUTH_PER_CYCLE, _EAST_PER_CYCLE = 0.2, 0.4


@dataclass(frozen=True)
class Workload:
    size: str
    storms: int
    has_guidance: bool


WORKLOADS = (Workload("storm", 1, False), Workload("a-deck", 1, True), Workload("10 a-decks", 10, True))


def storm_name(number: int) -> str:
    return f"TESSA{chr(ord('A') + number)}"


def _track(number: int) -> pd.DataFrame:
    """It ends at the present cycle, so the storm is live. Its wind rises, falls and rises again."""
    cycles_ago = np.arange(CYCLES)[::-1]
    return pd.DataFrame(
        {
            "time": pd.date_range(end=pd.Timestamp.now("UTC").floor("6h"), periods=CYCLES, freq="6h"),
            "lat": _END_LAT + _SOUTH_PER_CYCLE * cycles_ago,
            "lon": (_END_LONS[number] - _EAST_PER_CYCLE * cycles_ago + 180) % 360 - 180,
            "wind_kt": 5 * np.round(13 - 6 * np.sin(cycles_ago / 8)),
        }
    )


def _run(generator: np.random.Generator, fix: dict[Hashable, Any]) -> Iterator[str]:
    """From the lead on, one line for each lead and for each threshold that the wind reaches."""
    south, east, rise_kt = generator.normal((_SOUTH_PER_CYCLE, _EAST_PER_CYCLE, 0), (0.08, 0.08, 1))
    for step, lead_h in enumerate(LEADS_H):
        lat, lon = fix["lat"] - step * south, (fix["lon"] + step * east + 180) % 360 - 180
        wind_kt = max(round(fix["wind_kt"] + step * rise_kt), 15)
        point = f"{lead_h:3d}, {-10 * lat:3.0f}S, {10 * abs(lon):4.0f}{'W' if lon < 0 else 'E'}, {wind_kt:3d},  985, XX"
        for threshold_kt in (each for each in radii.THRESHOLDS_KT if each <= max(wind_kt, 34)):
            radius_nm = 3400 // threshold_kt if wind_kt >= threshold_kt else 0
            yield f"{point}, {threshold_kt:3d}, NEQ,{f' {radius_nm:4d},' * 4}\n"


def _adeck(track: pd.DataFrame, atcf_number: int, generator: np.random.Generator) -> str:
    lines = []
    for fix in track.to_dict("records"):
        cycle = f"SH, {atcf_number:02d}, {fix['time']:%Y%m%d%H}, 03"
        lines += [f"{cycle}, {aid:>4}, {line}" for aid in AIDS for line in _run(generator, fix)]
    return "".join(lines)


def _ensemble(track: pd.DataFrame, atcf_number: int) -> str:
    """Weather Lab's file for the last cycle."""
    first, last = track.iloc[0], track.iloc[-1]
    season = first["time"].year + (first["time"].month >= 7)
    start = f"{last['time']:%F %R}", last["lat"], last["lon"]
    return weather_lab(WEATHER_LAB_MEMBERS, len(LEADS_H), f"SH{atcf_number:02d}{season}", *start).to_csv(index=False)


def write(folder: Path, workload: Workload, seed: int) -> None:
    """Each storm's b-deck; with guidance, also its a-deck and Weather Lab's members."""
    folder.mkdir()
    generator = np.random.default_rng(seed)
    for number in range(workload.storms):
        track, atcf_number = _track(number), 11 + number
        (folder / f"bsh{atcf_number}.dat").write_text(samples.bdeck(track, atcf_number, storm_name(number)))
        if workload.has_guidance:
            (folder / f"ash{atcf_number}.dat").write_text(_adeck(track, atcf_number, generator))
            (folder / f"FNV3_{atcf_number}_paired.csv").write_text(_ensemble(track, atcf_number))
