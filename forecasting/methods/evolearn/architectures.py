"""The paper's six networks. Each maps the last 16 values, scaled to [0, 1], to the next one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import equinox as eqx
import jax
import jax.numpy as jnp
from jax import Array

from forecasting.methods.descent import Cases
from forecasting.methods.evolearn.population import Species
from forecasting.methods.layers import Convolution, Dense

WINDOW = 16
_UNITS = 4


def _dense(*sizes: int) -> Dense:
    return Dense.outline(sizes, jax.nn.relu)


class Perceptron(eqx.Module):
    dense: Dense

    def __init__(self, hidden: tuple[int, ...]) -> None:
        self.dense = _dense(WINDOW, *hidden, 1)

    def __call__(self, window: Array) -> Array:
        return jax.nn.sigmoid(self.dense(window))


class CNN(eqx.Module):
    convolutions: tuple[Convolution, ...]
    dense: Dense

    def __init__(self) -> None:
        # 2 is the widest kernel that leaves a value after three unpadded convolutions and poolings.
        self.convolutions = tuple(Convolution.outline(*sizes, 2) for sizes in pairwise((1, 32, 16, 4)))
        self.dense = _dense(4, 5, 1)

    def __call__(self, window: Array) -> Array:
        sequence = window[:, None]
        for convolution in self.convolutions:
            sequence = jax.nn.relu(_max_pool(convolution(sequence)))
        return jax.nn.sigmoid(self.dense(sequence.ravel()))


def _max_pool(sequence: Array) -> Array:
    """The larger of each two steps. An odd step out is the oldest, never the newest."""
    pairs = sequence[len(sequence) % 2 :].reshape(-1, 2, sequence.shape[1])
    return jnp.maximum(pairs[:, 0], pairs[:, 1])


def _last_state(cell: Callable[[Array, Array], Array], window: Array) -> Array:
    return jax.lax.scan(lambda state, x: (cell(x, state), None), jnp.zeros(_UNITS), window[:, None])[0]


class RNN(eqx.Module):
    entry: eqx.nn.Linear
    feedback: eqx.nn.Linear
    dense: Dense

    def __init__(self) -> None:
        self.entry = eqx.nn.Linear(1, _UNITS, key=jax.random.key(0))
        self.feedback = eqx.nn.Linear(_UNITS, _UNITS, use_bias=False, key=jax.random.key(0))
        self.dense = _dense(_UNITS, 1)

    def __call__(self, window: Array) -> Array:
        state = _last_state(lambda x, state: jnp.tanh(self.feedback(state) + self.entry(x)), window)  # eq. 9
        return jax.nn.sigmoid(self.dense(state))


class GRU(eqx.Module):
    cell: eqx.nn.GRUCell
    dense: Dense

    def __init__(self) -> None:
        self.cell = eqx.nn.GRUCell(1, _UNITS, key=jax.random.key(0))
        self.dense = _dense(_UNITS, 1)

    def __call__(self, window: Array) -> Array:
        return self.dense(_last_state(self.cell, window))


def squared_error(network: Callable[[Array], Array], cases: Cases) -> Array:
    windows, targets = cases
    return jnp.mean((jax.vmap(network)(windows)[:, 0] - targets) ** 2)


@dataclass(frozen=True)
class Architecture:
    build: Callable[[], eqx.Module]
    """Only the shapes of its weights count: a population draws its own."""
    epochs: int
    decay: float = 0

    def species(self) -> Species:
        return Species.of(jax.eval_shape(self.build), squared_error, self.decay)


ARCHITECTURES = {
    "mlp": Architecture(partial(Perceptron, (4,)), epochs=150, decay=1e-5),
    "dnn4": Architecture(partial(Perceptron, (16, 12, 9, 5)), epochs=150),
    "dnn7": Architecture(partial(Perceptron, (16, 15, 12, 10, 9, 5)), epochs=200),
    "cnn": Architecture(CNN, epochs=250),
    "rnn": Architecture(RNN, epochs=150),
    "gru": Architecture(GRU, epochs=200),
}
