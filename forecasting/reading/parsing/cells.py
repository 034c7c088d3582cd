"""Cells by column. Each distinct text is parsed once, however many rows have it.

These are NumPy and Arrow arrays because a zip may hold thousands of small tables, and pandas is slow to start on each.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forecasting.tracks import groups

Entry = tuple[int, Mapping[str, Any] | re.Match[str]]
"""A row's line number, and its cells by name: a dictionary, or a match with named groups."""


@dataclass(frozen=True)
class CellColumn:
    texts: pa.Array
    """Without the spaces around them."""
    codes: np.ndarray
    """Each row's place in `texts`."""
    values: np.ndarray | None = None
    """The numbers or times themselves, if they came as such. The texts then say only which cells are blank."""
    zoned: bool = False
    """Whether those times came with a time zone, and so are in UTC."""

    @staticmethod
    def typed(values: np.ndarray, *, zoned: bool = False) -> "CellColumn":
        return CellColumn(pa.array(["", "given"]), pd.notna(values).view(np.int8), values, zoned)

    @staticmethod
    def of(cells: pa.ChunkedArray) -> "CellColumn":
        encoded = cells.dictionary_encode().combine_chunks()
        return CellColumn(pc.utf8_trim_whitespace(encoded.dictionary), encoded.indices.to_numpy())

    @staticmethod
    def listed(cells: Iterable[Any]) -> "CellColumn":
        """From values of any type, as text. None is blank."""
        codes: dict[str, int] = {}
        places = [codes.setdefault("" if cell is None else str(cell), len(codes)) for cell in cells]
        # JSON can hold half a surrogate pair, which Arrow refuses.
        texts = [text.strip().encode(errors="replace") for text in codes]
        return CellColumn(pa.array(texts, pa.large_string()), np.array(places, int))

    @staticmethod
    def blank(rows: int) -> "CellColumn":
        return CellColumn(pa.array([""]), np.zeros(rows, np.int8))

    @staticmethod
    def joined(parts: Sequence["CellColumn"], join: Callable[..., str]) -> "CellColumn":
        """One column from several, joining each distinct combination once."""
        codes = np.zeros(len(parts[0].codes), int)
        for part in parts:
            codes = pd.factorize(codes * len(part.texts) + part.codes)[0]
        firsts = np.unique(codes, return_index=True)[1]
        combinations = zip(*(part.texts.take(part.codes[firsts]).tolist() for part in parts), strict=True)
        return CellColumn(pa.array([join(*cells) for cells in combinations], pa.large_string()), codes)

    def __getitem__(self, rows: np.ndarray) -> "CellColumn":
        return CellColumn(self.texts, self.codes[rows], None if self.values is None else self.values[rows], self.zoned)

    def used(self) -> np.ndarray:
        """The codes that some row has."""
        return np.flatnonzero(np.bincount(self.codes))

    def matches(self, pattern: str) -> np.ndarray:
        return np.asarray(pc.match_substring_regex(self.texts, pattern))[self.codes]

    def equals(self, text: str) -> np.ndarray:
        return np.asarray(pc.equal(self.texts, text))[self.codes]

    def attempt(self, parse: Callable[[str], Any], dtype: Any) -> tuple[np.ndarray, dict[int, str]]:
        """The values, NaN or NaT where `parse` raises ValueError; and the error for each such code."""
        used = self.used()
        values = np.empty(len(self.texts), dtype)
        reasons = {}
        for code, text in zip(used.tolist(), self.texts.take(used).tolist(), strict=True):
            try:
                values[code] = parse(text)
            except ValueError as error:
                values[code], reasons[code] = None, str(error)
        return values[self.codes], reasons

    def parsed(self, parse: Callable[[str], Any], dtype: Any = float) -> np.ndarray:
        """The values, NaN or NaT where `parse` raises ValueError. Unlike `Sieve.parse`, this reports nothing."""
        return self.attempt(parse, dtype)[0]

    def words(self, tidy: Callable[[str], str] = str) -> np.ndarray:
        return self.parsed(tidy, object)

    def tidied(self, tidy: Callable[[str], str]) -> "CellColumn":
        """As `words`, but with no Python object for each row."""
        return CellColumn(pa.array(map(tidy, self.texts.tolist()), pa.large_string()), self.codes)

    def only(self, rows: np.ndarray) -> "CellColumn":
        """Blank in the other rows."""
        texts = pa.concat_arrays([self.texts, pa.array([""], self.texts.type)])
        return CellColumn(texts, np.where(rows, self.codes, len(self.texts)))


@dataclass(frozen=True)
class Cells:
    """The rows of one file or of several, as named columns of text."""

    columns: dict[str, CellColumn]
    job: np.ndarray
    """Each row's place among the files that are read together."""
    line: np.ndarray
    width: np.ndarray
    """How many cells each row has."""

    @staticmethod
    def of(names: Iterable[str], *files: Iterable[Entry]) -> "Cells":
        """From the entries of one file or of several. A cell that an entry lacks is blank."""
        entries = [list(file) for file in files]
        job = np.repeat(np.arange(len(entries)), [len(file) for file in entries])
        line = np.array([number for file in entries for number, _ in file], int)
        rows = [row.groupdict() if isinstance(row, re.Match) else row for file in entries for _, row in file]
        columns = {name: CellColumn.listed([row.get(name) for row in rows]) for name in names}
        return Cells(columns, job, line, np.array([len(row) for row in rows], int))

    @staticmethod
    def of_lines(columns: dict[str, CellColumn], sizes: Sequence[int], width: np.ndarray) -> "Cells":
        """From the lines of files of these sizes, less blank lines and comments, which the first column shows."""
        job = np.repeat(np.arange(len(sizes)), sizes)
        lines_before = np.cumsum(sizes) - sizes
        line = np.arange(len(job)) + 1 - lines_before[job]
        first_column = next(iter(columns.values()))
        return Cells(columns, job, line, width).take(first_column.matches("^,*[^,#]"))

    def __len__(self) -> int:
        return len(self.line)

    def __getitem__(self, name: str) -> CellColumn:
        return self.columns[name]

    def take(self, rows: np.ndarray) -> "Cells":
        if rows.dtype == bool and rows.all():
            return self
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Cells(columns, self.job[rows], self.line[rows], self.width[rows])

    def first_alike(self, names: Iterable[str]) -> np.ndarray:
        """For each row, the first of its file that has the same cells in these columns."""
        coded = [(self[name].codes, len(self[name].texts)) for name in names]
        group = groups.combined([(self.job, groups.count(self.job)), *coded])
        return groups.firsts(group)[group]
