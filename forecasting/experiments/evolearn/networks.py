"""The paper's kinds of network. Each maps the last 16 values, scaled to [0, 1] and oldest first, to the next one."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from forecasting.methods.array_backend import backend_of
from forecasting.methods.layers import Convolution, Dense, Linear, blank

WINDOW = 16
_UNITS = 4
"""The size of a recurrent network's state."""


def _relu(sums: Any) -> Any:
    # Unlike a maximum, this has no gradient at 0, where a unit with silent inputs starts.
    return backend_of(sums).np.where(sums <= 0, 0, sums)


def _sigmoid(sums: Any) -> Any:
    return backend_of(sums).sigmoid(sums)


def _dense(*sizes: int) -> Dense:
    return Dense.outline(sizes, _relu)


@dataclass(frozen=True)
class Perceptron:
    dense: Dense

    @staticmethod
    def outline(*hidden: int) -> "Perceptron":
        return Perceptron(_dense(WINDOW, *hidden, 1))

    def __call__(self, window: Any) -> Any:
        return _sigmoid(self.dense(window))


@dataclass(frozen=True)
class CNN:
    convolutions: tuple[Convolution, ...]
    dense: Dense

    @staticmethod
    def outline() -> "CNN":
        # 2 is the widest kernel that leaves a value after three unpadded convolutions and poolings.
        sizes = pairwise((1, 32, 16, 4))
        convolutions = tuple(Convolution.outline(channels, filters, kernel=2) for channels, filters in sizes)
        return CNN(convolutions, _dense(4, 5, 1))

    def __call__(self, window: Any) -> Any:
        sequence = window[:, None]
        for convolution in self.convolutions:
            sequence = _relu(_max_pool(convolution(sequence)))
        return _sigmoid(self.dense(sequence.ravel()))


def _max_pool(sequence: Any) -> Any:
    """The larger of each two steps. An odd step out is the oldest, never the newest."""
    pairs = sequence[len(sequence) % 2 :].reshape(-1, 2, sequence.shape[1])
    return backend_of(sequence).np.maximum(pairs[:, 0], pairs[:, 1])


@dataclass(frozen=True)
class RNN:
    entry: Linear
    feedback: Any
    dense: Dense

    @staticmethod
    def outline() -> "RNN":
        return RNN(Linear.outline(1, _UNITS), blank(_UNITS, _UNITS), _dense(_UNITS, 1))

    def _advance(self, state: Any, value: Any) -> Any:
        """Equation 9."""
        return backend_of(value).np.tanh(self.feedback @ state + self.entry(value))

    def __call__(self, window: Any) -> Any:
        return _sigmoid(self.dense(_last_state(self._advance, window)))


@dataclass(frozen=True)
class GRU:
    """The rows of `entry`, `feedback` and `bias` are the reset gate, the update gate and the candidate state."""

    entry: Any
    feedback: Any
    bias: Any
    recall_bias: Any
    """Added to the candidate's feedback, before the reset gate scales it."""
    dense: Dense

    @staticmethod
    def outline() -> "GRU":
        rows = 3 * _UNITS
        return GRU(blank(rows, 1), blank(rows, _UNITS), blank(rows), blank(_UNITS), _dense(_UNITS, 1))

    def _advance(self, state: Any, value: Any) -> Any:
        backend = backend_of(value)
        reset_input, update_input, candidate_input = backend.np.split(self.entry @ value + self.bias, 3)
        reset_feedback, update_feedback, recalled = backend.np.split(self.feedback @ state, 3)
        reset = backend.sigmoid(reset_input + reset_feedback)
        update = backend.sigmoid(update_input + update_feedback)
        candidate = backend.np.tanh(candidate_input + reset * (recalled + self.recall_bias))
        return candidate + update * (state - candidate)

    def __call__(self, window: Any) -> Any:
        return self.dense(_last_state(self._advance, window))


def _last_state(advance: Callable[[Any, Any], Any], window: Any) -> Any:
    """A recurrent network's state once it has read the window, starting from rest."""

    def step(state: Any, value: Any) -> tuple[Any, Any]:
        state = advance(state, value)
        return state, state

    last, _ = backend_of(window).scan(step, blank(_UNITS), window[:, None])
    return last
