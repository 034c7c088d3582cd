"""Times and counts, as messages write them."""

from datetime import datetime


def iso(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M}Z"


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 'es' if thing.endswith('x') else 's'}"
