"""The paper's network of sigmoid units with one output, as a flat genome (Algorithm 3)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecasting.coevolution.topology import Topology, weighted_sums


@dataclass(frozen=True)
class SigmoidCascade:
    """Where each weight lies in the genome. A subtask's genome is the start of the next one's."""

    topology: Topology
    output_bias: bool = True

    @cached_property
    def modules(self) -> list[np.ndarray]:
        """Each module's genes: its hidden weights, its new units' output weights, and any output bias."""
        sizes = np.diff(self.topology.hidden, prepend=0) + self._hidden_sizes
        sizes[0] += self.output_bias
        return np.split(np.arange(sizes.sum()), sizes.cumsum()[:-1])

    @property
    def size(self) -> int:
        return sum(map(len, self.modules))

    @cached_property
    def _hidden_sizes(self) -> list[int]:
        return [int(self.topology.owned(module).sum()) for module in range(len(self.topology))]

    @cached_property
    def hidden_genes(self) -> list[np.ndarray]:
        """For each subtask, the gene of each (hidden, input) weight."""
        owned = [genes[:size] for genes, size in zip(self.modules, self._hidden_sizes, strict=True)]
        return [self.topology.decode(owned[: last + 1]).astype(np.intp) for last in range(len(owned))]

    @cached_property
    def output_genes(self) -> list[np.ndarray]:
        """For each subtask, the gene of each hidden unit's weight in the output."""
        added = np.diff(self.topology.hidden, prepend=0)
        spans = zip(self.modules, self._hidden_sizes, added, strict=True)
        genes = np.concatenate([genes[start : start + count] for genes, start, count in spans])
        return [genes[:hidden] for hidden in self.topology.hidden]

    def neurons(self) -> list[np.ndarray]:
        """The genes that feed each neuron of the largest subtask: neuron-level decomposition."""
        hidden = self.hidden_genes[-1]
        return [*hidden, np.setdiff1d(np.arange(self.size), hidden)]

    def outputs(self, genomes: np.ndarray, subtask: int, inputs: np.ndarray, centred: bool) -> np.ndarray:
        """The output unit, as (individual, case), for (input, case) inputs.

        `centred` hidden units give 2 sigmoid - 1, so that a unit which has learnt nothing adds nothing.
        """
        # Negating the few weights saves a pass over the many sums.
        negated = -genomes
        hidden = _sigmoid_of_negative(weighted_sums(negated.take(self.hidden_genes[subtask], axis=1), inputs))
        readout = negated.take(self.output_genes[subtask], axis=1)
        bias_gene = self.modules[0][-1]
        offset = negated[:, bias_gene] * self.output_bias
        if centred:
            offset -= readout.sum(axis=1)
            readout *= 2
        sums = (readout[:, None] @ hidden)[:, 0]
        sums += offset[:, None]
        return _sigmoid_of_negative(sums)


@np.errstate(over="ignore")
def _sigmoid_of_negative(sums: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(sums)), in place. Without AVX-512, NumPy's float32 exp is twice as fast as its tanh."""
    np.exp(sums, out=sums)
    sums += 1
    return np.divide(1, sums, out=sums)
