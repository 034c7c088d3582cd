"""Tables as text, CSV and JSON. Times are ISO 8601 UTC, and users' text stays text.

Each form comes in parts, so that a long table's text need never be all in memory.
"""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from forecasting.support import threads

FORMULA_START = "=+-@\t\r"
_NEEDS_QUOTES = '[,"\r\n]'
_PART_ROWS = 25_000
_FEW_ROWS = 50


def _parts(rows: int) -> list[slice]:
    return [slice(first, first + _PART_ROWS) for first in range(0, max(rows, 1), _PART_ROWS)]


def _with_iso_times(table: pd.DataFrame) -> pd.DataFrame:
    table = table.copy(deep=False)
    for name in [name for name, dtype in table.dtypes.items() if dtype.kind == "M"]:
        codes, times = pd.factorize(table[name])
        texts = np.datetime_as_string(times.to_numpy("datetime64[s]"), unit="s", timezone="UTC")
        table[name] = pd.array(texts, dtype="str").take(codes, allow_fill=True)
    return table


def _laid_out(table: pd.DataFrame) -> str:
    return _with_iso_times(table).to_string(index=False, na_rep="")


def _long_text_parts(table: pd.DataFrame) -> Iterator[str]:
    """pandas lays out only each column's distinct values, since it is slow by the cell."""
    headings, columns = [], []
    for name in table:
        codes, values = pd.factorize(table[name], use_na_sentinel=False)
        heading, *cells = _laid_out(pd.DataFrame({name: values})).split("\n")
        headings.append(heading)
        columns.append((np.array(cells, object), codes))
    yield " ".join(headings) + "\n"
    for part in _parts(len(table)):
        by_column = [cells[codes[part]] for cells, codes in columns]
        lines = map(" ".join, zip(*by_column, strict=True))
        yield "\n".join(lines) + "\n"


def text_parts(table: pd.DataFrame) -> Iterator[str]:
    """Aligned columns."""
    if table.empty:
        yield "  ".join(table.columns) + "\n"
    elif len(table) <= _FEW_ROWS:
        yield _laid_out(table) + "\n"
    else:
        yield from _long_text_parts(table)


def _csv(table: pd.DataFrame, heading: bool) -> str:
    from pyarrow import csv  # Ten times as fast as pandas' own writer.

    table = table.rename(columns=str)
    needs_quotes = any(re.search(_NEEDS_QUOTES, name) for name in table)
    for name in table.select_dtypes(["str", "object", "category"]):
        texts = table[name].astype("str")
        distinct = texts.dropna().drop_duplicates()
        needs_quotes |= bool(distinct.str.contains(_NEEDS_QUOTES).any())
        formulas = distinct[distinct.str.startswith(tuple(FORMULA_START))]
        table[name] = texts.mask(texts.isin(formulas), "'" + texts) if len(formulas) else texts
    quoting = "needed" if needs_quotes else "none"
    buffer = pa.BufferOutputStream()
    csv.write_csv(
        pa.Table.from_pandas(_with_iso_times(table), preserve_index=False, nthreads=1),
        buffer,
        csv.WriteOptions(include_header=heading, quoting_style=quoting, quoting_header=quoting),
    )
    return str(buffer.getvalue(), "utf-8")


def csv_parts(table: pd.DataFrame) -> Iterator[str]:
    """An apostrophe guards any text that a spreadsheet would run as a formula."""
    return threads.mapped(lambda part: _csv(table.iloc[part], heading=not part.start), _parts(len(table)))


def json_parts(table: pd.DataFrame) -> Iterator[str]:
    for part in _parts(len(table)):
        yield "," if part.start else "["
        yield _with_iso_times(table.iloc[part]).to_json(orient="records")[1:-1]
    yield "]\n"


def to_text(table: pd.DataFrame) -> str:
    return "".join(text_parts(table))


def to_csv(table: pd.DataFrame) -> str:
    return "".join(csv_parts(table))


def to_json(table: pd.DataFrame) -> str:
    return "".join(json_parts(table))
