"""One storm at one start time, with all that the Forecast page and the briefing show of it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.api import browsing
from forecasting.api.browsing import Recipe, Trial
from forecasting.forecasts.predict import Forecast
from forecasting.forecasts.starts import Starts
from forecasting.own_forecast.forecast import OwnForecast
from forecasting.own_forecast.judgement import Judgement
from forecasting.predictors.inputs import LEADS_H

from ..colours import METHOD_COLOURS, SUBTASK_COLOURS
from ..display import METHOD_NAMES
from .storm import Storm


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

    @cached_property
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
        return browsing.drafted_forecast(self.storm, self.row, self.recipe, self.judgement, self.aid)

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

    @property
    def model_colour(self) -> str:
        """The cascade takes that of its subtask."""
        if self.method == methods.DEFAULT:
            return SUBTASK_COLOURS[self.forecast.subtask[0]]
        return METHOD_COLOURS[self.method]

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

    def tried(self, trial: Trial) -> Forecast:
        if draft := self.own_forecast:
            return browsing.tried_draft(self.start, trial, self.recipe.method, draft, self.storm.factor)
        return browsing.tried_forecast(self.start, trial, self.recipe.method)
