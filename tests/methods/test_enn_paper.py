"""The worked examples in the ENN paper."""

import numpy as np
import pytest

from forecasting.methods.enn import dna
from forecasting.methods.enn.dna import Node
from forecasting.methods.enn.growth import MOST_NODES, GrownNetwork, grow, rewrite
from forecasting.methods.enn.interval import Interval, Schedule

FIGURE_1 = "CGATGCGGGAATGCCGGCCCTGACATAACT"
FIGURE_5 = "CGATGTACCGGCGTGAATGCCGGGGTGCACGGCTCGGGACAACCACCGTTAGCGTTGATTAACG"


def nodes(names):
    return tuple(Node(name) for name in names)


def rules(**successors):
    return {name: nodes(string) for name, string in successors.items()}


def spell(string):
    return "".join(node.name for node in string)


def test_figure_1_has_two_overlapping_genes():
    proteins = [[dna.amino_acid(codon) for codon in dna.codons(gene)] for gene in dna.genes(FIGURE_1)]
    assert proteins == [[15, 13, 14, 15, 6], [6, 8, 2, 7]]


def test_figure_5_gives_two_rules_from_two_reading_frames():
    # The figure labels D's fourth weight CCA, -1.0. Its own DNA has GCA there, which equation 4 makes 2.2.
    assert dna.translate(FIGURE_5) == {
        "C": (Node("D", (2, 4), 2.6, (-1.9, -0.1, 2.8, 2.2, -0.1)), Node("A", (4, 4), 0.6, (0.5, 0.5, 1.6, 1.3, 1.6))),
        "B": (Node("D", (3, 4), 0.7, (2.0, -0.1, 2.5, 0.9, -0.7)),),
    }


def test_the_codon_that_figure_5_prints_would_break_its_second_rule():
    as_labelled = dna.translate(FIGURE_5.replace("GGTGCA", "GGTCCA"))
    assert as_labelled["C"][0].weights[3] == -1.0
    assert as_labelled["B"][0].reach == (1, 2)  # the figure has (3, 4)


def test_the_first_rule_for_a_predecessor_wins():
    first, second = ("ATG" + "TTT" + successor + "CCC" * 7 + "TAA" for successor in ("CCC", "GGG"))
    assert spell(dna.translate(first + second)["A"]) == "B"
    assert spell(dna.translate(second + first)["A"]) == "D"


def test_rewriting_abc():
    grammar = rules(A="BA", B="CB", C="AC")
    assert spell(rewrite(nodes("ABC"), grammar)) == "BACBAC"
    assert spell(rewrite(nodes("ABC"), grammar, 2)) == "CBBAACCBBAAC"


def test_the_papers_evolved_grammar_grows_its_45_nodes():
    # C has no rule here, and so stays as it is.
    assert spell(grow(rules(A="AAAB", B="BC", D="BA"))) == 3 * "AAABAAABAAABBC" + "BCC"


def test_growth_is_limited():
    assert len(grow(rules(A="AAAAAA"))) == MOST_NODES


def test_inputs_skip_each_other_and_nodes_are_bipolar_sigmoids():
    string = [
        Node("A", (1, 2), 9.0, (1.0, 2.0, 9.0)),
        Node("A", (2, 2), 9.0, (3.0, 9.0)),
        Node("B", (2, 4), 0.5, (-1.0, 9.0, 9.0)),
        Node("C", (1, 1), -0.5, (2.0,)),
    ]
    states = GrownNetwork.wire(string, inputs=2).states(np.array([[0.3], [-0.4]]))

    def bipolar(z):
        return 2 / (1 + np.exp(-z)) - 1

    third, fourth = bipolar(0.3 + 0.5), bipolar(2 * 0.3 + 3 * -0.4 - 0.5)
    np.testing.assert_allclose(states[:, 0], [0.3, -0.4, third, fourth, bipolar(2 * fourth - third)], rtol=1e-5)


@pytest.mark.parametrize(
    ("before", "overfits", "after"),
    [
        ((0, 100, 900), True, (0, 150, 900)),
        ((0, 100, 900), False, (0, 100, 850)),
        ((0, 300, 900), True, (50, 350, 900)),  # at its largest, the training span slides
        ((0, 200, 220), True, (0, 250, 250)),  # training takes cases from steering
        ((0, 200, 220), False, (0, 200, 200)),  # but never the reverse
        ((580, 880, 880), True, (600, 900, 900)),  # and the first steering cases are kept
    ],
)
def test_adaptive_learning_interval(before, overfits, after):
    def interval(a, b, c):
        return Interval(slice(a, b), slice(c, 1000))

    schedule = Schedule(first=100, step=50, most=300)
    assert schedule.start(1000) == interval(0, 100, 900)
    assert schedule.adapt(interval(*before), 0.1, 0.21 if overfits else 0.2) == interval(*after)
