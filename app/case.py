"""One storm at one start time, with all that the Forecast page and the briefing show of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.methods import hlnet
from forecasting.models.model import shipped
from forecasting.prediction.predict import Forecast, predict
from forecasting.prediction.starts import Starts, starts
from forecasting.predictors.inputs import LEADS_H, SUBTASKS
from forecasting.tracks import fixes as tracks
from forecasting.tracks.selection import one_track
from forecasting.verification.cases import outcomes

TELLING_LEAD = pd.Timedelta(hours=48)
"""A past storm opens this long before its peak."""


@dataclass(frozen=True)
class Storm:
    observed: pd.DataFrame
    starts: Starts
    """Every fix that a forecast can start from."""
    agencies: tuple[str, ...]
    on_desk: bool

    @staticmethod
    def of(fixes: pd.DataFrame, agency: str | None = None, *, on_desk: bool = False) -> "Storm":
        track = one_track(fixes, agency).fixes
        return Storm(
            tracks.observed(track),
            starts(track, every_fix=True),
            tuple(tracks.observed(fixes)["agency"].unique()),
            on_desk,
        )

    @cached_property
    def id(self) -> str:
        return str(self.observed["storm"].iloc[0])

    @cached_property
    def title(self) -> str:
        return str(self.observed["name"].iloc[-1] or self.id)

    @cached_property
    def atcf_id(self) -> str:
        return str(self.observed["atcf_id"].iloc[-1])

    @cached_property
    def agency(self) -> str:
        return str(self.observed["agency"].iloc[-1])

    @cached_property
    def times(self) -> list[pd.Timestamp]:
        return list(self.starts.fixes["time"])

    @cached_property
    def opening_row(self) -> int:
        if not self.observed["final"].all():
            return len(self.times) - 1
        peak = self.times[self.starts.wind_kt.argmax()]
        return int(np.searchsorted(self.starts.fixes["time"], peak - TELLING_LEAD))

    @cached_property
    def outcome_kt(self) -> np.ndarray:
        """(start, lead) what happened."""
        return outcomes(self.starts.fixes, self.observed)[0]

    @cached_property
    def _forecasts(self) -> dict[tuple[str, int], Forecast]:
        return {}

    def forecasts(self, method: str, subtask: int = SUBTASKS[-1]) -> Forecast:
        """From every start at once, which takes hardly longer than from one and makes stepping instant."""
        if (method, subtask) not in self._forecasts:
            self._forecasts[method, subtask] = predict(self.starts, method, subtask)
        return self._forecasts[method, subtask]


@dataclass(frozen=True)
class Case:
    storm: Storm
    row: int
    method: str = methods.DEFAULT

    @property
    def time(self) -> pd.Timestamp:
        return self.storm.times[self.row]

    @cached_property
    def start(self) -> Starts:
        return self.storm.starts.take(self.row)

    @property
    def wind_kt(self) -> float:
        return float(self.storm.starts.wind_kt[self.row])

    @cached_property
    def forecast(self) -> Forecast:
        every = self.storm.forecasts(self.method)
        return Forecast(self.start, self.method, every.subtask[[self.row]], every.outlook.take(np.array([self.row])))

    @cached_property
    def hours(self) -> np.ndarray:
        """The start time and the valid times, for a chart."""
        return self.storm.starts.windows.time[self.row] + np.r_[0, LEADS_H] * np.timedelta64(1, "h")

    def from_now(self, wind_kt: np.ndarray) -> np.ndarray:
        return np.r_[self.wind_kt, wind_kt]

    def median_kt(self, method: str, subtask: int = SUBTASKS[-1]) -> np.ndarray:
        return self.from_now(self.storm.forecasts(method, subtask).outlook.median_kt[self.row])

    @property
    def consensus_kt(self) -> np.ndarray:
        return self.from_now(predict(self.start, methods.CONSENSUS).outlook.median_kt[0])

    @property
    def hlnet_levels_kt(self) -> dict[int, np.ndarray]:
        """Each level's forecast, by the fixes in its moving average, smoothest first."""
        [batch] = self.start.batches
        ensemble = shipped("hlnet").ensemble("hlnet", batch.located)
        [[changes_kt]] = ensemble.mean(
            batch.season, lambda member, _: (hlnet.levels(member.median, batch.inputs).swapaxes(0, 1),)
        )
        return dict(zip(hlnet.WINDOWS, self.wind_kt + changes_kt, strict=True))

    def if_wind_were(self, wind_kt: float) -> Forecast:
        winds = self.start.windows.wind_kt.copy()
        winds[0, 0] = wind_kt
        return predict(replace(self.start, windows=replace(self.start.windows, wind_kt=winds)), self.method)
