"""The series of sections 4.1 and 4.2: from the authors' files, from what is bundled, or a user's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from forecasting.experiments import chaos
from forecasting.experiments.choices import choose, refuse_column
from forecasting.experiments.cmtl.windows import TIMESPANS, SeriesWindows, windows
from forecasting.experiments.series import read_one
from forecasting.support.errors import InputError
from forecasting.tracks.archive import with_seasons

SERIES = ("mackey_glass", "lorenz", "henon", "rossler", "sunspot", "laser", "aci_finance")
GENERATORS = {
    "mackey_glass": chaos.mackey_glass,
    "lorenz": chaos.lorenz,
    "henon": chaos.henon,
    "rossler": chaos.rossler,
}
LENGTH = 1000
SEASONS = (1985, 2013)
FEWEST_WINDOWS = 15


@dataclass(frozen=True)
class Basin:
    code: str
    last_training_season: int
    full_scale_kt: int


BASINS = {"south_pacific": Basin("SP", 2005, 180), "south_indian": Basin("SI", 2001, 200)}


@dataclass(frozen=True)
class CmtlProblem:
    name: str
    train: SeriesWindows
    test: SeriesWindows

    @classmethod
    def of(cls, name: str, series: np.ndarray) -> "CmtlProblem":
        """The series rescaled to [0, 1], with its first half for training."""
        known = series[np.isfinite(series)]
        if not known.size or not np.ptp(known):
            raise InputError(f"{name} never changes, so there is nothing to predict.")
        scaled = (series - known.min()) / np.ptp(known)
        return cls.split(name, scaled[: len(series) // 2], scaled[len(series) // 2 :])

    @classmethod
    def split(cls, name: str, train: np.ndarray, test: np.ndarray) -> "CmtlProblem":
        problem = cls(name, windows(train), windows(test))
        if min(len(problem.train), len(problem.test)) < FEWEST_WINDOWS:
            raise InputError(
                f"{name} is too short, or has too many gaps: it gives {len(problem.train)} training and "
                f"{len(problem.test)} test windows of {TIMESPANS[-1] + 1} values. "
                f"Each needs {FEWEST_WINDOWS}, which takes about 75 values in all."
            )
        return problem


def load(data: Path | None = None, names: Sequence[str] | None = None, column: str | None = None) -> list[CmtlProblem]:
    """The named problems, or all. `data` is a folder of the paper's files or of your own, or one file."""
    if data is None:
        refuse_column(column)
        loaders = _bundled(names)
    elif data.is_dir():
        loaders = _in_folder(data, names, column)
    else:
        loaders = _own([data], column)
    return [loaders[name]() for name in choose("problem", names, loaders)]


Loaders = dict[str, Callable[[], CmtlProblem]]


def _bundled(names: Sequence[str] | None) -> Loaders:
    for name in names or ():
        if name in SERIES and name not in GENERATORS:
            raise InputError(f"{name} is not bundled. Give --data a folder that holds {name}.txt.")
    generated: Loaders = {name: partial(_generated, name) for name in GENERATORS}
    return generated | {name: partial(_from_archive, name) for name in BASINS}


def _generated(name: str) -> CmtlProblem:
    return CmtlProblem.of(name, GENERATORS[name](LENGTH))


def _from_archive(name: str) -> CmtlProblem:
    """The storms that began in the basin, joined end to end in order of their start, as in the paper."""
    basin = BASINS[name]
    fixes = with_seasons().dropna(subset="wind_kt")
    first = fixes.groupby("storm")[["time", "season", "basin"]].transform("first")
    fixes = fixes.assign(start=first.time, season=first.season)
    fixes = fixes[(first.basin == basin.code) & first.season.between(*SEASONS)]
    fixes = fixes.sort_values(["start", "storm", "time"])
    winds = fixes.wind_kt.to_numpy(float) / basin.full_scale_kt
    early = (fixes.season <= basin.last_training_season).to_numpy()
    return CmtlProblem.split(name, winds[early], winds[~early])


def _in_folder(folder: Path, names: Sequence[str] | None, column: str | None) -> Loaders:
    """The paper's problems if the folder has any, and its other files only if they are asked for."""
    suffixes = (".txt", ".csv", ".tsv", ".dat", ".xlsx", ".xls", ".ods")
    paths = {path.stem: path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in suffixes}
    if not paths:
        raise InputError(f"{folder} holds no series: no file there ends in {', '.join(suffixes)}.")
    pairs: Loaders = {}
    for name in [stem.removesuffix("_train") for stem in paths if stem.endswith("_train")]:
        if f"{name}_test" in paths:
            pairs[name] = partial(_pair, name, paths.pop(f"{name}_train"), paths.pop(f"{name}_test"), column)
    found = _own(list(paths.values()), column) | pairs
    papers = {name: found[name] for name in (*SERIES, *BASINS) if name in found}
    return found if names or not papers else papers


def _own(paths: Sequence[Path], column: str | None) -> Loaders:
    return {path.stem: partial(_single, path, column) for path in paths}


def _single(path: Path, column: str | None) -> CmtlProblem:
    return CmtlProblem.of(path.stem, read_one(path, column))


def _pair(name: str, train_path: Path, test_path: Path, column: str | None) -> CmtlProblem:
    """A series that comes already split. The paper's are already scaled too, and are left so."""
    train, test = read_one(train_path, column), read_one(test_path, column)
    whole = np.concatenate([train, test])
    low, high = np.nanmin(whole), np.nanmax(whole)
    if (low < 0 or high > 1) and high > low:
        train, test = (train - low) / (high - low), (test - low) / (high - low)
    return CmtlProblem.split(name, train, test)
