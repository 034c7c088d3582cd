"""The fixes that forecasts start from, with all that was known at each and nothing later."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from forecasting import threads
from forecasting.errors import InputError
from forecasting.prediction.guidance import Runs, forecast_tracks, latest_runs
from forecasting.predictors import windows as lags
from forecasting.predictors.build import build, in_batches
from forecasting.predictors.inputs import Inputs
from forecasting.predictors.path import GivenTrack
from forecasting.predictors.windows import Windows
from forecasting.tracks import fixes as tracks
from forecasting.wording import iso

MAX_STALE = pd.Timedelta(hours=24)
"""A storm whose last fix is further than this before the time asked for is not forecast."""


@dataclass(frozen=True)
class Batch:
    rows: np.ndarray
    located: bool
    inputs: Inputs
    season: np.ndarray


@dataclass(frozen=True)
class Starts:
    fixes: pd.DataFrame
    windows: Windows
    runs: Runs
    given: GivenTrack
    track_source: np.ndarray
    """The aid whose track is followed, or ""."""

    def __len__(self) -> int:
        return len(self.fixes)

    @property
    def wind_kt(self) -> np.ndarray:
        return self.windows.wind_kt[:, 0]

    def take(self, row: int) -> "Starts":
        """One start on its own."""
        rows = np.array([row])
        fixes = self.fixes.iloc[row : row + 1].reset_index(drop=True)
        return Starts(fixes, self.windows.take(rows), self.runs.of(row), self.given.take(rows), self.track_source[rows])

    def track(self, subtask: np.ndarray) -> np.ndarray:
        """In a word, where a forecast from so many fixes takes land and sea temperature."""
        own = np.where(subtask > 1, "extrapolated", "climatological")
        return np.where(
            self.windows.located, np.where(self.track_source == "", own, self.track_source), "none (wind only)"
        )

    @cached_property
    def batches(self) -> list[Batch]:
        """The predictors, built once however many methods and subtasks use them."""
        kinds = (np.flatnonzero(self.windows.located == located) for located in (True, False))
        parts = [part for rows in kinds for part in in_batches(rows)]
        return list(threads.mapped(partial(self._batch, ~self.fixes["final"].to_numpy()), parts))

    def _batch(self, realtime: np.ndarray, rows: np.ndarray) -> Batch:
        windows = self.windows.take(rows)
        located = bool(windows.located[0])
        inputs = build(windows, realtime[rows], self.given.take(rows) if located else None)
        return Batch(rows, located, inputs, tracks.season(windows.time))


def starts(
    fixes: pd.DataFrame, at: pd.Timestamp | None = None, *, every_fix: bool = False, follow_tracks: bool = True
) -> Starts:
    """Each storm's latest usable fix, or its latest by `at`, or every one. `fixes` hold one track for each storm."""
    usable = lags.usable(fixes if at is None else fixes[fixes["time"] <= at])
    wanted = (usable["storm"] != usable["storm"].shift(-1)) | every_fix
    if at is not None:
        wanted &= at - usable["time"] <= MAX_STALE
    if not wanted.any():
        times = tracks.observed(fixes)["time"]
        if at is None or times.empty:
            raise InputError("There is guidance but no observed fix to start from. Add the storm's track or a warning.")
        raise InputError(
            f"No fix lies in the day up to {iso(at)}. The fixes run from {iso(times.min())} to {iso(times.max())}."
        )
    chosen, guidance = usable[wanted].reset_index(drop=True), tracks.guidance(fixes)
    runs = latest_runs(chosen, guidance)
    followed = runs if follow_tracks else latest_runs(chosen, guidance[:0])
    return Starts(chosen, lags.windows(usable).take(np.flatnonzero(wanted)), runs, *forecast_tracks(chosen, followed))
