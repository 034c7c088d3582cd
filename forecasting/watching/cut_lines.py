"""Whether a file stops in the middle of a line, where a wind of 105 kt could read as 10."""

import re
from dataclasses import replace

from forecasting.reading import files
from forecasting.reading.files import File
from forecasting.reading.formats import ecmwf
from forecasting.reading.options import ReadOptions
from forecasting.reading.read import read
from forecasting.support.errors import InputError

_CLOSINGS = ("}", "]", ">", "//", "=")
"""How JSON, XML and bulletins end."""


def _is_text(file: File) -> bool:
    """Archives, workbooks and BUFR say how long they are, so their readers notice a cut."""
    if file.is_workbook:
        return False
    is_archive = next(files.unpack(file), None) is not file
    return not is_archive and not ecmwf.READER.recognises(file)


def _count_fields(line: str) -> int:
    delimited = re.split(r"[,;\t]", line)
    return len(delimited) if len(delimited) > 1 else len(line.split())


def _could_read_otherwise(file: File, options: ReadOptions) -> bool:
    """Whether one more digit would change anything that is taken from the file."""
    as_it_is, longer = (replace(file, data=(file.text + more).encode()) for more in ("", "5"))
    try:
        first, second = (read([each], options).record for each in (as_it_is, longer))
    except InputError:
        return True
    same_fixes = first.reports.drop(columns="digest").equals(second.reports.drop(columns="digest"))
    others = ("storms", "guidance", "environment")
    return not (same_fixes and all(getattr(first, table).equals(getattr(second, table)) for table in others))


def is_cut(file: File, options: ReadOptions) -> bool:
    """Some agencies end with no line break. Such a line passes if it has all its fields, and its last is not used."""
    if file.data.endswith((b"\n", b"\r")) or not _is_text(file):
        return False
    *earlier, last = re.split(r"[\r\n]+", file.text[-files.HEAD_BYTES :])
    if not re.search(r"\d", last) or last.rstrip().endswith(_CLOSINGS):
        return False
    is_short = bool(earlier) and _count_fields(last) < _count_fields(earlier[-1])
    return is_short or _could_read_otherwise(file, options)
