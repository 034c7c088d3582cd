"""Layers that run in NumPy or JAX. Features are the last axis, and a sequence's time is the first.

A layer's `outline` has arrays of the right shapes, for `descent.initialise` or `from_weights` to fill.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from forecasting.methods.array_backend import backend_of
from forecasting.methods.learner import Weights

STATIC = {"static": True}
"""Marks a field as a setting, which JAX does not train."""


def ramp(sums: Any) -> Any:
    """A smooth rectifier that is 0 at 0."""
    return (sums + backend_of(sums).np.sqrt(sums * sums + 1) - 1) / 2


def silu(sums: Any) -> Any:
    return backend_of(sums).silu(sums)


def blank(*shape: int) -> np.ndarray:
    """An array for an outline."""
    return np.zeros(shape, np.float32)


@dataclass(frozen=True)
class Linear:
    weight: Any
    bias: Any

    @staticmethod
    def outline(inputs: int, outputs: int) -> "Linear":
        return Linear(blank(outputs, inputs), blank(outputs))

    def __call__(self, values: Any) -> Any:
        return values @ self.weight.T + self.bias


@dataclass(frozen=True)
class Dense:
    """Fully connected layers. The last one is linear."""

    layers: tuple[Linear, ...]
    activation: Callable[[Any], Any] = field(metadata=STATIC)

    @staticmethod
    def outline(sizes: Sequence[int], activation: Callable[[Any], Any]) -> "Dense":
        return Dense(tuple(Linear.outline(*pair) for pair in pairwise(sizes)), activation)

    def __call__(self, values: Any) -> Any:
        for layer in self.layers[:-1]:
            values = self.activation(layer(values))
        return self.layers[-1](values)


@dataclass(frozen=True)
class Convolution:
    """A convolution along time, whose last step always ends on the newest value.

    It is a matrix product because JAX's backend, mapped over a population, becomes a grouped convolution,
    which runs far more slowly on a CPU.
    """

    filters: Linear
    kernel: int = field(metadata=STATIC)
    stride: int = field(metadata=STATIC)

    @staticmethod
    def outline(channels: int, filters: int, kernel: int, stride: int = 1) -> "Convolution":
        return Convolution(Linear.outline(kernel * channels, filters), kernel, stride)

    def __call__(self, sequence: Any) -> Any:
        last = len(sequence) - self.kernel
        first = last % self.stride
        taps = [sequence[first + tap : last + tap + 1 : self.stride] for tap in range(self.kernel)]
        return self.filters(backend_of(sequence).np.concatenate(taps, axis=-1))


@dataclass(frozen=True)
class LSTM:
    """The rows of each array are the input, forget, cell and output gates."""

    weight_ih: Any
    weight_hh: Any
    bias: Any

    @staticmethod
    def outline(units: int) -> "LSTM":
        return LSTM(blank(4 * units, units), blank(4 * units, units), blank(4 * units))

    def __call__(self, sequence: Any) -> Any:
        """The hidden state after each step."""
        backend = backend_of(sequence)

        def step(state: tuple[Any, Any], values: Any) -> tuple[tuple[Any, Any], Any]:
            hidden, cell = state
            sums = values @ self.weight_ih.T + hidden @ self.weight_hh.T + self.bias
            admit, keep, new, emit = backend.np.split(sums, 4, axis=-1)
            cell = backend.sigmoid(keep) * cell + backend.sigmoid(admit) * backend.np.tanh(new)
            hidden = backend.sigmoid(emit) * backend.np.tanh(cell)
            return (hidden, cell), hidden

        rest = backend.np.zeros_like(sequence[0])
        return backend.scan(step, (rest, rest), sequence)[1]


def _parts(network: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(network, tuple):
        return ((str(place), part) for place, part in enumerate(network))
    return ((each.name, getattr(network, each.name)) for each in fields(network) if each.metadata != STATIC)


def to_weights(network: Any, prefix: str = "") -> Weights:
    """Each array under its path, such as `layers.0.bias`."""
    if not (isinstance(network, tuple) or is_dataclass(network)):
        return {prefix.removesuffix("."): np.asarray(network)}
    weights: Weights = {}
    for name, part in _parts(network):
        weights |= to_weights(part, f"{prefix}{name}.")
    return weights


def from_weights(outline: Any, weights: Weights, prefix: str = "") -> Any:
    """The outline, filled with the arrays that `to_weights` gave."""
    if isinstance(outline, np.ndarray):
        return weights[prefix.removesuffix(".")]
    parts = {name: from_weights(part, weights, f"{prefix}{name}.") for name, part in _parts(outline)}
    return tuple(parts.values()) if isinstance(outline, tuple) else replace(outline, **parts)
