"""The options of `cyclocast forecast` that make it the forecaster's own.

Each function imports what it calls, so that a plain forecast does not wait for it.
"""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from forecasting.api.preparing import Forecast, Prepared
from forecasting.cli.options import author
from forecasting.cli.output import note
from forecasting.support.errors import InputError

if TYPE_CHECKING:
    from forecasting.api.own_forecast import Edits


_LEAD_AND_VALUE = re.compile(r"\s*\+?(?P<lead_h>\d{1,4})\s*h?\s*=(?P<value>.*)")
_BETWEEN_LAT_AND_LON = re.compile(r"\s*[,;/]\s*|\s+")


def _option(explanation: str, *names: str) -> Any:
    return typer.Option(*names, help=explanation, rich_help_panel="My forecast")


Winds = Annotated[
    list[str] | None, _option("Your wind at a lead, such as 24=95, in --unit and --ten-minute; repeat it for several.")
]
Positions = Annotated[list[str] | None, _option("Your position at a lead, such as 48=17.5S,178.2W; repeat it too.")]
Track = Annotated[str | None, _option("A loaded aid whose track to follow, or `extrapolated`.")]
StartFrom = Annotated[
    str | None, _option("Begin with an aid's winds, or with `model`, `cascade`, `issued` or the last start's `draft`.")
]
Draft = Annotated[bool, _option("Use the desk's draft from this start, and save your changes to it.", "--draft")]
Discard = Annotated[bool, _option("Discard the desk's draft from this start.", "--discard-draft")]
AidName = Annotated[str | None, _option("The office's name in a-decks, of four characters. The desk remembers it.")]


def _by_lead(texts: list[str] | None, example: str) -> dict[int, str]:
    found: dict[int, str] = {}
    for text in texts or ():
        if not (match := _LEAD_AND_VALUE.fullmatch(text)):
            raise InputError(f"{text!r} does not give a lead and a value. Write it as {example}.")
        if found.setdefault(int(match["lead_h"]), match["value"]) != match["value"]:
            raise InputError(f"Two values are given for {match['lead_h']} h. Leave one out.")
    return found


def edits(
    winds: list[str] | None, track: str | None, positions: list[str] | None, start_from: str | None, draft: bool
) -> "Edits | None":
    """None if the forecast is the model's."""
    if not any((winds, track, positions, start_from, draft)):
        return None
    from forecasting.api.own_forecast import Edits

    typed = _by_lead(positions, "48=17.5S,178.2W")
    pairs = {lead_h: _BETWEEN_LAT_AND_LON.split(text.strip()) for lead_h, text in typed.items()}
    return Edits(_by_lead(winds, "24=95"), track, pairs, start_from, draft)


def check(*, is_one_start: bool, own_track: bool) -> None:
    if not is_one_start:
        raise InputError("Your own forecast starts from one fix. Leave out --archive, --every-fix and --subtask.")
    if own_track:
        raise InputError("In your own forecast, give --track extrapolated in place of --own-track.")


def forecast(prepared: Prepared, wanted: "Edits", *, issue: bool) -> Forecast:
    from forecasting.api import issuing, own_forecast

    made = own_forecast.edited(prepared, wanted, author())
    if issue:
        [issued] = issuing.issue_made([made], prepared, author())
        note(str(issued))
    return made


def name_office(name: str | None, *, is_needed: bool) -> None:
    if name is None and not is_needed:
        return
    from forecasting.api.own_forecast import aid_name

    if not aid_name(name):
        raise InputError("The office has no aid name yet. Give it once, in four characters, such as --aid-name VMGD.")


def discard(storm: str | None, at: str | None, *, is_alone: bool) -> None:
    from forecasting.api.own_forecast import discard_draft
    from forecasting.cli.desk import report

    if storm is None or not is_alone:
        raise InputError("--discard-draft takes --storm, and perhaps --at, but no forecast.")
    report(discard_draft(storm, at=at, author=author()))
