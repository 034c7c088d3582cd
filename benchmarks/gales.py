"""Score the chance of gales at a place: `python -m benchmarks.gales DATA`.

Against a LightGBM peer on JTWC's radii, and then with FNV3's track on the southern storms of 2026.
"""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import typer

from benchmarks import gale_truth
from benchmarks.gale_truth import GALE_COLUMNS, LEADS_H
from forecasting import load_model
from forecasting.api.training import training_tracks
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.starts import starts
from forecasting.guidance.runs import latest_runs
from forecasting.model_files.model import Model
from forecasting.predictors import path
from forecasting.predictors.windows import usable, windows
from forecasting.reading.options import ReadOptions
from forecasting.threats.drawing import draw
from forecasting.threats.reach import onset_h
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks.fixes import KM_PER_DEGREE, instants, season, wrap
from forecasting.tracks.tables import Tracks

FIRST_SEASON = 2004
PASSING_KM = 120
PEER_INPUTS = {"LightGBM": 7, "LightGBM with compass": 11}
"""The peer has the place's offsets along and across the motion, its distance, the speed, wind, trend and mean gale
radius. The second also has the offsets and the motion to east and north, from which it learns where storms turn."""
BINS = np.linspace(0, 1, 6)


def _storms(fixes: pd.DataFrame, first: int, last: int) -> Iterator[pd.DataFrame]:
    """The southern storms of these seasons, but for any that had gales and no radii."""
    for _, track in usable(fixes[fixes["lat"] < 0]).groupby("storm"):
        is_known = track[GALE_COLUMNS].notna().any(axis=None) or track["wind_kt"].max() < 34
        if is_known and first <= season(instants(track["time"]))[-1] <= last:
            yield track.reset_index(drop=True)


def _peer_inputs(track: pd.DataFrame, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """(fix and place, input), in the order that `PEER_INPUTS` describes."""
    recent = windows(track)
    north = KM_PER_DEGREE * (lat - recent.lat[:, :1])
    east = KM_PER_DEGREE * wrap(lon - recent.lon[:, :1]) * np.cos(np.radians(lat))
    over_6_h, over_12_h = path.motion(recent, 1), path.motion(recent, 2)
    northward, eastward = np.nan_to_num(np.where(np.isnan(over_12_h), over_6_h, over_12_h))[..., None]
    heading = np.arctan2(northward, eastward)
    inputs = (
        east * np.cos(heading) + north * np.sin(heading),
        north * np.cos(heading) - east * np.sin(heading),
        np.hypot(east, north),
        np.hypot(northward, eastward),
        recent.wind_kt[:, :1],
        recent.wind_kt[:, :1] - recent.wind_kt[:, 2:3],
        track[GALE_COLUMNS].mean(axis=1).to_numpy()[:, None],
        *(east, north, northward, eastward),
    )
    return np.stack(np.broadcast_arrays(*inputs), axis=-1).reshape(-1, len(inputs))


def _cases(track: pd.DataFrame, lat: np.ndarray, lon: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    happened = gale_truth.by_lead(track, gale_truth.in_gales(track, lat, lon))
    return _peer_inputs(track, lat, lon), happened.reshape(-1, len(LEADS_H))


def _peers(tracks: list[pd.DataFrame], rng: np.random.Generator) -> dict[str, list[lightgbm.Booster]]:
    cases = [_cases(track, *gale_truth.random_places(track, rng)) for track in tracks]
    inputs, happened = map(np.concatenate, zip(*cases, strict=True))
    settings = {"objective": "binary", "learning_rate": 0.05, "num_leaves": 15, "min_data_in_leaf": 300, "verbose": -1}
    return {
        name: [lightgbm.train(settings, lightgbm.Dataset(inputs[:, :width], each), 250) for each in happened.T]
        for name, width in PEER_INPUTS.items()
    }


def _peer_chances(peer: list[lightgbm.Booster], inputs: np.ndarray) -> np.ndarray:
    return np.stack([each.predict(inputs[:, : each.num_feature()]) for each in peer], axis=1)


def _passing(scenarios: Scenarios) -> Scenarios:
    """Scenarios whose only gales are in a fixed circle about the centre, for as long as the system lasts."""
    wind_kt = np.where(scenarios.wind_kt > 0, 35, 0)
    return replace(scenarios, wind_kt=wind_kt, radii_km=np.full_like(scenarios.radii_km, PASSING_KM))


def _chances(forecast: Forecast, lat: np.ndarray, lon: np.ndarray, *, of_centre: bool = False) -> np.ndarray:
    """(fix and place, lead)."""
    drawn = (draw(forecast, row) for row in range(len(forecast.starts)))
    onsets_h = (onset_h(_passing(each) if of_centre else each, lat, lon, 1)[0] for each in drawn)
    return np.concatenate([(each[..., None] <= LEADS_H).mean(axis=0) for each in onsets_h])


def _report(title: str, happened: np.ndarray, chances: dict[str, np.ndarray]) -> None:
    """The first of `chances` is ours."""
    scores = pd.DataFrame({name: ((each - happened) ** 2).mean(axis=0) for name, each in chances.items()}, LEADS_H)
    ratios = scores.iloc[:, 1:].rdiv(scores.iloc[:, 0], axis=0).add_prefix("ours over ")
    scores = scores.join(ratios).assign(observed=happened.mean(axis=0))
    print(f"\n{title}: Brier scores of {len(happened):,} cases\n{scores.round(4).to_string()}")
    for name, chance in chances.items():
        for lead, lead_h in enumerate(LEADS_H):
            cases = pd.DataFrame({"forecast": chance[:, lead], "observed": happened[:, lead]})
            bins = cases.groupby(np.digitize(chance[:, lead], BINS[1:-1])).agg(["mean", "size"]).to_numpy()
            rates = "  ".join(f"{forecast:.0%} → {observed:.0%} ({size:.0f})" for forecast, size, observed, _ in bins)
            print(f"{name} by {lead_h} h, forecast → observed: {rates}")


def _gale_cases(
    track: pd.DataFrame, model: Model | None, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each fix and place: the peers' inputs, what happened, our chances, and whether it is near the track."""
    lat, lon = np.hstack([gale_truth.random_places(track, rng), gale_truth.blind_places(track, rng)])
    is_near = np.tile(np.arange(len(lat)) < gale_truth.PLACES_PER_STORM, len(track))
    ours = _chances(predict(starts(Tracks(track), every_fix=True), model=model), lat, lon)
    return *_cases(track, lat, lon), ours, is_near


def score_gales(fixes: pd.DataFrame, first: int, last: int, model: Model | None) -> None:
    rng = np.random.default_rng(0)
    peers = _peers(list(_storms(fixes, FIRST_SEASON, first - 1)), rng)
    parts = [_gale_cases(track, model, rng) for track in _storms(fixes, first, last)]
    inputs, happened, ours, is_near = map(np.concatenate, zip(*parts, strict=True))
    chances = {"Cyclocast": ours} | {name: _peer_chances(peer, inputs) for name, peer in peers.items()}
    for title, rows in (("near the whole track", is_near), ("about the first fix", ~is_near)):
        _report(f"Gales {title}, {first}-{last}", happened[rows], {name: each[rows] for name, each in chances.items()})


def score_passing(tracks: Tracks, age_h: int) -> None:
    rng, parts = np.random.default_rng(0), []
    for _, track in usable(tracks.fixes).groupby("storm"):
        lat, lon = np.hstack([gale_truth.random_places(track, rng) for _ in range(5)])
        happened = gale_truth.by_lead(track, gale_truth.centre_within(track, lat, lon, PASSING_KM))
        found = starts(Tracks(track), every_fix=True)
        runs = latest_runs(found.fixes, tracks.guidance, age_h)
        guided = found.with_runs(runs.take((runs.name == "FNV3") & (runs.age_h == age_h)))
        used = np.repeat(guided.track_source == "FNV3", len(lat))
        chances = [_chances(predict(each), lat, lon, of_centre=True)[used] for each in (guided, found)]
        parts.append((happened.reshape(-1, len(LEADS_H))[used], *chances))
    happened, guided, extrapolated = map(np.concatenate, zip(*parts, strict=True))
    chances = {"FNV3's track": guided, "Extrapolated": extrapolated}
    _report(f"Centre within {PASSING_KM} km in 2026, with a run {age_h} h old", happened, chances)
    print("Sharpness (variance of the chances):", {name: each.var(axis=0).round(4) for name, each in chances.items()})


def main(data: Path, first: int = 2016, last: int = 2024, model: Path | None = None) -> None:
    """`--model` is one trained on earlier seasons; without it, the shipped one leaves out each storm's season."""
    logging.disable()
    fixes = training_tracks(sorted((data / "jtwc").glob("*.zip")), ReadOptions(final=True)).fixes
    score_gales(fixes, first, last, model and load_model(model))
    southern = training_tracks([data / "guidance/observed.csv", *(data / "guidance").glob("fnv3_sh*")], None)
    for age_h in (0, 6):
        score_passing(southern, age_h)


if __name__ == "__main__":
    typer.run(main)
