"""Declared columns for a pandas frame, so that a table's shape never depends on where it came from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

UTC_TIME = "datetime64[us, UTC]"
REQUIRED = object()


@dataclass(frozen=True)
class Field:
    dtype: str
    default: Any = REQUIRED


KEY, TIME = Field("str"), Field(UTC_TIME)
TEXT, NUMBER, COUNT, FLAG = Field("str", ""), Field("float64", np.nan), Field("int64", 0), Field("bool", False)
OPTIONAL_TIME = Field(UTC_TIME, pd.NaT)


def _converted(values: Any, dtype: str) -> Any:
    if dtype == UTC_TIME:
        return pd.DatetimeIndex(pd.to_datetime(values, utc=True, cache=False)).as_unit("us").array
    return pd.array(values, dtype=dtype) if dtype in ("str", "Int64") else np.asarray(values, dtype)


@lru_cache(maxsize=256)
def _alone(value: Any, dtype: str) -> Any:
    return _converted([value], dtype)


@cache
def _no_values(dtype: str) -> Any:
    return _converted([], dtype)


@dataclass(frozen=True)
class Schema:
    fields: Mapping[str, Field]

    @property
    def columns(self) -> list[str]:
        return list(self.fields)

    def of(self, rows: pd.DataFrame | Mapping[str, Any], **more: Any) -> pd.DataFrame:
        """A table with exactly these columns, numbered from 0.

        Each column comes from `more`, or else from `rows`, or else is its default. One value serves all rows.
        """
        length = len(rows) if isinstance(rows, pd.DataFrame) else max(map(len, rows.values()), default=0)
        columns, everywhere = {}, np.zeros(length, np.intp)
        for name, field in self.fields.items():
            values = more[name] if name in more else rows.get(name, field.default)
            if values is REQUIRED:
                raise KeyError(name)
            if pd.api.types.is_scalar(values):
                columns[name] = _alone(values, field.dtype).take(everywhere)
            elif isinstance(values, pd.Series) and values.dtype == field.dtype:
                columns[name] = values.array
            else:
                columns[name] = _converted(values, field.dtype)
        return pd.DataFrame(columns, copy=False)

    @cached_property
    def _empty(self) -> pd.DataFrame:
        return pd.DataFrame({name: _no_values(field.dtype) for name, field in self.fields.items()}, copy=False)

    def empty(self) -> pd.DataFrame:
        return self._empty.copy(deep=False)

    def joined(self, tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """Tables of this schema, end to end."""
        filled = [table for table in tables if len(table)] or [self.empty()]
        return pd.concat(filled, ignore_index=True) if len(filled) > 1 else filled[0].reset_index(drop=True)
