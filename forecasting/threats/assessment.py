"""All that one forecast threatens. Each part is worked out when it is first asked for."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.forecasts.predict import Forecast
from forecasting.predictors.inputs import USUAL_LEADS_H
from forecasting.support import threads
from forecasting.threats import drawing, gazetteer
from forecasting.threats.at_places import CHANCES, LEAST_CHANCE, AtPlaces, at_places
from forecasting.threats.gale_field import GaleField, gale_field
from forecasting.threats.geojson import to_geojson
from forecasting.threats.landfall import Landfall, landfall
from forecasting.threats.scenarios import AVERAGING_MINUTES, Scenarios


def most_threatened(places: pd.DataFrame, chances: np.ndarray) -> np.ndarray:
    """The threatened rows, by the sum of their three chances.

    Where that is the same to a tenth, the office's own places come first, and then the larger ones.
    """
    threat = chances.sum(axis=1).round(1)
    order = np.lexsort((-places["population"].to_numpy(), ~places["is_own"].to_numpy(), -threat))
    gale_chance = chances[order, CHANCES.index("p34")]
    return order[gale_chance >= LEAST_CHANCE]


@dataclass(frozen=True, eq=False)
class Threats:
    """Chances are of 1-minute winds, times are in UTC, and longitude runs from -180 to 180."""

    forecast: Forecast
    row: int
    """Which of the forecast's starts."""
    candidates: pd.DataFrame
    """The places that are looked at."""
    is_asked: bool
    """Whether they were asked for, and so are all listed, in their own order, whatever their chances."""

    @property
    def storm(self) -> str:
        return self.forecast.starts.fixes["storm"].iloc[self.row]

    @property
    def title(self) -> str:
        name = self.forecast.starts.fixes["name"].iloc[self.row]
        return f"{self.storm} ({name})" if name and name != self.storm else self.storm

    @property
    def base_time(self) -> pd.Timestamp:
        return self.forecast.starts.fixes["time"].iloc[self.row]

    @property
    def track(self) -> str:
        """In a word, as in the forecast's table. `scenarios.basis` says it in a sentence."""
        return str(self.forecast.starts.track(self.forecast.subtask)[self.row])

    @threads.CachedProperty
    def scenarios(self) -> Scenarios:
        return drawing.draw(self.forecast, self.row)

    @threads.CachedProperty
    def _listed(self) -> tuple[pd.DataFrame, AtPlaces]:
        found = at_places(self.scenarios, self.candidates["lat"].to_numpy(), self.candidates["lon"].to_numpy())
        if self.is_asked:
            return self.candidates.reset_index(drop=True), found
        rows = most_threatened(self.candidates, found.chances[:, -1])
        return self.candidates.iloc[rows].reset_index(drop=True), found.take(rows)

    def _timing(self, found: AtPlaces) -> dict:
        def times(hours: np.ndarray) -> pd.DatetimeIndex:
            return self.base_time + pd.TimedeltaIndex((3600 * hours).astype("timedelta64[s]"))

        return {
            "earliest_onset": times(found.earliest_h),
            "likeliest_onset": times(found.likeliest_h),
            "closest_km": found.closest_km.round().astype(int),
            "closest_time": times(found.closest_h),
        }

    @threads.CachedProperty
    def places(self) -> pd.DataFrame:
        """A row for each threatened place, the most threatened first; or for each that was asked for.

        To the gazetteer's columns it adds `p34`, `p50` and `p64` by 120 h; the `earliest_onset` and `likeliest_onset`
        of gales, blank unless the place is threatened; and the central track's `closest_km` and `closest_time`.
        """
        places, found = self._listed
        return places.assign(**dict(zip(CHANCES, found.chances[:, -1].T, strict=True)), **self._timing(found))

    @threads.CachedProperty
    def by_lead(self) -> pd.DataFrame:
        """The same places, with a row for each usual lead: the chances at any time up to that lead."""
        places, found = self._listed
        each = np.repeat(np.arange(len(places)), len(USUAL_LEADS_H))
        columns = {
            "storm": self.storm,
            "base_time": self.base_time,
            **{name: places[name].array.take(each) for name in ("place", "country", "lat", "lon")},
            "lead_h": np.tile(USUAL_LEADS_H, len(places)),
            **dict(zip(CHANCES, found.chances.reshape(-1, len(CHANCES)).T, strict=True)),
            **self._timing(found.take(each)),
            "averaging_minutes": AVERAGING_MINUTES,
            "track": self.track,
        }
        return pd.DataFrame(columns, copy=False)

    @threads.CachedProperty
    def landfall(self) -> Landfall:
        return landfall(self.scenarios)

    @property
    def by_coast(self) -> pd.DataFrame:
        """The landfall's coasts, labelled so that the rows of several starts can share a table."""
        coasts, labels = self.landfall.coasts, {"storm": self.storm, "base_time": self.base_time}
        basis = {"chance_anywhere": self.landfall.chance, "averaging_minutes": AVERAGING_MINUTES, "track": self.track}
        return coasts.assign(**labels, **basis)[[*labels, *coasts, *basis]]

    @threads.CachedProperty
    def gale_field(self) -> GaleField:
        return gale_field(self.scenarios)

    def geojson(self) -> str:
        """The threats as a GeoJSON feature collection, for a GIS."""
        return to_geojson(self)


def assess(forecast: Forecast, row: int = 0, places: pd.DataFrame | None = None) -> Threats:
    """The threats from one start of a forecast.

    Args:
        forecast: As `predict` or `own_forecast` gives it.
        row: Which of its starts. That fix must have a position.
        places: Those that `gazetteer.find` gave. By default, all that are watched.
    """
    return Threats(forecast, row, gazetteer.places() if places is None else places, is_asked=places is not None)
