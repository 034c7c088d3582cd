"""`cyclocast watch`."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from forecasting.api import watching
from forecasting.cli.fetch import AcceptTerms, offer_terms
from forecasting.cli.options import OutScale, OutTenMinute, OutUnit, author, with_reading_options
from forecasting.cli.output import note
from forecasting.products.units import ExportUnits
from forecasting.reading.options import ReadOptions
from forecasting.support.wording import count


@with_reading_options
def watch(
    folder: Annotated[Path, typer.Argument(help="Where track files and guidance land. It is only read.")],
    out: Annotated[Path, typer.Option(help="Where each live storm's products are kept.")],
    fetch: Annotated[bool, typer.Option("--fetch", help="Also download the active storms.")] = False,
    once: Annotated[bool, typer.Option("--once", help="Do what is waiting, and exit with 1 if any failed.")] = False,
    fetch_every: Annotated[float, typer.Option(help="Minutes between fetches.")] = watching.FETCH_EVERY_MIN,
    accept_google_terms: AcceptTerms = False,
    settle: Annotated[float, typer.Option(help="Seconds for which a file must be still.")] = watching.SETTLE_S,
    out_unit: OutUnit = "kt",
    out_ten_minute: OutTenMinute = False,
    scale: OutScale = None,
    *,
    options: ReadOptions,
) -> None:
    """Import what lands in a folder, and keep a briefing, CSV, JSON, a-deck and GeoJSON of each live storm."""
    if fetch:
        offer_terms([watching.FETCHED], accept_google_terms)
    if not once:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # A service is stopped so, and must leave no draft.
    last = watching.watch(
        folder,
        out,
        fetch=fetch,
        once=once,
        units=ExportUnits(out_unit, out_ten_minute, scale),
        options=options,
        author=author(),
        fetch_every_min=fetch_every,
        settle_s=settle,
    )
    if last.problems:
        note(f"{count(len(last.problems), 'problem')} to put right: {', '.join(last.problems)}.")
        raise typer.Exit(1)
