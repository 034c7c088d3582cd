"""Ways to forecast the change in wind, behind one interface (`learner.Learner`)."""

from importlib import import_module
from typing import cast

from forecasting.methods.learner import Learner

DEFAULT = "cmtl"
CONSENSUS = "consensus"
NETWORKS = (DEFAULT, "hlnet", "evolearn", "enn")
BASELINES = ("cliper", "persistence")
TRAINABLE = (*NETWORKS, *BASELINES)
ALL = (DEFAULT, CONSENSUS, *NETWORKS[1:], *BASELINES)


def learner(method: str) -> Learner:
    """A method's module. It is imported only now, which keeps start-up short."""
    return cast(Learner, import_module(f"{__name__}.{method}"))
