"""Fit data/models/scenarios.npz: `python -m scripts.fit_scenarios JTWC_FOLDER GUIDANCE_FOLDER`.

The first folder has JTWC's southern season zips, for tracks and radii. The second has FNV3's and GenCast's runs. Only
their northern storms are used, which leaves the southern ones for scoring.
"""

import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer
from scipy import stats

from forecasting.api.training import training_tracks
from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import Starts, starts
from forecasting.guidance.runs import latest_runs
from forecasting.predictors import path
from forecasting.predictors.inputs import LEADS_H
from forecasting.predictors.windows import future, usable, windows
from forecasting.reading.options import ReadOptions
from forecasting.support import array_records
from forecasting.threats import constants, sizes
from forecasting.threats.constants import Constants
from forecasting.threats.error_terms import ErrorTerms
from forecasting.threats.tracks import FITTED_AID, LAT
from forecasting.tracks.fixes import KM_PER_DEGREE, instants, season, wrap
from forecasting.tracks.radii import THRESHOLDS_KT
from forecasting.tracks.tables import Tracks

RUN_AGES_H = (0, 6, 12, 24)
TROPICAL_LAT = 35
"""Northern tracks count only so far from the equator, which is about where southern ones end."""
TRACK_PENALTY, SIZE_PENALTY = 30, 3
_SMOOTH = np.linalg.qr(np.vander(np.sqrt(LEADS_H), 4))[0]
"""(lead, 4) a basis of curves that vary slowly with lead."""


@dataclass(frozen=True)
class TrackCases:
    drift_terms: np.ndarray
    spread_terms: np.ndarray
    error_km: np.ndarray
    """(case, axis, lead), NaN where the storm or the track has ended."""


@dataclass(frozen=True)
class TrackModel:
    """One kind of track's part of `Constants`."""

    drift_km: np.ndarray
    log_spread_km: np.ndarray
    correlation: np.ndarray
    tail: float


@dataclass(frozen=True)
class SizeModel:
    """The part of `Constants` that is about the radii."""

    root_radius: np.ndarray
    size_spread: np.ndarray
    size_memory: np.ndarray
    shape_memory: np.ndarray


def _ridge(terms: np.ndarray, target: np.ndarray, penalty: float) -> np.ndarray:
    """Weights from the cases whose target is known. The first term is the constant, and goes free."""
    known = np.isfinite(target)
    shrinking = penalty * np.diag(np.arange(terms.shape[1]) > 0)
    return np.linalg.solve(terms[known].T @ terms[known] + shrinking, terms[known].T @ target[known])


def _by_axis_and_lead(terms: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    weights = [_ridge(terms, target, penalty) for target in targets.reshape(len(targets), -1).T]
    return np.stack(weights, axis=1).reshape(-1, *targets.shape[1:])


def _correlation(errors: np.ndarray) -> np.ndarray:
    """Between the columns' ranks, pair by pair, and then mended so that it can be drawn from."""
    ranked = 2 * np.sin(np.pi / 6 * pd.DataFrame(errors).corr("spearman").to_numpy())
    values, vectors = np.linalg.eigh(ranked)
    covariance = (vectors * values.clip(min=1e-4)) @ vectors.T
    return covariance / np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))


def _tail(unit_errors: np.ndarray) -> float:
    """The spread of a lognormal scale that gives normal errors this ratio of mean size to root mean square."""
    return float(np.sqrt(max(-2 * np.log(np.nanmean(np.abs(unit_errors)) / np.sqrt(2 / np.pi)), 0)))


def _track_model(cases: TrackCases, *, with_drift: bool) -> TrackModel:
    drift_km = _by_axis_and_lead(cases.drift_terms, cases.error_km, TRACK_PENALTY)
    if not with_drift:
        drift_km = np.zeros_like(drift_km)
    error_km = cases.error_km - np.tensordot(cases.drift_terms, drift_km, 1)
    log_spread_km = _by_axis_and_lead(cases.spread_terms, np.log(np.abs(error_km) + 10), TRACK_PENALTY)
    scaled = error_km / np.exp(np.tensordot(cases.spread_terms, log_spread_km, 1))
    # A few freak fixes, such as a centre that is moved by hundreds of kilometres, should not set the spread.
    limit = np.nanquantile(np.abs(scaled), 0.995, axis=0)
    scaled = scaled.clip(-limit, limit)
    size = np.sqrt(np.nanmean(scaled**2, axis=0))
    log_spread_km[0] += np.log(size)
    return TrackModel(
        drift_km=drift_km,
        log_spread_km=log_spread_km @ _SMOOTH @ _SMOOTH.T,
        correlation=_correlation(scaled.reshape(len(scaled), -1)),
        tail=_tail(scaled / size),
    )


def _track_cases(found: Starts, true_lat: np.ndarray, true_lon: np.ndarray, age_h: float = 0) -> TrackCases:
    expected = path.expected(found.windows, found.given, moving=True)
    east = wrap(true_lon - expected.lon[:, 1:]) * np.cos(np.radians(expected.lat[:, 1:]))
    error_km = KM_PER_DEGREE * np.stack([east, true_lat - expected.lat[:, 1:]], axis=1)
    terms = ErrorTerms(found.windows)
    return TrackCases(terms.of_drift(), terms.of_spread(np.full(len(found), age_h)), error_km)


def _own_track_cases(fixes: pd.DataFrame, *, moving: bool) -> TrackCases:
    """Without `moving`, every fix is taken for a storm of its own."""
    alone = fixes if moving else fixes.assign(storm=fixes.index.astype(str))
    return _track_cases(starts(Tracks(alone), every_fix=True), *future(fixes, "lat", "lon"))


def forecast_track_cases(guidance: Tracks, aid: str) -> TrackCases:
    """An aid's errors on northern storms at several ages of run, with north and south exchanged."""
    found = starts(Tracks(usable(guidance.fixes[guidance.fixes["lat"] > 0])), every_fix=True)
    true_lat, true_lon = future(found.fixes, "lat", "lon")
    parts = []
    for age_h in RUN_AGES_H:
        runs = latest_runs(found.fixes, guidance.guidance, age_h)
        guided = found.with_runs(runs.take((runs.name == aid) & (runs.age_h == age_h)))
        counts = np.isfinite(guided.given.lat) & (true_lat < TROPICAL_LAT)
        counted_lat, counted_lon = np.where(counts, true_lat, np.nan), np.where(counts, true_lon, np.nan)
        parts.append(_track_cases(guided, counted_lat, counted_lon, age_h))
    cases = array_records.concatenate(parts)
    cases.error_km[:, LAT] *= -1
    return cases


def _error_rate(cases: TrackCases) -> float:
    """Km per hour along each axis: the slope that best fits the errors' root mean square."""
    error_km = np.sqrt(np.nanmean(cases.error_km**2, axis=(0, 1)))
    return float(error_km @ LEADS_H / (LEADS_H @ LEADS_H))


def _wind_correlation(fixes: pd.DataFrame) -> np.ndarray:
    quantiles_kt = predict(starts(Tracks(fixes), every_fix=True)).outlook.quantiles_kt
    [observed_kt] = future(fixes, "wind_kt")
    return _correlation((observed_kt - np.median(quantiles_kt, axis=-1)) / (np.ptp(quantiles_kt, axis=-1) + 1))


def _memory(fixes: pd.DataFrame, departure: np.ndarray) -> np.ndarray:
    """(point) how much of a departure is left at each lead: a power of the lead in the exponent, so that it falls."""
    [later] = future(fixes.assign(departure=departure), "departure")
    both = np.isfinite(later) & np.isfinite(departure[:, None])
    kept = np.nansum(later * departure[:, None], axis=0) / np.nansum(both * departure[:, None] ** 2, axis=0)
    clear = kept > 0.15
    line = stats.linregress(np.log(LEADS_H[clear]), np.log(-np.log(kept[clear])))
    return np.r_[1, np.exp(-np.exp(line.intercept) * LEADS_H**line.slope)]


def _size_model(fixes: pd.DataFrame) -> SizeModel:
    recent = windows(fixes)
    north, east = np.nan_to_num(path.motion(recent, 1))
    terms = sizes.size_terms(sizes.past_winds_kt(recent), recent.lat[:, 0], east, north).T
    root = np.sqrt(sizes.reported_km(fixes))
    is_reached = (recent.wind_kt[:, 0] >= np.array(THRESHOLDS_KT)[:, None]) & (root.sum(axis=1) > 0)
    root = np.where(is_reached[:, None], root, np.nan)
    weights = np.array([[_ridge(terms, quadrant, SIZE_PENALTY) for quadrant in threshold] for threshold in root])
    departure = root - weights @ terms.T
    size = departure.mean(axis=1)
    gale_size = size[0]
    gale_shape = departure[0, 0] - gale_size  # The first quadrant stands for all four.
    return SizeModel(
        root_radius=weights,
        size_spread=np.nanstd(size, axis=1),
        size_memory=_memory(fixes, gale_size),
        shape_memory=_memory(fixes, gale_shape),
    )


def fitted(fixes: pd.DataFrame, forecast_cases: TrackCases) -> Constants:
    """From the usable fixes of one period, and the errors of the forecast tracks."""
    by_kind = [  # In the order of `TrackKind`.
        _track_model(_own_track_cases(fixes, moving=False), with_drift=True),
        _track_model(_own_track_cases(fixes, moving=True), with_drift=True),
        _track_model(forecast_cases, with_drift=False),
    ]
    arrays = {
        "drift_km": [model.drift_km for model in by_kind],
        "log_spread_km": [model.log_spread_km for model in by_kind],
        "track_correlation": [model.correlation for model in by_kind],
        "track_tail": [model.tail for model in by_kind],
        "wind_correlation": _wind_correlation(fixes),
        **asdict(_size_model(fixes)),
    }
    return Constants(**{name: np.array(values, np.float32) for name, values in arrays.items()})


def main(jtwc: Path, guidance: Path) -> None:
    logging.disable()
    runs = training_tracks(sorted(guidance.iterdir()), None)
    forecast_cases = {aid: forecast_track_cases(runs, aid) for aid in (FITTED_AID, "GENC")}
    print("For guidance/paths.py, km/h:", {aid: round(_error_rate(each), 2) for aid, each in forecast_cases.items()})
    fixes = training_tracks(sorted(jtwc.glob("*.zip")), ReadOptions(final=True)).fixes
    fixes = fixes[fixes["lat"] < 0]
    seasons = season(instants(fixes.groupby("storm")["time"].transform("last")))
    arrays: dict[str, Any] = {}
    for first, last in constants.PERIODS:
        fit = fitted(usable(fixes[(first <= seasons) & (seasons <= last)]), forecast_cases[FITTED_AID])
        arrays |= {constants.stored_name((first, last), name): array for name, array in asdict(fit).items()}
    np.savez_compressed(constants.FILE, **arrays)


if __name__ == "__main__":
    typer.run(main)
