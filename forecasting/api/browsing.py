"""Forecasts of one storm from start after start, and what explains each. The dashboard runs no model but by these.

They give the package's own objects, which the charts need, where the other public functions give tables.
Winds are in 1-minute knots.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.forecasts.drivers import drivers_kt
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.similar import similar_storms
from forecasting.forecasts.starts import Starts, starts
from forecasting.guidance.runs import MAX_AGE, latest_runs
from forecasting.methods import hlnet
from forecasting.model_files.model import shipped
from forecasting.own_forecast.forecast import OwnForecast, check, own_forecast
from forecasting.own_forecast.judgement import Judgement
from forecasting.own_forecast.track import on_own_track
from forecasting.predictors.inputs import SUBTASKS
from forecasting.threats.assessment import Threats, assess
from forecasting.tracks.tables import ENVIRONMENT, GUIDANCE, Tracks
from forecasting.verification.cases import outcomes

Span = tuple[pd.Timestamp, pd.Timestamp]


@dataclass(frozen=True)
class Recipe:
    """Which forecast to make. The default is the largest cascade that the evidence supports."""

    method: str | None = None
    subtask: int = SUBTASKS[-1]
    use_shear: bool = True
    without: tuple[str, ...] = ()
    """The models that are left out."""


@dataclass(frozen=True)
class Trial:
    """What a forecaster is trying out, unsaved. None leaves a value as it is."""

    wind_kt: float | None = None
    shear_kt: float | None = None
    later_shear_kt: float | None = None

    @property
    def has_shear(self) -> bool:
        return self.shear_kt is not None or self.later_shear_kt is not None


def _no_guidance(span: Span | None) -> pd.DataFrame:
    return GUIDANCE.empty()


@dataclass(frozen=True, eq=False)
class StormForecasts:
    """One storm's forecasts, each made when it is first asked for and then kept. A `row` is a place in `times`."""

    observed: pd.DataFrame
    """Its one track, which is empty while the storm has only guidance."""
    factor: float
    """Its 10-minute wind over its 1-minute wind."""
    guidance: Callable[[Span | None], pd.DataFrame] = _no_guidance
    """Gives the runs that began within a span, or all. A season of ensembles is too much to load for one step."""
    environment: pd.DataFrame = field(default_factory=ENVIRONMENT.empty)

    @cached_property
    def timeline(self) -> Starts:
        """Every fix that a forecast can start from, without guidance."""
        return starts(Tracks(self.observed, environment=self.environment), every_fix=True)

    @cached_property
    def times(self) -> list[pd.Timestamp]:
        return list(self.timeline.fixes["time"])

    @cached_property
    def outcome_kt(self) -> np.ndarray:
        """(start, lead) what happened."""
        winds_kt, *_ = outcomes(self.timeline.fixes, self.observed)
        return winds_kt

    @cached_property
    def _starts(self) -> dict[tuple[int | None, tuple[str, ...]], Starts]:
        return {}

    @cached_property
    def _forecasts(self) -> dict[tuple[int | None, Recipe], Forecast]:
        return {}

    def start(self, row: int | None, without: tuple[str, ...] = ()) -> Starts:
        """One start, or for None every start, with the guidance of all models but those in `without`."""
        if (row, without) not in self._starts:
            chosen = self.timeline if row is None else self.timeline.take(row)
            span = None if row is None else (self.times[row] - MAX_AGE, self.times[row])
            self._starts[row, without] = chosen.with_runs(latest_runs(chosen.fixes, self.guidance(span)), without)
        return self._starts[row, without]

    def forecast(self, row: int | None, recipe: Recipe) -> Forecast:
        """The model's forecast from one start, or for None from every start."""
        if (row, recipe) not in self._forecasts:
            start = self.start(row, recipe.without)
            self._forecasts[row, recipe] = predict(start, recipe.method, recipe.subtask, use_shear=recipe.use_shear)
        return self._forecasts[row, recipe]


@lru_cache(32)
def drafted_forecast(storm: StormForecasts, row: int, recipe: Recipe, judgement: Judgement, aid: str) -> OwnForecast:
    """A forecaster's own forecast, under the office's `aid` name. The latest few are kept."""
    return own_forecast(storm.start(row, recipe.without), judgement, storm.factor, aid, recipe.method)


def check_draft(start: Starts, judgement: Judgement, factor: float) -> None:
    """Raise InputError unless a forecast can be made of `judgement`, for a storm with this 10-minute `factor`."""
    check(start, judgement, factor)


def check_draft_track(start: Starts, judgement: Judgement) -> None:
    """Raise InputError unless the track of `judgement` can be followed from this start."""
    on_own_track(start, judgement)


def _tried_start(start: Starts, trial: Trial) -> Starts:
    winds_kt = start.windows.wind_kt.copy()
    winds_kt[0, 0] = trial.wind_kt or winds_kt[0, 0]
    shear = start.shear.tried(trial.shear_kt, trial.later_shear_kt)
    return replace(start, windows=replace(start.windows, wind_kt=winds_kt), shear=shear)


def tried_forecast(start: Starts, trial: Trial, method: str | None) -> Forecast:
    """What `method` would forecast from one start, if the wind and the shear were those of `trial`."""
    return predict(_tried_start(start, trial), method)


def tried_draft(start: Starts, trial: Trial, method: str | None, draft: OwnForecast, factor: float) -> OwnForecast:
    """What would become of `draft`, if the wind and the shear at its start were those of `trial`."""
    return own_forecast(_tried_start(start, trial), draft.judgement, factor, draft.aid, method)


def threats(forecast: Forecast) -> Threats:
    """Landfall and the chances of gales, at the listed places and the office's own, from one start with a position."""
    return assess(forecast)


def driver_changes_kt(forecast: Forecast) -> np.ndarray:
    """(driver, lead) the parts of the change in wind that is forecast from one start."""
    return drivers_kt(forecast)[0]


def similar_past_storms(start: Starts, count: int) -> pd.DataFrame:
    """So many earlier storms that were most like this one at its start, and the winds that they went on to have."""
    return similar_storms(start.windows, 0, count)


def hlnet_levels_kt(start: Starts) -> dict[int, np.ndarray]:
    """The forecast of each of HLNet's levels from one start, by the fixes in its moving average, smoothest first."""
    [batch] = start.batches
    ensemble = shipped("hlnet").ensemble("hlnet", batch.located)
    inputs = ensemble.own_columns(batch.inputs)
    [[changes_kt]] = ensemble.mean(
        batch.season, lambda member, _: (hlnet.levels(member.median, inputs).swapaxes(0, 1),)
    )
    return dict(zip(hlnet.WINDOWS, start.wind_kt[0] + changes_kt, strict=True))


def training_seasons() -> tuple[int, int]:
    """The first and the last season that the default model learnt from."""
    seasons = shipped(methods.DEFAULT).metadata.seasons
    return seasons[0], seasons[-1]
