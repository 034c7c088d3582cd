"""`cyclocast fetch`."""

import sys
from typing import Annotated, Literal

import typer

from forecasting.cli.options import author
from forecasting.cli.output import note, progress_bars
from forecasting.cli.stores import report_plan
from forecasting.downloads import terms, wishes
from forecasting.reading.formats.base import ReadOptions

AcceptTerms = Annotated[
    bool, typer.Option("--accept-google-terms", help=f"Accept Weather Lab's terms without being asked: {terms.ADDRESS}")
]


def offer_terms(accepted: bool) -> None:
    note(terms.NOTICE)
    if accepted or (sys.stdin.isatty() and typer.confirm("Do you accept Google's terms?", err=True)):
        terms.accept(author())
    else:
        note("Weather Lab is left out. To accept the terms, give --accept-google-terms once.")


def fetch(
    what: Annotated[
        list[str],
        typer.Argument(
            help=(
                "active, for every live storm; one such as SH012027 or 01P; a JTWC season such as 2025; or "
                "ibtracs (both basins), SP or SI."
            )
        ),
    ],
    jumps: Annotated[
        Literal["keep", "skip", "split"] | None,
        typer.Option(help="What to do with a fix that its storm cannot have reached."),
    ] = None,
    accept_google_terms: AcceptTerms = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and save nothing.")] = False,
) -> None:
    """Download tracks and guidance, and keep them on the desk. A feed that fails is reported, and the rest are kept."""
    from forecasting.api.fetching import fetch_wishes
    from forecasting.downloads.fetching import needs_terms

    if needs_terms(wanted := wishes.parse(what)):
        offer_terms(accept_google_terms)
    with progress_bars() as progress:
        plan = fetch_wishes(wanted, ReadOptions(jumps=jumps), author(), dry_run, progress).plan
    if plan:
        report_plan(plan)
    if dry_run:
        note("This was a dry run: nothing was saved.")
