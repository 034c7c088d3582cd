"""A forecaster's own forecast: the model on their track, moved through their winds."""

from dataclasses import astuple, dataclass, replace

import numpy as np
import pandas as pd

from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.starts import Starts
from forecasting.model_files.model import Model
from forecasting.own_forecast.judgement import Judgement
from forecasting.own_forecast.track import check_positions, on_own_track, path_of, track_name
from forecasting.own_forecast.winds import check_wind, through
from forecasting.tracks.fixes import wrap

UNNAMED = "draft"
"""What the forecast goes by until the office has an aid name."""


@dataclass(frozen=True)
class OwnForecast(Forecast):
    """From one start. Its `method` is the one that the blank leads follow."""

    judgement: Judgement
    aid: str
    factor: float
    """The 10-minute factor by which its winds were converted."""
    on_track: Forecast
    """The model's forecast on the forecaster's track."""
    usual_start: Starts
    """The start before the forecaster chose a track."""

    def table(self, rounded: bool = True) -> pd.DataFrame:
        """It goes by the office's aid name, and adds the track and the winds as they were given."""
        table, ahead = super().table(rounded).assign(method=self.aid), path_of(self.starts)
        return with_own_columns(table, self.judgement, ahead.lat[0], ahead.lon[0])


def maker(forecast: Forecast, row: int) -> str:
    """What an export calls a start's forecast: its method, or the office's aid name if it is a forecaster's own."""
    return forecast.aid if isinstance(forecast, OwnForecast) else str(forecast.method[row])


def with_own_columns(by_lead: pd.DataFrame, judgement: Judgement, lat: np.ndarray, lon: np.ndarray) -> pd.DataFrame:
    """One forecast's table, with its track and its winds as given. `lat` and `lon` run from lead 0."""
    columns = {"lead_h": "int64", "given_wind": "float64", "given_unit": "str", "given_minutes": "Int64"}
    given = pd.DataFrame(map(astuple, judgement.winds), columns=list(columns)).astype(columns)
    placed = by_lead.assign(lat=lat[1:].astype(float).round(2), lon=wrap(lon[1:].astype(float)).round(2))
    return placed.merge(given, on="lead_h", how="left")


def check(start: Starts, judgement: Judgement, factor: float) -> None:
    """Raise InputError if no storm could do this."""
    for wind in judgement.winds:
        check_wind(wind, float(start.wind_kt[0]), factor)
    check_positions(start, judgement.positions)


def own_forecast(
    start: Starts,
    judgement: Judgement,
    factor: float,
    aid: str = "",
    method: str | None = None,
    model: Model | None = None,
) -> OwnForecast:
    """The forecast from one start that says what the forecaster says, and elsewhere what `method` does.

    `factor` is the storm's 10-minute wind over its 1-minute wind, and `aid` the office's aid name.
    """
    on_track = predict(on_own_track(start, judgement), method, model=model)
    given_kt = {wind.lead_h: wind.knots(factor) for wind in judgement.winds}
    moved = replace(on_track, outlook=through(on_track.outlook, given_kt, float(start.wind_kt[0])))
    return OwnForecast(
        **vars(moved),
        judgement=replace(judgement, track=judgement.track and track_name(start, judgement.track)),
        aid=aid or UNNAMED,
        factor=factor,
        on_track=on_track,
        usual_start=start,
    )
