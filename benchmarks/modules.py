"""Score the shear and guidance modules: `python -m benchmarks.modules DATA [--refit]`.

A module forecasts each storm with a fit that never saw it, so scoring the shipped ones is a cross-validation.
`--refit` also fits and scores each in its other form: shear without hidden units, and guidance with them.
"""

import logging
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from forecasting import corrections, methods
from forecasting.api.training import training_tracks
from forecasting.bands.outlook import Outlook
from forecasting.corrections import shear
from forecasting.corrections.form import BETWEEN_KNOTS
from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import Starts, starts
from forecasting.guidance.runs import Runs, latest_runs
from forecasting.methods.learner import SCALE_KT
from forecasting.model_files.model import Model, shipped
from forecasting.predictors import windows
from forecasting.predictors.inputs import LEADS_H, lead_index
from forecasting.predictors.shear import Shear
from forecasting.reading.options import ReadOptions
from forecasting.tracks.tables import Tracks
from forecasting.training import lessons, scoring
from forecasting.training.modules import fit_module
from forecasting.verification import metrics

SHOWN_H = (6, 12, 24, 48, 72, 96, 120)
BASINS = {
    "southern": ["SH"],
    "Atlantic": ["AL"],
    "East Pacific": ["EP", "CP"],
    "West Pacific": ["WP"],
    "North Indian": ["IO"],
}


def _show(title: str, rows: dict[str, np.ndarray]) -> None:
    print(f"\n{title}\n{pd.DataFrame(rows, LEADS_H).T[list(SHOWN_H)].round(3).to_string()}", flush=True)


def _where_known(values: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The values, but NaN wherever `other` is."""
    return np.where(np.isnan(other), np.nan, values)


def _error(median_kt: np.ndarray, observed_kt: np.ndarray) -> np.ndarray:
    return np.nanmean(metrics.absolute_error(median_kt, observed_kt), axis=0)


def _coverage(outlook: Outlook, observed_kt: np.ndarray) -> np.ndarray:
    return np.nanmean(metrics.inside_band(outlook.quantiles_kt, observed_kt), axis=0)


def _quantile_score(quantiles_kt: np.ndarray, observed_kt: np.ndarray) -> np.ndarray:
    return np.nanmean(metrics.quantile_score(quantiles_kt, observed_kt), axis=0)


def _brier_skill(chance: np.ndarray, happened: np.ndarray) -> float:
    known = np.isfinite(happened)
    return float(1 - metrics.brier_score(chance, happened)[known].mean() / happened[known].var())


def _fixed_blend_kt(cascade: Outlook, run_kt: np.ndarray, wind_kt: np.ndarray) -> np.ndarray:
    """The consensus of release 1.0.1: the cascade's bands, about a median that passes to the run over a day or two."""
    fading = np.exp(-LEADS_H / 24)
    shifted_kt = run_kt[:, 1:] + (wind_kt[:, None] - run_kt[:, :1]) * fading
    return cascade.quantiles_kt + ((1 - fading) * (shifted_kt - cascade.median_kt))[..., None]


@dataclass(frozen=True)
class _Hindsight:
    """Every start on the cycle, and what followed it as (start, lead)."""

    starts: Starts
    observed_kt: np.ndarray
    ended: np.ndarray

    @staticmethod
    def of(tracks: Tracks) -> "_Hindsight":
        found = starts(Tracks(windows.usable(tracks.fixes)), every_fix=True)
        return _Hindsight(found, windows.future(found.fixes, "wind_kt")[0], windows.ended(found.fixes))

    def rose_rapidly(self) -> np.ndarray:
        """1 or 0 for a rise of 30 kt in 24 h, or NaN if that is unknown. A storm that ended did not rise."""
        day = lead_index(24)
        rise_kt = self.observed_kt[:, day] - self.starts.wind_kt
        return np.where(self.ended[:, day], 0, _where_known(rise_kt >= 30, rise_kt))

    def by_basin(self, is_scored: np.ndarray) -> dict[str, np.ndarray]:
        """The observed winds of each basin and of all, with NaN outside it and where they are not scored."""
        scored_kt = np.where(is_scored, self.observed_kt, np.nan)
        code = self.starts.fixes["storm"].str[:2]
        inside = {name: code.isin(codes).to_numpy()[:, None] for name, codes in BASINS.items()}
        return {name: np.where(rows, scored_kt, np.nan) for name, rows in inside.items()} | {"all": scored_kt}


def _consensus_and_cascade(guided: Starts, model: Model) -> tuple[Outlook, Outlook]:
    return predict(guided, model=model).outlook, predict(guided, methods.DEFAULT, model=model).outlook


def _print_events(name: str, outlook: Outlook, past: _Hindsight, rows: np.ndarray) -> None:
    two_days = lead_index(48)
    rapid = _brier_skill(outlook.p_rapid[rows, 0], past.rose_rapidly()[rows])
    ending = _brier_skill(outlook.p_ended[rows, two_days], past.ended[rows, two_days].astype(float))
    print(f"{name}: Brier skill {rapid:.3f} for 30 kt in 24 h, and {ending:.3f} for dissipation by 48 h")


def _score_fnv3(past: _Hindsight, fnv3: Runs, model: Model, title: str) -> None:
    run_kt = np.full((len(past.starts), 1 + len(LEADS_H)), np.nan)
    run_kt[fnv3.start] = fnv3.wind_kt
    ahead_kt = run_kt[:, 1:]
    ours, cascade = _consensus_and_cascade(past.starts.with_runs(fnv3), model)
    truth = past.by_basin(~np.isnan(ahead_kt))
    rows = {
        "southern cases": np.isfinite(truth["southern"]).sum(axis=0),
        "southern FNV3, kt": _error(ahead_kt, truth["southern"]),
        "southern cascade, kt": _error(cascade.median_kt, truth["southern"]),
    }
    for name, truth_kt in truth.items():
        rows[f"{name}: over FNV3"] = _error(ours.median_kt, truth_kt) / _error(ahead_kt, truth_kt)
    blend_kt = _fixed_blend_kt(cascade, run_kt, past.starts.wind_kt)
    for name in ("southern", "all"):
        our_score, blend_score = _quantile_score(ours.quantiles_kt, truth[name]), _quantile_score(blend_kt, truth[name])
        rows[f"{name}: inside the 80% band"] = _coverage(ours, truth[name])
        rows[f"{name}: quantile score over 1.0.1's"] = our_score / blend_score
    _show(title, rows)
    _print_events("consensus", ours, past, fnv3.start)
    _print_events("cascade", cascade, past, fnv3.start)


def _score_gencast(past: _Hindsight, gencast: Runs, model: Model, title: str) -> None:
    guided = past.starts.with_runs(gencast)
    ours, cascade = _consensus_and_cascade(guided, model)
    truth = past.by_basin(guided.is_guided[:, None])
    rows = {
        f"{name}: over the cascade": _error(ours.median_kt, truth_kt) / _error(cascade.median_kt, truth_kt)
        for name, truth_kt in truth.items()
    }
    _show(title, rows | {"all: inside the 80% band": _coverage(ours, truth["all"])})


def score_guidance(tracks: Tracks, model: Model, title: str) -> None:
    past = _Hindsight.of(tracks)
    for age_h in (0, 6):
        runs = latest_runs(past.starts.fixes, tracks.guidance, age_h)
        fnv3 = runs.take((runs.name == "FNV3") & (runs.age_h == age_h))
        _score_fnv3(past, fnv3, model, f"{title}: FNV3 {age_h} h old")
    runs = latest_runs(past.starts.fixes, tracks.guidance)
    _score_gencast(past, runs.take(runs.name == "GENC"), model, f"{title}: GenCast alone")


def _control_kt(tracks: Tracks, model: Model) -> np.ndarray:
    """The error over the cascade's of a refit without shear, on the module's own southern cases."""
    lesson = lessons.shear_lesson(tracks, model, np.random.default_rng(0))
    miss_kt, refitted_kt = lesson.observed_kt - lesson.evidence.anchor_kt(), np.zeros(lesson.observed_kt.shape)
    terms = {name: SCALE_KT * values for name, values in lesson.controls.items() if "forecast" not in name}
    for fit in range(6):
        fitted = scoring.fit(
            terms, scoring.absolute_error(miss_kt), lesson.weight * ~lesson.unseen(fit), lesson.shift_penalty
        )
        scored = lesson.period % 6 == fit
        refitted_kt[scored] = sum(values * (fitted[name] @ BETWEEN_KNOTS) for name, values in terms.items())[scored]
    southern = lesson.weight == lesson.weight.max()
    return _error(refitted_kt[southern], miss_kt[southern]) / _error(0, miss_kt[southern])


def _placebo_kt(true: Shear) -> np.ndarray:
    """Forecasts of shear that know nothing of the storm's future. A gain from them would show a leak."""
    usual_kt = shear.USUAL_KT + (true.present_kt[:, None] - shear.USUAL_KT) * np.exp(-LEADS_H / shear.MEMORY_H)
    placebo = replace(true, ahead_kt=_where_known(usual_kt, true.ahead_kt))
    return lessons.noisy(placebo, np.random.default_rng(2)).ahead_kt


def _shear_variants(true: Shear) -> dict[str, Shear]:
    noisy = lessons.noisy(true, np.random.default_rng(1))
    no_forecast = np.full(true.ahead_kt.shape, np.nan)
    return {
        "present": replace(true, ahead_kt=no_forecast),
        "present, noisy": replace(noisy, ahead_kt=no_forecast),
        "present, without direction": replace(true, ahead_kt=no_forecast, from_deg=no_forecast[:, 0]),
        "forecast": replace(true, ahead_kt=noisy.ahead_kt),
        "placebo": replace(true, ahead_kt=_placebo_kt(true)),
    }


def score_shear(tracks: Tracks, model: Model, title: str) -> None:
    past = _Hindsight.of(tracks)
    found = past.starts
    true = lessons.shear_with_hindsight(found.fixes, tracks.environment)
    scored = (found.windows.lat[:, 0] < 0) & np.isfinite(true.present_kt)
    truth_kt = np.where(scored[:, None], past.observed_kt, np.nan)
    variants = {"without": found.shear} | _shear_variants(true)
    outlooks = {name: predict(replace(found, shear=each), model=model).outlook for name, each in variants.items()}
    errors = {name: _error(outlook.median_kt, truth_kt) for name, outlook in outlooks.items()}
    rows = {"cases": np.isfinite(truth_kt).sum(axis=0), "cascade, kt": errors["without"]}
    rows["control over the cascade"] = _control_kt(tracks, model)
    rows |= {f"{name}: over the cascade": errors[name] / errors["without"] for name in variants if "present" in name}
    reached_kt = _where_known(truth_kt, true.ahead_kt)
    present_kt = _error(outlooks["present"].median_kt, reached_kt)
    rows |= {
        f"{name}: over present": _error(outlooks[name].median_kt, reached_kt) / present_kt
        for name in ("forecast", "placebo")
    }
    rows["present: inside the 80% band"] = _coverage(outlooks["present"], truth_kt)
    _show(f"{title}: southern fixes that have shear", rows)
    rapid = past.rose_rapidly()[scored]
    skills = {name: round(_brier_skill(outlook.p_rapid[scored, 0], rapid), 3) for name, outlook in outlooks.items()}
    print(f"Brier skill for 30 kt in 24 h: {skills}")


def _score_other_forms(guidance: Tracks, sheared: Tracks, model: Model) -> None:
    rng = np.random.default_rng(0)
    lesson = lessons.guidance_lesson(guidance, model)
    free_units = {f"unit {number}": np.full(6, 100.0) for number in range(6)}
    penalty = replace(lesson.shift_penalty, by_term=lesson.shift_penalty.by_term | free_units)
    with_units = fit_module(replace(lesson, hidden_units=True, shift_penalty=penalty), rng)
    score_guidance(guidance, model.with_module(corrections.GUIDANCE, with_units), "Guidance with evolved units")

    lesson = lessons.shear_lesson(sheared, model, rng)
    without_units = fit_module(replace(lesson, hidden_units=False), rng)
    score_shear(sheared, model.with_module(corrections.SHEAR, without_units), "Shear without hidden units")


def main(data: Path, refit: bool = False) -> None:
    logging.disable()
    warnings.simplefilter("ignore", RuntimeWarning)  # A small basin may have no case at a long lead.
    model = shipped(methods.DEFAULT)
    guidance = training_tracks(sorted((data / "guidance").iterdir()), None)
    sheared = training_tracks(data / "environment/shear.csv", ReadOptions(final=True))
    score_guidance(guidance, model, "Guidance")
    score_shear(sheared, model, "Shear")
    if refit:
        _score_other_forms(guidance, sheared, model)


if __name__ == "__main__":
    typer.run(main)
