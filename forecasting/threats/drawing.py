"""Drawing the scenarios of one start, after the wind probabilities of DeMaria and others (2009, 2013)."""

import numpy as np

from forecasting.forecasts.drivers import lost_to_land_kt
from forecasting.forecasts.predict import Forecast
from forecasting.predictors.build import year_fraction
from forecasting.support.errors import InputError
from forecasting.support.wording import iso
from forecasting.threats import constants
from forecasting.threats.scenarios import Scenarios
from forecasting.threats.sizes import draw_radii_km
from forecasting.threats.tracks import draw_tracks
from forecasting.threats.winds import WindForecast, draw_winds_kt
from forecasting.tracks.fixes import season

SCENARIOS = 1000
_SEED = 0
"""Every start has the same draws, so that a change in the chances is never a change of luck."""


def draw(forecast: Forecast, row: int = 0) -> Scenarios:
    """The futures of the start in this row of a forecast. Its fix must have a position."""
    start, outlook = forecast.starts.take(row), forecast.outlook.take(np.array([row]))
    storm, base_time = start.fixes["storm"].iloc[0], start.fixes["time"].iloc[0]
    if not start.windows.located[0]:
        raise InputError(f"The fix of {storm} at {iso(base_time)} has no position. Give its latitude and longitude.")
    learnt, rng = constants.for_season(season(start.windows.time)[0]), np.random.default_rng(_SEED)
    tracks = draw_tracks(start, learnt, SCENARIOS, rng)
    winds = WindForecast(start.wind_kt[0], outlook, lost_to_land_kt(forecast, row), year_fraction(start.windows.time))
    wind_kt = draw_winds_kt(winds, tracks, learnt, rng)
    radii_km = draw_radii_km(start, tracks.position, wind_kt, learnt, rng)
    lon, lat = tracks.position.swapaxes(0, 1).astype(np.float32)
    centre_lon, centre_lat = tracks.centre.astype(np.float32)
    return Scenarios(
        base_time=base_time,
        lat=lat.clip(-80, 80),
        lon=lon,
        wind_kt=wind_kt,
        radii_km=radii_km,
        centre_lat=centre_lat,
        centre_lon=centre_lon,
        members=tracks.members,
        basis=f"This rests on {tracks.basis}.",
    )
