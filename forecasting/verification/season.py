"""The season report: the office, the models and the aids on one shared sample at each lead."""

from dataclasses import dataclass

import pandas as pd

from forecasting.predictors.inputs import USUAL_LEADS_H
from forecasting.support.errors import InputError
from forecasting.support.wording import count
from forecasting.verification import homogeneous, rapid
from forecasting.verification.cases import AID, ScoredCases
from forecasting.verification.season_cases import OFFICE

TABLES = ("errors", "sample", "apart", "storms", "worst", "rapid")
WORST_CASES = 5
_CASE_COLUMNS = ["lead_h", "forecast", "storm", "name", "base_time"]
_WORST_COLUMNS = [*_CASE_COLUMNS, "start_kt", "wind_kt", "observed_kt", "error_kt", "issue", "ten_minute_factor"]


def rounded(table: pd.DataFrame, digits: int) -> pd.DataFrame:
    return table.round(dict.fromkeys(table.select_dtypes("float"), digits))


@dataclass(frozen=True)
class SeasonReport:
    """Winds are 1-minute knots, and an error is the forecast less the outcome."""

    season: int
    errors: pd.DataFrame
    """By forecast and lead, on the shared sample."""
    sample: pd.DataFrame
    """By lead: the cases that have an outcome, those dropped to share the sample, and those left."""
    apart: pd.DataFrame
    """The aids that are too sparse to share it, each beside the report's first forecast on the cases of both."""
    storms: pd.DataFrame
    """`errors`, for each storm."""
    worst: pd.DataFrame
    """The first forecast's largest errors at each lead. `issue` is the number in the ledger."""
    rapid: pd.DataFrame
    """Hits, misses and false alarms for rapid intensification."""
    notes: tuple[str, ...]
    """What the scores rest on."""
    warnings: tuple[str, ...]
    """Why the scores may flatter."""

    @property
    def subject(self) -> str:
        """The forecast under review: the office's, or else the consensus, or else the cascade."""
        return str(self.errors["forecast"].iloc[0])

    @property
    def usual_lead_h(self) -> int:
        """A day, or the longest lead so far."""
        return min(24, int(self.errors["lead_h"].max()))

    def tables(self) -> dict[str, pd.DataFrame]:
        """By name, and rounded for writing out."""
        return {name: rounded(getattr(self, name), 4) for name in TABLES}


def _sample(every: pd.DataFrame, issued: pd.DataFrame, shared: pd.DataFrame) -> pd.DataFrame:
    total, with_office, kept = (
        rows.groupby("lead_h")["case"].nunique().reindex(sorted(set(every["lead_h"])), fill_value=0)
        for rows in (every, issued, shared)
    )
    counts = {"with_outcome": total, "not_issued": total - with_office, "lacking_an_aid": with_office - kept}
    return pd.DataFrame(counts | {"shared": kept}).reset_index()


def _apart(rows: pd.DataFrame, shared: pd.DataFrame, subject: str) -> pd.DataFrame:
    def entries(table: pd.DataFrame) -> pd.MultiIndex:
        return pd.MultiIndex.from_frame(table[["forecast", "lead_h"]])

    sparse = rows[~entries(rows).isin(entries(shared))]
    subject_miss_kt = rows[rows["forecast"] == subject].set_index("case")["error_kt"].abs()
    beside_kt = sparse["case"].map(subject_miss_kt).groupby([sparse["forecast"], sparse["lead_h"]], observed=True)
    scores = homogeneous.mean_errors(sparse, ["forecast", "lead_h"]).drop(columns="coverage_80")
    return scores.assign(beside=subject, beside_mae_kt=beside_kt.mean().to_numpy())


def _worst(rows: pd.DataFrame) -> pd.DataFrame:
    largest_first = rows.sort_values("error_kt", key=abs, ascending=False, kind="stable")
    worst = largest_first.groupby("lead_h").head(WORST_CASES).sort_values("lead_h", kind="stable", ignore_index=True)
    return worst[_WORST_COLUMNS].astype({"forecast": "str"})


def _by_storm(shared: pd.DataFrame) -> pd.DataFrame:
    latest_names = shared.groupby("storm")["name"].transform("last")
    scores = homogeneous.mean_errors(shared.assign(name=latest_names), ["storm", "name", "forecast", "lead_h"])
    return scores.drop(columns="storms")


def _notes_on_issues(scored: int, in_ledger: int) -> list[str]:
    notes = []
    if scored:
        notes.append(f"It scores {count(scored, 'issued forecast')}: the first that stands from each start.")
    if in_ledger > scored:
        left_out = count(in_ledger - scored, "issued forecast")
        notes.append(
            f"It leaves out {left_out}: an amendment, withdrawn, in hindsight, off the cycle or with no outcome."
        )
    if not scored:
        notes.append("No issued forecast is scored, so the sample is drawn from every fix.")
    return notes


def _notes(rows: pd.DataFrame, delay_h: float, in_ledger: int) -> tuple[str, ...]:
    issues = rows["issue"].nunique()
    notes = _notes_on_issues(issues, in_ledger)
    if rows["forecast"].astype("str").str.startswith(AID).any():
        as_recorded = "Each aid is the run that was on the desk when the forecast was issued."
        as_assumed = f"A model's run counts from {delay_h:g} h after its start, when it would have arrived."
        notes.append(as_recorded if issues else as_assumed)
    notes.append("The models and baselines are run again on today's fixes, and later fixes give the outcomes.")
    return tuple(notes)


def _warnings(rows: pd.DataFrame) -> tuple[str, ...]:
    warnings = []
    if rows["hindsight"].any():
        warnings.append("These forecasts were issued in hindsight, so they are no test of skill.")
    if rows["final"].any():
        warnings.append("Some forecasts start from final tracks, which makes the models look better.")
    return tuple(warnings)


def report(season: int, cases: ScoredCases, delay_h: float, in_ledger: int) -> SeasonReport:
    """`cases` come from `season_cases.make`, and `in_ledger` counts all that was issued on their storms."""
    every = homogeneous.per_case(cases, USUAL_LEADS_H)
    aids = [name for name in cases.forecasts if name.startswith(AID)]
    rows = homogeneous.common(every, [OFFICE]) if OFFICE in cases.forecasts else every
    if rows.empty:
        raise InputError(
            f"Nothing to report for season {season} yet: no forecast has a later fix to be scored against."
        )
    shared = pd.concat([homogeneous.shared_at_one_lead(each, aids) for _, each in rows.groupby("lead_h")])
    return SeasonReport(
        season,
        errors=homogeneous.mean_errors(shared, ["forecast", "lead_h"]),
        sample=_sample(every, rows, shared),
        apart=_apart(rows, shared, cases.tested),
        storms=_by_storm(shared),
        worst=_worst(rows[rows["forecast"] == cases.tested]),
        rapid=rapid.contingency(shared),
        notes=_notes(rows, delay_h, in_ledger),
        warnings=_warnings(rows),
    )
