"""The commands that show tracks and add them to the desk."""

from pathlib import Path
from typing import Annotated

import typer

import forecasting.api.tracks
from forecasting.api.tracks import SavePlan
from forecasting.cli.options import Agency, Files, Storm, author, with_reading_options
from forecasting.cli.output import NOTES_SHOWN, Format, FormatOption, note, print_table, progress_bars
from forecasting.reading.options import ReadOptions
from forecasting.support.wording import count, iso
from forecasting.tracks.tables import RADII, SHEAR

_TRACK_COLUMNS = ["storm", "name", "time", "lat", "lon", "wind_kt", "kind", "aid", "base_time", "agency", "atcf_id"]
_TRACK_COLUMNS += ["given_wind", "given_unit", "given_minutes"]
_SHOWN_IF_GIVEN = (["member"], list(SHEAR), list(RADII))


@with_reading_options
def tracks(
    files: Files = None,
    storm: Storm = None,
    agency: Agency = None,
    form: FormatOption = Format.table,
    *,
    options: ReadOptions,
) -> None:
    """Print the fixes and guidance, in 1-minute knots and as they were given."""
    table = forecasting.api.tracks.read_tracks(files or None, storm=storm, agency=agency, options=options)
    columns = list(_TRACK_COLUMNS)
    for group in _SHOWN_IF_GIVEN:
        if table[group].notna().any(axis=None):
            columns += group
    print_table(table[columns], form)


def storms(
    live: Annotated[bool, typer.Option("--live", help="The board: each live storm in brief, by urgency.")] = False,
    form: FormatOption = Format.table,
) -> None:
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


@with_reading_options
def import_files(
    files: Annotated[list[Path], typer.Argument(help="Track files or folders.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and save nothing.")] = False,
    into: Annotated[str | None, typer.Option(help="The desk storm that the files belong to.")] = None,
    new: Annotated[bool, typer.Option("--new", help="The files belong to no storm on the desk.")] = False,
    *,
    options: ReadOptions,
) -> None:
    """Keep files' storms on the desk."""
    with progress_bars() as progress:
        plan = forecasting.api.tracks.import_files(
            files, options=options, author=author(), dry_run=dry_run, into=into, new=new, progress=progress
        )
    report_plan(plan)
    if dry_run:
        note("This was a dry run: nothing was saved.")
