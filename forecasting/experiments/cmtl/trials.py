"""One run of one method on one problem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from forecasting.experiments.cmtl import training
from forecasting.experiments.cmtl.network import SigmoidCascade
from forecasting.experiments.cmtl.problems import CmtlProblem
from forecasting.experiments.cmtl.recipes import IMPROVED, PAPER, TrainingRecipe
from forecasting.experiments.cmtl.windows import TIMESPANS, SeriesWindows

CHECKPOINTS = 20
SHOWN = 300
"""How many test predictions a trial keeps for the report."""


@dataclass(frozen=True)
class Evolver:
    divide: Callable[[SigmoidCascade], training.Division]
    recipe: TrainingRecipe
    multi_task: bool = False


EVOLVERS = {
    "cmtl": Evolver(training.by_module, IMPROVED, multi_task=True),
    "ea": Evolver(training.undivided, IMPROVED),
    # From all zeros no single neuron can improve the network, so CNE would never leave the start.
    "cne": Evolver(training.by_neuron, replace(IMPROVED, start_range=0.5)),
    "cmtl-paper": Evolver(training.by_module, PAPER, multi_task=True),
    "ea-paper": Evolver(training.undivided, PAPER),
    "cne-paper": Evolver(training.by_neuron, PAPER),
}


@dataclass(frozen=True)
class SubtaskTrial:
    """What one run achieved on one subtask."""

    timespan: int
    evaluations: np.ndarray
    train_rmse: np.ndarray
    """After each count of `evaluations`."""
    test_rmse: float
    predicted: np.ndarray


def evolved(problem: CmtlProblem, evolver: Evolver, seed: tuple[int, int], evaluations: int) -> list[SubtaskTrial]:
    """CMTL trains one cascade for all the subtasks; EA and CNE train a network for each."""
    rng = np.random.default_rng(seed)
    trials = []
    for timespans, network in _networks(evolver).items():
        models = list(training.evolve(network, evolver.divide, evolver.recipe, problem.train, rng, evaluations))
        predictors = {model.evaluations: model.predict_windows for model in _checkpoints(models)}
        trials += [_score(problem, timespan, predictors) for timespan in timespans]
    return trials


def _networks(evolver: Evolver) -> dict[tuple[int, ...], SigmoidCascade]:
    """The networks to train, by the timespans that each serves."""
    if evolver.multi_task:
        return {TIMESPANS: training.cascade(TIMESPANS, training.HIDDEN)}
    sizes = zip(TIMESPANS, training.HIDDEN, strict=True)
    return {(timespan,): training.cascade([timespan], [hidden]) for timespan, hidden in sizes}


def _checkpoints(models: list[training.SeriesModel]) -> list[training.SeriesModel]:
    """A few of the models, evenly spaced on a logarithmic axis, ending with the last."""
    turns = np.geomspace(1, len(models), CHECKPOINTS).round().astype(int)
    return [models[turn - 1] for turn in np.unique(turns)]


Predictor = Callable[[np.ndarray], np.ndarray]


def _persistence(train: SeriesWindows, timespan: int) -> Predictor:
    return lambda history: history[:, 0]


def _autoregression(train: SeriesWindows, timespan: int) -> Predictor:
    design = np.column_stack([np.ones(len(train)), train.history[:, :timespan]])
    weights, *_ = np.linalg.lstsq(design, train.target)
    intercept, slopes = weights[0], weights[1:]
    return lambda history: intercept + history @ slopes


BASELINES = {"persistence": _persistence, "autoregression": _autoregression}


def baseline(problem: CmtlProblem, name: str) -> list[SubtaskTrial]:
    return [_score(problem, timespan, {0: BASELINES[name](problem.train, timespan)}) for timespan in TIMESPANS]


def _score(problem: CmtlProblem, timespan: int, predictors: Mapping[int, Predictor]) -> SubtaskTrial:
    """Only the last of the predictors, which are keyed by evaluations spent, meets the test data."""
    train, test = problem.train, problem.test
    curve = [train.rmse(predict(train.history[:, :timespan])) for predict in predictors.values()]
    predicted = predictors[max(predictors)](test.history[:, :timespan])
    return SubtaskTrial(
        timespan, np.array(list(predictors)), np.array(curve), test.rmse(predicted), predicted[:SHOWN].copy()
    )
