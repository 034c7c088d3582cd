"""Members that each left out some seasons, so that no storm is forecast by one that saw it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forecasting import methods
from forecasting.bands import spread
from forecasting.bands.outlook import Outlook
from forecasting.methods.array_backend import sigmoid
from forecasting.methods.learner import SCALE_KT, Weights
from forecasting.methods.leaving_out import left_out_by
from forecasting.predictors.inputs import Inputs
from forecasting.support.errors import InputError
from forecasting.tracks.units import MAX_WIND_KT


@dataclass(frozen=True)
class Member:
    median: Weights
    spread: Weights


@dataclass(frozen=True)
class Ensemble:
    method: str
    seasons: tuple[int, ...]
    members: tuple[Member, ...]
    predictors: tuple[str, ...]
    file: str

    def own_columns(self, inputs: Inputs) -> Inputs:
        """The predictors that it was trained on, whatever others have been added since."""
        try:
            return inputs.named(self.predictors)
        except KeyError as error:
            raise InputError(
                f"{self.file}: it needs the predictor {error}, which this Cyclocast lacks. Upgrade."
            ) from None

    def eligible(self, season: np.ndarray) -> np.ndarray:
        """(member, case): all members for a new season, and for a training season the one that left it out."""
        return ~np.isin(season, self.seasons) | (left_out_by(season) == np.arange(len(self.members))[:, None])

    def mean(
        self, season: np.ndarray, evaluate: Callable[[Member, np.ndarray | slice], tuple[np.ndarray, ...]]
    ) -> list[np.ndarray]:
        """Average what `evaluate` gives for each member and the rows that it may forecast; cases come first."""
        eligible, totals = self.eligible(season), list[np.ndarray]()
        for member, allowed in zip(self.members, eligible, strict=True):
            if allowed.any():
                rows = slice(None) if allowed.all() else np.flatnonzero(allowed)  # A slice copies nothing.
                try:
                    results = evaluate(member, rows)
                except (ValueError, LookupError):
                    raise InputError(
                        f"{self.file}: damaged, as its arrays have the wrong shapes. Restore it, or train it again."
                    ) from None
                totals = totals or [np.zeros((len(season), *each.shape[1:]), np.float32) for each in results]
                for total, result in zip(totals, results, strict=True):
                    total[rows] += result
        return [(total.T / eligible.sum(axis=0, dtype=np.float32)).T for total in totals]

    def change_kt(self, inputs: Inputs, season: np.ndarray) -> np.ndarray:
        predict, inputs = methods.learner(self.method).predict, self.own_columns(inputs)
        [change_kt] = self.mean(season, lambda member, rows: (predict(member.median, inputs.take(rows)),))
        wind_kt = inputs.history_kt[:, :1]
        return change_kt.clip(np.minimum(spread.LEAST_WIND_KT - wind_kt, 0), MAX_WIND_KT - wind_kt)

    def outlook(self, inputs: Inputs, season: np.ndarray) -> Outlook:
        inputs = self.own_columns(inputs)
        change_kt = self.change_kt(inputs, season)
        features = spread.features(inputs, change_kt)
        gaps, rapid, ending = self.mean(season, lambda member, rows: spread.outputs(member.spread, features[rows]))
        offsets_kt = spread.offsets(gaps * (SCALE_KT * spread.widening(inputs))[:, None])
        quantiles_kt = (inputs.history_kt[:, :1] + change_kt)[..., None] + offsets_kt
        p_ended = 1 - np.cumprod(sigmoid(-ending), axis=1)
        return Outlook(quantiles_kt.clip(0, MAX_WIND_KT), sigmoid(rapid), p_ended)
