"""`cma`'s CMA-ES, with an ask and a tell that handle a population as one array.

Most of the time of the library's own ask and tell goes on what network weights never need: bounds,
integer variables, stopping rules and an archive of every individual. Its parameters, sampling,
eigendecomposition and step-size control are used as they are, and a test holds the two to the same path.

This reads and writes attributes that `cma` does not promise to keep, so pyproject.toml bounds its version.
"""

from typing import Any

import numpy as np

from forecasting.coevolution.strategy import cma, settings

STALENESS = 0.05
"""The share of the covariance matrix that may be replaced before it is decomposed again."""


class ArrayStrategy(cma.CMAEvolutionStrategy):
    """Unconstrained, active CMA-ES. Each `tell` must be given the population of the last `ask`."""

    mean: np.ndarray
    pc: np.ndarray
    # The parent derives this from the two means, which rounding makes equal once the step is tiny.
    isotropic_mean_shift = np.empty(0)

    def __init__(self, start: np.ndarray, step: float, population: int, rng: np.random.Generator) -> None:
        super().__init__(start, step, settings(population, rng))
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
        steps = self._steps[np.argsort(errors)]
        whitened = steps @ self.sm.B / self.sm.D
        shift = self._move_mean(steps, whitened)
        path_decay = self._extend_path(shift)
        self._adapt_covariance(steps, whitened, path_decay)
        self.sigma *= self.adapt_sigma.update2(self)

    def _move_mean(self, steps: np.ndarray, whitened: np.ndarray) -> np.ndarray:
        """Move to the weighted mean of the better steps, which come first, and give that mean step."""
        parents = self.sp.weights.mu
        weights = self._weights[:parents]
        shift = weights @ steps[:parents]
        self.mean = self.mean + self.sigma * shift
        self.isotropic_mean_shift = self.sm.B @ (self.sp.weights.mueff**0.5 * weights @ whitened[:parents])
        return shift

    def _extend_path(self, shift: np.ndarray) -> float:
        """Add a step to the evolution path, and give the share of the covariance that the path replaces."""
        rate = self.sp.cc
        steady = float(self.adapt_sigma.hsig(self))
        self.pc = (1 - rate) * self.pc + steady * (rate * (2 - rate) * self.sp.weights.mueff) ** 0.5 * shift
        return self._c1 * (1 - (1 - steady) * rate * (2 - rate))

    def _adapt_covariance(self, steps: np.ndarray, whitened: np.ndarray, path_decay: float) -> None:
        """The rank-one and rank-mu updates, in which the worse half of the steps counts negatively."""
        parents = self.sp.weights.mu
        weights = self._cmu * self._weights
        self.sm.C *= 1 - path_decay - weights.sum()
        weights[parents:] *= self.N / np.vecdot(whitened[parents:], whitened[parents:])
        self.sm.C += (weights * steps.T) @ steps + self._c1 * self.pc * self.pc[:, None]
        self.sm.count_tell += 1
