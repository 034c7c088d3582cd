"""Options that several commands share."""

import functools
import getpass
import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from forecasting.products.units import ScaleName, Unit
from forecasting.reading.options import ReadOptions

Files = Annotated[
    list[Path] | None,
    typer.Argument(help="Track files or folders, in any format that Cyclocast reads.", show_default=False),
]
Storm = Annotated[str | None, typer.Option(help="A storm's id, ATCF id or name; a season may follow the name.")]
At = Annotated[str | None, typer.Option(help="Start from the latest fix by this time, such as 2016-02-18T06:00Z.")]
Agency = Annotated[str | None, typer.Option(help="Whose fixes to use, where a storm has several agencies'.")]
ModelPath = Annotated[Path | None, typer.Option(help="A model from `cyclocast train`, in place of the shipped one.")]

OutUnit = Annotated[Unit, typer.Option(help="The unit of the winds that are written.", rich_help_panel="Exports")]
OutTenMinute = Annotated[
    bool, typer.Option("--out-ten-minute", help="Write 10-minute winds, not 1-minute.", rich_help_panel="Exports")
]
OutScale = Annotated[
    ScaleName | None,
    typer.Option("--scale", help="Add this scale's categories and their chances.", rich_help_panel="Exports"),
]

_READING_HELP = {
    "unit": "The unit of a table that names none (otherwise knots).",
    "ten_minute": "A table's winds are 10-minute means.",
    "factor": "10-minute over 1-minute wind (otherwise 0.88 or 0.92, by agency and area).",
    "date_order": "Whether 02/03/2027 is day/month or month/day.",
    "utc_offset": "Hours by which a table's local times are ahead of UTC.",
    "month": "YYYY-MM of a warning that gives only the day.",
    "base_time": "When the forecast began, in a Fiji track that has lost its header.",
    "duplicates": "Which line to keep where a table has two winds for one time.",
    "implausible": "Leave out a table's winds above 200 kt.",
    "jumps": "Keep a fix that its storm cannot have reached, skip it, or take it for another storm's.",
    "name": "What to call a storm that its table does not name.",
    "wind_column": "The heading of a table's wind column.",
    "columns": "The headings of a table that has none, such as time,lat,lon,wind_kt.",
    "south": "A table's unsigned latitudes are southern.",
    "final": "The files are reanalysed best tracks, not real-time estimates.",
}


def author() -> str:
    """Who runs the command. A container's user may have no name."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""


def _as_option(field: Field) -> inspect.Parameter:
    flag = "--" + field.name.replace("_", "-")
    option = typer.Option(flag, help=_READING_HELP[field.name], rich_help_panel="Reading files")
    annotation = Annotated[field.type, option]  # type: ignore[name-defined]
    return inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=annotation)


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Offer each field of ReadOptions as an option, and pass them to the command as `options`."""

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        options = ReadOptions(**{name: given.pop(name) for name in _READING_HELP})
        command(**given, options=options)

    added = [_as_option(field) for field in fields(ReadOptions)]
    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "options"]
    wrapper.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return wrapper
