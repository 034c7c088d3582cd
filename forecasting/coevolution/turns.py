"""Sub-populations that evolve in turn, each by its own CMA-ES (Algorithms 1 and 2 of the paper)."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any

import numpy as np

Fitness = Callable[[np.ndarray], np.ndarray]
"""The errors of a float32 (individual, gene) population."""

Context = Callable[[int, Sequence[np.ndarray]], Fitness]
"""The fitness of one module, given the best genome of every module."""

_WORST = np.finfo(np.float32).max


def population_size(weights: int) -> int:
    """4 + floor(3 ln W), as in section 4.3."""
    return 4 + int(3 * np.log(weights))


def coevolve(
    starts: Sequence[np.ndarray],
    context: Context,
    rng: np.random.Generator,
    *,
    step: float,
    population: int,
    depth: int,
    phases: int,
    options: dict[str, Any] | None = None,
) -> Iterator[list[np.ndarray]]:
    """Evolve each module for `depth` generations in turn, and yield every module's best after each phase."""
    every_turn = turns(starts, context, rng, step=step, population=population, depth=depth, options=options)
    return islice(every_turn, len(starts) - 1, phases * len(starts), len(starts))


def turn_cost(population: int, depth: int) -> int:
    """The evaluations in one turn: its generations, and one to score the module's best afresh."""
    return population * depth + 1


def turns(
    starts: Sequence[np.ndarray],
    context: Context,
    rng: np.random.Generator,
    *,
    step: float,
    population: int,
    depth: int,
    options: dict[str, Any] | None = None,
) -> Iterator[list[np.ndarray]]:
    """Every module's best after each turn, for as long as the caller asks. `options` are `cma`'s."""
    # A forecast needs the cascade but not cma, which is slow to import.
    from forecasting.coevolution.strategy import create

    strategies = [create(start, step, population, rng, **(options or {})) for start in starts]
    best = [np.asarray(start, np.float32) for start in starts]
    for module, strategy in cycle(enumerate(strategies)):
        best[module] = _take_turn(strategy, context(module, best), best[module], depth)
        yield list(best)


def _take_turn(strategy: Any, fitness: Fitness, best: np.ndarray, depth: int) -> np.ndarray:
    def score(population: np.ndarray) -> np.ndarray:
        # A NaN would stop cma without a word; fmin makes it the worst error instead.
        return np.fmin(fitness(population), _WORST)

    # The other modules have moved since this one's last turn, so its old score no longer holds.
    best_error = score(best[None])[0]
    for _ in range(depth):
        asked = strategy.ask()
        candidates = np.asarray(asked, np.float32)
        errors = score(candidates)
        strategy.tell(asked, errors.tolist())
        if errors[winner := errors.argmin()] < best_error:
            best, best_error = candidates[winner], errors[winner]
    return best
