"""The forecast call: the cascade on the fixes, then the shear module, then the guidance module."""

from dataclasses import dataclass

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

QUANTILE_COLUMNS = [
    f"q{round(100 * level):02d}" if index != MEDIAN else "wind_kt" for index, level in enumerate(LEVELS)
]
RAPID_COLUMNS = ["p_ri", "p_ri_45_36h", "p_ri_70_48h"]
BUILT_IN = ("cmtl", "hlnet", "evolearn")
"""The methods that the consensus averages where there is no guidance: those that helped on seasons before 2016."""


@dataclass(frozen=True)
class Forecast:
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
    sources: tuple[tuple[str, Model], ...]
    """The methods that forecast from the fixes, with their models. A start with guidance has only the first."""

    @property
    def has_shear(self) -> np.ndarray:
        return np.isfinite(self.shear_kt[:, 0])

    @property
    def has_guidance(self) -> np.ndarray:
        return (self.method == methods.CONSENSUS) & self.starts.is_guided

    def table(self, rounded: bool = True) -> pd.DataFrame:
        """One row for each start and lead."""
        outlook, leads = self.outlook, len(LEADS_H)
        each = np.repeat(np.arange(len(self.starts)), leads)
        fixes = self.starts.fixes
        base_time, lead_h = fixes["time"].array.take(each), np.tile(LEADS_H, len(fixes))
        winds = dict(zip(QUANTILE_COLUMNS, outlook.quantiles_kt.reshape(-1, len(LEVELS)).T.astype(float), strict=True))
        chances = dict(zip(RAPID_COLUMNS, outlook.p_rapid[each].T.astype(float), strict=True))
        chances["p_dissipated"] = outlook.p_ended.ravel().astype(float)
        if rounded:
            winds = {name: values.round(2) for name, values in winds.items()}
            chances = {name: values.round(4) for name, values in chances.items()}
        columns = {
            "storm": fixes["storm"].array.take(each),
            "base_time": base_time,
            "lead_h": lead_h,
            "valid_time": base_time + lead_h * np.timedelta64(1, "h"),
            "method": pd.array(self.method, dtype="str").take(each),
            "subtask": self.subtask[each],
            "wind_kt": winds.pop("wind_kt"),
        }
        used = np.array(["fixes", "fixes+shear", "fixes+guidance", "fixes+shear+guidance"])[
            self.has_shear + 2 * self.has_guidance
        ]
        basis = {"track": self.starts.track(self.subtask), "evidence": used}
        basis = {name: pd.array(words, dtype="str").take(each) for name, words in basis.items()}
        return pd.DataFrame(columns | winds | chances | basis, copy=False)


def from_fixes(starts: Starts, method: str, subtask: int = SUBTASKS[-1], model: Model | None = None) -> Outlook:
    """One method's own distribution, before any later module or limit."""
    model = model or shipped(method)
    ensembles = {located: model.ensemble(method, located) for located in {batch.located for batch in starts.batches}}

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


def _averaged(starts: Starts, outlook: Outlook, subtask: int) -> None:
    """Move the starts that have no guidance to the mean of the built-in methods."""
    medians_kt = [outlook.median_kt, *(from_fixes(starts, other, subtask).median_kt for other in BUILT_IN[1:])]
    rows = np.flatnonzero(~starts.is_guided)
    outlook.put(rows, outlook.moved(np.mean(medians_kt, axis=0), starts.wind_kt).take(rows))


def _add_shear(starts: Starts, outlook: Outlook, model: Model | None) -> np.ndarray:
    """Put the shear module's distribution in place of `outlook`'s where there is shear. Gives the change of median."""
    change_kt = np.full(outlook.median_kt.shape, np.nan)
    if len(rows := np.flatnonzero(starts.shear.known)):
        southern = ~(starts.windows.lat[rows, 0] > 0)
        evidence = shear.ShearEvidence(outlook.take(rows), starts.wind_kt[rows], starts.shear.take(rows), southern)
        outlook.put(rows, _module(corrections.SHEAR, model).outlook(evidence, shear.period(starts.windows.time[rows])))
        change_kt[rows] = outlook.median_kt[rows] - evidence.prior.median_kt
    return change_kt


def _add_guidance(starts: Starts, outlook: Outlook, without_shear: Outlook, model: Model | None) -> np.ndarray:
    """Likewise for the guidance module. Gives the runs' weights."""
    evidence = guidance.GuidanceEvidence(
        outlook, starts.wind_kt, starts.windows.lat[:, 0], starts.runs, starts.votes, without_shear
    )
    module, period, rows = (
        _module(corrections.GUIDANCE, model),
        guidance.period(starts.windows.time),
        np.flatnonzero(starts.is_guided),
    )
    weights = evidence.weights(module, period)
    outlook.put(rows, module.outlook(evidence, period).take(rows))
    return weights


def predict(
    starts: Starts,
    method: str | None = None,
    subtask: int = SUBTASKS[-1],
    model: Model | None = None,
    *,
    use_shear: bool = True,
) -> Forecast:
    """Forecast from every start, with up to `subtask` fixes.

    With no method, each start gets the largest cascade that its evidence supports: the consensus if it has guidance.
    """
    if method is not None and method not in methods.ALL:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(methods.ALL)}.")
    if subtask not in SUBTASKS:
        raise InputError(f"There is no subtask {subtask!r}. Choose from {', '.join(map(str, SUBTASKS))}.")
    own = default_method(model) if method in (None, methods.CONSENSUS) else method
    is_network = own in methods.NETWORKS
    wants_guidance = method == methods.CONSENSUS or (method is None and is_network)
    outlook, sources = from_fixes(starts, own, subtask, model), [(own, model or shipped(own))]
    # A model that the user names stands alone: the shipped ones may have seen its test seasons.
    if method == methods.CONSENSUS and model is None and not starts.is_guided.all():
        _averaged(starts, outlook, subtask)
        sources += [(other, shipped(other)) for other in BUILT_IN[1:]]
    without_shear = outlook.take(np.arange(len(starts))) if starts.shear.known.any() else outlook
    shear_kt = (
        _add_shear(starts, outlook, model) if is_network and use_shear else np.full(outlook.median_kt.shape, np.nan)
    )
    weights, unguided_kt = np.zeros((len(starts.runs), len(LEADS_H))), outlook.median_kt.copy()
    if wants_guidance and starts.is_guided.any():
        weights = _add_guidance(starts, outlook, without_shear, model)
    surroundings = None if own == methods.PERSISTENCE else starts.surroundings(moving=subtask > 1)
    return Forecast(
        starts,
        np.where((starts.is_guided & wants_guidance) | (method == methods.CONSENSUS), methods.CONSENSUS, own),
        np.minimum(starts.windows.subtask, subtask),
        possible(outlook, starts.wind_kt, surroundings),
        shear_kt,
        outlook.median_kt - unguided_kt,
        weights,
        tuple(sources),
    )
