"""One storm as a page shows it: a snapshot, which later changes to the desk leave as it is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from forecasting.desk import catalogue
from forecasting.desk.catalogue import Kept
from forecasting.desk.database import Desk
from forecasting.desk.plan import Fate, Plan, StormPlan
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.starts import Starts, starts
from forecasting.guidance.runs import MAX_AGE, latest_runs
from forecasting.issuing import drafts
from forecasting.issuing.drafts import Draft
from forecasting.predictors.inputs import SUBTASKS
from forecasting.tracks import working
from forecasting.tracks.in_force import in_force
from forecasting.tracks.notes import Note
from forecasting.tracks.record import Rank, Record
from forecasting.tracks.tables import ENVIRONMENT, GUIDANCE, GUIDANCE_POINT, Tracks
from forecasting.tracks.units import OVERALL_FACTOR
from forecasting.verification.cases import outcomes

TELLING_LEAD = pd.Timedelta(hours=48)
"""A past storm opens this long before its peak."""
Span = tuple[pd.Timestamp, pd.Timestamp]


@dataclass(frozen=True)
class Recipe:
    """Which forecast to make. The default is the largest cascade that the evidence supports."""

    method: str | None = None
    subtask: int = SUBTASKS[-1]
    use_shear: bool = True
    without: tuple[str, ...] = ()
    """The models that are left out."""


def _no_guidance(span: Span | None) -> pd.DataFrame:
    return GUIDANCE.empty()


@dataclass(frozen=True, eq=False)
class Storm:
    id: str
    observed: pd.DataFrame
    """Its one track, which is empty while the storm has only guidance."""
    factor: float
    guidance: Callable[[Span | None], pd.DataFrame] = _no_guidance
    """Gives the runs that began within a span, or all. A season of ensembles is too much to load for one step."""
    track_ends: dict[str, pd.Timestamp] = field(default_factory=dict)
    """The last fix of each agency that has a real track of it."""
    kept: Kept | None = None
    notes: tuple[Note, ...] = ()
    environment: pd.DataFrame = field(default_factory=ENVIRONMENT.empty)

    @staticmethod
    def of(tracks: Tracks, factor: float | None = None) -> "Storm":
        """A storm that is not on the desk."""
        fixes, runs = tracks.fixes, tracks.guidance
        return Storm(
            fixes["storm"].iloc[0],
            fixes,
            factor or float(fixes["factor"].iloc[0]),
            lambda span: runs if span is None else runs[runs["base_time"].between(*span)],
            environment=tracks.environment,
        )

    @staticmethod
    def _recorded(record: Record, kept: Kept | None, agency: str | None = None, factor: float | None = None) -> "Storm":
        """With the guidance in `record`, over any that the desk has for `kept`."""
        storm, tracks = record.storms["storm"].item(), working.working_tracks(record, agency, factor)
        factor = float(next(iter(tracks.fixes["factor"]), factor or OVERALL_FACTOR))
        fixes = in_force(record)
        ends = fixes[fixes["rank"] > Rank.LEAD_ZERO].groupby("agency")["time"].max().to_dict()

        def guidance(span: Span | None) -> pd.DataFrame:
            stored = catalogue.guidance(Desk(), kept.entry, factor, span) if kept else GUIDANCE.empty()
            if (new := tracks.guidance).empty:
                return stored.assign(storm=storm)
            new = new if span is None else new[new["base_time"].between(*span)]
            return GUIDANCE.joined([stored, new]).assign(storm=storm).drop_duplicates(GUIDANCE_POINT, keep="last")

        return Storm(storm, tracks.fixes, factor, guidance, ends, kept, tracks.notes, tracks.environment)

    @staticmethod
    def on_desk(kept: Kept, agency: str | None = None, factor: float | None = None) -> "Storm":
        return Storm._recorded(kept.record, kept, agency, factor)

    @staticmethod
    def once_saved(plan: Plan, part: StormPlan) -> "Storm":
        """As it would be."""
        if part.fate == Fate.ARCHIVE:
            return Storm.of(catalogue.bundled_tracks(Desk(), part.storm))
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
    def timeline(self) -> Starts:
        """Every fix that a forecast can start from, without guidance."""
        return starts(Tracks(self.observed, environment=self.environment), every_fix=True)

    @cached_property
    def times(self) -> list[pd.Timestamp]:
        return list(self.timeline.fixes["time"])

    @cached_property
    def opening_row(self) -> int:
        if self.is_live:
            return len(self.times) - 1
        peak = self.times[self.timeline.wind_kt.argmax()]
        return int(np.searchsorted(self.timeline.fixes["time"], peak - TELLING_LEAD))

    @cached_property
    def outcome_kt(self) -> np.ndarray:
        """(start, lead) what happened."""
        return outcomes(self.timeline.fixes, self.observed)[0]

    @cached_property
    def drafts(self) -> dict[pd.Timestamp, Draft]:
        """The forecasters' drafts on the desk, by start time."""
        return drafts.drafts(Desk(), self.kept.entry) if self.kept else {}

    @cached_property
    def _starts(self) -> dict[tuple[int | None, tuple[str, ...]], Starts]:
        return {}

    @cached_property
    def _forecasts(self) -> dict[tuple[int | None, Recipe], Forecast]:
        return {}

    def start(self, row: int | None, without: tuple[str, ...] = ()) -> Starts:
        """One start with its guidance, or for None every start."""
        if (row, without) not in self._starts:
            chosen = self.timeline if row is None else self.timeline.take(row)
            span = None if row is None else (self.times[row] - MAX_AGE, self.times[row])
            self._starts[row, without] = chosen.with_runs(latest_runs(chosen.fixes, self.guidance(span)), without)
        return self._starts[row, without]

    def forecast(self, row: int | None, recipe: Recipe) -> Forecast:
        if (row, recipe) not in self._forecasts:
            start = self.start(row, recipe.without)
            self._forecasts[row, recipe] = predict(start, recipe.method, recipe.subtask, use_shear=recipe.use_shear)
        return self._forecasts[row, recipe]
