"""From what a user calls a desk storm to the key by which the desk knows it."""

from forecasting.desk import catalogue
from forecasting.desk.database import Desk


def key_of(storm: str) -> int:
    """Of the storm with this id, ATCF id or name. Raises InputError if the desk has none."""
    return catalogue.on_desk(Desk(), storm).key
