"""`cyclocast places`."""

from collections.abc import Iterable
from typing import Annotated, Literal

import pandas as pd
import typer

from forecasting.api import threats as api
from forecasting.api.threats import Threats
from forecasting.cli.forecasts import Method, Without
from forecasting.cli.options import Agency, At, Files, ModelPath, OutTenMinute, OutUnit, Storm, with_reading_options
from forecasting.cli.output import print_document, print_line, print_table
from forecasting.products.features import collection
from forecasting.products.units import ExportUnits
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.wording import iso
from forecasting.threats.at_places import CHANCES, LEAST_CHANCE

Places = Annotated[
    list[str] | None,
    typer.Option(
        "--place",
        metavar="NAME|LAT,LON",
        help='Such as "Port Vila" or -17.7,168.3; repeat it for several (otherwise those that are threatened).',
    ),
]


def _percent(chance: float) -> str:
    """A thousand scenarios cannot show that anything is certain or impossible."""
    if chance <= 0.005:
        return "<1%"
    return ">99%" if chance >= 0.995 else f"{chance:.0%}"


def _for_the_eye(table: pd.DataFrame, chances: Iterable[str]) -> pd.DataFrame:
    times = {name: table[name].dt.strftime("%d %b %HZ") for name in table.select_dtypes("datetimetz")}
    return table.assign(**times, **{name: table[name].map(_percent) for name in chances})


def _print_landfall(threats: Threats) -> None:
    lead_in = "The centre is over land. Chance of another" if threats.landfall.is_ashore else "Chance of"
    print_line(f"{lead_in} landfall by 120 h: {_percent(threats.landfall.chance)}.")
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


@with_reading_options
def places(
    files: Files = None,
    storm: Storm = None,
    at: At = None,
    every_fix: Annotated[bool, typer.Option("--every-fix", help="Start from every fix.")] = False,
    place: Places = None,
    method: Method = None,
    without: Without = None,
    model: ModelPath = None,
    agency: Agency = None,
    own_track: Annotated[
        bool, typer.Option("--own-track", help="Extrapolate the track even if guidance gives one.")
    ] = False,
    draft: Annotated[bool, typer.Option("--draft", help="Assess the desk's draft, not the model's forecast.")] = False,
    form: Annotated[Literal["table", "csv", "json", "geojson"], typer.Option("--format")] = "table",
    out_unit: OutUnit = "kt",
    out_ten_minute: OutTenMinute = False,
    *,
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
        without=without or (),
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
