"""From production rules to a network (sections 2.2 and 3.1 of the paper)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forecasting.methods.enn.dna import Node, Rules

AXIOM = (Node("A"),)
REWRITINGS = 3
MOST_NODES = 64
"""Growth is exponential, so a longer string is cut to this length."""


def rewrite(string: Sequence[Node], rules: Rules, times: int = 1) -> tuple[Node, ...]:
    """Replace every node by its successors, all at once. A node without a rule stays."""
    for _ in range(times):
        string = [successor for node in string for successor in rules.get(node.name, (node,))]
    return tuple(string)


def grow(rules: Rules) -> tuple[Node, ...]:
    return rewrite(AXIOM, rules, REWRITINGS)[:MOST_NODES]


@dataclass(frozen=True)
class GrownNetwork:
    """A row of nodes, each fed only by earlier ones: inputs first, and the output last."""

    links: np.ndarray
    """(to, from) weights."""
    biases: np.ndarray

    @classmethod
    def wire(cls, string: Sequence[Node], inputs: int) -> "GrownNetwork":
        """Connect a string of more than `inputs` nodes, and the output node that is added after it."""
        size = len(string) + 1
        links = np.zeros((size, size), np.float32)
        for source, node in enumerate(string):
            # Inputs do not feed each other, so they all count from the last of them.
            base = max(source, inputs - 1)
            targets = range(base + node.reach[0], min(base + node.reach[1] + 1, size))
            for target, weight in zip(targets, node.weights, strict=False):
                links[target, source] = weight
        return cls(links, np.array([*(node.bias for node in string), 0], np.float32))

    def states(self, inputs: np.ndarray) -> np.ndarray:
        """Every node's value, as (node, case), for (input, case) inputs."""
        states = np.empty((len(self.links), inputs.shape[1]), np.float32)
        states[: len(inputs)] = inputs
        # The bipolar sigmoid of z is tanh(z / 2).
        links, biases = self.links / 2, self.biases / 2
        first_sources = (links != 0).argmax(axis=1).tolist()
        for node in range(len(inputs), len(links)):
            sources = slice(first_sources[node], node)
            np.tanh(links[node, sources].dot(states[sources]) + biases[node], out=states[node])
        return states
