"""What each part of the cascade is worth: `python -m benchmarks.ablation [--last-season Y] [--until Y]`.

Each variant is one network, trained on the same cases and scored on final tracks of later seasons.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import methodcaller

import lightgbm
import numpy as np
import typer
from threadpoolctl import threadpool_limits

from forecasting.forecasts.starts import starts
from forecasting.methods import cmtl
from forecasting.methods.cmtl.evolve import evolve
from forecasting.methods.cmtl.polish import polish
from forecasting.methods.learner import Samples, Weights
from forecasting.predictors.inputs import LEADS_H, SUBTASKS, Inputs, lead_index
from forecasting.tracks import archive
from forecasting.tracks import fixes as tracks
from forecasting.tracks.tables import Tracks
from forecasting.training import cases
from forecasting.training.train import training_fixes
from forecasting.verification.cases import outcomes

SHOWN = lead_index((6, 24, 48, 120))
PHASES, STEPS = 8, 6000
"""A third of the shipped effort."""
Predict = Callable[[Inputs], np.ndarray]


def rng() -> np.random.Generator:
    return np.random.default_rng(0)


def forecaster(weights: Weights, prepare: Callable[[Inputs], Inputs] = lambda inputs: inputs) -> Predict:
    return lambda inputs: cmtl.predict(weights, prepare(inputs))[:, SHOWN]


def descended(samples: Samples, steps: int = STEPS) -> Weights:
    return polish(cmtl.untrained(samples.inputs, rng()), samples, rng(), steps, keep=())


def optimisers(samples: Samples) -> Iterator[tuple[str, Predict]]:
    """Each optimiser alone gets the processor time that both took together."""
    blank, start = cmtl.untrained(samples.inputs, rng()), time.process_time()
    evolved = blank | evolve(samples, rng(), PHASES)
    evolving = time.process_time() - start
    both = polish(evolved, samples, rng(), STEPS, keep=("evolved",))
    total = time.process_time() - start
    yield "CMA-ES, then gradient", forecaster(both)
    yield "the same, its evolved units silenced", forecaster(both | {"evolved": 0 * both["evolved"]})
    yield "CMA-ES alone", forecaster(blank | evolve(samples, rng(), round(PHASES * total / evolving)))
    yield "gradient alone", forecaster(descended(samples, round(STEPS * total / (total - evolving))))


def predictor_groups(samples: Samples) -> Iterator[tuple[str, Predict]]:
    for group in ("nothing", "trend", "ocean", "land", "position", "season"):
        kept = np.array([column.group != group for column in samples.inputs.columns])

        def without(inputs: Inputs, kept: np.ndarray = kept) -> Inputs:
            return replace(inputs, values=inputs.values * kept)

        weights = descended(replace(samples, inputs=without(samples.inputs)))
        yield f"gradient, without {group}", forecaster(weights, without)


def separate_networks(samples: Samples) -> Iterator[tuple[str, Predict]]:
    """A full-sized network for one subtask, beside that subtask of the cascade; both see that many fixes."""
    shared = descended(samples)
    for subtask in (1, 3):

        def alone(inputs: Inputs, subtask: int = subtask) -> Inputs:
            return replace(inputs.limit(subtask), subtask=np.maximum(inputs.subtask, SUBTASKS[-1]))

        yield f"{subtask}-fix subtask of the cascade", forecaster(shared, methodcaller("limit", subtask))
        own = descended(replace(samples, inputs=alone(samples.inputs)))
        yield f"{subtask}-fix network of its own", forecaster(own, alone)


def peer(samples: Samples) -> Iterator[tuple[str, Predict]]:
    settings = {
        "objective": "l1",
        "verbose": -1,
        "learning_rate": 0.06,
        "num_leaves": 40,
        "min_data_in_leaf": 100,
        "feature_fraction": 0.4,
        "max_bin": 63,
        "num_threads": 1,
    }
    final = samples.take(np.flatnonzero(samples.inputs.column("real-time estimate") == 0))
    trees = []
    for change_kt in final.change_kt.T[SHOWN]:
        known = np.isfinite(change_kt)
        known_cases = lightgbm.Dataset(final.inputs.values[known], change_kt[known], weight=final.weight[known])
        trees.append(lightgbm.train(settings, known_cases, num_boost_round=300))
    yield "LightGBM", lambda inputs: np.column_stack([tree.predict(inputs.values) for tree in trees])


def main(last_season: int = 2015, until: int = 2024) -> None:
    fixes = training_fixes(archive.worldwide(), "both", last_season)
    samples = cases.make(fixes, tracks.in_region(fixes).to_numpy(), rng(), located=True).samples
    southern = archive.with_seasons()
    later = southern[southern.groupby("storm")["season"].transform("first").between(last_season + 1, until)]
    found = starts(Tracks(later), every_fix=True)
    change_kt = (outcomes(found.fixes, later)[0] - found.wind_kt[:, None])[:, SHOWN]
    print(f"{'mean absolute error (kt)':40}", *(f"{lead_h:5} h" for lead_h in LEADS_H[SHOWN]))
    with threadpool_limits(1):
        for study in (optimisers, predictor_groups, separate_networks, peer):
            for name, predict in study(samples):
                predicted_kt = np.concatenate([predict(batch.inputs) for batch in found.batches])
                errors = np.nanmean(np.abs(predicted_kt - change_kt), axis=0)
                print(f"{name:40}", *(f"{error:7.2f}" for error in errors), flush=True)


if __name__ == "__main__":
    typer.run(main)
