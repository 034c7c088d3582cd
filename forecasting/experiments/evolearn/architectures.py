"""The paper's six architectures, and how each is trained."""

from collections.abc import Callable
from dataclasses import dataclass

import jax
import jax.numpy as jnp
from jax import Array

from forecasting.experiments.evolearn.networks import CNN, GRU, RNN, Perceptron
from forecasting.methods.descent import CaseArrays
from forecasting.methods.evolearn.population import Species

for _kind in (Perceptron, CNN, RNN, GRU):
    jax.tree_util.register_dataclass(_kind)


def squared_error(network: Callable[[Array], Array], cases: CaseArrays) -> Array:
    windows, targets = cases
    return jnp.mean((jax.vmap(network)(windows)[:, 0] - targets) ** 2)


@dataclass(frozen=True)
class Architecture:
    outline: Perceptron | CNN | RNN | GRU
    """Only the shapes of its weights count: a population draws its own."""
    epochs: int
    decay: float = 0

    def species(self) -> Species:
        return Species.of(self.outline, squared_error, self.decay)


ARCHITECTURES = {
    "mlp": Architecture(Perceptron.outline(4), epochs=150, decay=1e-5),
    "dnn4": Architecture(Perceptron.outline(16, 12, 9, 5), epochs=150),
    "dnn7": Architecture(Perceptron.outline(16, 15, 12, 10, 9, 5), epochs=200),
    "cnn": Architecture(CNN.outline(), epochs=250),
    "rnn": Architecture(RNN.outline(), epochs=150),
    "gru": Architecture(GRU.outline(), epochs=200),
}
