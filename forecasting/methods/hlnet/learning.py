"""Training HLNet, in JAX."""

from functools import partial

import jax
import jax.numpy as jnp

from forecasting.methods.descent import CaseArrays, absolute_error, adam_round
from forecasting.methods.hlnet.network import HLNet, Level

jax.tree_util.register_dataclass(Level)
jax.tree_util.register_dataclass(HLNet)


def loss(network: HLNet, cases: CaseArrays) -> jax.Array:
    """The sum of each level's error on its own target, for (history, context, future, weight) cases."""
    history, context, future, weight = cases
    forecasts = jax.vmap(network)(history, context)
    errors = [
        absolute_error(forecasts[:, index], jax.vmap(level.target)(history, future), weight)
        for index, level in enumerate(network.levels)
    ]
    return jnp.stack(errors).sum()


learn = jax.jit(partial(adam_round, loss))
"""(network, moments, batches, rate) to the network and its moments after those batches."""
