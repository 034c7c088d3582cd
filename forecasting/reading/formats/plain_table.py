"""Plain tables: CSV, TSV, workbooks and pasted text, under the headings that people use."""

import re

import pandas as pd

from forecasting.reading.parsing import headed_cells, table_finder
from forecasting.reading.parsing.jobs import FileError, Job, Reader, one_by_one
from forecasting.reading.plain_tables import headings, table_rows, unheaded
from forecasting.reading.plain_tables.layout import is_heading, layout


def _sheet_rows(job: Job, found: table_finder.Grid, sheet: int) -> pd.DataFrame:
    table = layout(job, found)
    cells = headed_cells.cells(found, table_rows.places(table))
    return table_rows.rows(job, found, table, cells.take(cells.line != table.units_line), sheet=sheet)


def read(job: Job) -> pd.DataFrame:
    found = table_finder.grids(job.file, lambda cells: is_heading(cells, job.options.wind_column))
    if not found:
        _refuse_with_a_cause(job)
        found = unheaded.grids(job)
    if not found:
        raise job.error(
            "unknown format. Give an ATCF deck, an agency's file, or a table headed storm,time,lat,lon,wind_kt "
            f"under at most {table_finder.TITLE_ROWS} other rows."
        )
    return pd.concat(_sheet_rows(job, table, sheet) for sheet, table in enumerate(found))


def missing_column(job: Job, heading: list[str]) -> FileError:
    among = ", ".join(heading)[:200]
    if "wind" in headings.roles(heading) or job.options.wind_column in heading:
        return job.error(f"the table has no time column among {among}. Head it 'time'.")
    unused = tuple(text for text in heading[:50] if text and not headings.role(text))
    problem = f"the table has no wind column among {among}. Head it 'wind'."
    return job.error(problem, "wind_column", unused) if unused else job.error(problem)


def _refuse_with_a_cause(job: Job) -> None:
    """For a file without a usable heading, if it is plain why."""
    if "\0" in job.file.head:
        raise job.error("the file is not text. Save it as CSV, or as a workbook.")
    if not job.file.is_workbook and not job.file.head.strip():
        raise job.error("the file is empty.")
    if not job.file.is_workbook and re.match(r"\s*<", job.file.head):
        raise job.error("this is a web page or XML, not a track. Save the track file itself.")
    if not job.options.columns and (near := table_finder.grids(job.file, _is_nearly_a_heading)):
        raise missing_column(job, near[0].heading)


def _is_nearly_a_heading(cells: list[str]) -> bool:
    return len(headings.roles(cells)) > 1


READER = Reader("plain table", lambda file: True, one_by_one(read))
