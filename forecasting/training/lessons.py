"""The cases that each module learns from, made from an office's tracks, shear and guidance."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting.bands.outlook import Outlook
from forecasting.corrections import guidance, shear
from forecasting.corrections.form import KNOTS_H, Terms
from forecasting.forecasts.predict import from_fixes
from forecasting.forecasts.starts import Starts, starts
from forecasting.guidance.aids import AidKind
from forecasting.guidance.runs import Runs, latest_runs
from forecasting.guidance.votes import Votes
from forecasting.model_files.model import Model, default_method
from forecasting.predictors import windows
from forecasting.predictors.inputs import LEADS_H
from forecasting.predictors.shear import Shear, known_shear
from forecasting.support import array_records
from forecasting.support.errors import InputError
from forecasting.tracks.tables import Tracks
from forecasting.training import realtime
from forecasting.training.modules import Lesson
from forecasting.training.scoring import Penalty

LEAST_STORMS = 20
RUN_AGES_H = (0, 6, 12)
NORTHERN_WEIGHT = 0.3
ESTIMATE_ERROR_KT = 2.5
"""Two reanalyses of one storm's shear differ by 3.5 kt, so each is about 2.5 kt out."""
FORECAST_ERROR_KT = np.interp(LEADS_H, (0, 24, 72, 120), (3, 4, 6.5, 8.5))
"""Assumed: a global model's error in the shear along a storm's path."""
UNFINISHED = pd.Timedelta(days=2)
"""A real-time track that ends this near to the end of the data may have gone on."""


def _outcomes(fixes: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """`Lesson.observed_kt` and `Lesson.ended` at each fix."""
    ends = fixes.groupby("storm")["time"].transform("last")
    unfinished = (~fixes["final"] & (ends > fixes["time"].max() - UNFINISHED)).to_numpy()[:, None]
    ended = windows.ended(fixes)
    return windows.future(fixes, "wind_kt")[0], np.where(ended & unfinished, np.nan, ended)


def _check_enough(storms: np.ndarray, what: str) -> None:
    if (number := len(set(storms))) < LEAST_STORMS:
        raise InputError(f"The module needs {what} on at least {LEAST_STORMS} storms, and these files have {number}.")


def _synoptic_starts(tracks: Tracks) -> Starts:
    return starts(Tracks(windows.usable(tracks.fixes)), every_fix=True)


def _cascade(found: Starts, model: Model | None) -> Outlook:
    """The distribution that a module learns to correct."""
    return from_fixes(found, default_method(model), model=model)


def noisy(true: Shear, rng: np.random.Generator) -> Shear:
    """Shear as it would have been estimated and forecast on the day."""
    along_kt, across_kt = ESTIMATE_ERROR_KT * rng.standard_normal((2, len(true.present_kt)))
    present_kt = np.abs(true.present_kt + along_kt)
    from_deg = true.from_deg + np.degrees(np.arctan2(across_kt, np.maximum(present_kt, 1)))
    recent_kt = np.abs(true.recent_kt + 0.7 * along_kt + 0.4 * ESTIMATE_ERROR_KT * rng.standard_normal(len(along_kt)))
    ahead_kt = np.abs(true.ahead_kt + FORECAST_ERROR_KT * realtime.red_noise(true.ahead_kt.shape, 0.85, rng))
    return Shear(present_kt, from_deg, recent_kt, ahead_kt)


def shear_with_hindsight(fixes: pd.DataFrame, environment: pd.DataFrame) -> Shear:
    """At each usable fix, with what was later observed standing for a forecast. For training and scoring only."""
    observed = environment[environment["base_time"].isna()].drop_duplicates(["storm", "time"], keep="last")
    [ahead_kt] = windows.future(fixes.merge(observed[["storm", "time", "shear_kt"]], how="left"), "shear_kt")
    unbroken = np.logical_and.accumulate(np.isfinite(ahead_kt), axis=1)
    return replace(known_shear(fixes, observed), ahead_kt=np.where(unbroken, ahead_kt, np.nan))


def _in_part(whole: Shear, rng: np.random.Generator) -> Shear:
    """Forecasters often have no direction, no earlier values, or no forecast."""
    draws = rng.random((3, len(whole.present_kt)))
    no_direction, no_history, no_forecast = draws[0] < 0.3, draws[1] < 0.3, draws[2] < 0.5
    return Shear(
        whole.present_kt,
        np.where(no_direction, np.nan, whole.from_deg),
        np.where(no_history, whole.present_kt, whole.recent_kt),
        np.where(no_forecast[:, None], np.nan, whole.ahead_kt),
    )


def _roughened(found: Starts, next_kt: np.ndarray, rng: np.random.Generator) -> Starts:
    """Final tracks as they might have been on the day. Real-time ones are so already."""
    if not found.fixes["final"].all():
        return found
    windows = realtime.estimated(found.windows, next_kt, rng)
    return replace(found, fixes=found.fixes.assign(final=False), windows=windows)


def _shear_controls(evidence: shear.ShearEvidence) -> Terms:
    """Terms for merely having shear, for having a forecast of it, and for being in the north."""
    has_forecast = np.isfinite(evidence.shear.ahead_kt)
    everywhere = np.ones(has_forecast.shape)
    controls = {
        f"{name}{by}": applies * modifier
        for name, applies in (("control", everywhere), ("control with a forecast", has_forecast))
        for by, modifier in evidence.modifiers.items()
    }
    return controls | {"control in the north": everywhere * ~evidence.southern[:, None]}


_SHEAR_PENALTY = Penalty(60, 300)


def shear_lesson(tracks: Tracks, model: Model | None, rng: np.random.Generator) -> Lesson:
    """Only fixes that have shear. Having it hints that the storm will last, and the controls take that up."""
    found = _synoptic_starts(tracks)
    true = shear_with_hindsight(found.fixes, tracks.environment)
    observed_kt, ended = _outcomes(found.fixes)
    rows = np.flatnonzero(np.isfinite(true.present_kt))
    _check_enough(found.fixes["storm"].to_numpy()[rows], "shear")
    copies = [found, _roughened(found, observed_kt[:, 0], rng)]
    each = np.tile(rows, len(copies))
    evidence = shear.ShearEvidence(
        array_records.concatenate([_cascade(copy, model).take(rows) for copy in copies]),
        np.concatenate([copy.wind_kt[rows] for copy in copies]),
        _in_part(noisy(true.take(each), rng), rng),
        ~(found.windows.lat[each, 0] > 0),
    )
    # The stand-in for a forecast of shear ends with the storm. Where it ends, the outcome must not be seen.
    reaches = np.isfinite(evidence.shear.ahead_kt)
    cut_short = reaches[:, :1] & ~reaches
    return Lesson(
        evidence=evidence,
        observed_kt=np.where(cut_short, np.nan, observed_kt[each]),
        ended=np.where(reaches[:, :1], np.nan, ended[each]),
        weight=np.where(evidence.southern, 1, NORTHERN_WEIGHT) / len(copies),
        storm=found.fixes["storm"].to_numpy()[each],
        period=shear.period(found.windows.time[each]),
        shift_penalty=_SHEAR_PENALTY,
        band_penalty=_SHEAR_PENALTY,
        ending_penalty=_SHEAR_PENALTY,
        rapid_penalty=_SHEAR_PENALTY,
        controls=_shear_controls(evidence),
        hidden_units=True,
    )


def _shrinking(*at_knots: float) -> np.ndarray:
    assert len(at_knots) == len(KNOTS_H)
    return np.array(at_knots, float)


# Beyond a day the data cannot improve much on skilled guidance, and can easily spoil it. So it is left ever more alone.
_TOWARDS_THE_RUN = _shrinking(10, 10, 100, 2200, 1e5, 1e9)
_GUIDANCE_PENALTY = Penalty(
    _TOWARDS_THE_RUN,
    by_term={name: _shrinking(20_000, 3000, 800, 400, 30, 30) for name in ("global, stronger", "global, weaker")}
    | {"skilled bias": _shrinking(10, 10, 50, 300, 1e5, 1e9)},
    positive=(
        "cascade at first",
        "cascade in the tropics",
        "global beside skilled",
        "global, stronger",
        "global, weaker",
        "skilled offset",
    ),
)


_UNSEEN_WIDENING = {"skilled": 1.1, "global": 1.15}
"""A hundred storms show less than the whole range of errors: without this, cross-validated 80% bands hold about 76%."""


@dataclass(frozen=True)
class _GuidedCases:
    """The starts that one choice of runs guides, and the runs that vote at them."""

    rows: np.ndarray
    """Among all the starts."""
    weight: np.ndarray
    prior: Outlook
    runs: Runs
    """Their `start` is a place in `rows`."""
    votes: Votes


def _guided_cases(guided: Starts, weight: float, model: Model | None) -> _GuidedCases:
    rows = np.flatnonzero(guided.is_guided)
    is_voting = guided.votes.weight > 0
    runs = guided.runs.take(is_voting)
    return _GuidedCases(
        rows=rows,
        weight=np.full(len(rows), weight),
        prior=_cascade(guided, model).take(rows),
        runs=replace(runs, start=np.searchsorted(rows, runs.start)),
        votes=array_records.take(guided.votes, is_voting),
    )


def _choices_of_runs(fixes: pd.DataFrame, all_guidance: pd.DataFrame) -> Iterator[tuple[Runs, float]]:
    """At each age: both classes of aid, the skilled alone and the global alone, each with its cases' weight."""
    for age_h in RUN_AGES_H:
        runs = latest_runs(fixes, all_guidance, age_h)
        is_global = runs.are(AidKind.GLOBAL)
        yield runs, 0.5 / len(RUN_AGES_H)
        yield runs.take(~is_global), 0.5 / len(RUN_AGES_H)
        yield runs.take(is_global), 1 / len(RUN_AGES_H)


def _renumbered_runs(parts: list[_GuidedCases]) -> Runs:
    """The runs of all the parts, with `start` counting through the parts' cases end to end."""
    cases_before = np.cumsum([0] + [len(part.rows) for part in parts[:-1]])
    runs = [
        replace(part.runs, start=part.runs.start + before) for part, before in zip(parts, cases_before, strict=True)
    ]
    return array_records.concatenate(runs)


def guidance_lesson(tracks: Tracks, model: Model | None) -> Lesson:
    """Each fix with runs of each age, and with each class of aid alone and with both."""
    found = _synoptic_starts(tracks)
    observed_kt, ended = _outcomes(found.fixes)
    choices = _choices_of_runs(found.fixes, tracks.guidance)
    parts = [_guided_cases(found.with_runs(runs), weight, model) for runs, weight in choices]
    each = np.concatenate([part.rows for part in parts])
    storms = found.fixes["storm"].to_numpy()[each]
    _check_enough(storms, "guidance")
    evidence = guidance.GuidanceEvidence(
        prior=array_records.concatenate([part.prior for part in parts]),
        wind_kt=found.wind_kt[each],
        lat=found.windows.lat[each, 0],
        runs=_renumbered_runs(parts),
        votes=array_records.concatenate([part.votes for part in parts]),
    )
    return Lesson(
        evidence=evidence,
        observed_kt=observed_kt[each],
        ended=ended[each],
        weight=np.concatenate([part.weight for part in parts]),
        storm=storms,
        period=guidance.period(found.windows.time[each]),
        shift_penalty=_GUIDANCE_PENALTY,
        band_penalty=Penalty(25, 150),
        ending_penalty=Penalty(2, 40),
        rapid_penalty=Penalty(25, 150),
        widening=_UNSEEN_WIDENING,
    )
