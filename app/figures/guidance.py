"""Guidance on the wind chart: a few leading aids in colour, the others in grey, and members as a faint plume."""

from collections.abc import Iterator

import numpy as np

from forecasting.guidance.aids import AidKind
from forecasting.guidance.runs import Runs, member_winds

from ..colours import GUIDANCE_COLOURS, OBSERVED, faded
from ..display import Display
from ..snapshots.case import Case
from .base import Trace, bundle, line

NAMED_AIDS = len(GUIDANCE_COLOURS)
MOST_MEMBERS = 51
_TWELVE_HOURLY = slice(None, None, 2)


def _name(runs: Runs, run: int) -> str:
    return runs.name[run] + (f" ({runs.age_h[run]:.0f} h old)" if runs.age_h[run] else "")


def _ranked(case: Case) -> list[int]:
    """The runs that forecast a wind, with those that count for most first."""
    runs, votes = case.start.runs, case.start.votes
    keys = runs.name.astype(str), -votes.weight, votes.is_global, ~runs.are(AidKind.OFFICIAL), votes.weight == 0
    is_drawn = np.isfinite(runs.wind_kt).any(axis=1) & ~runs.are(AidKind.CHANCE, AidKind.TRACK)
    return [run for run in np.lexsort(keys).tolist() if is_drawn[run]]


def _plume(case: Case, run: int, display: Display) -> Trace:
    names, winds_kt = member_winds(case.start.runs, run)
    hours, winds = case.hours[_TWELVE_HOURLY], display.wind(winds_kt[:MOST_MEMBERS, _TWELVE_HOURLY])
    return bundle("Members", names[:MOST_MEMBERS], hours, winds, faded(OBSERVED, 0.2), 0.6)


def traces(case: Case, display: Display) -> Iterator[Trace]:
    """From the quietest up. Only the leading ensemble has a plume, and the others show as their means."""
    runs, weight, ranked = case.start.runs, case.start.votes.weight, _ranked(case)
    named = [run for run in ranked[:NAMED_AIDS] if weight[run]]
    if ensembles := [run for run in ranked if runs.members[run] and weight[run]]:
        yield _plume(case, ensembles[0], display)
    if others := ranked[len(named) :]:
        names, winds = [_name(runs, run) for run in others], display.wind(runs.wind_kt[others])
        yield bundle("Other aids", names, case.hours, winds, faded(OBSERVED, 0.42), 0.9)
    for run, colour in reversed(list(zip(named, GUIDANCE_COLOURS, strict=False))):
        yield line(_name(runs, run), case.hours, display.wind(runs.wind_kt[run]), colour, 1.8, "dash")
