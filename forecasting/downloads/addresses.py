"""Where each feed is published."""

import re
from collections.abc import Mapping
from datetime import datetime

from forecasting.reading import files
from forecasting.support import resources
from forecasting.support.errors import InputError

_JTWC = "https://www.metoc.navy.mil/jtwc"
_NCAR = "https://hurricanes.ral.ucar.edu/repository/data"
_WEATHER_LAB = "https://deepmind.google.com/science/weatherlab/download/cyclones"
_ECMWF_HOSTS = (
    "https://data.ecmwf.int/forecasts",
    "https://storage.googleapis.com/ecmwf-open-data",
    "https://ecmwf-forecasts.s3.eu-central-1.amazonaws.com",
)


def _weather_lab(product: str) -> list[str]:
    run = "{yyyy}_{mm}_{dd}T{hh}_00"
    return [
        f"{_WEATHER_LAB}/FNV3/{product}/paired/atcf/FNV3_{run}_atcf_a_deck.txt",
        f"{_WEATHER_LAB}/OPER/{product}/paired/csv/OPER_{run}_paired.csv",
    ]


def _ecmwf(stream: str) -> list[str]:
    folder, run = "{yyyy}{mm}{dd}/{hh}z/ifs/0p25", "{yyyy}{mm}{dd}{hh}0000-{length}h"
    return [f"{host}/{folder}/{stream}/{run}-{stream}-tf.bufr" for host in _ECMWF_HOSTS]


MIRRORS = {
    "ibtracs": [
        "https://www.ncei.noaa.gov/data/international-best-track-archive-for-climate-stewardship-ibtracs"
        "/v04r01/access/csv/ibtracs.{subset}.list.v04r01.csv"
    ],
    "season": [_JTWC + "/products/best-tracks/{season}/{season}s-bsh/bsh{season}.zip"],
    "jtwc_list": [_JTWC + "/rss/jtwc.rss"],
    "nrl_list": [
        "https://science.nrlmry.navy.mil/geoips/tcdat/sectors/atcf_sector_file",
        "https://www.nrlmry.navy.mil/tcdat/sectors/atcf_sector_file",
    ],
    "warning": [_JTWC + "/products/sh{number}{yy}.tcw"],
    "deck": [
        "https://science.nrlmry.navy.mil/atcf/docs/current_storms/bsh{number}{season}.dat",
        "https://www.emc.ncep.noaa.gov/gc_wmb/vxt/DECKS/bsh{number}{season}.dat",
        _NCAR + "/bdecks_open/{season}/bsh{number}{season}.dat",
    ],
    "adeck": [_NCAR + "/adecks_open/ash{number}{season}.dat", _NCAR + "/adecks_open/{season}/ash{number}{season}.dat"],
    "weather_lab_mean": _weather_lab("ensemble_mean"),
    "weather_lab_ensemble": _weather_lab("ensemble"),
    "ecmwf": _ecmwf("oper"),
    "ecmwf_ensemble": _ecmwf("enfo"),
}


def mirrors() -> dict[str, list[str]]:
    """The table of addresses, with the lists in the user's sources.toml in place of ours."""
    path = resources.home() / "sources.toml"
    chosen = files.load_toml(path) if path.exists() else {}
    for feed, urls in chosen.items():
        if feed not in MIRRORS or not isinstance(urls, list) or not all(isinstance(url, str) for url in urls):
            raise InputError(f"{path}: {feed!r} must be one of {', '.join(MIRRORS)}, with a list of addresses.")
    return MIRRORS | chosen


def storm_fields(atcf_id: str) -> dict[str, str]:
    return {"number": atcf_id[2:4], "season": atcf_id[4:], "yy": atcf_id[6:]}


def run_fields(start: datetime) -> dict[str, str]:
    """ECMWF names a file after its run's length in hours, which is shorter at 06 and 18 UTC."""
    date = {"yyyy": f"{start:%Y}", "mm": f"{start:%m}", "dd": f"{start:%d}", "hh": f"{start:%H}"}
    return date | {"length": "144" if start.hour % 12 else "360"}


def filled(template: str, fields: Mapping[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda match: fields.get(match[1], match[0]), template)
