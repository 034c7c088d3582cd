"""The first points of runs, which serve as fixes until there are real ones."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from forecasting.tracks import groups
from forecasting.tracks.fixes import BOM, FMS, JTWC, MFR, instants
from forecasting.tracks.record import Rank

AGENCIES = (JTWC, FMS, MFR, BOM)
_AID = ["file", "storm", "aid"]
_MEMBER_NAME = r"\d\d$"
"""A deck numbers an ensemble's members. Each starts a little off the analysis, so its mean comes first."""


def _best_aid(first: pd.DataFrame) -> pd.Series:
    """For each first point, the aid in its file that has the latest and most runs for its storm."""
    starts = first.groupby(_AID)["time"]
    runs = first[_AID].assign(
        end=starts.transform("max"), size=starts.transform("size"), is_member=first["aid"].str.contains(_MEMBER_NAME)
    )
    runs = runs.sort_values(["end", "size", "is_member", "aid"], ascending=[False, False, True, True])
    return runs.groupby(["file", "storm"])["aid"].transform("first").reindex(first.index)


def stand_ins(guidance: pd.DataFrame, agencies: Iterable[str]) -> pd.DataFrame:
    """Lead 0 of an agency's own forecasts, and of the one aid in each file that has the latest and most runs.

    `guidance` has a `file` column. Its rows come back as reports by an agency of the aid's name.
    """
    is_first = (instants(guidance["time"]) == instants(guidance["base_time"])) & guidance["wind"].notna().to_numpy()
    first = np.flatnonzero(is_first)
    first = first[np.argsort(guidance["member"].to_numpy()[first], kind="stable")]
    run = groups.numbered(*(guidance[name].take(first) for name in (*_AID, "time")))
    points = guidance.take(first[groups.firsts(run)])
    if points["aid"].nunique() > 1:
        is_best = points["aid"].array == _best_aid(points.reset_index(drop=True)).array
        points = points[is_best | points["aid"].isin({*AGENCIES, *agencies})]
    return points.assign(agency=points["aid"], rank=Rank.LEAD_ZERO.value, final=False, deck="")
