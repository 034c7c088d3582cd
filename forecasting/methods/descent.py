"""Gradient descent in JAX, for every network that is trained by it."""

from collections.abc import Callable
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
import optax

from forecasting.methods import layers

AnyNetwork = TypeVar("AnyNetwork")
CaseArrays = tuple[Any, ...]
"""Arrays with one row for each case."""
Loss = Callable[[Any, Any], Any]

for _layer in (layers.Linear, layers.Dense, layers.Convolution, layers.LSTM):
    jax.tree_util.register_dataclass(_layer)


def initialise(outline: AnyNetwork, rng: np.random.Generator) -> AnyNetwork:
    """Fill an outline with Glorot-uniform matrices and zero biases.

    NumPy draws them, because JAX would compile its generator again for every shape.
    """

    def draw(leaf: Any) -> np.ndarray:
        limit = np.sqrt(6 / sum(leaf.shape)) if leaf.ndim > 1 else 0
        return rng.uniform(-limit, limit, leaf.shape).astype(np.float32)

    return jax.tree.map(draw, outline)


def absolute_error(forecast: Any, target: Any, weight: Any = 1.0) -> jax.Array:
    """The mean absolute error over the targets that are not NaN."""
    known = ~jnp.isnan(target)
    # Masking only the result would still send NaN through the gradient.
    errors = jnp.abs(forecast - jnp.where(known, target, 0))
    return (errors * known * weight).sum() / jnp.maximum(known.sum(), 1)


def _steps(optimiser: optax.GradientTransformation, loss: Loss, weights: Any, state: Any, batches: Any) -> Any:
    """One step for each entry along the first axis of `batches`. Gives the weights and the optimiser's state."""

    def step(carry: Any, batch: Any) -> Any:
        weights, state = carry
        updates, state = optimiser.update(jax.grad(loss)(weights, batch), state, weights)
        return (optax.apply_updates(weights, updates), state), None

    (weights, state), _ = jax.lax.scan(step, (weights, state), batches)
    return weights, state


def descend(loss: Loss, weights: Any, batches: Any, rate: float, decay: float) -> Any:
    """A whole training at once: AdamW on a cosine schedule."""
    steps = len(jax.tree.leaves(batches)[0])
    optimiser = optax.adamw(optax.warmup_cosine_decay_schedule(0, rate, steps // 50, steps), weight_decay=decay)
    trained, _ = _steps(optimiser, loss, weights, optimiser.init(weights), batches)
    return trained


def first_moments(network: Any) -> Any:
    """Adam's state before its first step."""
    return optax.adam(0).init(network)


def adam_round(loss: Loss, network: AnyNetwork, moments: Any, batches: CaseArrays, rate: Any) -> tuple[AnyNetwork, Any]:
    """One round of a training that goes on. The rate is data, so that a schedule needs no recompiling."""
    return _steps(optax.adam(rate), loss, network, moments, batches)
