"""CMA-ES from the `cma` package, made quiet and reproducible."""

import warnings
from typing import Any

import numpy as np

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Could not import matplotlib")
    import cma


def settings(population: int, rng: np.random.Generator) -> dict[str, Any]:
    """The options under which `cma` prints nothing, and draws from `rng` alone."""
    return {
        "popsize": population,
        # Left to itself, cma reseeds NumPy's global generator.
        "randn": lambda *shape: rng.standard_normal(shape),
        "seed": np.nan,
        "verbose": -10,
    }


def create(start: np.ndarray, step: float, population: int, rng: np.random.Generator, **options: Any) -> Any:
    """A search that begins at `start` with this step size. `options` are `cma`'s."""
    return cma.CMAEvolutionStrategy(start, step, settings(population, rng) | options)
