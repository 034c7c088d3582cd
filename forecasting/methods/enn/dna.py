"""From a chromosome to production rules (sections 2.1 and 3.2 of the paper)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

BASES = "TCAG"
"""In the order of their values in equation 4."""
CODONS = {"".join(bases): value for value, bases in enumerate(product(BASES, repeat=3))}

# Table 1, in the order of `CODONS`. 0 is STOP.
_AMINO_ACIDS = (
    *(1, 1, 2, 2, 5, 5, 5, 5, 9, 9, 0, 0, 14, 14, 0, 0),
    *(2, 2, 2, 2, 6, 6, 6, 6, 9, 9, 10, 10, 15, 15, 15, 15),
    *(2, 2, 3, 3, 7, 7, 7, 7, 11, 11, 12, 12, 16, 16, 15, 15),
    *(4, 4, 4, 4, 8, 8, 8, 8, 13, 13, 13, 13, 17, 17, 17, 17),
)
# Table 2, for amino acids 1 to 17.
_NAMES = "AAAABBBBCCCCCDDDD"
_RANGES = (
    *((1, 2), (1, 3), (1, 4), (1, 1)),
    *((1, 2), (2, 3), (1, 4), (2, 2)),
    *((3, 4), (2, 3), (1, 4), (2, 4), (3, 3)),
    *((3, 4), (2, 4), (1, 4), (4, 4)),
)
_NODE_BASES = 3 * 8
"""A name, a range, a bias and five weights."""
# The lookahead consumes nothing, so genes may overlap and may lie in any reading frame.
_GENE = re.compile("(?=AT[AG]((?:...)*?)T[AG][AG])")


class Node(NamedTuple):
    name: str
    reach: tuple[int, int] = (1, 1)
    """The nearest and the farthest of the following nodes that this one feeds."""
    bias: float = 0.0
    weights: tuple[float, ...] = (0.0,)
    """One for each node fed, nearest first. Any beyond those are silent."""


Rules = dict[str, tuple[Node, ...]]


def amino_acid(codon: str) -> int:
    return _AMINO_ACIDS[CODONS[codon]]


def genes(chromosome: str) -> Iterator[str]:
    """The bases between each START codon and the next STOP codon in its frame."""
    return (match[1] for match in _GENE.finditer(chromosome))


def codons(gene: str) -> list[str]:
    return [gene[start : start + 3] for start in range(0, len(gene), 3)]


def translate(chromosome: str) -> Rules:
    """The first rule for each predecessor. Codons too few to make another node are not used."""
    rules: Rules = {}
    for gene in genes(chromosome):
        starts = range(3, len(gene) - _NODE_BASES + 1, _NODE_BASES)
        if not starts:
            continue
        predecessor = _name(gene[:3])
        if predecessor not in rules:
            rules[predecessor] = tuple(_node(gene[start : start + _NODE_BASES]) for start in starts)
    return rules


def _name(codon: str) -> str:
    return _NAMES[amino_acid(codon) - 1]


@lru_cache(maxsize=4096)
def _node(bases: str) -> Node:
    name, reach, *numbers = codons(bases)
    bias, *weights = ((CODONS[codon] - 32) / 10 for codon in numbers)
    return Node(_name(name), _RANGES[amino_acid(reach) - 1], bias, tuple(weights))
