"""Co-evolving a module's hidden units, one sub-population for each further kind of evidence."""

from collections.abc import Sequence

import numpy as np

from forecasting.coevolution.topology import Topology, activations
from forecasting.coevolution.turns import Fitness, coevolve
from forecasting.corrections.form import UNITS, Terms

FIRST_UNITS = 4
CASES, PHASES, DEPTH, POPULATION = 16_384, 12, 25, 16
STEP, RIDGE, WEIGHT_PENALTY = 0.05, 30.0, 2e-4


def evolve(
    groups: Sequence[Terms], miss: np.ndarray, weight: np.ndarray, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Each input's weights in the units that best explain a (case, lead) miss of order 1.

    `groups` are those of `Evidence.unit_inputs`. As in the cascade, the readout is solved inside the fitness.
    """
    names = [name for group in groups for name in group]
    inputs = np.array([values.ravel() for group in groups for values in group.values()], np.float32)
    state = len(groups[0])
    topology = Topology((state + len(groups[1]), len(names)), (FIRST_UNITS, UNITS))
    chance = np.where(np.isnan(miss), 0, weight[:, None]).ravel()

    def context(module: int, best: Sequence[np.ndarray]) -> Fitness:
        drawn = rng.choice(chance.size, CASES, p=chance / chance.sum())
        # Clipping makes least squares aim nearer the median, which is what is scored.
        values, target = np.ascontiguousarray(inputs[:, drawn]), miss.ravel()[drawn].clip(-1, 1).astype(np.float32)

        def fitness(population: np.ndarray) -> np.ndarray:
            weights = topology.decode([*best[:module], population])
            hidden = activations(weights, values) - activations(np.ascontiguousarray(weights[..., :state]), values)
            cross = (hidden @ target)[..., None]
            readout = np.linalg.solve(hidden @ hidden.swapaxes(1, 2) + RIDGE * np.eye(hidden.shape[1]), cross)
            explained = (readout * cross).sum(axis=(1, 2)) / (target @ target)
            return WEIGHT_PENALTY * np.square(population).sum(axis=1) - explained

        return fitness

    starts = [rng.normal(0, STEP, topology.owned(module).sum()) for module in range(len(topology))]
    *_, best = coevolve(starts, context, rng, step=STEP, population=POPULATION, depth=DEPTH, phases=PHASES)
    return dict(zip(names, topology.decode(best).T, strict=True))
