"""Train one network on all the series of a problem, and forecast beyond their ends."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import jax
import numpy as np
import optax

from forecasting.experiments.hlnet.panel import Panel, PanelWindows
from forecasting.experiments.hlnet.problems import HLNetProblem
from forecasting.methods.descent import first_moments, initialise
from forecasting.methods.hlnet.learning import learn
from forecasting.methods.hlnet.network import Design, HLNet

UNITS = 64
BATCH = 128
RATE = 2e-3
PATIENCE = 5
"""Epochs without improvement before training stops (section 4.2)."""
MOST_EPOCHS = 30
_BATCHES_IN_EPOCH = (5, 50)


@dataclass(frozen=True)
class TrainingPlan:
    design: Design
    history: int
    anchor: int
    """Windows are centred on the mean of this many of their latest values."""
    batches: int
    """In one epoch."""

    def forecast(self, network: HLNet, windows: PanelWindows) -> np.ndarray:
        history, context, *_ = windows.cases(self.anchor)
        scaled = jax.device_get(network).forecast(history, context)[-1]
        return windows.level(self.anchor) + windows.spread * scaled


@dataclass(frozen=True)
class PanelForecast:
    forecast: np.ndarray
    """(series, horizon)."""
    epochs: float = np.nan
    cpu_s: float = np.nan


def make_plan(problem: HLNetProblem, past: Panel, method: str) -> TrainingPlan:
    """The same settings for both networks. The plain one stacks its two LSTM layers in a single level."""
    horizon, period = problem.horizon, problem.period
    history = max(3 * horizon, 3 * period, 2 * problem.window)
    # Whole seasons at a time, so that each filter always meets the same part of the season.
    stride = period * max(1, history // (12 * period))
    design = Design((problem.window, 1), horizon, UNITS, kernel=stride, stride=stride)
    if method == "lstm":
        design = replace(design, windows=(1,), layers=2)
    sample = past.draw((2000,), history, horizon, np.random.default_rng(0))
    anchor = min((1, period, horizon), key=lambda steps: sample.error(sample.level(steps)))
    batches = int(np.clip(past.lengths.sum() // BATCH, *_BATCHES_IN_EPOCH))
    return TrainingPlan(design, history, anchor, batches)


def train_and_forecast(problem: HLNetProblem, method: str, seed: tuple[int, ...], effort: float) -> PanelForecast:
    """Find the best number of epochs on the latest values before the test, then train on those too."""
    past = Panel.of([values[: -problem.horizon] for values in problem.series])
    plan = make_plan(problem, past, method)
    earlier, validation = _hold_out(past, plan)
    plan.forecast(next(_epochs(earlier, plan, seed)), validation)  # Compiling is not training time.

    started = time.process_time()
    trained = islice(_epochs(earlier, plan, seed), max(1, round(effort * MOST_EPOCHS)))
    epochs = best_epoch(validation.error(plan.forecast(network, validation)) for network in trained)
    from_best_epoch = islice(_epochs(past, plan, seed), epochs - 1, None)
    network = jax.block_until_ready(next(from_best_epoch))
    cpu_s = time.process_time() - started
    return PanelForecast(plan.forecast(network, past.latest(plan.history, problem.horizon)), epochs, cpu_s)


def best_epoch(errors: Iterator[float]) -> int:
    """The epoch, from 1, with the least error, looking no more than `PATIENCE` epochs beyond it."""
    best, least = 1, np.inf
    for epoch, error in enumerate(errors, 1):
        if error < least:
            best, least = epoch, error
        if epoch - best == PATIENCE:
            break
    return best


def _hold_out(past: Panel, plan: TrainingPlan) -> tuple[Panel, PanelWindows]:
    """Set aside each series' last horizon, or as many as fit in a tenth of the shortest series."""
    horizon = plan.design.horizon
    horizons_held = max(1, past.lengths.min() // (10 * horizon))
    backs = horizon * np.arange(1, horizons_held + 1)
    rows, back = (grid.ravel() for grid in np.meshgrid(np.arange(len(past)), backs))
    return past.without_last(backs[-1]), past.windows(rows, back, plan.history, horizon)


def _epochs(panel: Panel, plan: TrainingPlan, seed: tuple[int, ...]) -> Iterator[HLNet]:
    """The network after each epoch, as a running mean of its weights, which steadies early stopping."""
    # With a generator of its own for the batches, both networks learn from the same windows.
    start, order = np.random.default_rng(seed).spawn(2)
    network = initialise(plan.design.outline(), start)
    moments, mean = first_moments(network), None
    while True:
        windows = panel.draw((plan.batches, BATCH), plan.history, plan.design.horizon, order)
        network, moments = learn(network, moments, windows.cases(plan.anchor), RATE)
        mean = optax.incremental_update(network, network if mean is None else mean, 0.4)
        yield mean
