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
    width = len(inputs)
    evolved = activations(weights["evolved"][: EVOLVED_UNITS[module], :width], inputs)
    ramps = ramp(weights["ramps"][: RAMP_UNITS[module], :width] @ inputs)
    bias = weights["bias"][: module + 1].sum(axis=0)
    return bias + _read(evolved, weights["evolved_readout"], module) + _read(ramps, weights["ramp_readout"], module)


def _read(hidden: Any, readouts: Any, module: int) -> Any:
    """What (unit, case) values add to the output, by the first module's readout and the corrections up to this one."""
    return hidden.T @ readouts[: module + 1, : len(hidden)].sum(axis=0)
