"""CMTL, CNE and EA. They share one loop, and differ in how they divide the genome among populations."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecasting.coevolution.topology import Topology
from forecasting.coevolution.turns import Context, Fitness, after_each_phase, turn_cost, turns
from forecasting.experiments.cmtl.array_strategy import ArrayStrategy
from forecasting.experiments.cmtl.network import SigmoidCascade
from forecasting.experiments.cmtl.recipes import Coding, TrainingRecipe
from forecasting.experiments.cmtl.windows import SeriesWindows
from forecasting.support.errors import InputError

HIDDEN = (5, 7, 9)
DEPTH = 5
EVALUATIONS = 30_000


@dataclass(frozen=True)
class SeriesModel:
    """A trained network that predicts the next value from as many recent ones as there are."""

    network: SigmoidCascade
    coding: Coding
    genome: np.ndarray
    evaluations: int
    """How many were spent on each subtask."""

    @property
    def timespans(self) -> tuple[int, ...]:
        return tuple(inputs - 1 for inputs in self.network.topology.inputs)

    def predict(self, recent: Sequence[float] | np.ndarray) -> float:
        """The value after `recent` (oldest first), by the largest subtask that its unbroken end allows."""
        newest_first = np.asarray(recent, float)[::-1][: self.timespans[-1]]
        known = int(np.isfinite(newest_first).cumprod().sum())
        if known < self.timespans[0]:
            raise InputError(f"A prediction needs the last {self.timespans[0]} values, but has {known}.")
        return float(self.predict_windows(newest_first[None, :known])[0])

    def predict_windows(self, history: np.ndarray) -> np.ndarray:
        """The next value for each row of (case, lag) `history`, newest first."""
        subtask = sum(timespan <= history.shape[1] for timespan in self.timespans) - 1
        coding = self.coding
        output = self.network.outputs(self.genome[None], subtask, coding.inputs(history), coding.centred)
        return coding.origin(history) + coding.reach * output[0].astype(float)


@dataclass(frozen=True)
class Division:
    """The genes that each population evolves, and the subtask whose error it answers for."""

    parts: list[np.ndarray]
    subtasks: list[int]

    def join(self, genes: Sequence[np.ndarray]) -> np.ndarray:
        """The whole genome, from the genes of each part."""
        return np.concatenate(genes)[self._order]

    @cached_property
    def _order(self) -> np.ndarray:
        return np.argsort(np.concatenate(self.parts))


def by_module(network: SigmoidCascade) -> Division:
    """CMTL (Algorithm 2)."""
    return Division(network.modules, list(range(len(network.modules))))


def by_neuron(network: SigmoidCascade) -> Division:
    """CNE (Algorithm 1), for a network of one subtask."""
    neurons = network.neurons()
    return Division(neurons, [0] * len(neurons))


def undivided(network: SigmoidCascade) -> Division:
    """EA, for a network of one subtask."""
    return Division([np.arange(network.size)], [0])


def cascade(timespans: Sequence[int], hidden: Sequence[int]) -> SigmoidCascade:
    """A network with these subtasks and a bias in every unit."""
    return SigmoidCascade(Topology(tuple(timespan + 1 for timespan in timespans), tuple(hidden)))


def population_size(weights: int) -> int:
    """4 + floor(3 ln W), as in section 4.3."""
    return 4 + int(3 * np.log(weights))


def objective(network: SigmoidCascade, subtask: int, train: SeriesWindows, coding: Coding) -> Fitness:
    """A subtask's training RMSE for whole genomes, raised by the weight penalty.

    Winds come in steps of 5 kt, so many windows are alike. Each distinct one is evaluated once, against
    its mean target; the targets' scatter about those means is a constant.
    """
    timespan = network.topology.inputs[subtask] - 1
    history, group, count = np.unique(train.history[:, :timespan], axis=0, return_inverse=True, return_counts=True)
    wanted = (train.target - coding.origin(train.history)) / coding.reach
    means = np.bincount(group, wanted) / count
    scatter = np.mean((wanted - means[group]) ** 2)
    inputs = coding.inputs(history)
    target = means.astype(np.float32)
    share = np.float32(count / len(train))
    gene_count = network.modules[subtask][-1] + 1

    def fitness(genomes: np.ndarray) -> np.ndarray:
        misses = network.outputs(genomes, subtask, inputs, coding.centred)
        misses -= target
        rmse = coding.reach * np.sqrt(np.square(misses, out=misses) @ share + scatter)
        # With the noise level unknown, the most probable weights minimise n log RMSE + penalty |w|^2 / 2.
        weights = genomes[:, :gene_count]
        return rmse * np.exp(np.vecdot(weights, weights) * (coding.penalty / 2 / len(train)))

    return fitness


def _context(network: SigmoidCascade, division: Division, train: SeriesWindows, coding: Coding) -> Context:
    """A part's candidates are scored within the best genome of the other parts."""
    objectives = [objective(network, subtask, train, coding) for subtask in range(len(network.topology))]

    def context(part: int, best: Sequence[np.ndarray]) -> Fitness:
        genome = division.join(best)[None]

        def fitness(candidates: np.ndarray) -> np.ndarray:
            genomes = genome.repeat(len(candidates), axis=0)
            genomes[:, division.parts[part]] = candidates
            return objectives[division.subtasks[part]](genomes)

        return fitness

    return context


def evolve(
    network: SigmoidCascade,
    divide: Callable[[SigmoidCascade], Division],
    recipe: TrainingRecipe,
    train: SeriesWindows,
    rng: np.random.Generator,
    evaluations: int = EVALUATIONS,
) -> Iterator[SeriesModel]:
    """The best model so far, each time that every subtask has had a turn, until the evaluations are spent."""
    division = divide(network)
    coding = recipe.coding(train)
    population = population_size(network.size)
    cost = turn_cost(population, DEPTH)
    if evaluations < cost:
        raise InputError(f"{evaluations} evaluations are too few: a subtask's first turn takes {cost}.")
    starts = [rng.uniform(-recipe.start_range, recipe.start_range, len(part)) for part in division.parts]
    strategies = [ArrayStrategy(start, recipe.step, population, rng) for start in starts]
    every_turn = turns(strategies, starts, _context(network, division, train, coding), DEPTH)
    phases = after_each_phase(every_turn, len(network.topology), evaluations // cost)
    for done, best in enumerate(phases, 1):
        yield SeriesModel(network, coding, division.join(best), done * cost)
