"""The cyclone cascade's shape and its forward pass, in NumPy or JAX.

Each module adds inputs, a few tanh units that CMA-ES evolves, more ramp units that gradient descent
trains, and a correction to the readout of the modules before it.
"""

from collections.abc import Mapping
from typing import Any

from forecasting.coevolution.topology import activations
from forecasting.methods.layers import ramp

EVOLVED_UNITS = (5, 8, 10, 11, 12)
RAMP_UNITS = (48, 80, 96, 104, 112)


def output(weights: Mapping[str, Any], inputs: Any, module: int) -> Any:
    """Scaled changes as (case, lead), from one subtask's (input, case) inputs (equation 7)."""
    width, result = len(inputs), weights["bias"][: module + 1].sum(axis=0)
    evolved, ramps = EVOLVED_UNITS[module], RAMP_UNITS[module]
    for hidden, readout in (
        (activations(weights["evolved"][:evolved, :width], inputs), weights["evolved_readout"]),
        (ramp(weights["ramps"][:ramps, :width] @ inputs), weights["ramp_readout"]),
    ):
        result = result + hidden.T @ readout[: module + 1, : len(hidden)].sum(axis=0)
    return result
