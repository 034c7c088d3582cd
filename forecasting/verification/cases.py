"""Forecasts set beside what happened."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.bands.outlook import Outlook
from forecasting.bands.spread import MEDIAN
from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import Starts
from forecasting.guidance.runs import Runs
from forecasting.model_files.model import Model
from forecasting.predictors import windows
from forecasting.predictors.inputs import LEADS_H
from forecasting.tracks import matching
from forecasting.tracks.course import courses
from forecasting.tracks.fixes import basin, instants
from forecasting.tracks.identity import Identity

AID = "aid "
"""Comes before an aid's name among the forecasts, so that none is taken for a method."""
INTENSITY_EDGES_KT = (34, 64, 96)
INTENSITY_LABELS = ("below 34 kt", "34-63 kt", "64-95 kt", "96 kt or more")


@dataclass(frozen=True)
class ScoredCases:
    """A case is a start and a lead at which the storm has a fix."""

    starts: pd.DataFrame
    """storm, time, wind_kt, and the groups: basin, subtask and intensity."""
    observed_kt: np.ndarray
    """(start, lead); NaN where there is no fix."""
    ended: np.ndarray
    """(start, lead) 1 if the system had dissipated, 0 if not, and NaN if its track may be unfinished."""
    forecasts: dict[str, Outlook]
    """By method; NaN wherever a method gives nothing. The first is the one under test."""
    cascade: Callable[[int], Outlook] | None = None
    """Forecasts again by the method under test, with at most so many fixes."""

    @property
    def tested(self) -> str:
        return next(iter(self.forecasts))


def _winds_at(storm: pd.Series, valid: np.ndarray, truth: pd.DataFrame) -> np.ndarray:
    """The true wind of each start's storm at its (start, lead) valid times; NaN where there is no fix."""
    storms = pd.Index(truth["storm"].unique())

    def keys(storm_number: np.ndarray, time: np.ndarray) -> pd.Index:
        minutes = time.astype("datetime64[m]").astype(np.int64)
        return pd.Index((storm_number * 2**32 + minutes).ravel())

    known = keys(storms.get_indexer(pd.Index(truth["storm"])), instants(truth["time"]))
    wanted = keys(storms.get_indexer(pd.Index(storm))[:, None], valid)
    winds_kt = np.append(truth["wind_kt"], np.nan)  # A key that is not found has the index -1.
    return winds_kt[known.get_indexer(wanted)].reshape(valid.shape)


def outcomes(start_fixes: pd.DataFrame, truth: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """`ScoredCases.observed_kt` and `ScoredCases.ended`, from the true fixes of the same storm ids."""
    valid = instants(start_fixes["time"])[:, None] + LEADS_H * np.timedelta64(1, "h")
    last_final_fix = truth[truth["final"]].groupby("storm")["time"].max()
    ends = instants(last_final_fix.reindex(start_fixes["storm"]))[:, None]
    return _winds_at(start_fixes["storm"], valid, truth), np.where(np.isnat(ends), np.nan, valid > ends)


def _pieces(fixes: pd.DataFrame, origin: str) -> dict[str, matching.Piece]:
    course_of, labels = courses(fixes), fixes.drop_duplicates("storm")[["storm", "name", "atcf_id"]].to_numpy()
    return {
        storm: matching.Piece(Identity(tuple(filter(None, (storm, atcf_id))), name), course_of[storm], origin)
        for storm, name, atcf_id in labels
    }


def under_same_ids(truth: pd.DataFrame, fixes: pd.DataFrame) -> pd.DataFrame:
    """The storms of `truth` that are also in `fixes`, going by their ids there."""
    ours, theirs = _pieces(fixes, matching.STORED), _pieces(truth, "truth")
    storms, groups = [*ours, *theirs], matching.match([*ours.values(), *theirs.values()])
    new_ids = {storms[place]: storms[group[0]] for group in groups if group[0] < len(ours) for place in group[1:]}
    # Two tables may call one storm by ids of their own. Then only its place can show which it is.
    unmatched = {storm: piece.course for storm, piece in theirs.items() if storm not in new_ids}
    left = {storm: ours[storm].course for storm in ours.keys() - new_ids.values()}
    new_ids |= matching.twins(unmatched, left, concurrent=True) if unmatched and left else {}
    matched = truth[truth["storm"].isin(new_ids)]
    return matched.assign(storm=matched["storm"].map(new_ids)).drop_duplicates(["storm", "time"])


def grouped(start_fixes: pd.DataFrame, subtask: np.ndarray) -> pd.DataFrame:
    intensity = pd.cut(start_fixes["wind_kt"], [0, *INTENSITY_EDGES_KT, np.inf], right=False, labels=INTENSITY_LABELS)
    basins = basin(start_fixes["lon"].to_numpy())
    return start_fixes[["storm", "time", "wind_kt"]].assign(
        basin=np.where(basins == "", "unknown", basins), subtask=subtask, intensity=intensity
    )


def aid_outlooks(runs: Runs, start_count: int) -> dict[str, Outlook]:
    """Each aid's winds as they were issued, from each of our starts on."""
    found = {}
    for aid in np.unique(runs.name):
        rows = runs.name == aid
        found[f"{AID}{aid}"] = outlook = Outlook.blank(start_count)
        outlook.quantiles_kt[runs.start[rows], :, MEDIAN] = runs.wind_kt[rows, 1:]
    return found


def with_true_tracks(starts: Starts, fixes: pd.DataFrame) -> Starts:
    """For measuring only: what a perfect track forecast would be worth. `starts` are all the usable fixes."""
    lat, lon = windows.future(windows.usable(fixes), "lat", "lon")
    return replace(starts, given=replace(starts.given, lat=lat, lon=lon, error_rate=np.zeros_like(lat)))


def make(starts: Starts, truth: pd.DataFrame, names: list[str], model: Model | None = None) -> ScoredCases:
    """Forecast with the named methods and the baselines, and gather the loaded guidance."""
    observed_kt, ended = outcomes(starts.fixes, truth)
    forecasts = {
        name: predict(starts, name, model=model).outlook for name in dict.fromkeys((*names, *methods.BASELINES))
    }
    return ScoredCases(
        grouped(starts.fixes, starts.windows.subtask),
        observed_kt,
        ended,
        forecasts | aid_outlooks(starts.runs.take(starts.runs.age_h == 0), len(starts)),
        lambda subtask: predict(starts, names[0], subtask, model).outlook,
    )
