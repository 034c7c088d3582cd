"""`cyclocast fetch`."""

import sys
from typing import Annotated, Literal

import typer

from forecasting.api import google_terms
from forecasting.cli.output import note, progress_bars
from forecasting.cli.tracks import report_plan
from forecasting.reading.options import ReadOptions
from forecasting.support.user import LOGIN_NAME

AcceptTerms = Annotated[
    bool,
    typer.Option(
        "--accept-google-terms", help=f"Accept Weather Lab's terms without being asked: {google_terms.ADDRESS}"
    ),
]


def offer_terms(what: list[str], is_accepted: bool) -> None:
    """Ask for Google's terms to be accepted, if they alone keep Weather Lab out of this fetch."""
    if not google_terms.stand_in_the_way(what):
        return
    note(google_terms.NOTICE)
    if is_accepted or (sys.stdin.isatty() and typer.confirm("Do you accept Google's terms?", err=True)):
        google_terms.accept(LOGIN_NAME)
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
    from forecasting.api.fetching import download  # The command's help need not wait for this import.

    offer_terms(what, accept_google_terms)
    with progress_bars() as progress:
        plan = download(what, ReadOptions(jumps=jumps), LOGIN_NAME, dry_run, progress).plan
    if plan:
        report_plan(plan)
    if dry_run:
        note("This was a dry run: nothing was saved.")
