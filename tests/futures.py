"""Small `Scenarios` whose tracks are drawn by hand."""

import numpy as np
import pandas as pd

from forecasting.guidance.runs import HOURS
from forecasting.threats.scenarios import Scenarios

BASE_TIME = pd.Timestamp("2030-02-01", tz="UTC")
RADII_KM = (200, 100, 50)


def _scenarios(tracks, wind_kt):
    corners = [np.transpose(track) for track in tracks]
    lat, lon = (np.float32([np.interp(HOURS, each[0], each[axis]) for each in corners]) for axis in (1, 2))
    wind_kt = np.full(lat.shape, wind_kt, np.float32)
    radii_km = np.full((3, 4, *lat.shape), np.reshape(RADII_KM, (3, 1, 1, 1)), np.float32)
    return Scenarios(BASE_TIME, lat, lon, wind_kt, radii_km, lat[0], lon[0], 0, "The track is drawn by hand.")


def along(corners, wind_kt=100):
    """One scenario through (hour, lat, lon) corners. It stays at the last."""
    return _scenarios([corners], wind_kt)


def fan(start, ends, wind_kt=100):
    """A straight track from one (lat, lon) to each of the others, in 120 hours."""
    return _scenarios([[(0, *start), (120, *end)] for end in ends], wind_kt)
