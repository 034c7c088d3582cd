"""Every storm that can be chosen, listed once for all viewers and again only when the desk changes."""

import time
from dataclasses import dataclass
from functools import cache, lru_cache

import pandas as pd

from forecasting.desk import catalogue, live
from forecasting.desk.database import Desk, LockedError

FAMOUS = "2016041S14170"
"""Winston, the strongest storm to have struck Fiji."""
BOARD_FROM = 2
"""With so many live storms, the dashboard opens on the board."""
RELISTED_S = 60
"""A storm goes quiet without any change to the desk."""


@dataclass(frozen=True)
class StormList:
    labels: dict[str, str]
    """By id: the live storms, then the desk's others and the archive's, each the latest first."""
    live_count: int = 0
    default: str = FAMOUS


def _labels(storms: pd.DataFrame, mark: str = "") -> dict[str, str]:
    """A label holds all that its storm is searched by."""
    labels = {}
    for storm, name, season, atcf_id in storms[["storm", "name", "season", "atcf_id"]].to_numpy().tolist():
        title, *other_ids = dict.fromkeys(filter(None, (name, atcf_id, storm)))
        dated_title = title if title.endswith(str(season)) else f"{title} {season}"
        labels[storm] = " · ".join(filter(None, (dated_title, mark, *other_ids)))
    return labels


@cache
def _archive_alone() -> StormList:
    return StormList(_labels(catalogue.bundled_storms()[::-1]))


@lru_cache(4)
def _listed(desk: Desk, last_change: tuple[int, float], period: float) -> StormList:
    now, kept = live.storms(desk), catalogue.desk_storms(desk).sort_values("end", ascending=False, kind="stable")
    labels = _labels(now, "live")
    for others in (_labels(kept, "desk"), _labels(catalogue.archive_storms(desk).sort_values("start")[::-1])):
        labels |= {storm: label for storm, label in others.items() if storm not in labels}
    default = next(iter([*now["storm"], *kept.loc[~kept["final"], "storm"]]), FAMOUS)
    return StormList(labels, len(now), default)


def current() -> StormList:
    """Its default is a live storm, or else the latest that had real-time fixes, or else a famous one."""
    desk = Desk(patience_s=catalogue.BUNDLED_PATIENCE_S)
    try:
        return _listed(desk, catalogue.last_change(desk), time.time() // RELISTED_S)
    except LockedError:
        return _archive_alone()
