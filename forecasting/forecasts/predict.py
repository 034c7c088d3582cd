"""The forecast call: the cascade on the fixes, then the shear module, then the guidance module."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from forecasting import corrections, methods
from forecasting.bands.limits import possible
from forecasting.bands.outlook import Outlook
from forecasting.bands.spread import LEVELS, MEDIAN
from forecasting.corrections import guidance, shear
from forecasting.corrections.form import Module
from forecasting.forecasts.starts import Batch, Starts
from forecasting.model_files.model import Model, default_method, shipped
from forecasting.predictors.inputs import LEADS_H, SUBTASKS
from forecasting.support import threads
from forecasting.support.errors import InputError

QUANTILE_COLUMNS = ["q05", "q10", "q25", "wind_kt", "q75", "q90", "q95"]
"""One for each of `LEVELS`."""
RAPID_COLUMNS = ["p_ri", "p_ri_45_36h", "p_ri_70_48h"]
BUILT_IN = ("cmtl", "hlnet", "evolearn")
"""The methods that the consensus averages where there is no guidance: those that helped on seasons before 2016."""
MethodsWithModels = tuple[tuple[str, Model], ...]


@dataclass(frozen=True)
class Forecast:
    """What `predict` made of some starts, and how. Winds are 1-minute knots."""

    starts: Starts
    method: np.ndarray
    """The method that answered at each start."""
    subtask: np.ndarray
    """The fixes used at each start."""
    outlook: Outlook
    shear_kt: np.ndarray
    """(start, lead) what the shear module added to the cascade's median; NaN where it was not used."""
    guidance_kt: np.ndarray
    """(start, lead) what the guidance module then added."""
    weights: np.ndarray
    """(run, lead) each run's share of the median. The cascade has the rest."""
    sources: MethodsWithModels
    """The methods that forecast from the fixes, with their models. A start with guidance has only the first."""

    def model_label(self, row: int) -> str:
        """The models behind a start. It has no comma, so that a CSV needs no quotes for it."""
        sources = self.sources[:1] if self.starts.is_guided[row] else self.sources
        return " + ".join(model.label for _, model in sources).replace(",", ";")

    @property
    def has_shear(self) -> np.ndarray:
        return np.isfinite(self.shear_kt[:, 0])

    @property
    def has_guidance(self) -> np.ndarray:
        return (self.method == methods.CONSENSUS) & self.starts.is_guided

    @property
    def evidence(self) -> np.ndarray:
        """What each start's forecast rests on, such as "fixes+shear"."""
        before_guidance = np.where(self.has_shear, "fixes+shear", "fixes")
        return np.where(self.has_guidance, np.char.add(before_guidance, "+guidance"), before_guidance)

    def table(self, rounded: bool = True) -> pd.DataFrame:
        """One row for each start and lead. Unless `rounded` is False, winds have two decimals and chances four."""
        start_of_row = np.repeat(np.arange(len(self.starts)), len(LEADS_H))
        winds = _wind_columns(self.outlook)
        chances = _chance_columns(self.outlook, start_of_row)
        if rounded:
            winds = {name: values.round(2) for name, values in winds.items()}
            chances = {name: values.round(4) for name, values in chances.items()}
        columns = {
            **_key_columns(self.starts.fixes, start_of_row),
            "method": _text_column(self.method, start_of_row),
            "subtask": self.subtask[start_of_row],
            **winds,
            **chances,
            "track": _text_column(self.starts.track(self.subtask), start_of_row),
            "evidence": _text_column(self.evidence, start_of_row),
        }
        return pd.DataFrame(columns, copy=False)


def _key_columns(fixes: pd.DataFrame, start_of_row: np.ndarray) -> dict[str, Any]:
    base_time = fixes["time"].array.take(start_of_row)
    lead_h = np.tile(LEADS_H, len(fixes))
    return {
        "storm": fixes["storm"].array.take(start_of_row),
        "base_time": base_time,
        "lead_h": lead_h,
        "valid_time": base_time + lead_h * np.timedelta64(1, "h"),
    }


def _text_column(by_start: np.ndarray, start_of_row: np.ndarray) -> Any:
    return pd.array(by_start, dtype="str").take(start_of_row)


def _wind_columns(outlook: Outlook) -> dict[str, np.ndarray]:
    """The median, and then the other quantiles."""
    by_level_kt = outlook.quantiles_kt.reshape(-1, len(LEVELS)).T.astype(float)
    return {"wind_kt": by_level_kt[MEDIAN]} | dict(zip(QUANTILE_COLUMNS, by_level_kt, strict=True))


def _chance_columns(outlook: Outlook, start_of_row: np.ndarray) -> dict[str, np.ndarray]:
    by_threshold = outlook.p_rapid[start_of_row].T.astype(float)
    rapid = dict(zip(RAPID_COLUMNS, by_threshold, strict=True))
    return rapid | {"p_dissipated": outlook.p_ended.ravel().astype(float)}


def from_fixes(starts: Starts, method: str, subtask: int = SUBTASKS[-1], model: Model | None = None) -> Outlook:
    """One method's own distribution, before any later module or limit."""
    model = model or shipped(method)
    variants = {batch.located for batch in starts.batches}
    ensembles = {located: model.ensemble(method, located) for located in variants}

    def forecast(batch: Batch) -> Outlook:
        inputs = batch.inputs if subtask == SUBTASKS[-1] else batch.inputs.limit(subtask)
        return ensembles[batch.located].outlook(inputs, batch.season)

    result = Outlook.blank(len(starts))
    for batch, outlook in zip(starts.batches, threads.mapped(forecast, starts.batches), strict=True):
        result.put(batch.rows, outlook)
    return result


def _module(name: str, model: Model | None) -> Module:
    """A model file's own, or else the shipped one, which serves on top of any."""
    return (model and model.module(name)) or shipped(methods.DEFAULT).module(name)  # type: ignore[return-value]


def _average_built_in(starts: Starts, outlook: Outlook, subtask: int) -> None:
    """Move the starts that have no guidance to the mean of the built-in methods. `outlook` is the first one's."""
    others_kt = [from_fixes(starts, other, subtask).median_kt for other in BUILT_IN[1:]]
    mean_kt = np.mean([outlook.median_kt, *others_kt], axis=0)
    rows = np.flatnonzero(~starts.is_guided)
    outlook.put(rows, outlook.moved(mean_kt, starts.wind_kt).take(rows))


def _add_shear(starts: Starts, outlook: Outlook, wanted: np.ndarray, model: Model | None) -> np.ndarray:
    """Put the shear module's distribution in place of `outlook`'s at the wanted starts. Gives the change of median."""
    change_kt = np.full(outlook.median_kt.shape, np.nan)
    rows = np.flatnonzero(wanted)
    if len(rows):
        southern = ~(starts.windows.lat[rows, 0] > 0)  # A fix with no position counts as southern.
        evidence = shear.ShearEvidence(outlook.take(rows), starts.wind_kt[rows], starts.shear.take(rows), southern)
        period = shear.period(starts.windows.time[rows])
        outlook.put(rows, _module(corrections.SHEAR, model).outlook(evidence, period))
        change_kt[rows] = outlook.median_kt[rows] - evidence.prior.median_kt
    return change_kt


def _add_guidance(
    starts: Starts, outlook: Outlook, wanted: np.ndarray, without_shear: Outlook, model: Model | None
) -> tuple[np.ndarray, np.ndarray]:
    """Likewise for the guidance module. Gives the change of median, and the runs' weights."""
    if not wanted.any():
        return np.zeros_like(outlook.median_kt), np.zeros((len(starts.runs), len(LEADS_H)))
    lat = starts.windows.lat[:, 0]
    evidence = guidance.GuidanceEvidence(outlook, starts.wind_kt, lat, starts.runs, starts.votes, without_shear)
    module = _module(corrections.GUIDANCE, model)
    period = guidance.period(starts.windows.time)
    weights = evidence.weights(module, period)
    before_kt = outlook.median_kt.copy()
    rows = np.flatnonzero(wanted)
    outlook.put(rows, module.outlook(evidence, period).take(rows))
    return outlook.median_kt - before_kt, weights


def _check_choices(method: str | None, subtask: int) -> None:
    if method is not None and method not in methods.ALL:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(methods.ALL)}.")
    if subtask not in SUBTASKS:
        raise InputError(f"There is no subtask {subtask!r}. Choose from {', '.join(map(str, SUBTASKS))}.")


def _consensus_starts(starts: Starts, method: str | None, base_method: str) -> np.ndarray:
    """Where the consensus answers: everywhere if it is asked for, and by default wherever a network has guidance."""
    if method is None and base_method in methods.NETWORKS:
        return starts.is_guided
    return np.full(len(starts), method == methods.CONSENSUS)


def _first_stage(
    starts: Starts, base_method: str, subtask: int, model: Model | None, *, as_consensus: bool
) -> tuple[Outlook, MethodsWithModels]:
    """The distribution from the fixes alone, and what made it."""
    outlook = from_fixes(starts, base_method, subtask, model)
    sources = [(base_method, model or shipped(base_method))]
    # A model that the user names stands alone: the shipped ones may have seen its test seasons.
    if as_consensus and model is None and not starts.is_guided.all():
        _average_built_in(starts, outlook, subtask)
        sources += [(other, shipped(other)) for other in BUILT_IN[1:]]
    return outlook, tuple(sources)


def predict(
    starts: Starts,
    method: str | None = None,
    subtask: int = SUBTASKS[-1],
    model: Model | None = None,
    *,
    use_shear: bool = True,
) -> Forecast:
    """Forecast from every start: from the fixes, then the shear, then the guidance, and last within the limits.

    Args:
        starts: The fixes to forecast from, with what was known at each.
        method: One of `methods.ALL`. With none, each start gets the largest cascade that its evidence supports: the
            consensus if it has guidance.
        subtask: The most fixes to use, one of `SUBTASKS`.
        model: A trained model to use in place of the shipped ones.
        use_shear: Whether a network's forecast takes account of any shear that is known.
    """
    _check_choices(method, subtask)
    base_method = default_method(model) if method in (None, methods.CONSENSUS) else method
    is_consensus = _consensus_starts(starts, method, base_method)
    is_sheared = starts.shear.known & (use_shear and base_method in methods.NETWORKS)

    outlook, sources = _first_stage(starts, base_method, subtask, model, as_consensus=method == methods.CONSENSUS)
    without_shear = outlook.take(np.arange(len(starts))) if is_sheared.any() else outlook
    shear_kt = _add_shear(starts, outlook, is_sheared, model)
    guidance_kt, weights = _add_guidance(starts, outlook, is_consensus & starts.is_guided, without_shear, model)
    surroundings = None if base_method == methods.PERSISTENCE else starts.surroundings(moving=subtask > 1)
    return Forecast(
        starts=starts,
        method=np.where(is_consensus, methods.CONSENSUS, base_method),
        subtask=np.minimum(starts.windows.subtask, subtask),
        outlook=possible(outlook, starts.wind_kt, surroundings),
        shear_kt=shear_kt,
        guidance_kt=guidance_kt,
        weights=weights,
        sources=sources,
    )
