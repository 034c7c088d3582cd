"""Arguments and options that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from forecasting.cli.declaring import PATH, flag, one_of, option
from forecasting.products.units import ScaleName, Unit
from forecasting.reading.options import ReadOptions

EXPORTS = "Exports"
JUMPS = click.Choice(["keep", "skip", "split"])
LEDGER_NUMBER = click.IntRange(1, 2**62)
"""The number of a change or of an issued forecast. SQLite holds none that is larger."""

files_argument = click.argument(
    "files", nargs=-1, type=PATH, help="Track files or folders, in any format that Cyclocast reads."
)
storm_option = option("--storm", help="A storm's id, ATCF id or name; a season may follow the name.")
at_option = option("--at", help="Start from the latest fix by this time, such as 2016-02-18T06:00Z.")
every_fix_option = flag("--every-fix", help="Start from every fix.")
agency_option = option("--agency", help="Whose fixes to use, where a storm has several agencies'.")
model_option = option("--model", type=PATH, help="A model from `cyclocast train`, in place of the shipped one.")
dry_run_option = flag("--dry-run", help="Say what would change, and save nothing.")

out_unit_option = option(
    "--out-unit", type=one_of(Unit), default="kt", section=EXPORTS, help="The unit of the winds that are written."
)
out_ten_minute_option = flag("--out-ten-minute", section=EXPORTS, help="Write 10-minute winds, not 1-minute.")
scale_option = option(
    "--scale", type=one_of(ScaleName), section=EXPORTS, help="Add this scale's categories and their chances."
)

_reading = functools.partial(option, section="Reading files")
_READING_OPTIONS = (
    _reading("--unit", type=one_of(Unit), help="The unit of a table that names none (otherwise knots)."),
    _reading("--ten-minute", is_flag=True, help="A table's winds are 10-minute means."),
    _reading("--factor", type=float, help="10-minute over 1-minute wind (otherwise 0.88 or 0.92, by agency and area)."),
    _reading("--date-order", type=click.Choice(["dmy", "mdy"]), help="Whether 02/03/2027 is day/month or month/day."),
    _reading("--utc-offset", type=float, help="Hours by which a table's local times are ahead of UTC."),
    _reading("--month", help="YYYY-MM of a warning that gives only the day."),
    _reading("--base-time", help="When the forecast began, in a Fiji track that has lost its header."),
    _reading(
        "--duplicates",
        type=click.Choice(["first", "last"]),
        help="Which line to keep where a table has two winds for one time.",
    ),
    _reading("--implausible", type=click.Choice(["skip"]), help="Leave out a table's winds above 200 kt."),
    _reading("--wind-column", help="The heading of a table's wind column."),
    _reading("--columns", help="The headings of a table that has none, such as time,lat,lon,wind_kt."),
    _reading("--south", is_flag=True, help="A table's unsigned latitudes are southern."),
    _reading("--final", is_flag=True, help="The files are reanalysed best tracks, not real-time estimates."),
    _reading(
        "--jumps",
        type=JUMPS,
        help="Keep a fix that its storm cannot have reached, skip it, or take it for another storm's.",
    ),
    _reading("--name", help="What to call a storm that its table does not name."),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Offer each field of ReadOptions as an option, and pass them to the command as `options`."""

    @functools.wraps(command)
    def with_options(**given: Any) -> None:
        options = ReadOptions(**{field.name: given.pop(field.name) for field in fields(ReadOptions)})
        command(**given, options=options)

    for add_option in reversed(_READING_OPTIONS):
        add_option(with_options)
    return with_options
