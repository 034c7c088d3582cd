"""Twenty networks that learn by back-propagation and by breeding, in turn (Algorithms 1 to 3)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import jax
import numpy as np
from jax import Array

from forecasting.methods.descent import CaseArrays, adam_round, first_moments, initialise
from forecasting.methods.evolearn import genetics

SIZE = 20
GENERATIONS = 2
"""Generations between one spell of back-propagation and the next."""


@dataclass(frozen=True)
class Species:
    """What a population's networks have in common. Equal species share their compiled code."""

    structure: Any
    shapes: tuple[tuple[int, ...], ...]
    measure: Callable[[Any, CaseArrays], Array]
    decay: float

    @classmethod
    def of(cls, outline: Any, measure: Callable[[Any, CaseArrays], Array], decay: float = 0) -> "Species":
        """Networks of this outline, whose error is `measure`, with an L2 penalty on the first layer."""
        leaves, structure = jax.tree.flatten(outline)
        return cls(structure, tuple(leaf.shape for leaf in leaves), measure, decay)

    def decode(self, genome: Any) -> Any:
        """The network whose weights, end to end, are this genome."""
        ends = np.cumsum([np.prod(shape) for shape in self.shapes])
        parts = genome.__array_namespace__().split(genome, ends[:-1])
        return self.structure.unflatten(part.reshape(shape) for part, shape in zip(parts, self.shapes, strict=True))

    def error(self, genome: Array, cases: CaseArrays) -> Array:
        return self.measure(self.decode(genome), cases)

    def loss(self, genome: Array, cases: CaseArrays) -> Array:
        first_layer = genome[: np.prod(self.shapes[0])]
        return self.error(genome, cases) + self.decay * (first_layer**2).sum()


@dataclass(frozen=True)
class Population:
    species: Species
    genomes: np.ndarray
    """(network, gene) weights."""
    moments: Any
    """Adam's state for each place in the population. A child takes over its place's."""

    @classmethod
    def random(cls, species: Species, rng: np.random.Generator) -> "Population":
        arrays = [np.empty(shape) for shape in species.shapes]
        genomes = np.stack([np.concatenate(initialise(arrays, rng), axis=None) for _ in range(SIZE)])
        return cls(species, genomes, jax.vmap(first_moments)(genomes))

    def network(self, place: int) -> Any:
        return self.species.decode(self.genomes[place])

    def errors(self, cases: CaseArrays) -> np.ndarray:
        return np.asarray(_errors(self.species, self.genomes, cases))

    def fitness(self, training: CaseArrays, validation: CaseArrays) -> np.ndarray:
        return genetics.fitness(self.errors(training), self.errors(validation))

    def backpropagate(self, batches: CaseArrays, rate: float) -> "Population":
        """The BP phase: every network takes an Adam step on each batch."""
        genomes, moments = _backpropagate(self.species, self.genomes, self.moments, batches, float(rate))
        return Population(self.species, np.asarray(genomes), moments)

    def evolve(self, training: CaseArrays, validation: CaseArrays, rng: np.random.Generator) -> "Population":
        """The GA phase."""
        population = self
        for _ in range(GENERATIONS):
            fitnesses = population.fitness(training, validation)
            population = replace(population, genomes=genetics.breed(population.genomes, fitnesses, rng))
        return population


@partial(jax.jit, static_argnums=0)
def _backpropagate(
    species: Species, genomes: Array, moments: Any, batches: CaseArrays, rate: float
) -> tuple[Array, Any]:
    return jax.vmap(partial(adam_round, species.loss, batches=batches, rate=rate))(genomes, moments)


@partial(jax.jit, static_argnums=0)
def _errors(species: Species, genomes: Array, cases: CaseArrays) -> Array:
    # One network at a time, because all of them on all cases at once would not fit in the cache.
    return jax.lax.map(partial(species.error, cases=cases), genomes)
