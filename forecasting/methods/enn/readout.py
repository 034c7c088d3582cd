"""How a grown network answers: by a weighted sum of its nodes."""

from collections.abc import Callable

import numpy as np

Readout = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From (node, case) states and (output, case) targets to (output, node + 1) weights, the intercept last."""


def least_squares(
    states: np.ndarray, targets: np.ndarray, share: np.ndarray | None = None, ridge: float = 1e-7
) -> np.ndarray:
    """Ridge regression on every node, optionally with a weight for each case."""
    # Repeated rules make near-copies of nodes, which float32 cannot tell apart.
    design = np.vstack([states, np.ones(states.shape[1])])
    weighted = design if share is None else design * (share / share.mean())
    gram = weighted @ design.T + ridge * states.shape[1] * np.eye(len(design))
    return np.linalg.solve(gram, weighted @ targets.T).T


def answer(weights: np.ndarray, states: np.ndarray) -> np.ndarray:
    return weights[:, :-1] @ states + weights[:, -1:]


def nmse(predicted: np.ndarray, targets: np.ndarray) -> float:
    """Equation 8, over all the outputs together."""
    variance = float(np.var(targets, axis=-1).mean())
    return float(np.mean((predicted - targets) ** 2)) / (variance or 1.0)
