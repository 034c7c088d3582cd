"""From lag windows to the inputs of every method. Training and forecasting both come through here.

A predictor is registered by yielding it below, under a name of its own. Model files name the predictors that they use.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from forecasting.predictors import environment, geography, path
from forecasting.predictors.environment import Predictor
from forecasting.predictors.inputs import SUBTASKS, Inputs, PredictorColumn
from forecasting.predictors.path import GivenTrack, Path
from forecasting.predictors.windows import LONGEST, Windows
from forecasting.tracks.fixes import season

Added = list[Predictor]
"""The predictors that one subtask adds to those of the subtask before."""
_BATCH = 4096
"""Cases computed at once: few enough to stay in the processor's cache."""
_WIND_STEPS_KT = (20, 30, 40, 50, 65, 90, 115)
"""Analysts' winds dwell on the steps of the Dvorak scale."""


def in_batches(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH)]


def year_fraction(time: np.ndarray) -> np.ndarray:
    return ((time - time.astype("datetime64[Y]")) / np.timedelta64(8766, "h")).astype(np.float32)


def _present_wind(windows: Windows, realtime: np.ndarray) -> Iterator[Predictor]:
    now_kt = windows.wind_kt[:, 0]
    yield "constant", "intensity", np.ones_like(now_kt)
    yield "wind", "intensity", (now_kt - 55) / 30
    yield "log wind", "intensity", 2 * np.log(now_kt / 50)
    yield "real-time estimate", "intensity", realtime
    # Tracks from before routine microwave imagery are smoother, and should not be taken as typical.
    yield "age of record", "intensity", np.minimum(season(windows.time) - 2004, 0) / 12
    for step_kt in _WIND_STEPS_KT:
        yield f"above {step_kt} kt", "intensity", np.tanh((now_kt - step_kt - 2.5) * 8 / step_kt)


def _trend(windows: Windows, smaller: int, subtask: int) -> Iterator[Predictor]:
    """What the winds of `subtask` fixes tell that those of `smaller` fixes did not."""
    wind_kt = windows.wind_kt
    for lag in range(smaller, subtask):
        change_kt = wind_kt[:, lag - 1] - wind_kt[:, lag]
        yield f"change {lag}", "trend", change_kt / 7
        if lag < 3:
            yield f"direction {lag}", "trend", np.tanh(change_kt / 3)
            yield f"size of change {lag}", "trend", np.tanh(change_kt / 4) ** 2
    if subtask > 3:
        peak_kt = wind_kt[:, :subtask].max(axis=1)
        yield f"below peak of {subtask}", "trend", (peak_kt - wind_kt[:, 0]) / 10


def _from_wind(windows: Windows, realtime: np.ndarray) -> Iterator[Added]:
    """For each subtask in turn, the predictors that need no position."""
    yield list(_present_wind(windows, realtime))
    for smaller, subtask in pairwise(SUBTASKS):
        yield list(_trend(windows, smaller, subtask))


def _place(windows: Windows, date: np.ndarray) -> Iterator[Predictor]:
    lat, lon = windows.lat[:, 0], windows.lon[:, 0]
    south = lat < 0
    # Northern storms, used in training, are mirrored: half a year on, and without their longitude.
    angle = 2 * np.pi * (date + 0.5 * ~south)
    yield "northern", "position", ~south
    yield "latitude", "position", (np.abs(lat) - 17) / 7
    for name, wave in (("sine", np.sin), ("cosine", np.cos)):
        yield f"{name} of date", "season", wave(angle)
        for order in (1, 3):
            yield f"southern {name} {order} of longitude", "position", south * wave(order * np.radians(lon))
            yield f"northern {name} {order} of longitude", "position", ~south * wave(order * np.radians(lon))
    potential_kt = environment.potential_kt(geography.climate("sea_c", lat, lon, date))
    yield "potential", "ocean", (potential_kt - 125) / 25
    for radius_km in (30, 120, 480):
        yield f"land within {radius_km} km", "land", 3 * geography.land_fraction(lat, lon, np.float32(radius_km))


def _motion(windows: Windows, steps: int) -> Iterator[Predictor]:
    northward, eastward = path.motion(windows, steps)
    yield f"poleward over {steps}", "position", 2 * northward * np.sign(windows.lat[:, 0]) - 0.7
    yield f"eastward over {steps}", "position", 1.2 * eastward
    yield f"speed over {steps}", "position", 1.5 * np.hypot(northward, eastward) - 1.4
    lat, lon = np.nan_to_num(windows.lat[:, steps]), np.nan_to_num(windows.lon[:, steps])
    yield f"land {steps} back", "land", 3 * geography.land_fraction(lat, lon, np.float32(environment.CORE_KM))


def _track_error(ahead: Path) -> Iterator[Predictor]:
    """How far the path can be trusted, at 24 and 96 hours."""
    for step in (4, 16):
        yield f"track error {step}", "intensity", ahead.error_km[:, step] / (27 * step) - 1


def _revisions(rough: Added, sharp: Added) -> Iterator[Predictor]:
    for (name, group, old), (_, _, new) in zip(rough, sharp, strict=True):
        yield f"revised {name}", group, new - old


def _from_position(windows: Windows, given: GivenTrack) -> Iterator[Added]:
    """For each subtask in turn. One fix has only a climatological path; a second gives motion, which revises it."""
    date, wind_kt = year_fraction(windows.time), windows.wind_kt[:, 0]
    usual_path = path.expected(windows, given, moving=False)
    rough = list(environment.along(usual_path, wind_kt, date))
    yield [*_place(windows, date), *rough, *environment.surroundings(usual_path, date), *_track_error(usual_path)]

    moving_path = path.expected(windows, given, moving=True)
    sharp = list(environment.along(moving_path, wind_kt, date))
    air = [(f"moving: {name}", group, values) for name, group, values in environment.surroundings(moving_path, date)]
    yield [*_motion(windows, 1), *_revisions(rough, sharp), *air]

    for subtask in SUBTASKS[2:]:
        yield list(_motion(windows, subtask - 1))


def build(windows: Windows, realtime: np.ndarray, given: GivenTrack | None) -> Inputs:
    """The inputs of the largest subtask that each window supports.

    Args:
        windows: Each case's fix, with those before it.
        realtime: For each case, whether its fixes are estimates made on the day, and not a final track.
        given: Any forecast track of each case. None leaves out every predictor that needs a position.
    """
    by_subtask = list(_from_wind(windows, realtime))
    if given is not None:
        by_subtask = [wind + more for wind, more in zip(by_subtask, _from_position(windows, given), strict=True)]
    columns, by_column = [], []
    for subtask, added in zip(SUBTASKS, by_subtask, strict=True):
        columns += [PredictorColumn(name, subtask, group) for name, group, _ in added]
        by_column += [values for _, _, values in added]
    # Limits keep a freak input, such as a mistyped position, near the range that training covered.
    values = np.nan_to_num(np.array(by_column, np.float32).T.clip(-8, 8), copy=False)
    return Inputs(values, tuple(columns), np.full(len(windows), LONGEST), windows.wind_kt).limit(windows.subtask)
