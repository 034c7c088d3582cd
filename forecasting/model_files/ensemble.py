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


Rows = np.ndarray | slice
Evaluate = Callable[[Member, Rows], tuple[np.ndarray, ...]]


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
        is_new = ~np.isin(season, self.seasons)
        numbers = np.arange(len(self.members))[:, None]
        return is_new | (left_out_by(season) == numbers)

    def _evaluated(self, evaluate: Evaluate, member: Member, rows: Rows) -> tuple[np.ndarray, ...]:
        try:
            return evaluate(member, rows)
        except (ValueError, LookupError):
            raise InputError(
                f"{self.file}: damaged, as its arrays have the wrong shapes. Restore it, or train it again."
            ) from None

    def mean(self, season: np.ndarray, evaluate: Evaluate) -> list[np.ndarray]:
        """Average what `evaluate` gives for each member and the rows that it may forecast; cases come first."""
        eligible = self.eligible(season)
        totals: list[np.ndarray] = []
        for member, allowed in zip(self.members, eligible, strict=True):
            if not allowed.any():
                continue
            rows = slice(None) if allowed.all() else np.flatnonzero(allowed)  # A slice copies nothing.
            results = self._evaluated(evaluate, member, rows)
            if not totals:
                totals = [np.zeros((len(season), *result.shape[1:]), np.float32) for result in results]
            for total, result in zip(totals, results, strict=True):
                total[rows] += result
        member_count = eligible.sum(axis=0, dtype=np.float32)
        return [(total.T / member_count).T for total in totals]

    def change_kt(self, inputs: Inputs, season: np.ndarray) -> np.ndarray:
        """(case, lead): the median change from the present wind, within the winds that a storm can have."""
        predict = methods.learner(self.method).predict
        inputs = self.own_columns(inputs)
        [change_kt] = self.mean(season, lambda member, rows: (predict(member.median, inputs.take(rows)),))
        wind_kt = inputs.history_kt[:, :1]
        greatest_fall_kt = np.minimum(spread.LEAST_WIND_KT - wind_kt, 0)
        return change_kt.clip(greatest_fall_kt, MAX_WIND_KT - wind_kt)

    def outlook(self, inputs: Inputs, season: np.ndarray) -> Outlook:
        inputs = self.own_columns(inputs)
        change_kt = self.change_kt(inputs, season)
        features = spread.features(inputs, change_kt)
        gaps, rapid, ending = self.mean(season, lambda member, rows: spread.outputs(member.spread, features[rows]))
        offsets_kt = spread.offsets(gaps * (SCALE_KT * spread.widening(inputs))[:, None])
        median_kt = inputs.history_kt[:, :1] + change_kt
        quantiles_kt = median_kt[..., None] + offsets_kt
        p_lasting = np.cumprod(sigmoid(-ending), axis=1)
        return Outlook(quantiles_kt.clip(0, MAX_WIND_KT), sigmoid(rapid), 1 - p_lasting)
