"""Sub-populations that evolve in turn, each by its own CMA-ES (Algorithms 1 and 2 of the paper)."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any

import numpy as np

Fitness = Callable[[np.ndarray], np.ndarray]
"""The errors of a float32 (individual, gene) population."""

Context = Callable[[int, Sequence[np.ndarray]], Fitness]
"""The fitness of one module, given the best genome of every module."""

Genomes = list[np.ndarray]
"""One for each module."""

_WORST = np.finfo(np.float32).max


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
) -> Iterator[Genomes]:
    """Evolve each module for `depth` generations in turn, and yield every module's best after each phase.

    In one phase every module has one turn. `options` are `cma`'s.
    """
    # A forecast needs the cascade but not cma, which is slow to import.
    from forecasting.coevolution.strategy import create

    strategies = [create(start, step, population, rng, **(options or {})) for start in starts]
    return after_each_phase(turns(strategies, starts, context, depth), len(starts), phases)


def after_each_phase(every_turn: Iterator[Genomes], turns_in_phase: int, phases: int) -> Iterator[Genomes]:
    return islice(every_turn, turns_in_phase - 1, phases * turns_in_phase, turns_in_phase)


def turn_cost(population: int, depth: int) -> int:
    """The evaluations in one turn: its generations, and one to score the module's best afresh."""
    return population * depth + 1


def turns(strategies: Sequence[Any], starts: Sequence[np.ndarray], context: Context, depth: int) -> Iterator[Genomes]:
    """Every module's best after each turn, for as long as the caller asks. A strategy has `cma`'s ask and tell."""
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
        winner = errors.argmin()
        if errors[winner] < best_error:
            best, best_error = candidates[winner], errors[winner]
    return best
