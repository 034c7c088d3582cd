"""All that a forecaster can begin their own forecast from."""

import pandas as pd

from forecasting import methods
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.starts import Starts
from forecasting.guidance.aids import AidKind
from forecasting.issuing import drafts, ledger
from forecasting.issuing.drafts import Draft
from forecasting.own_forecast.carrying import Earlier, Units, likely_winds_kt
from forecasting.own_forecast.judgement import Judgement
from forecasting.own_forecast.track import aid_tracks
from forecasting.predictors.inputs import LEADS_H

MODEL, CASCADE, ISSUED, DRAFT = "model", "cascade", "issued", "draft"
_LONGEST = pd.Timedelta(hours=LEADS_H[-1])


def earlier_draft(kept: dict[pd.Timestamp, Draft], time: pd.Timestamp) -> Draft | None:
    """The latest from before this start that still reaches beyond it."""
    earlier = [base_time for base_time in kept if time - _LONGEST < base_time < time]
    return kept[max(earlier)] if earlier else None


def _from_aids(start: Starts, units: Units) -> dict[str, Judgement]:
    runs = start.runs.take(~start.runs.are(AidKind.CHANCE, AidKind.TRACK))
    tracks = aid_tracks(start)
    winds = {name: units.winds(wind_kt) for name, wind_kt in zip(runs.name, runs.wind_kt, strict=True)}
    return {name: Judgement(winds[name], name if name in tracks else "") for name in sorted(winds) if winds[name]}


def _last_issued(desk: Desk, storm: Entry, time: pd.Timestamp) -> Earlier | None:
    """Of those from one start, a forecaster's own comes before a model's."""
    issues = ledger.issues(desk, storm.key)
    recent = issues[~issues["withdrawn"] & issues["base_time"].between(time - _LONGEST, time)]
    if recent.empty:
        return None
    return ledger.as_issued(recent.sort_values(["base_time", "own", "number"]).iloc[-1])


def _from_desk(desk: Desk, storm: Entry, start: Starts, units: Units) -> dict[str, Judgement]:
    time = start.fixes["time"].iloc[0]
    found = {}
    if issued := _last_issued(desk, storm, time):
        found[ISSUED] = issued.carried(start, units, every_lead=True)
    if draft := earlier_draft(drafts.drafts(desk, storm), time):
        found[DRAFT] = draft.content.carried(start, units)
    return found


def beginnings(desk: Desk, storm: Entry | None, shown: Forecast, units: Units) -> dict[str, Judgement]:
    """By name: the model's forecast that is `shown`, the cascade, the last issued, the last draft and each aid."""
    start = shown.starts
    models = {MODEL: shown, CASCADE: predict(start, methods.DEFAULT)}
    found = {name: Judgement(units.winds(likely_winds_kt(each))) for name, each in models.items()}
    return found | (_from_desk(desk, storm, start, units) if storm else {}) | _from_aids(start, units)
