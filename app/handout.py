"""The briefing of a forecast that was made away from the dashboard, by the command or by a program."""

from dataclasses import dataclass, field, replace

from forecasting.api.browsing import Recipe
from forecasting.forecasts.predict import Forecast
from forecasting.forecasts.starts import Starts
from forecasting.own_forecast.forecast import UNNAMED, OwnForecast
from forecasting.products.units import ExportUnits
from forecasting.tracks.tables import Tracks

from .display import Display
from .markup.briefing import briefing
from .snapshots.case import Case
from .snapshots.storm import Storm


@dataclass(frozen=True)
class _MadeCase(Case):
    """It shows the forecast that it is given, whatever model and choices that came from."""

    made: Forecast = field(kw_only=True)

    @property
    def start(self) -> Starts:
        return self.own_forecast.usual_start if self.own_forecast else self.made.starts

    @property
    def guidance(self) -> Forecast:
        return super().guidance if self.own_forecast else self.made

    @property
    def own_forecast(self) -> OwnForecast | None:
        return self.made if isinstance(self.made, OwnForecast) else None


def _storm(tracks: Tracks, factor: float) -> Storm:
    reported = tracks.fixes[~tracks.fixes["edited"] & ~tracks.fixes["stand_in"]]
    return replace(Storm.of(tracks, factor), track_ends=reported.groupby("agency")["time"].max().to_dict())


def briefing_of(made: Forecast, tracks: Tracks, units: ExportUnits) -> str:
    """For a forecast from one start of `tracks`."""
    fix, [factor] = made.starts.fixes.iloc[0], units.factors(made.starts.fixes).tolist()
    storm = _storm(tracks.only([fix["storm"]]), factor)
    case = _MadeCase(storm, storm.times.index(fix["time"]), Recipe(str(made.method[0])), made=made)
    if isinstance(made, OwnForecast):
        case = replace(case, judgement=made.judgement, aid="" if made.aid == UNNAMED else made.aid)
    return briefing(case, Display(units.unit, units.ten_minute, units.scale_at(fix["lon"]), factor, fix["unit"]))
