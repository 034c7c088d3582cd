"""Gradient descent on absolute error, over all subtasks at once (section 4.6 proposes the hybrid)."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from forecasting.methods.cmtl.network import output
from forecasting.methods.descent import descend
from forecasting.methods.learner import SCALE_KT, Samples, Weights
from forecasting.predictors.inputs import LEADS_H, SUBTASKS

BATCH = (64, 64, 64, 64, 384)
"""Cases of each subtask in one step. Most forecasts come from the largest."""
RATE = 4e-3
DECAY = 0.4
OWN_SHARE = 0.2
"""The share of a small subtask's cases that have no more fixes than it uses, as when a storm is new."""
LEAD_WEIGHT = np.select([LEADS_H == 6, LEADS_H <= 24], [8, 4], 1).astype(np.float32)
"""Long leads overfit before short ones are learnt, unless short ones count for more."""


def _chances(samples: Samples, subtask: int) -> np.ndarray:
    """How likely each case is to be drawn for a subtask."""
    weight = samples.weight.astype(float)
    own = weight * (samples.inputs.subtask == subtask)
    larger = weight * (samples.inputs.subtask > subtask)
    chance = OWN_SHARE * own / max(own.sum(), 1) + (1 - OWN_SHARE) * larger / max(larger.sum(), 1)
    return chance / chance.sum()


def _batches(samples: Samples, steps: int, rng: np.random.Generator) -> list[np.ndarray]:
    """For each subtask, the (step, case) rows to learn from."""
    batches = []
    for subtask, size in zip(SUBTASKS, BATCH, strict=True):
        uses = rng.multinomial(steps * size, _chances(samples, subtask))
        rows = np.repeat(np.arange(len(samples), dtype=np.int32), uses)
        batches.append(rng.permutation(rows).reshape(steps, size))
    return batches


@partial(jax.jit, static_argnames="widths")
def _descend(free: Any, fixed: Any, values: Any, target: Any, batches: Any, widths: tuple[int, ...]) -> Any:
    def loss(free: Any, batch: Any) -> Any:
        total = 0.0
        for module, (rows, width) in enumerate(zip(batch, widths, strict=True)):
            error = output(free | fixed, values[rows, :width].T, module) - jnp.nan_to_num(target[rows])
            total += (LEAD_WEIGHT * jnp.isfinite(target[rows]) * jnp.abs(error)).sum()
        return total

    return descend(loss, free, batches, RATE, DECAY)


def polish(weights: Weights, samples: Samples, rng: np.random.Generator, steps: int, keep: tuple[str, ...]) -> Weights:
    """Train every array but those named in `keep`."""
    fixed = {name: weights[name] for name in keep}
    free = {name: array for name, array in weights.items() if name not in keep}
    # Padding to a round size lets members with different numbers of cases share one compilation.
    padding = ((0, -len(samples) % 2**16), (0, 0))
    values = np.pad(samples.inputs.values, padding)
    target = np.pad(samples.change_kt / SCALE_KT, padding)
    trained = _descend(free, fixed, values, target, _batches(samples, steps, rng), samples.inputs.widths)
    return fixed | {name: np.asarray(array) for name, array in trained.items()}
