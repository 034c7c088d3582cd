"""Many possible futures of one storm, from one start."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

AVERAGING_MINUTES = 1
"""The period of every wind in the scenarios, and so in the threats."""


@dataclass(frozen=True)
class Scenarios:
    """Equally likely futures. Each series begins at the fix and has a point at every lead, as `HOURS` lists them.

    Longitude runs on unbroken past 180°, from a first value between 0 and 360.
    """

    base_time: pd.Timestamp
    lat: np.ndarray
    """(scenario, point)."""
    lon: np.ndarray
    wind_kt: np.ndarray
    """(scenario, point) the peak 1-minute wind, and 0 once the system has dissipated."""
    radii_km: np.ndarray
    """(threshold, quadrant, scenario, point) how far winds of 34, 50 and 64 kt reach, while the peak is that strong."""
    centre_lat: np.ndarray
    """(point) the track in use."""
    centre_lon: np.ndarray
    members: int
    """So many of the first scenarios are an ensemble's members, almost as they were issued."""
    basis: str
    """A sentence that says which track they rest on."""

    def __len__(self) -> int:
        return len(self.lat)

    def first(self, count: int) -> "Scenarios":
        """A smaller sample, for a quicker and rougher answer."""
        series = {name: getattr(self, name)[:count] for name in ("lat", "lon", "wind_kt")}
        return replace(self, **series, radii_km=self.radii_km[:, :, :count])
