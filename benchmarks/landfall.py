"""Score landfall on the bundled seasons: `python -m benchmarks.landfall [--sample N] [--true-track]`.

It scores every start, or a random sample of them. The truth is the best track, put through the same land mask and
the same rule for the wind at the coast.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import typer

from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import Starts, starts
from forecasting.guidance.paths import MEASURED_ERRORS
from forecasting.guidance.runs import HOURS
from forecasting.predictors import windows
from forecasting.predictors.inputs import STEP_H
from forecasting.predictors.path import GivenTrack
from forecasting.threats.crossings import Crossings, crossings
from forecasting.threats.drawing import draw
from forecasting.threats.landfall import stretches, time_window_h, wind_band_kt
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks import archive
from forecasting.tracks.fixes import distance_km, instants, season
from forecasting.tracks.tables import Tracks

LEAST_WIND_KT = 34
SAME_COAST_KM = 50
"""A real landfall is on a stretch if it is on that landmass, and this near to one of the stretch's own."""
BINS = np.linspace(0, 1, 6)


def _happened(scenarios: Scenarios, lat: np.ndarray, lon: np.ndarray, wind_kt: np.ndarray) -> Crossings:
    """The landfalls of a best track, which is NaN after its end."""
    lat, lon = pd.DataFrame([lat, np.unwrap(lon % 360, period=360)]).ffill(axis=1).to_numpy()
    return crossings(replace(scenarios, lat=lat[None], lon=lon[None], wind_kt=np.nan_to_num(wind_kt)[None]))


def _scored(stretch: Crossings, real: Crossings) -> dict[str, float]:
    apart_km = distance_km(real.lat[:, None], real.lon[:, None], stretch.lat, stretch.lon).min(axis=1)
    hits = np.flatnonzero((real.landmass == stretch.landmass[0]) & (apart_km <= SAME_COAST_KM))
    if not len(hits):
        return {"struck": 0}
    scores = {"struck": 1, "forecast lead": np.median(stretch.lead_h), "real lead": real.lead_h[hits[0]]}
    for name, band in (("lead_h", time_window_h), ("wind_kt", wind_band_kt)):
        low, middle, high = band(stretch)
        truth = getattr(real, name)[hits[0]]
        scores |= {f"{name} error": middle - truth, f"{name} in band": float(low <= truth <= high)}
        scores[f"{name} above band"] = float(truth > high)
    return scores


def _cases(scenarios: Scenarios, real: Crossings) -> Iterator[dict]:
    found = crossings(scenarios)
    anywhere = len(np.unique(found.scenario)) / len(scenarios)
    yield {"of": "any land", "chance": anywhere, "struck": float(len(real.scenario) > 0)}
    for stretch in stretches(found, len(scenarios)):
        yield {"of": "one coast", "chance": len(stretch.scenario) / len(scenarios), **_scored(stretch, real)}


def _reliability(cases: pd.DataFrame) -> pd.DataFrame:
    bins = pd.cut(cases["chance"], BINS, include_lowest=True)
    return cases.groupby(["of", bins]).agg(cases=("chance", "size"), said=("chance", "mean"), seen=("struck", "mean"))


def _coverage(struck: pd.DataFrame, lead: str) -> pd.DataFrame:
    """Only the forecast lead is known on shift. By the real one, even a perfect time window fails at both ends."""
    leads = pd.cut(struck[lead], [0, 24, 48, 72, 120])
    measures = struck.filter(regex="error|band")
    measures = measures.join(measures.filter(like="error").abs().add_suffix(", absolute"))
    by_lead = struck.groupby(leads)
    counts = {"cases": by_lead.size(), "storms": by_lead["storm"].nunique()}
    return measures.groupby(leads).mean().assign(median_wind_error=by_lead["wind_kt error"].median(), **counts).T


def _sample(every: Starts, seasons: range, count: int | None) -> np.ndarray:
    wanted = np.isin(season(instants(every.fixes["time"])), seasons) & (every.wind_kt >= LEAST_WIND_KT)
    return np.random.default_rng(0).permutation(np.flatnonzero(wanted & every.windows.located))[:count]


def main(
    sample: int | None = None, first_season: int = 2016, last_season: int = 2024, true_track: bool = False
) -> None:
    """With --true-track the scenarios scatter about the best track, which tests the wind but flatters the rest."""
    fixes = archive.southern()
    in_seasons = np.isin(season(instants(fixes["time"])), range(first_season - 1, last_season + 2))
    fixes = windows.usable(fixes[in_seasons])
    every = starts(Tracks(fixes), every_fix=True)
    lat, lon, wind_kt = windows.shifted(fixes, HOURS // STEP_H, "lat", "lon", "wind_kt")
    if true_track:
        every = every.with_track(GivenTrack(lat[:, 1:], lon[:, 1:], 0 * lat[:, 1:] + MEASURED_ERRORS["FNV3"]), "best")
    forecast, rows = predict(every), []
    for row in _sample(every, range(first_season, last_season + 1), sample):
        scenarios = draw(forecast, row)
        real = _happened(scenarios, lat[row], lon[row], wind_kt[row])
        rows += [case | {"storm": fixes["storm"].iloc[row]} for case in _cases(scenarios, real)]
    _report(pd.DataFrame(rows))


def _report(cases: pd.DataFrame) -> None:
    anywhere = cases[cases["of"] == "any land"]
    brier = ((anywhere["chance"] - anywhere["struck"]) ** 2).mean()
    base_rate_brier = anywhere["struck"].var(ddof=0)
    print(f"{len(anywhere)} starts. Brier score for any land {brier:.3f}; the base rate's {base_rate_brier:.3f}")
    print(_reliability(cases).round(2))
    for lead in ("forecast lead", "real lead"):
        print(f"\n{_coverage(cases.dropna(), lead).round(2)}")


if __name__ == "__main__":
    typer.run(main)
