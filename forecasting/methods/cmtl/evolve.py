"""CMA-ES searches each module's hidden weights; the readout is solved inside the fitness."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from forecasting.cmtl.cascade import Topology, activations
from forecasting.cmtl.coevolution import Fitness, coevolve
from forecasting.methods.cmtl.network import EVOLVED_UNITS, SCALE_KT
from forecasting.methods.learner import Samples, Weights
from forecasting.predictors.inputs import LEADS_H, SUBTASKS, lead_index

POPULATION, DEPTH = 16, 25
CASES = 8192
STEP = 0.02
RIDGE, WEIGHT_PENALTY = 3.0, 2e-3
SCORED_LEADS = lead_index((12, 24, 48, 96))


def _readout(hidden: np.ndarray, target: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regression of (case, lead) targets on (..., unit, case) activations: coefficients, and fit.

    Cases are in order of how long their storm lasted, so a lead's cases are the first `ends[lead]`,
    and one pass over them gives the normal equations of every lead.
    """
    blocks = [hidden[..., start:end] for end, start in pairwise([*ends, 0])]
    gram = np.cumsum([block @ block.swapaxes(-1, -2) for block in blocks[::-1]], axis=0)[::-1]
    cross = np.moveaxis(hidden @ target, -1, 0)[..., None]
    coefficients = np.linalg.solve(gram + RIDGE * np.eye(hidden.shape[-2]), cross)
    return coefficients[..., 0], (coefficients * cross).sum(axis=(0, -1, -2))


def _cases(samples: Samples, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    drawn = samples.draw(count, rng)
    known = np.logical_and.accumulate(np.isfinite(drawn.change_kt), axis=1)
    order = np.argsort(-known.sum(axis=1), kind="stable")
    # Clipping makes least squares aim nearer the median, which is what is scored.
    target = np.where(known, drawn.change_kt / SCALE_KT, 0).clip(-2.5, 2.5)
    return (np.ascontiguousarray(drawn.inputs.values[order].T), target[order].astype(np.float32), known.sum(axis=0))


def evolve(samples: Samples, rng: np.random.Generator, phases: int) -> Weights:
    topology = Topology(samples.inputs.widths, EVOLVED_UNITS)
    supported = [samples.take(np.flatnonzero(samples.inputs.subtask >= subtask)) for subtask in SUBTASKS]

    def context(module: int, best: Sequence[np.ndarray]) -> Fitness:
        # Fresh cases every turn keep the search from learning any of them by heart.
        inputs, target, ends = _cases(supported[module], CASES, rng)
        scored = np.ascontiguousarray(target[:, SCORED_LEADS])

        def fitness(population: np.ndarray) -> np.ndarray:
            hidden = activations(topology.decode([*best[:module], population]), inputs)
            explained = _readout(hidden, scored, ends[SCORED_LEADS])[1] / np.square(scored).sum()
            return WEIGHT_PENALTY * np.square(population).sum(axis=1) - explained

        return fitness

    starts = [rng.normal(0, STEP, topology.owned(module).sum()) for module in range(len(topology))]
    *_, best = coevolve(
        starts,
        context,
        rng,
        step=STEP,
        population=POPULATION,
        depth=DEPTH,
        phases=phases,
        options={"CMA_diagonal": True},
    )
    readouts = np.zeros((len(topology), EVOLVED_UNITS[-1], len(LEADS_H)), np.float32)
    for module, units in enumerate(EVOLVED_UNITS):
        inputs, target, ends = _cases(supported[module], 8 * CASES, rng)
        readouts[module, :units] = _readout(activations(topology.decode(best[: module + 1]), inputs), target, ends)[0].T
    return {"evolved": topology.decode(best), "evolved_readout": np.diff(readouts, axis=0, prepend=np.float32(0))}
