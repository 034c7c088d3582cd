"""One storm as a page shows it: a snapshot, which later changes to the desk leave as it is."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from forecasting.api.browsing import Span, StormForecasts
from forecasting.desk import catalogue, stored_tracks
from forecasting.desk.catalogue import Kept
from forecasting.desk.database import Desk
from forecasting.desk.plan import Fate, SavePlan, StormPlan
from forecasting.issuing import drafts
from forecasting.issuing.drafts import Draft
from forecasting.tracks import working
from forecasting.tracks.in_force import in_force
from forecasting.tracks.notes import Note
from forecasting.tracks.record import Rank, Record
from forecasting.tracks.tables import GUIDANCE, GUIDANCE_POINT, Tracks
from forecasting.tracks.units import OVERALL_FACTOR

TELLING_LEAD = pd.Timedelta(hours=48)
"""A past storm opens this long before its peak."""


def _begun_within(runs: pd.DataFrame, span: Span | None) -> pd.DataFrame:
    return runs if span is None else runs[runs["base_time"].between(*span)]


def _joined_guidance(
    storm: str, kept: Kept | None, factor: float, new: pd.DataFrame, span: Span | None
) -> pd.DataFrame:
    stored = stored_tracks.guidance(Desk(), kept.entry, factor, span) if kept else GUIDANCE.empty()
    if new.empty:
        return stored.assign(storm=storm)
    joined = GUIDANCE.joined([stored, _begun_within(new, span)]).assign(storm=storm)
    return joined.drop_duplicates(GUIDANCE_POINT, keep="last")


def _track_ends(record: Record) -> dict[Any, pd.Timestamp]:
    fixes = in_force(record)
    return fixes[fixes["rank"] > Rank.LEAD_ZERO].groupby("agency")["time"].max().to_dict()


@dataclass(frozen=True, eq=False, kw_only=True)
class Storm(StormForecasts):
    id: str
    track_ends: dict[str, pd.Timestamp] = field(default_factory=dict)
    """The last fix of each agency that has a real track of it."""
    kept: Kept | None = None
    notes: tuple[Note, ...] = ()

    @staticmethod
    def of(tracks: Tracks, factor: float | None = None) -> "Storm":
        """A storm that is not on the desk."""
        fixes = tracks.fixes
        guidance = partial(_begun_within, tracks.guidance)
        factor = factor or float(fixes["factor"].iloc[0])
        return Storm(fixes, factor, guidance, tracks.environment, id=fixes["storm"].iloc[0])

    @staticmethod
    def _recorded(record: Record, kept: Kept | None, agency: str | None = None, factor: float | None = None) -> "Storm":
        """With the guidance in `record`, over any that the desk has for `kept`."""
        storm = record.storms["storm"].item()
        tracks = working.working_tracks(record, agency, factor)
        factor = float(tracks.fixes["factor"].iloc[0]) if len(tracks.fixes) else factor or OVERALL_FACTOR
        guidance = partial(_joined_guidance, storm, kept, factor, tracks.guidance)
        about: dict[str, Any] = {"id": storm, "track_ends": _track_ends(record), "kept": kept, "notes": tracks.notes}
        return Storm(tracks.fixes, factor, guidance, tracks.environment, **about)

    @staticmethod
    def on_desk(kept: Kept, agency: str | None = None, factor: float | None = None) -> "Storm":
        return Storm._recorded(kept.record, kept, agency, factor)

    @staticmethod
    def once_saved(plan: SavePlan, part: StormPlan) -> "Storm":
        """As it would be."""
        if part.fate == Fate.ARCHIVE:
            return Storm.of(stored_tracks.bundled_tracks(Desk(), part.storm))
        return Storm._recorded(plan.after.only([part.storm]), catalogue.kept(Desk(), part.key) if part.key else None)

    def _latest(self, column: str) -> str:
        return str(self.observed[column].iloc[-1]) if len(self.observed) else ""

    @cached_property
    def title(self) -> str:
        return self._latest("name") or self.id

    @cached_property
    def atcf_id(self) -> str:
        return self._latest("atcf_id")

    @cached_property
    def agency(self) -> str:
        return self._latest("agency")

    @cached_property
    def is_live(self) -> bool:
        """Whether its fixes are estimates made on the day, which more may follow."""
        return not self.observed["final"].all()

    @property
    def later_label(self) -> str:
        """For the fixes after a start."""
        return "Later fixes" if self.is_live else "What happened"

    @cached_property
    def opening_row(self) -> int:
        if self.is_live:
            return len(self.times) - 1
        peak = self.times[self.timeline.wind_kt.argmax()]
        return int(np.searchsorted(self.timeline.fixes["time"], peak - TELLING_LEAD))

    @cached_property
    def drafts(self) -> dict[pd.Timestamp, Draft]:
        """The forecasters' drafts on the desk, by start time."""
        return drafts.drafts(Desk(), self.kept.entry) if self.kept else {}
