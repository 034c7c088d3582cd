"""One storm at one start time, with all that the Forecast page and the briefing show of it."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.starts import Starts
from forecasting.methods import hlnet
from forecasting.model_files.model import shipped
from forecasting.own_forecast.forecast import OwnForecast, own_forecast
from forecasting.own_forecast.judgement import Judgement
from forecasting.predictors.inputs import LEADS_H

from .display import METHOD_NAMES
from .storm import Recipe, Storm


@dataclass(frozen=True)
class Trial:
    """What a forecaster is trying out, unsaved. None leaves a value as it is."""

    wind_kt: float | None = None
    shear_kt: float | None = None
    later_shear_kt: float | None = None

    @property
    def has_shear(self) -> bool:
        return self.shear_kt is not None or self.later_shear_kt is not None


@lru_cache(32)
def _own_forecast(storm: Storm, row: int, recipe: Recipe, judgement: Judgement, aid: str) -> OwnForecast:
    """Made once for all viewers and reruns, so that its threats are worked out once too."""
    return own_forecast(storm.start(row, recipe.without), judgement, storm.factor, aid, recipe.method)


@dataclass(frozen=True)
class Case:
    storm: Storm
    row: int
    recipe: Recipe = field(default_factory=Recipe)
    judgement: Judgement | None = None
    """The forecaster's draft, while it is shown in place of the model's forecast."""
    aid: str = ""
    """The office's aid name, which the draft goes by."""

    @property
    def time(self) -> pd.Timestamp:
        return self.storm.times[self.row]

    @property
    def start(self) -> Starts:
        return self.storm.start(self.row, self.recipe.without)

    @property
    def fix(self) -> pd.Series:
        return self.start.fixes.iloc[0]

    @property
    def wind_kt(self) -> float:
        return float(self.fix["wind_kt"])

    @property
    def guidance(self) -> Forecast:
        """The model's forecast, whatever the forecaster has drafted."""
        return self.storm.forecast(self.row, self.recipe)

    @property
    def own_forecast(self) -> OwnForecast | None:
        if self.judgement is None:
            return None
        return _own_forecast(self.storm, self.row, self.recipe, self.judgement, self.aid)

    @property
    def forecast(self) -> Forecast:
        """The one that is shown."""
        return self.own_forecast or self.guidance

    @property
    def model_on_track(self) -> Forecast:
        """The model's forecast on the track that is shown."""
        return self.own_forecast.on_track if self.own_forecast else self.guidance

    @property
    def label(self) -> str:
        """Whose forecast is shown."""
        if self.judgement is None:
            return METHOD_NAMES[self.method]
        return f"My forecast ({self.aid})" if self.aid else "My forecast"

    @property
    def method(self) -> str:
        """The one that answered. In a draft, the blank leads follow it."""
        return str(self.forecast.method[0])

    @cached_property
    def hours(self) -> np.ndarray:
        """The start time and the valid times, for a chart."""
        return self.storm.timeline.windows.time[self.row] + np.r_[0, LEADS_H] * np.timedelta64(1, "h")

    def from_now(self, wind_kt: np.ndarray) -> np.ndarray:
        return np.r_[self.wind_kt, wind_kt]

    def median_kt(self, recipe: Recipe | None = None) -> np.ndarray:
        """From now on, by this case's recipe or by another with the same aids."""
        recipe = self.recipe if recipe is None else replace(recipe, without=self.recipe.without)
        return self.from_now(self.storm.forecast(self.row, recipe).outlook.median_kt[0])

    @property
    def likely_leads(self) -> int:
        """How many leads pass before the system is more likely gone than not."""
        return int((self.forecast.outlook.p_ended[0] <= 0.5).sum())

    @property
    def hlnet_levels_kt(self) -> dict[int, np.ndarray]:
        """Each level's forecast, by the fixes in its moving average, smoothest first."""
        [batch] = self.start.batches
        ensemble = shipped("hlnet").ensemble("hlnet", batch.located)
        inputs = ensemble.own_columns(batch.inputs)
        [[changes_kt]] = ensemble.mean(
            batch.season, lambda member, _: (hlnet.levels(member.median, inputs).swapaxes(0, 1),)
        )
        return dict(zip(hlnet.WINDOWS, self.wind_kt + changes_kt, strict=True))

    def tried(self, trial: Trial) -> Forecast:
        winds_kt = self.start.windows.wind_kt.copy()
        winds_kt[0, 0] = trial.wind_kt or self.wind_kt
        shear = self.start.shear.tried(trial.shear_kt, trial.later_shear_kt)
        start = replace(self.start, windows=replace(self.start.windows, wind_kt=winds_kt), shear=shear)
        if self.judgement is None:
            return predict(start, self.recipe.method)
        return own_forecast(start, self.judgement, self.storm.factor, self.aid, self.recipe.method)
