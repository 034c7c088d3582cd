"""A cascade: nested one-hidden-layer networks that share their weights (section 3.3 of the paper)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Topology:
    """How many inputs and hidden units each subtask uses, in all (I and H of equation 4).

    Modules count from 0. A bias is an input that is always 1.
    """

    inputs: tuple[int, ...]
    hidden: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.inputs)

    def owned(self, module: int) -> np.ndarray:
        """Which of a subtask's (hidden, input) weights its own module adds: steps 3 and 4 of Algorithm 3."""
        mask = np.ones((self.hidden[module], self.inputs[module]), bool)
        if module:
            mask[: self.hidden[module - 1], : self.inputs[module - 1]] = False
        return mask

    def decode(self, genomes: Sequence[np.ndarray]) -> np.ndarray:
        """The (hidden, input) weights of the subtask that these modules' genomes make up.

        The last genome may be a whole population, which becomes the result's first axis.
        """
        last = len(genomes) - 1
        weights = np.zeros((*genomes[last].shape[:-1], self.hidden[last], self.inputs[last]), np.float32)
        for module, genome in enumerate(genomes):
            subtask = weights[..., : self.hidden[module], : self.inputs[module]]
            subtask[..., self.owned(module)] = genome
        return weights


def weighted_sums(weights: Any, inputs: Any) -> Any:
    """Each unit's input, for (..., hidden, input) weights and (input, case) inputs, in NumPy or JAX.

    Rows of `inputs` beyond the weights' reach are ignored. A population takes one matrix product.
    """
    *units, width = weights.shape
    return (weights.reshape(-1, width) @ inputs[:width]).reshape(*units, -1)


def activations(weights: Any, inputs: Any) -> Any:
    """The tanh of `weighted_sums`."""
    sums = weighted_sums(weights, inputs)
    if isinstance(sums, np.ndarray):
        return np.tanh(sums, out=sums)
    return sums.__array_namespace__().tanh(sums)
