"""Forecasts, and the reasons for them, as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from forecasting.api.stores import Sources, load_tracks, log, with_final
from forecasting.forecasts import ingredients
from forecasting.forecasts.drivers import DRIVERS, drivers_kt
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.similar import similar_storms
from forecasting.forecasts.starts import Starts, starts
from forecasting.guidance.runs import MAX_AGE
from forecasting.guidance.votes import MEASURED_FAMILIES
from forecasting.model_files.model import Model, load_model
from forecasting.predictors.inputs import LEADS_H, SUBTASKS
from forecasting.products.table import export_table
from forecasting.products.units import ExportUnits
from forecasting.reading.formats.base import ReadOptions
from forecasting.reading.formats.times import utc
from forecasting.support.errors import InputError
from forecasting.support.wording import iso
from forecasting.tracks.tables import Tracks
from forecasting.tracks.units import MAX_SHEAR_KT

Subtask = int | Literal["all"] | None


@dataclass(frozen=True)
class Choices:
    """What a forecaster can vary in a forecast without saving anything."""

    without: Sequence[str] = ()
    """Aids, or their families, to leave out."""
    shear_kt: float | None = None
    """In place of the present shear."""
    later_shear_kt: float | None = None
    """What the shear is to reach in a day, and then keep."""
    follow_tracks: bool = True

    def __post_init__(self) -> None:
        for shear_kt in (self.shear_kt, self.later_shear_kt):
            if shear_kt is not None and not 0 <= shear_kt <= MAX_SHEAR_KT:
                raise InputError(f"Shear must be from 0 to {MAX_SHEAR_KT} kt, not {shear_kt}.")


def opened(model: Model | str | Path | None) -> Model | None:
    return load_model(model) if isinstance(model, str | Path) else model


def tracks_for(
    sources: Sources | None,
    storm: str | None,
    at: str | datetime | None,
    every_fix: bool,
    agency: str | None,
    options: ReadOptions | None,
) -> Tracks:
    """With only as much of the desk's guidance as these starts can use."""
    time, runs_within = None if at is None else utc(at), None if every_fix else MAX_AGE
    return load_tracks(sources, storm=storm, agency=agency, options=options, at=time, runs_within=runs_within)


def find_starts(tracks: Tracks, at: str | datetime | None, every_fix: bool, choices: Choices | None = None) -> Starts:
    if at is not None and every_fix:
        raise InputError("Choose either one start time or every fix.")
    choices, time = choices or Choices(), None if at is None else utc(at)
    without = [choices.without] if isinstance(choices.without, str) else choices.without
    found = starts(tracks, time, every_fix=every_fix, follow_tracks=choices.follow_tracks, without=without)
    for word in without:
        if not found.runs.called([word]).any():
            loaded = ", ".join(sorted(set(found.runs.name))[:40]) or "none"
            raise InputError(f"There is no aid {word!r} to leave out. The aids loaded are: {loaded}.")
    if choices.shear_kt is None and choices.later_shear_kt is None:
        return found
    return replace(found, shear=found.shear.tried(choices.shear_kt, choices.later_shear_kt))


def _vote(aid: Any) -> str:
    if aid.left_out:
        return f"left out: {aid.left_out}"
    assumed = "" if aid.family in MEASURED_FAMILIES else ", assumed"
    return f"weight {aid.weight_24h:.0%} at 24 h and {aid.weight_120h:.0%} at 120 h{assumed}"


def _notes(made: Forecast) -> Iterator[str]:
    aids, fixes = ingredients.aids(made), made.starts.fixes
    for row, (storm, name, time) in enumerate(zip(fixes["storm"], fixes["name"], fixes["time"], strict=True)):
        title = f"{storm} ({name})" if name and name != storm else storm
        basis = f"{made.method[row]} from {' + '.join(ingredients.in_words(made, row))}; {ingredients.cascade(made, row)[1]}"
        sentences = f"{title}: from {iso(time)}, {basis}.", ingredients.shear(made, row), ingredients.track(made, row)
        yield " ".join(filter(None, sentences))
        for aid in aids[aids["storm"] == storm].itertuples() if len(aids) else ():
            yield f"  {aid.aid} ({aid.kind}, {aid.age_h:g} h old): {_vote(aid)}."


def from_starts(
    found: Starts, method: str | None, subtask: Subtask, model: Model | None, *, noted: bool = True
) -> list[Forecast]:
    """One forecast, or one for each subtask. Unless told not to, it logs what the last is made of."""
    subtasks = SUBTASKS if subtask == "all" else (subtask or SUBTASKS[-1],)
    made = [predict(found, method, each, model) for each in subtasks]
    if isinstance(subtask, int) and not (made[0].subtask == subtask).any():
        raise InputError(
            f"Subtask {subtask} needs {subtask} consecutive 6-hourly fixes; there are {found.windows.depth.max()}."
        )
    for note in _notes(made[-1]) if noted else ():
        log.info("%s", note)
    return made


def tabulate(made: Sequence[Forecast], subtask: Subtask, units: ExportUnits) -> pd.DataFrame:
    """With a subtask, only the starts that support it."""
    tables = [export_table(each, units) for each in made]
    if subtask is None:
        return tables[0]
    subtasks = SUBTASKS if subtask == "all" else (subtask,)
    supported = [table[table["subtask"] == each] for table, each in zip(tables, subtasks, strict=True)]
    return pd.concat(supported).sort_values(["storm", "base_time", "subtask"], kind="stable", ignore_index=True)


def forecast(
    sources: Sources | None = None,
    *,
    storm: str | None = None,
    at: str | datetime | None = None,
    every_fix: bool = False,
    subtask: Subtask = None,
    method: str | None = None,
    model: Model | str | Path | None = None,
    final: bool = False,
    agency: str | None = None,
    options: ReadOptions | None = None,
    without: Sequence[str] = (),
    shear_kt: float | None = None,
    later_shear_kt: float | None = None,
    units: ExportUnits | None = None,
) -> pd.DataFrame:
    """Forecast each storm from its latest fix, with the largest cascade that its evidence supports. Stores nothing.

    `without`, `shear_kt` and `later_shear_kt` are the fields of `Choices`. Winds are in 1-minute knots, unless
    `units` choose others; a column whose name ends in `_kt` is always so.

    >>> len(forecast(storm="Winston", at="2016-02-18T06:00Z", units=ExportUnits("km/h"))["wind_kmh_1min"])
    20
    """
    tracks = tracks_for(sources, storm, at, every_fix, agency, with_final(options, final))
    found = find_starts(tracks, at, every_fix, Choices(without, shear_kt, later_shear_kt))
    made = from_starts(found, method, subtask, opened(model), noted=not every_fix)
    return tabulate(made, subtask, units or ExportUnits())


@dataclass(frozen=True)
class Explanation:
    drivers: pd.DataFrame
    """Knots of change by lead, from each group of predictors and each module."""
    aids: pd.DataFrame
    """Each loaded aid's age and weight, or why it is left out."""
    similar: pd.DataFrame


def explain(
    sources: Sources | None = None,
    *,
    storm: str | None = None,
    at: str | datetime | None = None,
    method: str | None = None,
    model: Model | str | Path | None = None,
    final: bool = False,
    agency: str | None = None,
    options: ReadOptions | None = None,
    without: Sequence[str] = (),
    shear_kt: float | None = None,
    later_shear_kt: float | None = None,
) -> Explanation:
    """What drives each storm's forecast, what each aid counts for, and the most similar past storms."""
    tracks = tracks_for(sources, storm, at, False, agency, with_final(options, final))
    found = find_starts(tracks, at, False, Choices(without, shear_kt, later_shear_kt))
    made = predict(found, method, model=opened(model))
    parts_kt = drivers_kt(made).swapaxes(1, 2).reshape(-1, len(DRIVERS))
    drivers = pd.DataFrame(
        {
            "storm": found.fixes["storm"].repeat(len(LEADS_H)).array,
            "lead_h": np.tile(LEADS_H, len(found)),
            "change_kt": parts_kt.sum(axis=1).round(1) + 0,
        }
    )
    drivers[[f"{name}_kt" for name in DRIVERS]] = parts_kt.round(1) + 0
    similar = {storm: similar_storms(found.windows, row) for row, storm in enumerate(found.fixes["storm"])}
    return Explanation(
        drivers, ingredients.aids(made), pd.concat(similar, names=["like"]).reset_index(0).reset_index(drop=True)
    )
