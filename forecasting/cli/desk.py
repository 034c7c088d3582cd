"""The commands that change the desk's storms, and show who changed them."""

import math
from typing import Annotated, Literal

import typer

from forecasting.api import arranging, backups, editing, journal, live
from forecasting.cli.options import Agency
from forecasting.cli.output import Format, FormatOption, note, print_table
from forecasting.reading.cleaning import check_shear
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing import quantities
from forecasting.support.errors import InputError

DeskStorm = Annotated[str, typer.Argument(help="A desk storm's id, ATCF id or name.")]
AnyDeskStorm = Annotated[str | None, typer.Argument(help="A desk storm's id, ATCF id or name (otherwise all).")]
FixTime = Annotated[str, typer.Option(help="The fix's time, such as 2027-01-24T06:00Z.")]
OnlyFix = Annotated[str | None, typer.Option(help="Only the fix at this time.")]
Jumps = Annotated[Literal["keep"] | None, typer.Option(help="Go ahead though it makes an impossible jump.")]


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


def fix(
    storm: DeskStorm,
    at: FixTime,
    wind: Annotated[float | None, typer.Option(help="In 1-minute knots, unless told otherwise.")] = None,
    lat: Annotated[str | None, typer.Option(help="Such as 14.5S or -14.5.")] = None,
    lon: Annotated[str | None, typer.Option(help="Such as 178.2E or 172W.")] = None,
    unit: Annotated[Literal["kt", "km/h", "m/s", "mph"], typer.Option(help="The wind's unit.")] = "kt",
    ten_minute: Annotated[bool, typer.Option("--ten-minute", help="The wind is a 10-minute mean.")] = False,
    shear: Annotated[float | None, typer.Option(help="The deep-layer shear, in knots.")] = None,
    shear_from: Annotated[str | None, typer.Option(help="Where it blows from, such as 300 or NW.")] = None,
    agency: Agency = None,
    jumps: Jumps = None,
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


def remove(storm: DeskStorm, at: OnlyFix = None, agency: Agency = None) -> None:
    """Take a storm or one fix off the desk."""
    report(editing.remove(storm, at, agency=agency))


def restore(storm: DeskStorm, at: OnlyFix = None, agency: Agency = None) -> None:
    """Bring back a removed storm or fix."""
    report(editing.restore(storm, at, agency=agency))


def close(storm: DeskStorm) -> None:
    """Take a storm off the board of live storms. It stays on the desk."""
    report(live.close(storm))


def reopen(storm: DeskStorm) -> None:
    """Let a closed storm be live again."""
    report(live.reopen(storm))


def rename(storm: DeskStorm, name: Annotated[str, typer.Argument(help="A name, or an ATCF id.")]) -> None:
    """Name a storm. No later file changes the name."""
    report(arranging.rename(storm, name))


def split(
    storm: DeskStorm,
    name: Annotated[str, typer.Argument(help="What to call the new storm.")],
    at: Annotated[str | None, typer.Option(help="The new storm takes everything from this time onward.")] = None,
    agency: Annotated[str | None, typer.Option(help="The new storm takes only this agency's fixes.")] = None,
) -> None:
    """Make two storms of one."""
    report(arranging.split(storm, name, at=at, agency=agency))


def merge(
    storm: DeskStorm, into: Annotated[str, typer.Argument(help="The storm that takes it in.")], jumps: Jumps = None
) -> None:
    """Make one storm of two. The second keeps its id, name and working track."""
    report(arranging.merge(storm, into, options=ReadOptions(jumps=jumps)))


def choose_track(storm: DeskStorm, agency: Annotated[str, typer.Argument(help="Such as JTWC, FMS or own.")]) -> None:
    """Choose whose fixes a storm is forecast from."""
    report(arranging.choose_track(storm, agency))


def history(storm: DeskStorm, form: FormatOption = Format.table) -> None:
    """Print every version of a storm's fixes, and which are in force."""
    print_table(journal.history(storm), form)


def changes(storm: AnyDeskStorm = None, form: FormatOption = Format.table) -> None:
    """List who did what, with the numbers that `undo` takes."""
    print_table(journal.changes(storm), form)


def undo(
    change: Annotated[int, typer.Argument(min=1, max=2**62, help="Its number, from `cyclocast changes`.")],
) -> None:
    """Undo one change. Later changes stand."""
    note(str(journal.undo(change)))


def conflicts(storm: AnyDeskStorm = None, form: FormatOption = Format.table) -> None:
    """List the hand edits that a later file or another person contradicts."""
    if (table := editing.conflicts(storm)).empty and form == Format.table:
        note("There are no conflicts.")
    else:
        print_table(table, form)


def settle(
    storm: DeskStorm,
    at: FixTime,
    accept: Annotated[
        bool, typer.Option("--accept/--dismiss", help="Take the rival's values, or keep those in force.")
    ],
) -> None:
    """Settle a conflict over a fix."""
    report(editing.settle(storm, at, accept=accept))


def backup(
    path: Annotated[str, typer.Argument(help="The backup file, or a folder to write one in.")],
    restore: Annotated[bool, typer.Option("--restore", help="Make this backup the desk.")] = False,
) -> None:
    """Copy the desk and the office's own places and aids to a file, or back. Others can go on working meanwhile."""
    if not restore:
        note(f"Backed up the desk to {backups.back_up(path)}.")
        return
    kept = backups.restore_backup(path)
    note(f"Restored the desk from {path}." + (f" The desk that it replaces is kept as {kept}." if kept else ""))
