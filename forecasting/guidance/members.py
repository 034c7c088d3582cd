"""The tracks of an ensemble's members, from one of our starts on."""

from dataclasses import dataclass

import numpy as np

from forecasting.guidance.paths import from_here
from forecasting.guidance.runs import Runs, members_resampled
from forecasting.tracks.fixes import wrap

LEAST_MEMBERS = 4
"""Fewer say too little of where else the storm may go."""


@dataclass(frozen=True)
class MemberTracks:
    position: np.ndarray
    """(member, axis, point) longitude and latitude, moved to begin at the fix; NaN once a member has ended."""
    ensemble: np.ndarray
    """(member) the place of its ensemble in `families`."""
    families: tuple[str, ...]

    def shared_out(self, count: int) -> np.ndarray:
        """Which member each of so many scenarios follows. Each ensemble counts alike, whatever its size."""
        by_ensemble = [np.flatnonzero(self.ensemble == number) for number in range(len(self.families))]
        return np.stack([np.resize(members, count) for members in by_ensemble], axis=1).ravel()[:count]


def _positions(runs: Runs, pair: int, here: np.ndarray) -> np.ndarray:
    lat, lon = members_resampled(runs, pair)
    is_going = np.isfinite(lat[:, 1:]).any(axis=1)
    series = here[0] + wrap(lon[is_going] - here[0]), lat[is_going]
    start = np.broadcast_to(here, (is_going.sum(), 2))
    ahead = np.stack([from_here(each, start[:, axis]) for axis, each in enumerate(series)], axis=1)
    return np.concatenate([start[..., None], ahead], axis=-1)


def member_tracks(runs: Runs, here: np.ndarray) -> MemberTracks | None:
    """Of one start's runs, given its longitude and latitude. None if no ensemble reaches past the start."""
    found = {runs.aid[pair].family: _positions(runs, pair, here) for pair in np.flatnonzero(runs.members).tolist()}
    found = {family: found[family] for family in sorted(found) if len(found[family]) >= LEAST_MEMBERS}
    if not found:
        return None
    ensemble = np.repeat(np.arange(len(found)), [len(positions) for positions in found.values()])
    return MemberTracks(np.concatenate(list(found.values())), ensemble, tuple(found))
