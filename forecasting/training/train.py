"""From final best tracks to a model."""

import hashlib
import math
import os
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from joblib import delayed

from forecasting import methods
from forecasting.methods.learner import Weights
from forecasting.methods.leaving_out import MEMBERS, left_out_by
from forecasting.model_files.model import TYPICAL_WINDS_KT, Metadata, Model, variant
from forecasting.predictors.build import in_batches
from forecasting.predictors.inputs import LEADS_H, SUBTASKS
from forecasting.predictors.windows import usable
from forecasting.support.errors import InputError
from forecasting.support.progress import Progress, silent
from forecasting.tracks.fixes import basin as basin_of
from forecasting.tracks.fixes import in_region, instants, season
from forecasting.training import cases as training_cases
from forecasting.training.cases import TrainingCases
from forecasting.training.jobs import run_jobs

CALIBRATION_CASES = 200_000
WIND_ONLY_EFFORT = 0.3
"""A cascade with a sixth of the predictors needs far less work."""
CasesByVariant = dict[bool, TrainingCases]
"""Under True those that have the predictors from position, and under False those from wind alone."""


def training_fixes(fixes: pd.DataFrame, basin: str, last_season: int | None) -> pd.DataFrame:
    """Whole storms only: one that outlived the last season, or was ever a real-time estimate, stays out."""
    fixes = usable(fixes)
    facts = pd.DataFrame(
        {"season": season(instants(fixes["time"])), "final": fixes["final"], "wanted": basin == "both"}
    )
    facts["wanted"] |= in_region(fixes) & (basin_of(fixes["lon"].to_numpy()) == basin)
    storms = facts.groupby(fixes["storm"].array)
    keep = storms["final"].transform("all") & storms["wanted"].transform("any")
    # By default the last season is the region's own: northern storms run on into the next.
    last_season = last_season or facts.loc[keep & in_region(fixes), "season"].max()
    keep &= storms["season"].transform("max") <= last_season
    if len(set(left_out_by(facts.loc[keep, "season"].to_numpy()))) < MEMBERS:
        raise InputError(f"Training needs final tracks of {MEMBERS} seasons in a row; the archive begins in 1980.")
    return fixes[keep].reset_index(drop=True)


def _unseen(cases: TrainingCases) -> np.ndarray:
    """(member, case): the cases that each member must not learn from."""
    members = np.arange(MEMBERS)[:, None]
    return (left_out_by(cases.samples.season) == members) | (left_out_by(cases.last_season) == members)


def _calibration_cases(cases: TrainingCases, rng: np.random.Generator, effort: float) -> TrainingCases:
    """Cases in proportion to their weights, four in ten of them cut to a random smaller subtask."""
    weight = cases.samples.weight.astype(float)
    drawn = cases.take(rng.choice(len(weight), round(CALIBRATION_CASES * min(effort, 1)), p=weight / weight.sum()))
    inputs = drawn.samples.inputs.limit(rng.choice(SUBTASKS, len(drawn.ended), p=(0.1, 0.1, 0.1, 0.1, 0.6)))
    return replace(drawn, samples=replace(drawn.samples, inputs=inputs))


def _one_thread() -> None:
    # Members already fill the cores, and sums split over threads would depend on how many there are.
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
    os.environ["PJRT_NPROC"] = "1"


def _fit(method: str, cases: TrainingCases, member: int, seed: list[int], effort: float) -> Weights:
    _one_thread()
    samples = cases.samples.take(np.flatnonzero(~_unseen(cases)[member]))
    return methods.learner(method).fit(samples, np.random.default_rng([*seed, member]), effort)


def _calibrate(
    method: str, medians: list[Weights], cases: TrainingCases, seed: list[int], effort: float
) -> list[Weights]:
    _one_thread()
    from forecasting.training.calibration import calibrate

    forecast_kt = np.empty((len(cases.ended), len(LEADS_H)), np.float32)
    for member, weights in enumerate(medians):
        rows = np.flatnonzero(left_out_by(cases.last_season) == member)
        forecast_kt[rows] = methods.learner(method).predict(weights, cases.samples.inputs.take(rows))
    return calibrate(cases, forecast_kt, ~_unseen(cases), np.random.default_rng(seed), effort)


def _typical(cases: TrainingCases) -> np.ndarray:
    """(wind, column) the mean predictors of the region's storms near each of `TYPICAL_WINDS_KT`."""
    inputs = cases.samples.inputs
    counts = cases.samples.weight * cases.samples.home * (inputs.subtask == SUBTASKS[-1])
    nearness = counts * np.exp(-np.abs(inputs.history_kt[:, 0] - TYPICAL_WINDS_KT[:, None]) / 5)
    # Taken whole, the product would first copy every predictor to double precision.
    totals = sum(nearness[:, rows] @ inputs.values[rows] for rows in in_batches(np.arange(len(inputs))))
    return (totals / nearness.sum(axis=1, keepdims=True)).astype(np.float32)


def _fit_medians(
    names: list[str], cases: CasesByVariant, seed: int, effort: float, progress: Progress
) -> dict[tuple[str, bool, int], Weights]:
    """By method, variant and member."""
    efforts = {True: effort, False: effort * WIND_ONLY_EFFORT}
    jobs = {
        (name, located, member): delayed(_fit)(name, cases[located], member, [seed, located], efforts[located])
        for member, name, located in product(range(MEMBERS), names, cases)
    }
    return run_jobs("Training members", jobs, progress)


def _fit_spreads(
    names: list[str],
    medians: dict[tuple[str, bool, int], Weights],
    cases: CasesByVariant,
    seed: int,
    effort: float,
    progress: Progress,
) -> dict[tuple[str, bool], list[Weights]]:
    """By method and variant, one for each member."""
    jobs = {}
    for name, located in product(names, cases):
        members = [medians[name, located, member] for member in range(MEMBERS)]
        jobs[name, located] = delayed(_calibrate)(name, members, cases[located], [seed, located], effort)
    return run_jobs("Calibrating bands", jobs, progress)


def _named_arrays(
    medians: dict[tuple[str, bool, int], Weights], spreads: dict[tuple[str, bool], list[Weights]]
) -> dict[str, np.ndarray]:
    """Every member's weights, under the names that they have in a model file."""
    arrays: dict[str, np.ndarray] = {}
    for (name, located, member), median in medians.items():
        for part, weights in (("median", median), ("spread", spreads[name, located][member])):
            arrays |= {f"{name}/{variant(located)}/{member}/{part}/{key}": array for key, array in weights.items()}
    return arrays


def _seasons(fixes: pd.DataFrame) -> tuple[int, ...]:
    return tuple(np.unique(season(instants(fixes["time"]))).tolist())


def _digest(fixes: pd.DataFrame) -> str:
    return hashlib.sha256(fixes[["time", "lat", "lon", "wind_kt"]].to_csv(index=False).encode()).hexdigest()


def _predictor_names(cases: TrainingCases) -> list[str]:
    return [column.name for column in cases.samples.inputs.columns]


def train_on(
    fixes: pd.DataFrame,
    method: str = methods.DEFAULT,
    *,
    basin: str = "both",
    last_season: int | None = None,
    seed: int = 0,
    effort: float = 1.0,
    progress: Progress = silent,
) -> Model:
    """Train a method and the baselines on the final tracks among `fixes`. One seed gives one model.

    Args:
        fixes: Tracks from any basin, with winds in 1-minute knots.
        method: One of `methods.TRAINABLE`.
        basin: "SP" or "SI" keeps only the storms that entered that basin.
        last_season: Leave out the storms that outlived this season.
        seed: For every random choice.
        effort: Scales the work; 1 is that of the shipped models.
        progress: Is told of each step.
    """
    if method not in methods.TRAINABLE:
        raise InputError(f"{method!r} cannot be trained. Choose from {', '.join(methods.TRAINABLE)}.")
    if not 0 < effort < math.inf:
        raise InputError(f"The effort must be a number above 0, not {effort}.")
    fixes = training_fixes(fixes, basin, last_season)
    progress("Preparing cases", 0, None)
    rng, home = np.random.default_rng(seed), in_region(fixes).to_numpy()
    cases = {located: training_cases.make(fixes, home, rng, located=located) for located in (True, False)}
    for_bands = {located: _calibration_cases(each, rng, effort) for located, each in cases.items()}
    progress("Preparing cases", 1, 1)

    names = list(dict.fromkeys((method, *methods.BASELINES)))
    medians = _fit_medians(names, cases, seed, effort, progress)
    spreads = _fit_spreads(names, medians, for_bands, seed, effort, progress)

    typical = {f"typical/{variant(located)}": _typical(each) for located, each in cases.items()}
    predictors = {variant(located): _predictor_names(each) for located, each in cases.items()}
    metadata = Metadata(method, _seasons(fixes), basin, seed, effort, _digest(fixes), predictors)
    return Model(metadata, typical | _named_arrays(medians, spreads))
