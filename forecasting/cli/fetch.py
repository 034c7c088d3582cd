"""`cyclocast fetch`."""

import sys
from collections.abc import Sequence
from typing import Literal

import click

from forecasting.api import google_terms
from forecasting.cli.declaring import command, flag, option
from forecasting.cli.options import JUMPS, dry_run_option
from forecasting.cli.output import note, progress_bars
from forecasting.cli.tracks import report_plan
from forecasting.reading.options import ReadOptions
from forecasting.support.user import LOGIN_NAME

accept_terms_option = flag(
    "--accept-google-terms", help=f"Accept Weather Lab's terms without being asked: {google_terms.ADDRESS}"
)
_WHAT = (
    "active, for every live storm; one such as SH012027 or 01P; a JTWC season such as 2025; or "
    "ibtracs (both basins), SP or SI."
)


def offer_terms(what: Sequence[str], is_accepted: bool) -> None:
    """Ask for Google's terms to be accepted, if they alone keep Weather Lab out of this fetch."""
    if not google_terms.stand_in_the_way(what):
        return
    note(google_terms.NOTICE)
    if is_accepted or (sys.stdin.isatty() and click.confirm("Do you accept Google's terms?", err=True)):
        google_terms.accept(LOGIN_NAME)
    else:
        note("Weather Lab is left out. To accept the terms, give --accept-google-terms once.")


@command
@click.argument("what", nargs=-1, required=True, help=_WHAT)
@option("--jumps", type=JUMPS, help="What to do with a fix that its storm cannot have reached.")
@accept_terms_option
@dry_run_option
def fetch(
    what: Sequence[str], jumps: Literal["keep", "skip", "split"] | None, accept_google_terms: bool, dry_run: bool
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
