"""Dataclasses whose fields are all arrays with the same first axis, handled as tables of rows."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np

ArrayRecord = TypeVar("ArrayRecord")


def _field_names(record: Any) -> list[str]:
    return [field.name for field in fields(record)]


def take(record: ArrayRecord, rows: np.ndarray) -> ArrayRecord:
    """These rows of every array."""
    arrays = {name: getattr(record, name)[rows] for name in _field_names(record)}
    return type(record)(**arrays)


def concatenate(parts: Sequence[ArrayRecord]) -> ArrayRecord:
    """The rows of one or more records, end to end."""
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _field_names(parts[0])}
    return type(parts[0])(**arrays)
