"""Results to standard output; notes and progress to standard error."""

import logging
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from enum import StrEnum
from typing import TYPE_CHECKING

import click

from forecasting.cli.declaring import option
from forecasting.support.errors import InputError
from forecasting.support.progress import Progress
from forecasting.tracks.notes import Code, Note

if TYPE_CHECKING:
    import pandas as pd

NOTES_SHOWN = 40
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
"""Characters with which a file's text could steer the terminal."""


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


format_option = option(
    "--format", "form", type=click.Choice(Format), default=Format.table, help="How to print the result."
)


def print_table(table: "pd.DataFrame", form: str) -> None:
    from forecasting.support import table_text  # Only here, so that `serve` starts without waiting for pandas.

    if form == Format.table:
        sys.stdout.writelines(_CONTROL.sub(" ", part) for part in table_text.text_parts(table))
    else:
        sys.stdout.writelines(table_text.json_parts(table) if form == Format.json else table_text.csv_parts(table))


def print_tables(tables: dict[str, "pd.DataFrame"], chosen: str | None, form: str) -> None:
    """The chosen table; without a choice, all of them for the eye and the first for a program."""
    if chosen or form != Format.table:
        print_table(tables[chosen or next(iter(tables))], form)
        return
    for name, table in tables.items():
        print(name.capitalize())
        print_table(table, form)
        print()


def print_document(text: str) -> None:
    """A file's text, in UTF-8 whatever the terminal's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())


def print_line(text: str) -> None:
    print(_CONTROL.sub(" ", text))


def note(text: str) -> None:
    print(_CONTROL.sub(" ", text), file=sys.stderr)


def error_text(error: InputError) -> str:
    if not error.option:
        return error.problem
    flag = "--" + error.option.replace("_", "-")
    remedy = f"{flag} {'|'.join(error.choices)}" if error.choices else flag
    return f"{error.problem} Settle it with {remedy}."


def _remedy(noted: Note | None) -> str:
    return f" Use them with --agency {noted.choice}." if noted and noted.code == Code.OTHER_TRACK else ""


def _worded(record: logging.LogRecord) -> str:
    """With any remedy as an option of the command."""
    if error := getattr(record, "error", None):
        return f"Error: {error_text(error)}"
    return record.getMessage() + _remedy(getattr(record, "note", None))


def _log_line(record: logging.LogRecord) -> None:
    """A log that has filled its disk must not end a command that runs for weeks."""
    with suppress(OSError):
        note(f"{datetime.fromtimestamp(record.created, UTC):%Y-%m-%dT%H:%M:%S}Z {_worded(record)}")


@contextmanager
def notes(unlimited: bool, timed: bool = False) -> Iterator[None]:
    """Print the library's notes, and past a screenful only count them."""
    seen = Counter[str]()

    class Printer(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            seen[record.levelname] += 1
            if timed:
                _log_line(record)
            elif unlimited or seen[record.levelname] <= NOTES_SHOWN:
                note(_worded(record))

    logger, printer = logging.getLogger("forecasting"), Printer()
    logger.setLevel(logging.INFO)
    logger.addHandler(printer)
    try:
        yield
    finally:
        logger.removeHandler(printer)
    hidden = sum(max(number - NOTES_SHOWN, 0) for number in seen.values())
    if hidden and not unlimited:
        note(f"... and {hidden:,} more notes, which `cyclocast --all-notes COMMAND` prints.")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each task in a terminal, and a line for each tenth of it in a log."""
    from rich import console, progress

    terminal = console.Console(stderr=True)
    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=terminal,
        disable=not terminal.is_terminal,
    )
    tasks: dict[str, progress.TaskID] = {}
    tenths: dict[str, int] = {}

    def report(task: str, done: int, total: int | None) -> None:
        if task not in tasks:
            tasks[task] = bars.add_task(task)
        bars.update(tasks[task], completed=done, total=total)
        tenth = 10 * done // total if total else 0
        if bars.disable and tenths.get(task) != tenth:
            tenths[task] = tenth
            note(f"{task}: {100 * done // total}%" if total else task)

    with bars:
        yield report
