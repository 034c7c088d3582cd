"""Evolve a network's chromosome, with or without the adaptive learning interval."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from forecasting.methods.enn import breeding
from forecasting.methods.enn.dna import Node, Rules, translate
from forecasting.methods.enn.growth import GrownNetwork, grow
from forecasting.methods.enn.interval import Interval, Schedule
from forecasting.methods.enn.readout import Readout, answer, nmse


@dataclass(frozen=True)
class Search:
    readout: Readout
    schedule: Schedule | None
    """None trains on all the known cases throughout."""
    population: int
    rounds: int
    generations: int = 5
    """In each round, after which the interval adapts: the G of Algorithm 1."""
    objective: float = 1e-5
    """The NMSE at which to stop early."""


@dataclass(frozen=True)
class Evolved:
    rules: Rules
    network: GrownNetwork
    interval: Interval


def evolve(inputs: np.ndarray, targets: np.ndarray, search: Search, rng: np.random.Generator) -> Evolved:
    """The best network for (input, case) inputs and (output, case) targets."""
    known = inputs.shape[1]
    interval = search.schedule.start(known) if search.schedule else Interval(slice(0, known), slice(0, known))
    population = [_viable_chromosome(len(inputs), rng) for _ in range(search.population)]
    for remaining in reversed(range(search.rounds)):
        population = _breed(population, inputs[:, interval.train], targets[:, interval.train], search, rng)
        rules = translate(population[0])
        network = GrownNetwork.wire(grow(rules), len(inputs))
        errors = _errors(network.states(inputs), targets, interval, search.readout)
        if max(errors) <= search.objective or not remaining:
            break
        if search.schedule:
            interval = search.schedule.adapt(interval, *errors)
    return Evolved(rules, network, interval)


def _viable_chromosome(inputs: int, rng: np.random.Generator) -> str:
    """A random chromosome that grows at least one node besides the inputs."""
    while True:
        chromosome = breeding.random_chromosome(rng)
        if len(grow(translate(chromosome))) > inputs:
            return chromosome


def _breed(
    population: list[str], inputs: np.ndarray, targets: np.ndarray, search: Search, rng: np.random.Generator
) -> list[str]:
    """One round of generations on fixed cases, ending with the best chromosome first.

    Selection goes by rank, so the NMSE serves as it is for the exp(-5 NMSE) of equation 7.
    """

    # Most of a chromosome is silent, so many children grow into a network that has been scored already.
    @cache
    def error(string: tuple[Node, ...]) -> float:
        if len(string) <= len(inputs):
            return np.inf
        states = GrownNetwork.wire(string, len(inputs)).states(inputs)
        return nmse(answer(search.readout(states, targets), states), targets)

    for _ in range(search.generations):
        children = breeding.next_generation(population, rng)
        population = sorted(children, key=lambda chromosome: error(grow(translate(chromosome))))
    return population


def _errors(states: np.ndarray, targets: np.ndarray, interval: Interval, readout: Readout) -> tuple[float, float]:
    train, steer = interval.train, interval.steer
    predicted = answer(readout(states[:, train], targets[:, train]), states)
    return nmse(predicted[:, train], targets[:, train]), nmse(predicted[:, steer], targets[:, steer])
