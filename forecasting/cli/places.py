"""`cyclocast places`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click
import pandas as pd

from forecasting.api import threats as api
from forecasting.api.threats import Threats
from forecasting.cli.declaring import command, flag, option
from forecasting.cli.forecasts import method_option, own_track_option, without_option
from forecasting.cli.options import (
    agency_option,
    at_option,
    every_fix_option,
    files_argument,
    model_option,
    out_ten_minute_option,
    out_unit_option,
    reading_options,
    storm_option,
)
from forecasting.cli.output import print_document, print_line, print_table
from forecasting.products.features import collection
from forecasting.products.units import ExportUnits, Unit
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.wording import iso, percent
from forecasting.threats.at_places import CHANCES, LEAST_CHANCE

_PLACE_HELP = 'Such as "Port Vila" or -17.7,168.3; repeat it for several (otherwise those that are threatened).'


def _for_the_eye(table: pd.DataFrame, chances: Iterable[str]) -> pd.DataFrame:
    times = {name: table[name].dt.strftime("%d %b %HZ") for name in table.select_dtypes("datetimetz")}
    return table.assign(**times, **{name: table[name].map(percent) for name in chances})


def _print_landfall(threats: Threats) -> None:
    lead_in = "The centre is over land. Chance of another" if threats.landfall.is_ashore else "Chance of"
    print_line(f"{lead_in} landfall by 120 h: {percent(threats.landfall.chance)}.")
    if len(coasts := threats.landfall.coasts):
        print_line("Where and when, with the 1-minute wind at the coast and its 80% band:")
        winds = {name: coasts[name].round().astype(int) for name in ("wind_kt", "q10", "q90")}
        shown = coasts[["where", "chance", "earliest", "likeliest", "latest"]].assign(**winds)
        print_table(_for_the_eye(shown, ["chance"]), "table")


def _print_places(threats: Threats) -> None:
    if threats.places.empty:
        print_line(f"No listed place has a {LEAST_CHANCE:.0%} chance of gales by 120 h.")
        return
    print_line("Chances of 1-minute winds of 34, 50 and 64 kt by 120 h, and the onset of gales if they come:")
    shown = threats.places.drop(columns=["lat", "lon", "population", "is_own"])
    print_table(_for_the_eye(shown, CHANCES), "table")


def _print_report(threats: Threats) -> None:
    print_line(f"{threats.title}: from {iso(threats.base_time)}. {threats.scenarios.basis}\n")
    _print_landfall(threats)
    print_line("")
    _print_places(threats)
    print_line("")


@command
@files_argument
@storm_option
@at_option
@every_fix_option
@option("--place", multiple=True, metavar="NAME|LAT,LON", help=_PLACE_HELP)
@method_option
@without_option
@model_option
@agency_option
@own_track_option
@flag("--draft", help="Assess the desk's draft, not the model's forecast.")
@option(
    "--format", "form", type=click.Choice(["table", "csv", "json", "geojson"]), default="table", help="What to write."
)
@out_unit_option
@out_ten_minute_option
@reading_options
def places(
    files: Sequence[Path],
    storm: str | None,
    at: str | None,
    every_fix: bool,
    place: Sequence[str],
    method: str | None,
    without: Sequence[str],
    model: Path | None,
    agency: str | None,
    own_track: bool,
    draft: bool,
    form: str,
    out_unit: Unit,
    out_ten_minute: bool,
    options: ReadOptions,
) -> None:
    """Show landfall, and the chance and onset of gale, storm and hurricane-force winds at places."""
    units = ExportUnits(out_unit, out_ten_minute, factor=options.factor)
    if units.suffix and form != "geojson":
        raise InputError("Chances at places are of 1-minute winds in knots. Only --format geojson takes other units.")
    request = api.Request(
        storm=storm,
        at=at,
        every_fix=every_fix,
        places=place or None,
        method=method,
        without=without,
        model=model,
        agency=agency,
        own_track=own_track,
        draft=draft,
        options=options,
    )
    if form == "table":
        for threats in api.assess_each(files or None, **request):
            _print_report(threats)
    elif form == "geojson":
        print_document(collection(api.assess_each(files or None, **request), units))
    else:
        print_table(api.places(files or None, **request), form)
