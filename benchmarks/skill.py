"""Measure the errors to expect on shift, and write data/skill.csv: `python -m benchmarks.skill DATA MODEL`.

MODEL comes from `cyclocast train --last-season 2015`. It forecasts the later seasons from real-time fixes alone.
Shear and guidance are scored with the shipped model, in which each storm is forecast by a fit that never saw it.
"""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from forecasting import methods
from forecasting.api.skill import FIRST_REPORTING_SEASON, in_seasons, synoptic_starts
from forecasting.api.tracks import load_tracks
from forecasting.bands.outlook import Outlook
from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import Starts
from forecasting.guidance.runs import latest_runs
from forecasting.model_files.model import Model, load_model
from forecasting.predictors.shear import known_shear
from forecasting.reading.options import ReadOptions
from forecasting.tracks.tables import Tracks
from forecasting.training import lessons
from forecasting.verification import cases, expected
from forecasting.verification.availability import USUAL_DELAY_H

LEADS_H = (6, 12, 24, 48, 72, 96, 120)
FINAL = ReadOptions(final=True)


def _cases(
    found: Starts, truth: pd.DataFrame, others: dict[str, Outlook], model: Model | None = None
) -> cases.ScoredCases:
    """`others`, then the cascade and the baselines from the fixes alone."""
    alone = {expected.FIXES: methods.DEFAULT} | {name: name for name in methods.BASELINES}
    outlooks = {name: predict(found, method, model=model).outlook for name, method in alone.items()}
    groups = cases.grouped(found.fixes, found.windows.subtask)
    return cases.ScoredCases(groups, *cases.outcomes(found.fixes, truth), others | outlooks)


def from_fixes(real_time: Tracks, truth: pd.DataFrame, model: Model) -> cases.ScoredCases:
    if max(model.metadata.seasons) >= FIRST_REPORTING_SEASON:
        raise typer.BadParameter(f"The model must not have learnt from season {FIRST_REPORTING_SEASON} or later.")
    later = in_seasons(real_time, (FIRST_REPORTING_SEASON, 9999))
    return _cases(synoptic_starts(later), truth, {}, model)


def _shear_of(fixes: pd.DataFrame, sheared: Tracks) -> pd.DataFrame:
    """The shear, under the ids that its storms have in `fixes`."""
    matched = cases.under_same_ids(sheared.fixes.assign(old_id=sheared.fixes["storm"]), fixes)
    new_ids = dict(zip(matched["old_id"], matched["storm"], strict=True))
    return sheared.environment.assign(storm=sheared.environment["storm"].map(new_ids)).dropna(subset="storm")


def with_shear(real_time: Tracks, truth: pd.DataFrame, sheared: Tracks) -> cases.ScoredCases:
    """The present shear is reanalysed, so it is given the error of an estimate made on the day."""
    found = synoptic_starts(real_time)
    reanalysed = known_shear(found.fixes, _shear_of(truth, sheared))
    estimated = lessons.noisy(reanalysed, np.random.default_rng(1))
    outlook = predict(replace(found, shear=estimated), methods.DEFAULT).outlook
    outlook.quantiles_kt[~estimated.known] = np.nan
    return _cases(found, truth, {expected.SHEAR: outlook})


def with_guidance(tracks: Tracks) -> cases.ScoredCases:
    """FNV3's run of the cycle before, which is the newest that a forecaster has."""
    found = synoptic_starts(Tracks(tracks.fixes))
    runs = latest_runs(found.fixes, tracks.guidance, USUAL_DELAY_H)
    guided = found.with_runs(runs.take((runs.name == "FNV3") & (runs.age_h == USUAL_DELAY_H)))
    consensus = {expected.GUIDANCE: predict(guided).outlook}
    return _cases(found, tracks.fixes, consensus | cases.aid_outlooks(guided.runs, len(found)))


def main(data: Path, model: Path, out: Path = expected.PATH) -> None:
    logging.disable()
    real_time = load_tracks(data / "realtime/inputs.csv")
    truth = cases.under_same_ids(load_tracks(data / "realtime/final.csv", options=FINAL).fixes, real_time.fixes)
    sheared = load_tracks(data / "environment/shear.csv", options=FINAL)
    guided = load_tracks([data / "guidance/observed.csv", *sorted(data.glob("guidance/fnv3_sh*"))])
    samples = {
        expected.FIXES: from_fixes(real_time, truth, load_model(model)),
        expected.SHEAR: with_shear(real_time, truth, sheared),
        expected.GUIDANCE: with_guidance(guided),
    }
    table = pd.concat([expected.summarise(name, each, LEADS_H) for name, each in samples.items()])
    table.to_csv(out, index=False)
    both = table[table["basin"] == expected.BOTH_BASINS]
    for score in ("cases", "storms", "mae_kt", "coverage_80"):
        print(f"\n{score}\n{both.pivot_table(score, ['sample', 'forecast'], 'lead_h', sort=False).to_string()}")


if __name__ == "__main__":
    typer.run(main)
