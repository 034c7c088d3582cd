"""`cma`'s CMA-ES, with an ask and a tell that handle a population as one array.

Most of the time of the library's own ask and tell goes on what network weights never need: bounds,
integer variables, stopping rules and an archive of every individual. Its parameters, sampling,
eigendecomposition and step-size control are used as they are, and a test holds the two to the same path.
"""

import warnings
from typing import Any

import numpy as np

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Could not import matplotlib")
    import cma

STALENESS = 0.05
"""The share of the covariance matrix that may be replaced before it is decomposed again."""


def create(start: np.ndarray, step: float, population: int, rng: np.random.Generator, **options: Any) -> Any:
    """A quiet, reproducible CMA-ES. Any of `cma`'s options brings back its general ask and tell."""
    settings = {
        "popsize": population,
        # Left to itself, cma reseeds NumPy's global generator.
        "randn": lambda *shape: rng.standard_normal(shape),
        "seed": np.nan,
        "verbose": -10,
    }
    return (cma.CMAEvolutionStrategy if options else ArrayStrategy)(start, step, settings | options)


class ArrayStrategy(cma.CMAEvolutionStrategy):
    """Unconstrained, active CMA-ES. Each `tell` must be given the population of the last `ask`."""

    mean: np.ndarray
    pc: np.ndarray
    # The parent derives this from the two means, which rounding makes equal once the step is tiny.
    isotropic_mean_shift = np.empty(0)

    def __init__(self, start: np.ndarray, step: float, settings: dict[str, Any]) -> None:
        super().__init__(start, step, settings)
        rates = self.sm.parameters(mueff=self.sp.weights.mueff, lam=self.sp.weights.lambda_)
        self._c1, self._cmu = rates["c1"], rates["cmu"]
        self.sp.weights.finalize_negative_weights(self.N, self._c1, self._cmu)
        self._weights = np.array(self.sp.weights)
        self.sm.lazy_update_gap = STALENESS / (self._c1 + self._cmu)
        self.sm.condition_limit = 1e12

    def ask(self) -> np.ndarray:
        self._steps = self.sm.sample(self.sp.popsize)
        return self.mean + self.sigma * self._steps

    def tell(self, population: np.ndarray, errors: Any) -> None:
        self.countiter += 1
        parents, mueff, cc = self.sp.weights.mu, self.sp.weights.mueff, self.sp.cc
        steps = self._steps[np.argsort(errors)]
        whitened = steps @ self.sm.B / self.sm.D
        shift = self._weights[:parents] @ steps[:parents]
        self.mean = self.mean + self.sigma * shift
        self.isotropic_mean_shift = self.sm.B @ (mueff**0.5 * self._weights[:parents] @ whitened[:parents])
        steady = float(self.adapt_sigma.hsig(self))
        self.pc = (1 - cc) * self.pc + steady * (cc * (2 - cc) * mueff) ** 0.5 * shift
        self._adapt_covariance(steps, whitened, self._c1 * (1 - (1 - steady) * cc * (2 - cc)))
        self.sigma *= self.adapt_sigma.update2(self)

    def _adapt_covariance(self, steps: np.ndarray, whitened: np.ndarray, path_decay: float) -> None:
        """The rank-one and rank-mu updates, in which the worse half of the steps counts negatively."""
        parents = self.sp.weights.mu
        weights = self._cmu * self._weights
        self.sm.C *= 1 - path_decay - weights.sum()
        weights[parents:] *= self.N / np.vecdot(whitened[parents:], whitened[parents:])
        self.sm.C += (weights * steps.T) @ steps + self._c1 * self.pc * self.pc[:, None]
        self.sm.count_tell += 1
