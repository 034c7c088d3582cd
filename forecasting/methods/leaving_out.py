"""Which member of an ensemble leaves out which seasons, so that no storm is forecast by one that saw it."""

import numpy as np

MEMBERS = 6


def left_out_by(period: np.ndarray) -> np.ndarray:
    """The member that never sees any storm with a fix in this season, or in this month for the guidance module."""
    return period % MEMBERS
