"""The options of `cyclocast forecast` that make it the forecaster's own.

Each function imports what it calls, so that a plain forecast does not wait for it.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from forecasting.api.preparing import Forecast, Prepared
from forecasting.cli.declaring import option
from forecasting.cli.output import note
from forecasting.support.errors import InputError
from forecasting.support.user import LOGIN_NAME

if TYPE_CHECKING:
    from forecasting.api.own_forecast import Edits


_LEAD_AND_VALUE = re.compile(r"\s*\+?(?P<lead_h>\d{1,4})\s*h?\s*=(?P<value>.*)")
_BETWEEN_LAT_AND_LON = re.compile(r"\s*[,;/]\s*|\s+")


_option = partial(option, section="My forecast")
wind_option = _option(
    "--wind",
    multiple=True,
    help="Your wind at a lead, such as 24=95, in --unit and --ten-minute; repeat it for several.",
)
track_option = _option("--track", help="A loaded aid whose track to follow, or `extrapolated`.")
position_option = _option(
    "--position", multiple=True, help="Your position at a lead, such as 48=17.5S,178.2W; repeat it too."
)
start_from_option = _option(
    "--start-from", help="Begin with an aid's winds, or with `model`, `cascade`, `issued` or the last start's `draft`."
)
draft_option = _option(
    "--draft", is_flag=True, help="Use the desk's draft from this start, and save your changes to it."
)
discard_option = _option("--discard-draft", is_flag=True, help="Discard the desk's draft from this start.")
aid_name_option = _option("--aid-name", help="The office's name in a-decks, of four characters. The desk remembers it.")


def _by_lead(texts: Sequence[str], example: str) -> dict[int, str]:
    found: dict[int, str] = {}
    for text in texts:
        if not (match := _LEAD_AND_VALUE.fullmatch(text)):
            raise InputError(f"{text!r} does not give a lead and a value. Write it as {example}.")
        if found.setdefault(int(match["lead_h"]), match["value"]) != match["value"]:
            raise InputError(f"Two values are given for {match['lead_h']} h. Leave one out.")
    return found


def edits(
    winds: Sequence[str], track: str | None, positions: Sequence[str], start_from: str | None, draft: bool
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

    made = own_forecast.edited(prepared, wanted, LOGIN_NAME)
    if issue:
        [issued] = issuing.issue_made([made], prepared, LOGIN_NAME)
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
    report(discard_draft(storm, at=at))
