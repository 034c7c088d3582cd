"""The commands that change the desk's storms, and show who changed them."""

import math
from typing import Literal

import click

from forecasting.api import arranging, backups, editing, journal, live
from forecasting.cli.declaring import command, flag, one_of, option
from forecasting.cli.options import LEDGER_NUMBER, agency_option
from forecasting.cli.output import Format, format_option, note, print_table
from forecasting.products.units import Unit
from forecasting.reading.cleaning import check_shear
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing import quantities
from forecasting.support.errors import InputError

desk_storm = click.argument("storm", help="A desk storm's id, ATCF id or name.")
any_desk_storm = click.argument("storm", required=False, help="A desk storm's id, ATCF id or name (otherwise all).")
fix_time_option = option("--at", required=True, help="The fix's time, such as 2027-01-24T06:00Z.")
only_fix_option = option("--at", help="Only the fix at this time.")
jumps_option = option("--jumps", type=click.Choice(["keep"]), help="Go ahead though it makes an impossible jump.")


def report(change: journal.Change) -> None:
    note(f"{change} `cyclocast undo {change.number}` undoes it.")


def _degrees(lat: str | None, lon: str | None, shear_from: str | None) -> tuple[float | None, float | None, float]:
    """A latitude without a sign is southern."""
    try:
        north = None if lat is None else quantities.latitude(lat, unsigned=-1)
        east = None if lon is None else quantities.longitude(lon)
        return north, east, quantities.bearing(shear_from or "")
    except ValueError as error:
        raise InputError(f"{error}. Write a position as 14.5S, 178.2E or 172W, and a direction as 300 or NW.") from None


@command
@desk_storm
@fix_time_option
@option("--wind", type=float, help="In 1-minute knots, unless told otherwise.")
@option("--lat", help="Such as 14.5S or -14.5.")
@option("--lon", help="Such as 178.2E or 172W.")
@option("--unit", type=one_of(Unit), default="kt", help="The wind's unit.")
@flag("--ten-minute", help="The wind is a 10-minute mean.")
@option("--shear", type=float, help="The deep-layer shear, in knots.")
@option("--shear-from", help="Where it blows from, such as 300 or NW.")
@agency_option
@jumps_option
def fix(
    storm: str,
    at: str,
    wind: float | None,
    lat: str | None,
    lon: str | None,
    unit: Unit,
    ten_minute: bool,
    shear: float | None,
    shear_from: str | None,
    agency: str | None,
    jumps: Literal["keep"] | None,
) -> None:
    """Add a fix by hand, correct some of its values, or give its shear."""
    north, east, from_deg = _degrees(lat, lon, shear_from)
    check_shear(math.nan if shear is None else shear, from_deg)
    if unit != "kt" and wind is None and shear is not None:
        raise InputError("--unit is the wind's. Give --shear in knots.")
    options = ReadOptions(unit=unit, ten_minute=ten_minute, jumps=jumps)
    is_shear_alone = shear is not None and (wind, lat, lon) == (None, None, None)
    if not is_shear_alone:
        report(editing.set_fix(storm, at, wind=wind, lat=north, lon=east, agency=agency, options=options))
    if shear is not None:
        report(editing.set_shear(storm, at, shear, from_deg))


@command
@desk_storm
@only_fix_option
@agency_option
def remove(storm: str, at: str | None, agency: str | None) -> None:
    """Take a storm or one fix off the desk."""
    report(editing.remove(storm, at, agency=agency))


@command
@desk_storm
@only_fix_option
@agency_option
def restore(storm: str, at: str | None, agency: str | None) -> None:
    """Bring back a removed storm or fix."""
    report(editing.restore(storm, at, agency=agency))


@command
@desk_storm
def close(storm: str) -> None:
    """Take a storm off the board of live storms. It stays on the desk."""
    report(live.close(storm))


@command
@desk_storm
def reopen(storm: str) -> None:
    """Let a closed storm be live again."""
    report(live.reopen(storm))


@command
@desk_storm
@click.argument("name", help="A name, or an ATCF id.")
def rename(storm: str, name: str) -> None:
    """Name a storm. No later file changes the name."""
    report(arranging.rename(storm, name))


@command
@desk_storm
@click.argument("name", help="What to call the new storm.")
@option("--at", help="The new storm takes everything from this time onward.")
@option("--agency", help="The new storm takes only this agency's fixes.")
def split(storm: str, name: str, at: str | None, agency: str | None) -> None:
    """Make two storms of one."""
    report(arranging.split(storm, name, at=at, agency=agency))


@command
@desk_storm
@click.argument("into", help="The storm that takes it in.")
@jumps_option
def merge(storm: str, into: str, jumps: Literal["keep"] | None) -> None:
    """Make one storm of two. The second keeps its id, name and working track."""
    report(arranging.merge(storm, into, options=ReadOptions(jumps=jumps)))


@command
@desk_storm
@click.argument("agency", help="Such as JTWC, FMS or own.")
def choose_track(storm: str, agency: str) -> None:
    """Choose whose fixes a storm is forecast from."""
    report(arranging.choose_track(storm, agency))


@command
@desk_storm
@format_option
def history(storm: str, form: Format) -> None:
    """Print every version of a storm's fixes, and which are in force."""
    print_table(journal.history(storm), form)


@command
@any_desk_storm
@format_option
def changes(storm: str | None, form: Format) -> None:
    """List who did what, with the numbers that `undo` takes."""
    print_table(journal.changes(storm), form)


@command
@click.argument("change", type=LEDGER_NUMBER, help="Its number, from `cyclocast changes`.")
def undo(change: int) -> None:
    """Undo one change. Later changes stand."""
    note(str(journal.undo(change)))


@command
@any_desk_storm
@format_option
def conflicts(storm: str | None, form: Format) -> None:
    """List the hand edits that a later file or another person contradicts."""
    if (table := editing.conflicts(storm)).empty and form == Format.table:
        note("There are no conflicts.")
    else:
        print_table(table, form)


@command
@desk_storm
@fix_time_option
@flag("--accept", help="Take the values that contradict the fix.")
@flag("--dismiss", help="Keep the fix as it is.")
def settle(storm: str, at: str, accept: bool, dismiss: bool) -> None:
    """Settle a conflict over a fix."""
    if accept == dismiss:
        raise click.UsageError("Give either --accept or --dismiss.")
    report(editing.settle(storm, at, accept=accept))


@command
@click.argument("path", help="The backup file, or a folder to write one in.")
@flag("--restore", help="Make this backup the desk.")
def backup(path: str, restore: bool) -> None:
    """Copy the desk and the office's own places and aids to a file, or back. Others can go on working meanwhile."""
    if not restore:
        note(f"Backed up the desk to {backups.back_up(path)}.")
        return
    kept = backups.restore_backup(path)
    note(f"Restored the desk from {path}." + (f" The desk that it replaces is kept as {kept}." if kept else ""))
