"""Places near past tracks, and whether gales or the centre really came to them."""

import numpy as np
import pandas as pd

from forecasting.tracks import radii
from forecasting.tracks.fixes import distance_km, hours, wrap

LEADS_H = (24, 48, 120)
PLACES_PER_STORM, WITHIN_DEG = 40, 5
BLIND_BOX_DEG = (-16, -14), (4, 14)
"""Its south-west and north-east corners, from the first fix."""
GALE_COLUMNS = list(radii.COLUMNS[:4])


def random_places(track: pd.DataFrame, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each is within 5° of latitude and of longitude of a random fix."""
    near = track.iloc[rng.integers(len(track), size=PLACES_PER_STORM)]
    lat, lon = near[["lat", "lon"]].to_numpy().T + rng.uniform(-WITHIN_DEG, WITHIN_DEG, (2, PLACES_PER_STORM))
    return lat, wrap(lon)


def blind_places(track: pd.DataFrame, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Places in a wide box about the first fix. Like real towns, they say nothing of where the storm went."""
    lat, lon = track[["lat", "lon"]].to_numpy()[0, :, None] + rng.uniform(*BLIND_BOX_DEG, (PLACES_PER_STORM, 2)).T
    return lat, wrap(lon)


def _hourly(track: pd.DataFrame, values: np.ndarray) -> np.ndarray:
    time_h = hours(track["time"])
    return np.interp(np.arange(time_h[0], time_h[-1] + 1), time_h, values)[:, None]


def _centre(track: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return _hourly(track, track["lat"].to_numpy()), _hourly(track, np.unwrap(track["lon"], period=360))


def centre_within(track: pd.DataFrame, lat: np.ndarray, lon: np.ndarray, limit_km: float) -> np.ndarray:
    """(hour, place)."""
    return distance_km(*_centre(track), lat, lon) <= limit_km


def in_gales(track: pd.DataFrame, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """(hour, place) by JTWC's radii. A gale that has none listed takes them from the fixes on either side."""
    radii_km = radii.KM_PER_NM * track[GALE_COLUMNS].interpolate(limit_direction="both").to_numpy()
    centre_lat, centre_lon = _centre(track)
    bearing = np.degrees(np.arctan2(wrap(lon - centre_lon), lat - centre_lat)) % 360
    reach_km = np.choose((bearing // 90).astype(int) % 4, [_hourly(track, each) for each in radii_km.T])
    is_gale = _hourly(track, track["wind_kt"].to_numpy()) >= 34
    return is_gale & (distance_km(centre_lat, centre_lon, lat, lon) <= reach_km)


def by_lead(track: pd.DataFrame, hourly: np.ndarray) -> np.ndarray:
    """(fix, place, lead) whether it happened at any hour from each fix up to each lead."""
    start = (hours(track["time"]) - hours(track["time"])[0]).astype(int)
    return np.array(
        [[hourly[first : first + lead_h + 1].any(axis=0) for lead_h in LEADS_H] for first in start]
    ).swapaxes(1, 2)
