"""Finding a table in delimited text or a workbook, by its heading row."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from forecasting.reading.files import HEAD_BYTES, MAX_LINE_BYTES, File
from forecasting.reading.parsing.jobs import FileError

Line = tuple[int, list[str]]
"""A row's line number and its cells."""
NO_LINE: Line = (0, [])
IsHeading = Callable[[list[str]], bool]
TITLE_ROWS = 60
DELIMITERS = ("\t", ";", "|", ",")
"""In order of certainty: a comma may be a decimal one."""
_SPACED = re.compile(r"""(?:"([^"]*)"|'([^']*)')(?!\S)|((?:\S+ (?=\d\d?:\d\d))?\S+(?: [(\[][^)\]]{0,99}[)\]])?)""")
"""A cell among spaces: a quoted text, a date with its time of day, or a heading with its unit."""
_SINGLY_QUOTED = re.compile(r"(?m)(?:^|(?<=[\t;|,])) ?'(?:[^'\n]|'')*'(?= ?(?:[\t;|,]|\r?$))")
_OPENING_QUOTE = re.compile(r"""(?m)(?:^|[\t;|,]) ?['"]""")
_WORD_JOINS = str.maketrans("", "", " \t\xa0_-")


@dataclass(frozen=True)
class Grid:
    file: File
    delimiter: str
    """Empty for a workbook."""
    rows: Callable[[], Iterator[Line]]
    """All of them, from the top."""
    above: list[list[str]]
    heading: list[str]
    first: Line
    """The first row under the heading that holds anything; `NO_LINE` if there is none."""
    heading_line: int = 0

    def places(self, *names: str) -> dict[str, int]:
        """The column under each of these headings, or -1."""
        heading = list(map(key, self.heading))
        return {name: heading.index(key(name)) if key(name) in heading else -1 for name in names}


def quote_mark(text: str) -> str:
    """Databases quote with apostrophes. But a spreadsheet puts a lone one before a cell to keep it as text."""
    head = text[:HEAD_BYTES]
    if "'" not in head:
        return '"'
    top = "\n".join(line for line in head.splitlines()[:TITLE_ROWS] if not line.startswith("#"))
    rest, quoted = _SINGLY_QUOTED.subn("", top)
    return "'" if quoted and not _OPENING_QUOTE.search(rest) else '"'


def split(file: File, text: str, delimiter: str) -> Iterator[Line]:
    """The rows of a text from this file."""
    lines = io.StringIO(text, newline=None)
    if delimiter == " ":
        for number, line in enumerate(lines, 1):
            yield number, ["".join(alternatives) for alternatives in _SPACED.findall(line)]
        return
    quote = quote_mark(text)
    # A quote left open in a comment would swallow the table.
    closed = (line.replace(quote, "") if line[:2] == "# " and line.count(quote) % 2 else line for line in lines)
    reader = csv.reader(closed, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    first = 1
    try:
        for cells in reader:
            yield first, cells
            first = reader.line_num + 1
    except csv.Error as error:
        raise FileError(file, f"line {first} is not part of a table ({error}). Check its quotes.") from None


def _first_filled(rows: Iterator[Line]) -> Line:
    for line, cells in rows:
        if "".join(cells).strip() and not cells[0].startswith("# "):
            return line, cells
    return NO_LINE


def _grid(
    file: File, delimiter: str, top: Iterator[Line], rows: Callable[[], Iterator[Line]], is_heading: IsHeading
) -> Grid | None:
    above: list[list[str]] = []
    for line, cells in islice(top, TITLE_ROWS + 1):
        if is_heading(cells):
            first = _first_filled(top)
            # Spaces also lie inside headings. Cutting one there would part a column from its unit.
            if delimiter == " " and 0 < len(first[1]) < len(cells):
                return None
            return Grid(file, delimiter, rows, above, [cell.strip() for cell in cells], first, line)
        above.append(cells)
    return None


def _top(file: File) -> str:
    """Enough of the text for the title rows, the heading and a first row, however long they are."""
    lines = max(file.head.count("\n"), file.head.count("\r"))
    return file.head if lines > TITLE_ROWS + 2 else file.text[:MAX_LINE_BYTES]


def _delimiters(text: str) -> list[str]:
    return [delimiter for delimiter in (*DELIMITERS, " ") if delimiter in text]


def delimiter_of(file: File, line: str) -> str:
    """What divides this line into cells; any delimiter if it has only one."""
    for delimiter in _delimiters(line):
        _, cells = next(split(file, line, delimiter))
        if len(cells) > 1:
            return delimiter
    return DELIMITERS[0]


def grids(file: File, is_heading: IsHeading) -> list[Grid]:
    """The table in a text, or in each sheet of a workbook, that has such a heading. Only a text's top is read."""

    def text_rows(delimiter: str) -> Iterator[Line]:
        return split(file, file.text, delimiter)

    if file.is_workbook:
        sheets = (partial(enumerate, sheet, 1) for sheet in file.sheets)
        return [grid for rows in sheets if (grid := _grid(file, "", rows(), rows, is_heading))]
    for delimiter in _delimiters(top := _top(file)):
        with suppress(FileError):  # Under the wrong delimiter, a wide row is one cell too long to read.
            if grid := _grid(file, delimiter, split(file, top, delimiter), partial(text_rows, delimiter), is_heading):
                return [grid]
    return []


def key(heading: str) -> str:
    """A heading, whatever its case and however its words are joined."""
    return heading.translate(_WORD_JOINS).upper()


def having(*names: str) -> IsHeading:
    """The test for a heading row that holds all these names."""
    keys = set(map(key, names))
    return lambda cells: len(cells) >= len(keys) and keys <= set(map(key, cells))
