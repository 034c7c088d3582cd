"""`cyclocast issued` and `cyclocast withdraw`."""

import click

from forecasting.api import issuing
from forecasting.cli.declaring import command
from forecasting.cli.desk import report
from forecasting.cli.options import LEDGER_NUMBER, storm_option
from forecasting.cli.output import Format, format_option, note, print_table
from forecasting.support.wording import iso

_NUMBER_HELP = "A forecast's number in the ledger."


def _describe(found: issuing.IssuedForecast) -> None:
    entry = found.entry
    marks = "".join(f", {mark}" for mark in ("amendment", "hindsight", "withdrawn") if entry[mark])
    by_whom = f" by {entry['author']}" if entry["author"] else ""
    issued_by = f"issued at {iso(entry['saved_at'])}{by_whom}"
    note(f"{entry['storm']} from {iso(entry['base_time'])}: {entry['method']}, {issued_by}{marks}.")
    note(found.made_from)


@command
@click.argument("number", type=LEDGER_NUMBER, required=False, help=_NUMBER_HELP)
@storm_option
@format_option
def issued(number: int | None, storm: str | None, form: Format) -> None:
    """List the issued forecasts, or show one against what happened."""
    if number is None:
        print_table(issuing.issued(storm), form)
        return
    found = issuing.issued_forecast(number)
    _describe(found)
    print_table(found.by_lead, form)


@command
@click.argument("number", type=LEDGER_NUMBER, help=_NUMBER_HELP)
def withdraw(number: int) -> None:
    """Leave an issued forecast out of the scores. It stays in the ledger."""
    report(issuing.withdraw(number))
