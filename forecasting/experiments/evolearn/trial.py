"""One population trained on one problem, by EvoLearn or by back-propagation alone, at equal cost."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np
import pandas as pd

from forecasting.experiments.evolearn.architectures import ARCHITECTURES
from forecasting.experiments.evolearn.problems import EvoLearnProblem
from forecasting.methods.descent import CaseArrays
from forecasting.methods.evolearn.population import GENERATIONS, Population

METHODS = ("evolearn", "backprop")
EPOCHS = 5
"""Epochs of back-propagation in one cycle."""
BATCH = 32
RATE = 1e-3
_GRADIENT_COST = 3
"""What back-propagating a case costs, in forward passes."""


@dataclass(frozen=True)
class PopulationTrial:
    scores: dict[str, float]
    """For the network with the least validation error at the end of any cycle."""
    curve: pd.DataFrame
    """The errors, after each cycle, of the network that then led on validation."""


def _count(cases: CaseArrays) -> int:
    _, targets = cases
    return len(targets)


def cycle_cost(problem: EvoLearnProblem, method: str) -> int:
    """Forward passes for each network in a cycle: its epochs, and then its fitness or its validation."""
    training, validation = _count(problem.training), _count(problem.validation)
    judging = GENERATIONS * (training + validation) if method == "evolearn" else validation
    return _GRADIENT_COST * EPOCHS * (training // BATCH * BATCH) + judging


def run_trial(
    problem: EvoLearnProblem, architecture: str, method: str, seed: tuple[int, ...], effort: float
) -> PopulationTrial:
    """Train for the paper's epochs times `effort`. Back-propagation spends on epochs what breeding costs."""
    evolearn_cycles = max(1, round(effort * ARCHITECTURES[architecture].epochs / EPOCHS))
    cost = cycle_cost(problem, method) / cycle_cost(problem, "evolearn")
    cycles = int(np.ceil(evolearn_cycles / cost))
    _errors(next(_train(problem, architecture, method, seed, 1)), problem)  # Compiling is not training time.

    started = time.process_time()
    leaders, curve = _leaders(_train(problem, architecture, method, seed, cycles), problem)
    cpu_s = time.process_time() - started

    curve.insert(1, "compute", np.arange(1, cycles + 1) * cost / evolearn_cycles)
    scores = _score_best(leaders, curve, problem)
    return PopulationTrial({**scores, "epochs": EPOCHS * cycles, "cpu_s": cpu_s}, curve)


def _leaders(populations: Iterator[Population], problem: EvoLearnProblem) -> tuple[list[Any], pd.DataFrame]:
    """The network that leads on validation after each cycle, and a table of their errors."""
    leaders, rows = [], []
    for cycle, population in enumerate(populations, 1):
        training, validation = _errors(population, problem)
        place = int(np.nan_to_num(validation, nan=np.inf).argmin())
        leaders.append(population.network(place))
        rows.append((EPOCHS * cycle, training[place], validation[place]))
    return leaders, pd.DataFrame(rows, columns=["epoch", "training_mse", "validation_mse"])


def _score_best(leaders: list[Any], curve: pd.DataFrame, problem: EvoLearnProblem) -> dict[str, float]:
    validation = curve["validation_mse"].to_numpy()
    best = int(validation.argmin())
    windows, observed = problem.test
    forecast = np.asarray(_forecast(leaders[best], windows))
    return {"validation_mse": float(validation[best]), **score(forecast, observed)}


def score(forecast: np.ndarray, observed: np.ndarray) -> dict[str, float]:
    """Equations 17 and 18."""
    errors = forecast.astype(float) - observed
    return {"test_mse": float(np.mean(errors**2)), "test_mae": float(np.mean(np.abs(errors)))}


def _train(
    problem: EvoLearnProblem, architecture: str, method: str, seed: tuple[int, ...], cycles: int
) -> Iterator[Population]:
    # With a generator of its own for breeding, both methods start alike and see the same batches.
    rng, breeding = np.random.default_rng(seed).spawn(2)
    population = Population.random(ARCHITECTURES[architecture].species(), rng)
    for cycle in range(cycles):
        if cycle and method == "evolearn":
            population = population.evolve(problem.training, problem.validation, breeding)
        population = population.backpropagate(_epochs(problem.training, rng), RATE)
        yield population


def _epochs(cases: CaseArrays, rng: np.random.Generator) -> CaseArrays:
    count = _count(cases)
    orders = [rng.permutation(count)[: count // BATCH * BATCH] for _ in range(EPOCHS)]
    return tuple(array[np.reshape(orders, (-1, BATCH))] for array in cases)


def _errors(population: Population, problem: EvoLearnProblem) -> tuple[np.ndarray, np.ndarray]:
    return population.errors(problem.training), population.errors(problem.validation)


@jax.jit
def _forecast(network: Callable[[jax.Array], jax.Array], windows: jax.Array) -> jax.Array:
    return jax.vmap(network)(windows)[:, 0]
