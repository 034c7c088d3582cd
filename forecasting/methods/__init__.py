"""Ways to forecast the change in wind, behind one interface (`learner.Learner`). Each is registered here alone."""

from dataclasses import dataclass
from importlib import import_module
from typing import Literal, cast

from forecasting.methods.learner import Learner


@dataclass(frozen=True)
class Method:
    label: str
    """Its name on the page."""
    aid: str
    """Its name in a-decks."""
    kind: Literal["network", "baseline", "consensus"]
    most_fixes: int = 7


DEFAULT = "cmtl"
CONSENSUS = "consensus"
PERSISTENCE = "persistence"
METHODS = {
    DEFAULT: Method("Cascade", "CMTL", "network"),
    CONSENSUS: Method("Consensus", "CCON", "consensus"),
    "hlnet": Method("HLNet", "HLNT", "network"),
    "evolearn": Method("EvoLearn", "EVOL", "network"),
    "enn": Method("ENN", "ENNT", "network"),
    "cliper": Method("CLIPER", "CCLP", "baseline", most_fixes=3),
    PERSISTENCE: Method("Persistence", "PERS", "baseline", most_fixes=1),
}
"""By the name of the module that holds each."""
ALL = tuple(METHODS)
NETWORKS = tuple(name for name in ALL if METHODS[name].kind == "network")
BASELINES = tuple(name for name in ALL if METHODS[name].kind == "baseline")
TRAINABLE = (*NETWORKS, *BASELINES)


def learner(method: str) -> Learner:
    """A method's module. It is imported only now, which keeps start-up short."""
    return cast(Learner, import_module(f"{__name__}.{method}"))
