"""The commands that show tracks and add them to the desk."""

from collections.abc import Sequence
from pathlib import Path

import click

import forecasting.api.tracks
from forecasting.api.tracks import SavePlan
from forecasting.cli.declaring import PATH, command, flag, option
from forecasting.cli.options import agency_option, dry_run_option, files_argument, reading_options, storm_option
from forecasting.cli.output import NOTES_SHOWN, Format, format_option, note, print_table, progress_bars
from forecasting.reading.options import ReadOptions
from forecasting.support.wording import count, iso
from forecasting.tracks.tables import RADII, SHEAR

_TRACK_COLUMNS = ["storm", "name", "time", "lat", "lon", "wind_kt", "kind", "aid", "base_time", "agency", "atcf_id"]
_TRACK_COLUMNS += ["given_wind", "given_unit", "given_minutes"]
_SHOWN_IF_GIVEN = (["member"], list(SHEAR), list(RADII))


@command
@files_argument
@storm_option
@agency_option
@format_option
@reading_options
def tracks(files: Sequence[Path], storm: str | None, agency: str | None, form: Format, options: ReadOptions) -> None:
    """Print the fixes and guidance, in 1-minute knots and as they were given."""
    table = forecasting.api.tracks.read_tracks(files or None, storm=storm, agency=agency, options=options)
    columns = list(_TRACK_COLUMNS)
    for group in _SHOWN_IF_GIVEN:
        if table[group].notna().any(axis=None):
            columns += group
    print_table(table[columns], form)


@command
@flag("--live", help="The board: each live storm in brief, by urgency.")
@format_option
def storms(live: bool, form: Format) -> None:
    """List the southern storms of the archive and the desk, or only the live ones."""
    if not live:
        print_table(forecasting.api.tracks.storms(), form)
        return
    from forecasting.api.board import board  # Only here, since it loads the models' code.

    if (table := board()).empty and form == Format.table:
        note("There are no live storms.")
    else:
        print_table(table, form)


def _note_the_first(lines: list[str], thing: str) -> None:
    for line in lines[:NOTES_SHOWN]:
        note(line)
    if len(lines) > NOTES_SHOWN:
        note(f"... and {count(len(lines) - NOTES_SHOWN, f'more {thing}')}.")


def report_plan(plan: SavePlan) -> None:
    _note_the_first(plan.sentences(), "storm")
    differences = [
        f"  {row.storm} {iso(row.time)}, {row.effect}: {row.difference}" for row in plan.differences.itertuples()
    ]
    _note_the_first(differences, "fix")
    if plan.conflicts:
        note("`cyclocast conflicts` lists the conflicts, and `cyclocast settle` settles one.")
    if any(each.offered for each in plan.by_storm):
        note("`cyclocast choose-track STORM AGENCY` changes a working track.")
    if any(each.twin for each in plan.by_storm):
        note("`cyclocast merge STORM INTO` makes one storm of two.")
    note(str(plan))


@command
@click.argument("files", nargs=-1, required=True, type=PATH, help="Track files or folders.")
@dry_run_option
@option("--into", help="The desk storm that the files belong to.")
@flag("--new", help="The files belong to no storm on the desk.")
@reading_options
def import_files(files: Sequence[Path], dry_run: bool, into: str | None, new: bool, options: ReadOptions) -> None:
    """Keep files' storms on the desk."""
    with progress_bars() as progress:
        plan = forecasting.api.tracks.import_files(
            files, options=options, dry_run=dry_run, into=into, new=new, progress=progress
        )
    report_plan(plan)
    if dry_run:
        note("This was a dry run: nothing was saved.")
