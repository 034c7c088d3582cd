"""The fixes that forecasts start from, with all that was known at each and nothing later."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from forecasting.bands.limits import Surroundings
from forecasting.guidance.paths import forecast_tracks
from forecasting.guidance.runs import Runs, latest_runs
from forecasting.guidance.votes import Votes, votes
from forecasting.predictors import environment, path
from forecasting.predictors.build import build, in_batches, year_fraction
from forecasting.predictors.inputs import LEADS_H, Inputs
from forecasting.predictors.path import GivenTrack
from forecasting.predictors.shear import Shear, known_shear
from forecasting.predictors.windows import Windows, windows
from forecasting.support import threads
from forecasting.support.errors import InputError
from forecasting.support.wording import iso
from forecasting.tracks.fixes import season
from forecasting.tracks.tables import Tracks

MAX_STALE = pd.Timedelta(hours=24)
"""A storm whose last fix is further than this before the time asked for is not forecast."""


@dataclass(frozen=True)
class Batch:
    """The predictors of some starts, which either all have a position or all lack one."""

    rows: np.ndarray
    located: bool
    inputs: Inputs
    season: np.ndarray


@dataclass(frozen=True)
class Starts:
    fixes: pd.DataFrame
    windows: Windows
    shear: Shear
    runs: Runs
    unwanted: np.ndarray
    """The runs that the forecaster left out."""
    given: GivenTrack
    track_source: np.ndarray
    """The aid whose track is followed, or ""."""
    is_track_chosen: bool = False
    """Whether a forecaster chose the track. Ensemble members then give only the spread about it."""

    def __len__(self) -> int:
        return len(self.fixes)

    @property
    def wind_kt(self) -> np.ndarray:
        return self.windows.wind_kt[:, 0]

    def take(self, row: int) -> "Starts":
        """One start on its own."""
        rows = np.array([row])
        return Starts(
            fixes=self.fixes.iloc[row : row + 1].reset_index(drop=True),
            windows=self.windows.take(rows),
            shear=self.shear.take(rows),
            runs=self.runs.of(row),
            unwanted=self.unwanted[self.runs.start == row],
            given=self.given.take(rows),
            track_source=self.track_source[rows],
            is_track_chosen=self.is_track_chosen,
        )

    def with_runs(self, runs: Runs, without: Iterable[str] = (), follow_tracks: bool = True) -> "Starts":
        """The same starts with these runs. The models that `without` names give neither winds nor a track."""
        unwanted = runs.called(list(without))
        given, source = forecast_tracks(self.fixes, runs.take(~unwanted & follow_tracks))
        return replace(self, runs=runs, unwanted=unwanted, given=given, track_source=source)

    def with_track(self, given: GivenTrack, source: str) -> "Starts":
        """The same starts on a track that a forecaster chose. A blank `source` is the extrapolated track."""
        return replace(self, given=given, track_source=np.full(len(self), source, object), is_track_chosen=True)

    @cached_property
    def votes(self) -> Votes:
        return votes(self.runs, self.unwanted)

    @cached_property
    def is_guided(self) -> np.ndarray:
        """Which starts have usable guidance."""
        return np.bincount(self.runs.start, self.votes.weight, len(self)) > 0

    def track(self, subtask: np.ndarray) -> np.ndarray:
        """In a word, where a forecast from so many fixes takes land and sea temperature."""
        own = np.where(subtask > 1, "extrapolated", "climatological")
        followed = np.where(self.track_source == "", own, self.track_source)
        return np.where(self.windows.located, followed, "none (wind only)")

    @cached_property
    def batches(self) -> list[Batch]:
        """The predictors, built once however many methods and subtasks use them."""
        kinds = (np.flatnonzero(self.windows.located == located) for located in (True, False))
        parts = [part for rows in kinds for part in in_batches(rows)]
        return list(threads.mapped(partial(self._batch, ~self.fixes["final"].to_numpy()), parts))

    def _batch(self, realtime: np.ndarray, rows: np.ndarray) -> Batch:
        own = self.windows.take(rows)
        located = bool(own.located[0])
        inputs = build(own, realtime[rows], self.given.take(rows) if located else None)
        return Batch(rows, located, inputs, season(own.time))

    @cached_property
    def _surroundings(self) -> dict[bool, Surroundings]:
        return {}

    def surroundings(self, *, moving: bool) -> Surroundings:
        """Along the path of a forecast that knows the storm's motion, or of one from a single fix."""
        if moving not in self._surroundings:
            self._surroundings[moving] = self._along_paths(moving)
        return self._surroundings[moving]

    def _along_paths(self, moving: bool) -> Surroundings:
        shape = len(self), len(LEADS_H)
        found = Surroundings(potential_kt=np.full(shape, np.nan), inland=np.zeros(shape, bool))
        for rows in in_batches(np.flatnonzero(self.windows.located)):
            ahead = path.expected(self.windows.take(rows), self.given.take(rows), moving=moving)
            found.potential_kt[rows] = environment.best_potential_kt(ahead, year_fraction(self.windows.time[rows]))
            found.inland[rows] = environment.stays_inland(ahead)
        return found


def _chosen(fixes: pd.DataFrame, at: pd.Timestamp | None, every_fix: bool) -> np.ndarray:
    known = np.ones(len(fixes), bool) if at is None else (fixes["time"] <= at).to_numpy()
    next_is_known = np.r_[known[1:], False]
    next_is_same_storm = (fixes["storm"] == fixes["storm"].shift(-1)).to_numpy()
    is_latest = known & ~(next_is_known & next_is_same_storm)
    wanted = known if every_fix else is_latest
    if at is not None:
        wanted = wanted & (at - fixes["time"] <= MAX_STALE).to_numpy()
    if wanted.any():
        return np.flatnonzero(wanted)
    if at is None or fixes.empty:
        raise InputError("There is guidance but no observed fix to start from. Add the storm's track or a warning.")
    span = f"{iso(fixes['time'].min())} to {iso(fixes['time'].max())}"
    raise InputError(f"No fix lies in the day up to {iso(at)}. The fixes run from {span}.")


def starts(
    known: Tracks,
    at: pd.Timestamp | None = None,
    *,
    every_fix: bool = False,
    follow_tracks: bool = True,
    without: Iterable[str] = (),
) -> Starts:
    """Each storm's latest fix, on the cycle or off it, with the shear and guidance that were known by then.

    Args:
        known: The fixes, shear and guidance.
        at: Use only what was known by this time, in UTC.
        every_fix: Start from every fix, and not only from each storm's latest.
        follow_tracks: Take land and sea along the aids' forecast tracks, where there are any.
        without: The names of aids to leave out.
    """
    rows = _chosen(known.fixes, at, every_fix)
    fixes = known.fixes.iloc[rows].reset_index(drop=True)
    unguided = Starts(
        fixes=fixes,
        windows=windows(known.fixes, rows),
        shear=known_shear(fixes, known.environment),
        runs=Runs.none(),
        unwanted=np.empty(0, bool),
        given=GivenTrack.none(len(fixes)),
        track_source=np.full(len(fixes), "", object),
    )
    if known.guidance.empty:
        return unguided
    return unguided.with_runs(latest_runs(fixes, known.guidance), without, follow_tracks)
