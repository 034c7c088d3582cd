"""`cyclocast watch`."""

import signal
import sys
from pathlib import Path

import click

from forecasting.api import watching
from forecasting.cli.declaring import PATH, command, flag, option
from forecasting.cli.fetch import accept_terms_option, offer_terms
from forecasting.cli.options import out_ten_minute_option, out_unit_option, reading_options, scale_option
from forecasting.cli.output import note
from forecasting.products.units import ExportUnits, ScaleName, Unit
from forecasting.reading.options import ReadOptions
from forecasting.support.wording import count


@command
@click.argument("folder", type=PATH, help="Where track files and guidance land. It is only read.")
@option("--out", type=PATH, required=True, help="Where each live storm's products are kept.")
@flag("--fetch", help="Also download the active storms.")
@flag("--once", help="Do what is waiting, and exit with 1 if any failed.")
@option("--fetch-every", type=float, default=watching.FETCH_EVERY_MIN, help="Minutes between fetches.")
@accept_terms_option
@option("--settle", default=watching.SETTLE_S, help="Seconds for which a file must be still.")
@out_unit_option
@out_ten_minute_option
@scale_option
@reading_options
def watch(
    folder: Path,
    out: Path,
    fetch: bool,
    once: bool,
    fetch_every: float,
    accept_google_terms: bool,
    settle: float,
    out_unit: Unit,
    out_ten_minute: bool,
    scale: ScaleName | None,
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
        fetch_every_min=fetch_every,
        settle_s=settle,
    )
    if last.problems:
        note(f"{count(len(last.problems), 'problem')} to put right: {', '.join(last.problems)}.")
        sys.exit(1)
