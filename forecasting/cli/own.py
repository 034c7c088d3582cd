"""The options of `cyclocast forecast` that make it the forecaster's own."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from forecasting.cli.options import author
from forecasting.cli.output import note
from forecasting.desk.loading import Entry
from forecasting.forecasts.starts import Starts
from forecasting.model_files.model import Model
from forecasting.own_forecast.forecast import OwnForecast
from forecasting.reading.formats.base import ReadOptions
from forecasting.support.errors import InputError
from forecasting.tracks.tables import Tracks

if TYPE_CHECKING:
    from forecasting.api.own import Edits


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
        if not (match := re.fullmatch(r"\s*\+?(\d{1,4})\s*h?\s*=(.*)", text)):
            raise InputError(f"{text!r} does not give a lead and a value. Write it as {example}.")
        if found.setdefault(int(match[1]), match[2]) != match[2]:
            raise InputError(f"Two values are given for {match[1]} h. Leave one out.")
    return found


def edits(
    winds: list[str] | None, track: str | None, positions: list[str] | None, start_from: str | None, draft: bool
) -> "Edits | None":
    """None if the forecast is the model's."""
    if not any((winds, track, positions, start_from, draft)):
        return None
    from forecasting.api.own import Edits

    pairs = {
        lead_h: re.split(r"\s*[,;/]\s*|\s+", text.strip())
        for lead_h, text in _by_lead(positions, "48=17.5S,178.2W").items()
    }
    return Edits(_by_lead(winds, "24=95"), track, pairs, start_from, draft)


def forecast(
    start: Starts,
    tracks: Tracks,
    wanted: "Edits",
    seen: dict[str, Entry],
    method: str | None,
    model: Model | None,
    options: ReadOptions,
    *,
    issue: bool,
) -> OwnForecast:
    from forecasting.api import issuing, own

    made = own.made(start, wanted, seen, method, model, options, author())
    if issue:
        note(str(*issuing.issue_made([made], tracks, seen, author())))
    return made


def name_office(name: str | None, *, is_needed: bool) -> None:
    if name is None and not is_needed:
        return
    from forecasting.api.own import aid_name

    if not aid_name(name):
        raise InputError("The office has no aid name yet. Give it once, in four characters, such as --aid-name VMGD.")


def discard(storm: str | None, at: str | None, *, is_alone: bool) -> None:
    from forecasting.api.own import discard_draft
    from forecasting.cli.desk import report

    if storm is None or not is_alone:
        raise InputError("--discard-draft takes --storm, and perhaps --at, but no forecast.")
    report(discard_draft(storm, at=at, author=author()))
