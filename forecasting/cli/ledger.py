"""`cyclocast issued` and `cyclocast withdraw`."""

from typing import Annotated

import typer

from forecasting.api import issuing
from forecasting.cli.desk import report
from forecasting.cli.options import Storm
from forecasting.cli.output import Format, FormatOption, note, print_table
from forecasting.support.wording import iso

_NUMBER = typer.Argument(min=1, max=2**62, help="A forecast's number in the ledger.")


def _describe(found: issuing.IssuedForecast) -> None:
    entry = found.entry
    marks = "".join(f", {mark}" for mark in ("amendment", "hindsight", "withdrawn") if entry[mark])
    by_whom = f" by {entry['author']}" if entry["author"] else ""
    issued_by = f"issued at {iso(entry['saved_at'])}{by_whom}"
    note(f"{entry['storm']} from {iso(entry['base_time'])}: {entry['method']}, {issued_by}{marks}.")
    note(found.made_from)


def issued(
    number: Annotated[int | None, _NUMBER] = None, storm: Storm = None, form: FormatOption = Format.table
) -> None:
    """List the issued forecasts, or show one against what happened."""
    if number is None:
        print_table(issuing.issued(storm), form)
        return
    found = issuing.issued_forecast(number)
    _describe(found)
    print_table(found.by_lead, form)


def withdraw(number: Annotated[int, _NUMBER]) -> None:
    """Leave an issued forecast out of the scores. It stays in the ledger."""
    report(issuing.withdraw(number))
