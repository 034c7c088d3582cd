"""From checked rows to the tables of a `Record`: storms, reports, guidance and shear."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from forecasting.reading.files import File
from forecasting.reading.options import ReadOptions
from forecasting.tracks import groups
from forecasting.tracks.fixes import instants
from forecasting.tracks.identity import Identity
from forecasting.tracks.record import REPORTS, STORMS, Rank, Record
from forecasting.tracks.stand_ins import stand_ins
from forecasting.tracks.tables import ENVIRONMENT, ENVIRONMENT_POINT, GUIDANCE, GUIDANCE_POINT


def with_reach(reports: pd.DataFrame, **more: Any) -> pd.DataFrame:
    """As a table of `REPORTS`, with the last time of each file's track."""
    reach = groups.greatest(groups.by(reports, ["file", "storm", "agency"]), instants(reports["time"]))
    return REPORTS.of(reports, reach=reach, **more)


def _environment(rows: pd.DataFrame) -> pd.DataFrame:
    """Observed shear belongs to the storm, and not to any one agency's track."""
    if not (has_shear := rows["shear_kt"].notna()).any():
        return ENVIRONMENT.empty()
    given = rows[has_shear].sort_values("file", kind="stable")
    environment = ENVIRONMENT.of(given, source=given["source"].where(given["base_time"].notna(), ""))
    return environment.drop_duplicates(ENVIRONMENT_POINT, keep="last", ignore_index=True)


def _observations(rows: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    final = rows["final"].to_numpy() | options.final
    return rows.assign(agency=rows["source"], final=final, rank=np.where(final, Rank.FINAL.value, rows["rank"]))


def _observed_and_forecast(rows: pd.DataFrame, options: ReadOptions) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first include the points of runs that stand in for observations."""
    if not (forecast := rows["base_time"].notna().to_numpy()).any():
        return _observations(rows, options), GUIDANCE.empty()
    guidance = groups.where(rows, forecast).assign(aid=lambda points: points["source"])
    if forecast.all():
        return stand_ins(guidance, ()), _guidance(guidance)
    observed = _observations(rows[~forecast], options)
    first = stand_ins(guidance, observed["agency"].unique())
    return pd.concat([observed, first], ignore_index=True), _guidance(guidance)


def _reports(observed: pd.DataFrame, members: Sequence[File]) -> pd.DataFrame:
    file = observed["file"].to_numpy()
    return with_reach(
        observed,
        file_name=pd.array([each.label for each in members], dtype="str").take(file),
        digest=pd.array([each.digest for each in members], dtype="str").take(file),
    )


def _guidance(rows: pd.DataFrame) -> pd.DataFrame:
    """Of two files that give one point, the later counts."""
    if rows["file"].min() < rows["file"].max():
        rows = rows.sort_values("file", kind="stable").drop_duplicates(GUIDANCE_POINT, keep="last")
    return GUIDANCE.of(rows)


def record(
    rows: pd.DataFrame, identities: dict[str, Identity], members: Sequence[File], options: ReadOptions
) -> Record:
    """`rows` have one row for each point, under one id for each storm."""
    if len(environment := _environment(rows)):  # A row may give shear and nothing else.
        rows = rows[rows["wind"].notna() | (rows["base_time"].notna() & rows["lat"].notna())]
    observed, guidance = _observed_and_forecast(rows, options)
    storms = {
        "storm": list(identities),
        "name": [identity.name for identity in identities.values()],
        "atcf_id": [identity.atcf_id for identity in identities.values()],
    }
    factor = np.nan if options.factor is None else options.factor
    return Record(
        STORMS.of(storms, factor=factor), _reports(observed, members), guidance=guidance, environment=environment
    )
