"""The study in the ENN paper: predict five steps ahead, with and without the adaptive learning interval."""

from forecasting.experiments.enn.problems import EnnProblem, load
from forecasting.experiments.enn.study import run

__all__ = ["EnnProblem", "Problem", "load", "run"]

Problem = EnnProblem
"""Its public name is `enn.Problem`."""
