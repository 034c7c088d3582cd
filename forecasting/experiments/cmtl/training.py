"""CMTL, CNE and EA. They share one loop, and differ in how they divide the genome among populations."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from forecasting.coevolution.topology import Topology
from forecasting.coevolution.turns import Fitness, population_size, turn_cost, turns
from forecasting.experiments.cmtl.network import Network
from forecasting.experiments.cmtl.recipes import Coding, Recipe
from forecasting.experiments.cmtl.windows import Windows
from forecasting.support.errors import InputError

HIDDEN = (5, 7, 9)
DEPTH = 5
EVALUATIONS = 30_000


@dataclass(frozen=True)
class Model:
    """A trained network that predicts the next value from as many recent ones as there are."""

    network: Network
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


def by_module(network: Network) -> Division:
    """CMTL (Algorithm 2)."""
    return Division(network.modules, list(range(len(network.modules))))


def by_neuron(network: Network) -> Division:
    """CNE (Algorithm 1), for a network of one subtask."""
    neurons = network.neurons()
    return Division(neurons, [0] * len(neurons))


def undivided(network: Network) -> Division:
    """EA, for a network of one subtask."""
    return Division([np.arange(network.size)], [0])


def cascade(timespans: Sequence[int], hidden: Sequence[int]) -> Network:
    """A network with these subtasks and a bias in every unit."""
    return Network(Topology(tuple(timespan + 1 for timespan in timespans), tuple(hidden)))


def objective(network: Network, subtask: int, train: Windows, coding: Coding) -> Fitness:
    """A subtask's training RMSE for whole genomes, raised by the weight penalty.

    Winds come in steps of 5 kt, so many windows are alike. Each distinct one is evaluated once, against
    its mean target; the targets' scatter about those means is a constant.
    """
    timespan = network.topology.inputs[subtask] - 1
    history, group, count = np.unique(train.history[:, :timespan], axis=0, return_inverse=True, return_counts=True)
    wanted = (train.target - coding.origin(train.history)) / coding.reach
    means = np.bincount(group, wanted) / count
    scatter = np.mean((wanted - means[group]) ** 2)
    inputs, target, share = coding.inputs(history), means.astype(np.float32), np.float32(count / len(train))
    used = network.modules[subtask][-1] + 1

    def fitness(genomes: np.ndarray) -> np.ndarray:
        misses = network.outputs(genomes, subtask, inputs, coding.centred)
        misses -= target
        rmse = coding.reach * np.sqrt(np.square(misses, out=misses) @ share + scatter)
        # With the noise level unknown, the most probable weights minimise n log RMSE + penalty |w|^2 / 2.
        return rmse * np.exp(np.vecdot(genomes[:, :used], genomes[:, :used]) * (coding.penalty / 2 / len(train)))

    return fitness


def evolve(
    network: Network,
    divide: Callable[[Network], Division],
    recipe: Recipe,
    train: Windows,
    rng: np.random.Generator,
    evaluations: int = EVALUATIONS,
) -> Iterator[Model]:
    """The best model so far, each time that every subtask has had a turn, until the evaluations are spent."""
    division, coding = divide(network), recipe.coding(train)
    subtasks = len(network.topology)
    objectives = [objective(network, subtask, train, coding) for subtask in range(subtasks)]
    order = np.argsort(np.concatenate(division.parts))

    def context(part: int, best: Sequence[np.ndarray]) -> Fitness:
        genome = np.concatenate(best)[None, order]

        def fitness(candidates: np.ndarray) -> np.ndarray:
            genomes = genome.repeat(len(candidates), axis=0)
            genomes[:, division.parts[part]] = candidates
            return objectives[division.subtasks[part]](genomes)

        return fitness

    population = population_size(network.size)
    cost = turn_cost(population, DEPTH)
    if evaluations < cost:
        raise InputError(f"{evaluations} evaluations are too few: a subtask's first turn takes {cost}.")
    starts = [rng.uniform(-recipe.start_range, recipe.start_range, len(part)) for part in division.parts]
    every_turn = turns(starts, context, rng, step=recipe.step, population=population, depth=DEPTH)
    for done, best in enumerate(islice(every_turn, subtasks - 1, evaluations // cost * subtasks, subtasks), 1):
        yield Model(network, coding, np.concatenate(best)[order], done * cost)
