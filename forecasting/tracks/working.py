"""From all that was said to what a forecast uses: one track for each storm, in 1-minute knots."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from forecasting.support.wording import iso
from forecasting.tracks import groups, selection, units
from forecasting.tracks.in_force import in_force
from forecasting.tracks.notes import Code, Note
from forecasting.tracks.record import BY_HAND, Rank, Record
from forecasting.tracks.selection import agency_label
from forecasting.tracks.tables import ENVIRONMENT_POINT, FIXES, GUIDANCE, Tracks


def _of_working_agency(
    fixes: pd.DataFrame, storms: pd.DataFrame, asked: str | None = None, at: pd.Timestamp | None = None
) -> pd.DataFrame:
    if not selection.has_rival_tracks(fixes):
        return fixes
    agencies = selection.working_agencies(fixes, storms, asked)
    if at is not None:
        agencies |= selection.working_agencies(fixes[fixes["time"] <= at], storms, asked)
    return fixes[fixes["agency"] == groups.looked_up(fixes["storm"], agencies)]


def _factors(track: pd.DataFrame, storms: pd.DataFrame) -> dict[str, float]:
    agency_of, lon_of = (groups.first_of(track["storm"], track[name]) for name in ("agency", "lon"))
    every, chosen = storms["storm"].tolist(), storms["factor"].to_numpy(float)
    lon = np.array([lon_of.get(storm, np.nan) for storm in every])
    usual = units.usual_factor(lon, [agency_of.get(storm, "") for storm in every])
    return dict(zip(every, np.where(np.isnan(chosen), usual, chosen).tolist(), strict=True))


def factors(fixes: pd.DataFrame, storms: pd.DataFrame) -> dict[str, float]:
    """Each storm's one 10-minute factor: the one chosen for it, or else the usual one for its working track."""
    return _factors(_of_working_agency(fixes, storms), storms)


def in_knots(table: pd.DataFrame, factor: pd.Series | float) -> pd.Series:
    """A table's given winds in 1-minute knots. Rounding makes one wind the same number however it was written."""
    return units.to_knots(table["wind"], table["unit"], table["minutes"], factor).round(2)


def with_knots(guidance: pd.DataFrame, factor_of: dict[str, float]) -> pd.DataFrame:
    if guidance.empty:
        return guidance
    return GUIDANCE.of(guidance, wind_kt=in_knots(guidance, guidance["storm"].map(factor_of)))


def _shear_in_force(environment: pd.DataFrame) -> pd.DataFrame:
    """A typed value comes before a file's, and a typed blank takes it away."""
    if environment.empty or not (typed := (environment["source"] == BY_HAND) & environment["base_time"].isna()).any():
        return environment
    both = pd.concat([environment[~typed], environment[typed].assign(source="")])
    return both.drop_duplicates(ENVIRONMENT_POINT, keep="last").dropna(subset="shear_kt").reset_index(drop=True)


def _notes(every: pd.DataFrame, fixes: pd.DataFrame) -> Iterator[Note]:
    converted = fixes["minutes"].to_numpy() == 10
    for storm, factor in groups.first_of(fixes["storm"], fixes["factor"].where(converted)).items():
        yield Note(storm, Code.PERIOD, f"10-minute to 1-minute winds, dividing by {factor:g}")
    if len(every) == len(fixes) and not fixes["stand_in"].any():
        return
    chosen = groups.first_of(fixes["storm"], fixes["agency"])
    tracks = every.groupby(["storm", "agency"]).agg(rank=("rank", "max"), end=("time", "max"))
    for (storm, agency), rank, end in tracks.itertuples():
        label = agency_label(agency)
        if agency == chosen[storm] and rank == Rank.LEAD_ZERO:
            yield Note(storm, Code.STAND_IN, f"there is no observed track, so lead 0 of {label} stands in.")
        elif agency != chosen[storm] and rank > Rank.LEAD_ZERO:
            text = f"the {agency_label(chosen[storm])} track. The {label} fixes, to {iso(end)}, are not mixed in."
            yield Note(storm, Code.OTHER_TRACK, text, choice=label)


def working_tracks(
    record: Record,
    agency: str | None = None,
    factor: float | None = None,
    at: pd.Timestamp | None = None,
    *,
    every: pd.DataFrame | None = None,
) -> Tracks:
    """`agency` and `factor` stand in for each storm's own working track and 10-minute factor.

    For a forecast from `at`, fixes after that time have no say in which track is chosen. `every` is what is
    `in_force` in the record, if the caller has that already.
    """
    storms = record.storms if factor is None else record.storms.assign(factor=factor)
    every = in_force(record) if every is None else every
    track = _of_working_agency(every, storms, agency, at)
    factor_of = _factors(track, storms)
    codes, present = groups.coded(track["storm"])
    places = pd.Index(storms["storm"]).get_indexer(present)[codes]
    factor_by_row = np.array(list(factor_of.values()))[places]
    fixes = FIXES.of(
        track,
        name=storms["name"].array.take(places),
        atcf_id=storms["atcf_id"].array.take(places),
        wind_kt=in_knots(track, factor_by_row),
        factor=factor_by_row,
        stand_in=(track["rank"].to_numpy() == Rank.LEAD_ZERO) & ~track["edited"].to_numpy(),
    )
    return Tracks(
        fixes, with_knots(record.guidance, factor_of), _shear_in_force(record.environment), tuple(_notes(every, fixes))
    )
