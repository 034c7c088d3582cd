"""A storm with as much guidance as a page will ever have to show."""

import numpy as np
import pandas as pd

from tests.ensembles import weather_lab
from tests.samples import adeck, bdeck, csv, text, track

AIDS = (
    *("JTWC", "HWRF", "HFSA", "HFSB", "HMON", "CTCX", "GFDN", "DSHA", "LGEA", "CHIP", "AVNO", "AEMN", "ECMF", "EEMN"),
    *("AIFS", "EGRR", "NVGM", "CMC", "JGSM", "AFUM", "GENC", "ICNW", "IVCN", "HCCA", "HWFI", "CTCI", "AVNI", "ST5D"),
    *("NFFN", "AGFS"),
)
MEMBERS = 50
FIRST_FIX = pd.Timestamp.now("UTC").floor("6h") - pd.Timedelta(hours=48)


def _run(aid, number, now, random):
    """Every third run is six hours old, and every fourth ends at 72 h."""
    start = now - (number % 3 == 2)
    ahead = track(start + (13 if number % 4 == 1 else 21), start=FIRST_FIX, lon=172.0)[start:]
    arc = np.sin(np.linspace(0, 2.6, len(ahead)))
    return adeck(ahead.assign(wind_kt=30 + 5 * start + random.uniform(5, 55) * arc), aid)


def files(fixes=8):
    """A live storm bound for Fiji, with 30 aids and 50 members from its last fix."""
    observed, random = track(fixes, start=FIRST_FIX, lon=172.0), np.random.default_rng(0)
    last = observed.iloc[-1]
    decks = "".join(_run(aid, number, fixes - 1, random) for number, aid in enumerate(AIDS))
    season = last["time"].year + (last["time"].month >= 7)
    members = weather_lab(MEMBERS, 21, f"SH07{season}", f"{last['time']:%F %R}", last["lat"], last["lon"])
    members["maximum_sustained_wind_speed_knots"] += last["wind_kt"] - 50
    return [text(bdeck(observed)), text(decks), csv(members, "FNV3_paired.csv")]


def neighbour():
    """A second live storm, so that there is a board."""
    return text(bdeck(track(8, start=FIRST_FIX, lon=52.0, wind_kt=70), 8, "MARIE-CLAIRE"), "neighbour.dat")
