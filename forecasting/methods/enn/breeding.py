"""The genetic algorithm on chromosomes of any length. The paper does not give its operators."""

from collections.abc import Sequence

import numpy as np

from forecasting.methods.enn.dna import BASES

FIRST_LENGTH = 450
LONGEST = 900
ELITE = 2
TOURNAMENT = 3
CROSSOVER = 0.3
SUBSTITUTION = 0.01
"""The chance for each base."""
SPLICE = 0.2
"""The chance that a child loses or repeats a stretch, which moves reading frames and resizes rules."""
LONGEST_SPLICE = 24


def random_chromosome(rng: np.random.Generator) -> str:
    return "".join(rng.choice(list(BASES), FIRST_LENGTH))


def next_generation(ranked: Sequence[str], rng: np.random.Generator) -> list[str]:
    """As many chromosomes again, from a population sorted best first."""
    entrants = rng.integers(len(ranked), size=(len(ranked) - ELITE, 2, TOURNAMENT))
    parents = entrants.min(axis=2)  # The best rank wins each tournament.
    children = (_mutate(_cross(ranked[mother], ranked[father], rng), rng) for mother, father in parents)
    return [*ranked[:ELITE], *children]


def _cross(mother: str, father: str, rng: np.random.Generator) -> str:
    """Genes float, so each parent is cut at a place of its own."""
    if rng.random() >= CROSSOVER:
        return mother
    return mother[: rng.integers(len(mother)) + 1] + father[rng.integers(len(father)) :]


def _mutate(chromosome: str, rng: np.random.Generator) -> str:
    if rng.random() < SPLICE:
        cut = rng.integers(len(chromosome)) + 1
        shift = rng.integers(-LONGEST_SPLICE, LONGEST_SPLICE + 1)
        chromosome = chromosome[:cut] + chromosome[max(0, int(cut + shift)) :]
    bases = list(chromosome[:LONGEST])
    for place in np.flatnonzero(rng.random(len(bases)) < SUBSTITUTION):
        bases[place] = BASES[rng.integers(len(BASES))]
    return "".join(bases)
