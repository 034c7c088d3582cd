"""Ridge regression for every lead at once, though each lead has its own cases."""

from itertools import pairwise

import numpy as np


def longest_first(change_kt: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An order of the cases in which each lead's come first; the (case, lead) changes in that order; and `ends`.

    A lead's cases are the first `ends[lead]`: those whose storm lasted so long. Its other changes are 0.
    """
    known = np.logical_and.accumulate(np.isfinite(change_kt), axis=1)
    order = np.argsort(-known.sum(axis=1), kind="stable")
    return order, np.where(known, change_kt, 0)[order], known.sum(axis=0)


def by_lead(terms: np.ndarray, target: np.ndarray, ends: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """From (..., term, case) terms: the (lead, ..., term) coefficients, and the sum of squares that they explain."""
    blocks = [terms[..., start:end] for end, start in pairwise([*ends, 0])]
    block_grams = [block @ block.swapaxes(-1, -2) for block in blocks]
    # A lead has its own block of cases and those of every longer lead.
    gram = np.cumsum(block_grams[::-1], axis=0)[::-1]
    cross = np.moveaxis(terms @ target, -1, 0)[..., None]
    coefficients = np.linalg.solve(gram + ridge * np.eye(terms.shape[-2]), cross)
    explained = (coefficients * cross).sum(axis=(0, -1, -2))
    return coefficients[..., 0], explained
