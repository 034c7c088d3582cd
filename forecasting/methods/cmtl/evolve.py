"""CMA-ES searches each module's hidden weights; the readout is solved inside the fitness."""

from collections.abc import Sequence

import numpy as np

from forecasting.coevolution.topology import Topology, activations
from forecasting.coevolution.turns import Context, Fitness, coevolve
from forecasting.methods import ridge
from forecasting.methods.cmtl.network import EVOLVED_UNITS
from forecasting.methods.learner import SCALE_KT, Samples, Weights
from forecasting.predictors.inputs import LEADS_H, SUBTASKS, lead_index

POPULATION = 16
DEPTH = 25
"""Generations in one turn."""
CASES = 4096
STEP = 0.02
RIDGE = 3.0
WEIGHT_PENALTY = 2e-3
SCORED_LEADS = lead_index((12, 24, 48, 96))


def _arrays(drawn: Samples) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The (input, case) inputs, the (case, lead) targets, and the `ends` of `ridge.longest_first`."""
    order, change_kt, ends = ridge.longest_first(drawn.change_kt)
    # Clipping makes least squares aim nearer the median, which is what is scored.
    target = (change_kt / SCALE_KT).clip(-2.5, 2.5).astype(np.float32)
    return np.ascontiguousarray(drawn.inputs.values[order].T), target, ends


def _context(topology: Topology, samples: Samples, rng: np.random.Generator) -> Context:
    def context(module: int, best: Sequence[np.ndarray]) -> Fitness:
        # Fresh cases every turn keep the search from learning any of them by heart.
        inputs, target, ends = _arrays(samples.draw(CASES, rng, SUBTASKS[module]))
        scored = np.ascontiguousarray(target[:, SCORED_LEADS])

        def fitness(population: np.ndarray) -> np.ndarray:
            hidden = activations(topology.decode([*best[:module], population]), inputs)
            _, explained = ridge.by_lead(hidden, scored, ends[SCORED_LEADS], RIDGE)
            return WEIGHT_PENALTY * np.square(population).sum(axis=1) - explained / np.square(scored).sum()

        return fitness

    return context


def _readouts(topology: Topology, best: Sequence[np.ndarray], samples: Samples, rng: np.random.Generator) -> np.ndarray:
    """(module, unit, lead) weights. Each module's is a correction to the sum of those before it."""
    readouts = np.zeros((len(topology), EVOLVED_UNITS[-1], len(LEADS_H)), np.float32)
    for module, units in enumerate(EVOLVED_UNITS):
        inputs, target, ends = _arrays(samples.draw(16 * CASES, rng, SUBTASKS[module]))
        hidden = activations(topology.decode(best[: module + 1]), inputs)
        coefficients, _ = ridge.by_lead(hidden, target, ends, RIDGE)
        readouts[module, :units] = coefficients.T
    return np.diff(readouts, axis=0, prepend=np.float32(0))


def evolve(samples: Samples, rng: np.random.Generator, phases: int) -> Weights:
    """The evolved units and their readout."""
    topology = Topology(samples.inputs.widths, EVOLVED_UNITS)
    context = _context(topology, samples, rng)
    starts = [rng.normal(0, STEP, topology.owned(module).sum()) for module in range(len(topology))]
    options = {"CMA_diagonal": True}
    *_, best = coevolve(
        starts, context, rng, step=STEP, population=POPULATION, depth=DEPTH, phases=phases, options=options
    )
    return {"evolved": topology.decode(best), "evolved_readout": _readouts(topology, best, samples, rng)}
