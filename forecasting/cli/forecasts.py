"""`cyclocast forecast` and `cyclocast explain`.

Issuing and the exports are imported where they are used, so that a plain forecast does not wait for them.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click
import pandas as pd

from forecasting import methods
from forecasting.api import forecasts
from forecasting.api.preparing import Choices, Forecast, Prepared, prepare
from forecasting.cli import own_forecast
from forecasting.cli.declaring import command, flag, one_of, option
from forecasting.cli.options import (
    EXPORTS,
    agency_option,
    at_option,
    every_fix_option,
    files_argument,
    model_option,
    out_ten_minute_option,
    out_unit_option,
    reading_options,
    scale_option,
    storm_option,
)
from forecasting.cli.output import Format, format_option, note, print_document, print_table, print_tables
from forecasting.products.units import ExportUnits, ScaleName, Unit
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.user import LOGIN_NAME

method_option = option(
    "--method", help=f"One of {', '.join(methods.ALL)} (otherwise the consensus where there is guidance)."
)
without_option = option("--without", multiple=True, help="An aid whose model is to be left out; repeat it for several.")
own_track_option = flag("--own-track", help="Extrapolate the track even if guidance gives one.")
shear_option = option("--shear", type=float, help="Try this present shear, in knots. It is not saved.")
later_shear_option = option(
    "--later-shear", type=float, help="Try shear that reaches so many knots in a day, and stays there."
)

SubtaskWord = Literal["1", "2", "3", "5", "7", "all"]
Output = Literal["table", "csv", "json", "atcf", "geojson", "briefing"]


def _as_given(table: pd.DataFrame) -> pd.Series:
    """A forecaster's own winds as they were typed, at the leads that have one."""
    given = table[["given_wind", "given_unit", "given_minutes"]].dropna()
    texts = [f"{wind:g} {unit}, {minutes}-min" for wind, unit, minutes in given.to_numpy()]
    return pd.Series(texts, index=given.index, dtype="str")


def _for_the_eye(table: pd.DataFrame, units: ExportUnits) -> pd.DataFrame:
    shown = table[["storm", "base_time", "lead_h", "valid_time", "method", "subtask"]]
    winds = {name: table[name].round().astype(int) for name in map(units.column, ("wind_kt", "q10", "q90"))}
    shown = shown.assign(**winds, p_ri=table["p_ri"].round(2), p_dissipated=table["p_dissipated"].round(2))
    if units.scale:
        shown = shown.assign(category=table["category"])
    if "given_wind" in table:
        shown = shown.assign(lat=table["lat"].round(1), lon=table["lon"].round(1), given=_as_given(table))
    return shown


def _adeck_numbers(prepared: Prepared, chosen: int | None) -> dict[str, int]:
    from forecasting.products.adeck import storm_numbers

    fixes = prepared.starts.fixes
    numbers = storm_numbers(fixes, prepared.tracks.turns, chosen)
    if chosen is None:
        for storm in fixes.loc[fixes["atcf_id"] == "", "storm"].unique():
            note(
                f"{storm} has no ATCF id, so it goes by the test number {numbers[storm]}. --atcf-number gives another."
            )
    return numbers


def _print_adeck(table: pd.DataFrame, numbers: dict[str, int]) -> None:
    from forecasting.products.adeck import to_adeck

    sys.stdout.write(to_adeck(table, numbers))
    if (table["p_dissipated"] > 0.5).any():
        note("The lines end once a system is more likely gone than not.")


def _print(
    made: list[Forecast], prepared: Prepared, subtask: forecasts.Subtask, form: Output, units: ExportUnits
) -> None:
    if form == "geojson" or form == "briefing":
        from forecasting.api.products import product

        print_document(product(made[0], prepared.tracks, form, units))
        return
    table = forecasts.tabulate(made, subtask, units)
    print_table(_for_the_eye(table, units) if form == "table" else table, form)


def _check_issuable(storm: str | None, *, is_one_kept_start: bool, is_trial: bool) -> None:
    from forecasting.api.issuing import check_issuable

    if not is_one_kept_start:
        raise InputError("--issue keeps one forecast for each kept storm. Import the files first, and use --storm.")
    if is_trial:
        raise InputError("A trial is not issued. Save the shear with `cyclocast fix --shear`, or in a table.")
    check_issuable(storm)


def _issue(prepared: Prepared) -> None:
    from forecasting.api.issuing import issue_each

    for issued in issue_each(prepared, LOGIN_NAME):
        note(str(issued))


def _check_starts(*, archive: bool, is_named: bool, at: str | None, every_fix: bool) -> None:
    if archive and is_named:
        raise InputError("--archive means every bundled storm. Leave it out to forecast a file or one storm.")
    if at is not None and every_fix:
        raise InputError("Choose either one start time (--at) or every fix (--every-fix).")


def _check_output(form: Output, units: ExportUnits, atcf_number: int | None, subtask: str | None) -> None:
    if form == "atcf" and units.suffix:
        raise InputError("An a-deck is always in 1-minute knots. Leave out --out-unit and --out-ten-minute.")
    if form != "atcf" and atcf_number is not None:
        raise InputError("--atcf-number is for an a-deck. Add --format atcf.")
    if form in ("geojson", "briefing") and subtask == "all":
        raise InputError(f"--format {form} holds one forecast for each start. Choose one subtask.")


@command
@files_argument
@storm_option
@at_option
@every_fix_option
@option("--subtask", type=one_of(SubtaskWord), help="Fixes to use (otherwise the most possible).")
@method_option
@without_option
@shear_option
@later_shear_option
@model_option
@agency_option
@flag("--archive", help="Forecast every bundled storm.")
@own_track_option
@flag("--issue", help="Keep a desk storm's forecast, to verify later.")
@own_forecast.wind_option
@own_forecast.track_option
@own_forecast.position_option
@own_forecast.start_from_option
@own_forecast.draft_option
@own_forecast.discard_option
@own_forecast.aid_name_option
@option("--format", "form", type=one_of(Output), default="table", section=EXPORTS, help="What to write.")
@out_unit_option
@out_ten_minute_option
@scale_option
@option("--atcf-number", type=int, section=EXPORTS, help="The storm's number in an a-deck, in place of its own.")
@reading_options
def forecast(
    files: Sequence[Path],
    storm: str | None,
    at: str | None,
    every_fix: bool,
    subtask: SubtaskWord | None,
    method: str | None,
    without: Sequence[str],
    shear: float | None,
    later_shear: float | None,
    model: Path | None,
    agency: str | None,
    archive: bool,
    own_track: bool,
    issue: bool,
    wind: Sequence[str],
    track: str | None,
    position: Sequence[str],
    start_from: str | None,
    draft: bool,
    discard_draft: bool,
    aid_name: str | None,
    form: Output,
    out_unit: Unit,
    out_ten_minute: bool,
    scale: ScaleName | None,
    atcf_number: int | None,
    options: ReadOptions,
) -> None:
    """Forecast the storms in files, one kept storm, or all those on the desk."""
    edits = own_forecast.edits(wind, track, position, start_from, draft)
    if discard_draft:
        own_forecast.discard(storm, at, is_alone=not (edits or issue or files))
        return

    units = ExportUnits(out_unit, out_ten_minute, scale, options.factor)
    is_one_start = not (archive or every_fix or subtask)
    _check_output(form, units, atcf_number, subtask)
    if edits:
        own_forecast.check(is_one_start=is_one_start, own_track=own_track)
    if issue:
        is_trial = shear is not None or later_shear is not None
        _check_issuable(storm, is_one_kept_start=is_one_start and not files, is_trial=is_trial)
    _check_starts(archive=archive, is_named=bool(files or storm), at=at, every_fix=every_fix)
    own_forecast.name_office(aid_name, is_needed=bool(edits) and (issue or form == "atcf"))

    prepared = prepare(
        files or None,
        storm=storm,
        at=at,
        every_fix=every_fix,
        method=method,
        model=model,
        agency=agency,
        options=options,
        choices=Choices(without, shear, later_shear, follow_tracks=not own_track),
        archive=archive,
        may_keep=issue or bool(edits),
    )
    # A wrong number is refused before anything is issued.
    adeck_numbers = _adeck_numbers(prepared, atcf_number) if form == "atcf" else {}

    fixes_used = subtask if subtask is None or subtask == "all" else int(subtask)
    if edits:
        made = [own_forecast.forecast(prepared, edits, issue=issue)]
    else:
        made = forecasts.by_subtask(prepared, fixes_used, noted=not every_fix)
        if issue:
            _issue(prepared)
    if form == "atcf":
        _print_adeck(forecasts.tabulate(made, fixes_used, units), adeck_numbers)
    else:
        _print(made, prepared, fixes_used, form, units)


@command
@files_argument
@storm_option
@at_option
@method_option
@without_option
@shear_option
@later_shear_option
@model_option
@agency_option
@option("--table", type=click.Choice(["drivers", "aids", "similar"]), help="Print only this table.")
@format_option
@reading_options
def explain(
    files: Sequence[Path],
    storm: str | None,
    at: str | None,
    method: str | None,
    without: Sequence[str],
    shear: float | None,
    later_shear: float | None,
    model: Path | None,
    agency: str | None,
    table: str | None,
    form: Format,
    options: ReadOptions,
) -> None:
    """Show what drives a forecast, in knots; what each aid counts for; and the most similar past storms."""
    found = forecasts.explain(
        files or None,
        storm=storm,
        at=at,
        method=method,
        model=model,
        agency=agency,
        options=options,
        without=without,
        shear_kt=shear,
        later_shear_kt=later_shear,
    )
    tables = {name: each for name, each in vars(found).items() if len(each) or name == table}
    print_tables(tables, table, form)
