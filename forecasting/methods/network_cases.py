"""What HLNet and EvoLearn share as cyclone forecasters: their inputs, batches and learning rates."""

import numpy as np

from forecasting.methods.learner import Samples
from forecasting.predictors.inputs import LEADS_H, SUBTASKS, Inputs

TYPICAL_CHANGE_KT = (35 * LEADS_H / (LEADS_H + 40)).astype(np.float32)
"""Roughly the mean size of the change in wind at each lead, to bring every target to order 1."""

_SHORTENED = 0.3
"""The share of training cases that get a random subtask, so that a network answers from the first fix."""


def stack_batches(cases: tuple[np.ndarray, ...], size: int) -> tuple[np.ndarray, ...]:
    return tuple(array.reshape(-1, size, *array.shape[1:]) for array in cases)


def predictors(inputs: Inputs) -> np.ndarray:
    """The cascade's columns, and then flags that tell a column that is unknown from one that is zero."""
    lacks_fixes = inputs.subtask[:, None] < SUBTASKS[1:]
    return np.concatenate([inputs.values, lacks_fixes], axis=1, dtype=np.float32)


def predictor_count(inputs: Inputs) -> int:
    return len(inputs.columns) + len(SUBTASKS[1:])


def draw_cyclones(samples: Samples, count: int, rng: np.random.Generator) -> tuple[Inputs, np.ndarray]:
    """The inputs and changes in knots of random cases, some of them cut back to fewer fixes."""
    drawn = samples.draw(count, rng)
    subtasks = np.where(rng.random(count) < _SHORTENED, rng.choice(SUBTASKS, count), SUBTASKS[-1])
    return drawn.inputs.limit(subtasks), drawn.change_kt.astype(np.float32)


def learning_rates(peak: float, rounds: float, inputs: Inputs) -> list[float]:
    """A rate for each round of training, down half a cosine. Fewer predictors need fewer rounds."""
    share = np.clip(len(inputs.columns) / 100, 0.3, 1)
    count = max(1, round(rounds * share))
    return (peak * (1 + np.cos(np.pi * np.arange(count) / count)) / 2).tolist()
