"""The few operations in which NumPy and JAX differ.

A network is written once against these. JAX trains it and NumPy forecasts with it, since loading and
compiling JAX takes far longer than a forecast does.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np


@dataclass(frozen=True)
class ArrayBackend:
    np: ModuleType
    sigmoid: Callable[[Any], Any]
    silu: Callable[[Any], Any]
    stop_gradient: Callable[[Any], Any]
    scan: Callable[..., tuple[Any, Any]]
    """As `jax.lax.scan`, for a step whose output is one array."""


def sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(values / 2)


def _scan(step: Callable[[Any, Any], tuple[Any, Any]], state: Any, sequence: np.ndarray) -> tuple[Any, np.ndarray]:
    outputs = []
    for values in sequence:
        state, output = step(state, values)
        outputs.append(output)
    return state, np.stack(outputs)


NUMPY = ArrayBackend(
    np, sigmoid, silu=lambda values: values * sigmoid(values), stop_gradient=lambda values: values, scan=_scan
)


@cache
def _jax() -> ArrayBackend:
    import jax

    return ArrayBackend(jax.numpy, jax.nn.sigmoid, jax.nn.silu, jax.lax.stop_gradient, jax.lax.scan)


def backend_of(array: Any) -> ArrayBackend:
    """The operations of the library that this array belongs to."""
    return NUMPY if isinstance(array, np.ndarray) else _jax()
