"""ENN as a cyclone forecaster.

A grown network's inputs all enter through its first four hidden nodes, and nodes of one rule share their
weights, so it cannot take a hundred predictors one by one. It takes the present wind and linear forecasts
for a few leads, made from all the predictors, and every lead is read out linearly from its nodes.
"""

from functools import partial

import numpy as np

from forecasting.methods.enn.evolution import Search, evolve
from forecasting.methods.enn.growth import GrownNetwork
from forecasting.methods.enn.interval import Schedule
from forecasting.methods.enn.readout import answer, least_squares
from forecasting.methods.learner import Samples, Weights
from forecasting.predictors.inputs import SUBTASKS, Inputs, lead_index

GUIDE_LEADS_H = np.array([6, 24, 48, 72, 120])
_GUIDES = lead_index(GUIDE_LEADS_H)
_GUIDE_SCALES_KT = 4 * np.sqrt(GUIDE_LEADS_H)[:, None]
"""Changes in wind spread like a random walk's."""
GUIDE_RIDGE = 1e-3
READOUT_RIDGE = 1e-5
REWEIGHTINGS = 3
EVOLUTION_CASES = 8000
_solve = partial(least_squares, ridge=READOUT_RIDGE)


def fit(samples: Samples, rng: np.random.Generator, effort: float) -> Weights:
    cases = samples.draw(max(3000, int(40_000 * effort)), rng)
    guides = _fit_guides(cases)
    inputs = _condense(guides, cases.inputs.limit(rng.choice(SUBTASKS, len(cases))))
    network = _evolve(inputs, cases, rng, effort)
    states = network.states(inputs)
    readout = np.vstack([_median_readout(states, change_kt) for change_kt in cases.change_kt.T])
    return {"guides": guides, "links": network.links, "biases": network.biases, "readout": readout}


def predict(weights: Weights, inputs: Inputs) -> np.ndarray:
    states = GrownNetwork(weights["links"], weights["biases"]).states(_condense(weights["guides"], inputs))
    return answer(weights["readout"], states).T.astype(np.float32)


def _fit_guides(cases: Samples) -> np.ndarray:
    """(subtask, guide lead, column) ridge regressions, each on the columns that its subtask knows."""
    inputs = cases.inputs
    guides = np.zeros((len(SUBTASKS), len(_GUIDES), len(inputs.columns)), np.float32)
    for guide, change_kt in enumerate(cases.change_kt.T[_GUIDES]):
        gram = np.zeros((len(inputs.columns), len(inputs.columns)))
        moments = np.zeros(len(inputs.columns))
        # A case also serves every smaller subtask, so the sums build up from the largest.
        for at, width in reversed(list(enumerate(inputs.widths))):
            rows = (inputs.subtask == SUBTASKS[at]) & np.isfinite(change_kt)
            values = inputs.values[rows].astype(float)
            gram += values.T @ values
            moments += change_kt[rows] @ values
            penalty = (1 + GUIDE_RIDGE * gram[0, 0]) * np.eye(width)
            guides[at, guide, :width] = np.linalg.solve(gram[:width, :width] + penalty, moments[:width])
    return guides


def _condense(guides: np.ndarray, inputs: Inputs) -> np.ndarray:
    """The network's (input, case) inputs: the linear forecasts, then the wind."""
    changes_kt = np.empty((len(_GUIDES), len(inputs)), np.float32)
    for subtask, weights in zip(SUBTASKS, guides, strict=True):
        rows = inputs.subtask == subtask
        changes_kt[:, rows] = weights @ inputs.values[rows].T
    scaled_wind = (inputs.history_kt[:, 0] - 55) / 60
    return np.vstack([changes_kt / _GUIDE_SCALES_KT, scaled_wind], dtype=np.float32)


def _evolve(inputs: np.ndarray, cases: Samples, rng: np.random.Generator, effort: float) -> GrownNetwork:
    targets = cases.change_kt.T[_GUIDES] / _GUIDE_SCALES_KT
    # Where a storm ended too soon, the linear forecast stands in, and so favours no network over another.
    targets = np.where(np.isnan(targets), inputs[: len(_GUIDES)], targets)
    # The interval takes its two spans from the two ends, so whole seasons are kept together, in any order.
    seasons, season = np.unique(cases.season[:EVOLUTION_CASES], return_inverse=True)
    order = np.argsort(rng.permutation(len(seasons))[season], kind="stable")
    known = len(order)
    schedule = Schedule(first=3 * known // 8, step=known // 16, most=known // 2, tolerance=0.1)
    search = Search(_solve, schedule, population=30, rounds=max(1, round(8 * effort)))
    return evolve(inputs[:, order], targets[:, order], search, rng).network


def _median_readout(states: np.ndarray, change_kt: np.ndarray) -> np.ndarray:
    """Least absolute error, by reweighted least squares."""
    known = np.isfinite(change_kt)
    if not known.any():
        return np.zeros((1, len(states) + 1))
    states, targets = states[:, known], change_kt[None, known]
    weights = _solve(states, targets)
    for _ in range(REWEIGHTINGS):
        misses_kt = np.abs(answer(weights, states) - targets)[0]
        weights = _solve(states, targets, 1 / np.maximum(misses_kt, 0.2 * misses_kt.mean() + 0.01))
    return weights
