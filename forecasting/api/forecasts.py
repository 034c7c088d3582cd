"""Forecasts, and the reasons for them, as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from forecasting.api.preparing import Choices, Prepared, prepare
from forecasting.api.tracks import Sources, log, with_final
from forecasting.forecasts import ingredients
from forecasting.forecasts.drivers import DRIVERS, drivers_kt
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.similar import similar_storms
from forecasting.forecasts.starts import Starts
from forecasting.guidance.votes import MEASURED_FAMILIES
from forecasting.model_files.model import Model
from forecasting.predictors.inputs import LEADS_H, SUBTASKS
from forecasting.products.table import export_table
from forecasting.products.units import ExportUnits
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.wording import iso

Subtask = int | Literal["all"] | None


def _vote(aid: Any) -> str:
    if aid.left_out:
        return f"left out: {aid.left_out}"
    assumed = "" if aid.family in MEASURED_FAMILIES else ", assumed"
    return f"weight {aid.weight_24h:.0%} at 24 h and {aid.weight_120h:.0%} at 120 h{assumed}"


def _basis(made: Forecast, row: int) -> str:
    """What the forecast from one start rests on."""
    fix = made.starts.fixes.iloc[row]
    is_named = fix["name"] not in ("", fix["storm"])
    title = f"{fix['storm']} ({fix['name']})" if is_named else fix["storm"]
    evidence = " + ".join(ingredients.in_words(made, row))
    _, cascade = ingredients.cascade(made, row)
    opening = f"{title}: from {iso(fix['time'])}, {made.method[row]} from {evidence}; {cascade}."
    sentences = (opening, ingredients.shear(made, row), ingredients.track(made, row))
    return " ".join(filter(None, sentences))


def _notes(made: Forecast) -> Iterator[str]:
    aids = ingredients.aids(made)
    aids_of = dict(list(aids.groupby("storm"))) if len(aids) else {}
    for row, storm in enumerate(made.starts.fixes["storm"]):
        yield _basis(made, row)
        if storm in aids_of:
            for aid in aids_of[storm].itertuples():
                yield f"  {aid.aid} ({aid.kind}, {aid.age_h:g} h old): {_vote(aid)}."


def _subtasks(subtask: Subtask) -> Sequence[int]:
    return SUBTASKS if subtask == "all" else (subtask or SUBTASKS[-1],)


def by_subtask(prepared: Prepared, subtask: Subtask, *, noted: bool = True) -> list[Forecast]:
    """One forecast, or one for each subtask. Unless told not to, it logs what the last is made of."""
    made = [predict(prepared.starts, prepared.method, each, prepared.model) for each in _subtasks(subtask)]
    if isinstance(subtask, int) and not (made[0].subtask == subtask).any():
        most_fixes = prepared.starts.windows.depth.max()
        raise InputError(f"Subtask {subtask} needs {subtask} consecutive 6-hourly fixes; there are {most_fixes}.")
    if noted:
        for note in _notes(made[-1]):
            log.info("%s", note)
    return made


def tabulate(made: Sequence[Forecast], subtask: Subtask, units: ExportUnits) -> pd.DataFrame:
    """With a subtask, only the starts that support it."""
    tables = [export_table(each, units) for each in made]
    if subtask is None:
        return tables[0]
    supported = [table[table["subtask"] == each] for table, each in zip(tables, _subtasks(subtask), strict=True)]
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
    """Forecast each storm's wind to 120 h, from as many fixes as it has, its shear and its guidance. Stores nothing.

    `help(forecasting)` describes the other parameters.

    Args:
        subtask: How many 6-hourly fixes to use: 1, 2, 3, 5, 7, or "all" for a forecast from each. Starts that have too
            few are left out. The default is the most that each start has.

    Returns:
        A row for each start and 6-hourly lead. `wind_kt` is the median, and `q10` to `q90` is the 80% band. `p_ri` is
        the chance of a rise of 30 kt in 24 h, and `p_dissipated` the chance that the system has gone. docs/commands.md
        lists every column.

    Source:
        The cascade is the co-evolutionary multi-task learning of Chandra, Ong and Goh. See docs/method.md.

    Example:
        >>> table = forecasting.forecast(storm="Winston", at="2016-02-18T06:00Z")
        >>> table["lead_h"].tolist()
        [6, 12, 18, ..., 120]
        >>> km_h = forecasting.ExportUnits("km/h", ten_minute=True)
        >>> forecasting.forecast(fixes, units=km_h).filter(like="wind").columns.tolist()
        ['wind_kmh_10min', 'wind_kt', 'present_wind_kt', 'present_wind_kmh_10min']
    """
    prepared = prepare(
        sources,
        storm=storm,
        at=at,
        every_fix=every_fix,
        method=method,
        model=model,
        agency=agency,
        options=with_final(options, final),
        choices=Choices(without, shear_kt, later_shear_kt),
    )
    made = by_subtask(prepared, subtask, noted=not every_fix)
    return tabulate(made, subtask, units or ExportUnits())


@dataclass(frozen=True)
class Explanation:
    drivers: pd.DataFrame
    """Knots of change by lead, from each group of predictors and each module."""
    aids: pd.DataFrame
    """Each loaded aid's age and weight, or why it is left out."""
    similar: pd.DataFrame
    """The past storms that were most like each one."""


def _tenths(values: np.ndarray) -> np.ndarray:
    return values.round(1) + 0  # Adding zero turns -0.0 into 0.0.


def _drivers(made: Forecast) -> pd.DataFrame:
    parts_kt = drivers_kt(made).swapaxes(1, 2).reshape(-1, len(DRIVERS))
    drivers = pd.DataFrame(
        {
            "storm": made.starts.fixes["storm"].repeat(len(LEADS_H)).array,
            "lead_h": np.tile(LEADS_H, len(made.starts)),
            "change_kt": _tenths(parts_kt.sum(axis=1)),
        }
    )
    drivers[[f"{name}_kt" for name in DRIVERS]] = _tenths(parts_kt)
    return drivers


def _similar(found: Starts) -> pd.DataFrame:
    by_storm = {storm: similar_storms(found.windows, row) for row, storm in enumerate(found.fixes["storm"])}
    return pd.concat(by_storm, names=["like"]).reset_index("like").reset_index(drop=True)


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
    """Say why each storm's forecast is as it is. Stores nothing.

    `help(forecasting)` describes the parameters.

    Returns:
        Three tables. `drivers` divides the change at each lead, in knots, among its causes. `aids` gives each aid's age
        in hours and its weight, or why it is left out. `similar` lists the most similar past storms.

    Example:
        >>> drivers = forecasting.explain(storm="Tessa").drivers.set_index("lead_h")
        >>> print(drivers.loc[24, "change_kt"] > 0)
        True
    """
    prepared = prepare(
        sources,
        storm=storm,
        at=at,
        method=method,
        model=model,
        agency=agency,
        options=with_final(options, final),
        choices=Choices(without, shear_kt, later_shear_kt),
    )
    made = prepared.predict()
    return Explanation(_drivers(made), ingredients.aids(made), _similar(made.starts))
