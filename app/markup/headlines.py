"""The tiles at the head of a forecast, and the line that says what it rests on."""

import pandas as pd

from forecasting import methods
from forecasting.bands.spread import RAPID
from forecasting.forecasts import ingredients
from forecasting.predictors.inputs import LEADS_H, lead_index
from forecasting.support.wording import percent, position

from ..colours import OWN
from ..display import METHOD_NAMES, Display, age, moment
from ..snapshots.case import Case
from .elements import ALERT, DISCLAIMER, NEUTRAL, note, sentences, tile, unbroken

VOTERS_NAMED = 3
NOTABLE_RAPID = 0.2
"""From this chance, rapid intensification is marked."""


def _source(case: Case) -> str:
    """Where the present fix came from."""
    agency = case.storm.agency
    if case.fix["edited"] and agency not in case.storm.track_ends:
        return "typed fix"
    if case.fix["final"]:
        kind = "best track"
    elif case.fix["stand_in"]:
        kind = "lead 0, for want of a fix"
    else:
        kind = "real-time fixes"
    return f"{agency or 'own'} {kind}"


def _storm_tile(case: Case, now: pd.Timestamp | None) -> str:
    storm, when = case.storm, moment(case.time, year=True)
    if now is not None:
        when += f" · {age(case.time, now)}"
    return tile(f"{storm.atcf_id or storm.id} · {_source(case)}", storm.title, "", when, NEUTRAL)


def _wind_tile(title: str, wind_kt: float, figure: str, detail: str, display: Display) -> str:
    category = display.category(wind_kt)
    below = " · ".join(filter(None, (display.categories[category], detail)))
    return tile(title, figure, display.label, below, display.colour(category))


def _present_tile(case: Case, display: Display) -> str:
    fix, shown = case.fix, display.observed(case.wind_kt)
    is_as_given = display.is_as_given(fix) and shown == f"{fix['wind']:g}"
    given = "" if is_as_given else f", given as {fix['wind']:.4g} {fix['unit']}, {fix['minutes']}-min"
    return _wind_tile(f"Present wind{given}", case.wind_kt, shown, position(fix["lat"], fix["lon"]), display)


def _past_peak_tile(case: Case, display: Display) -> str:
    day = lead_index(24)
    tomorrow_kt = case.forecast.outlook.median_kt[0, day]
    tomorrow = f"{display.text(tomorrow_kt)} in 24 h" if case.likely_leads > day else "likely gone in 24 h"
    return _wind_tile("Forecast peak: now", case.wind_kt, display.observed(case.wind_kt), tomorrow, display)


def _peak_tile(case: Case, display: Display) -> str:
    median_kt = case.forecast.outlook.median_kt[0]
    lead = int(median_kt[: max(case.likely_leads, 1)].argmax())
    peak_kt = median_kt[lead]
    if peak_kt < case.wind_kt + 0.5:
        return _past_peak_tile(case, display)
    _, low_kt, *_, high_kt, _ = case.forecast.outlook.quantiles_kt[0, lead]
    when = f"{moment(case.time + pd.Timedelta(hours=LEADS_H[lead]))} (+{LEADS_H[lead]} h)"
    band = f"80% band {display.text(low_kt)}–{display.text(high_kt)}"
    return _wind_tile(f"Forecast peak: {when}", peak_kt, display.text(peak_kt), band, display)


def _rapid_tile(case: Case, display: Display) -> str:
    """The rises are in the page's unit and averaging period."""
    first, *others = case.forecast.outlook.p_rapid[0]
    rise, *larger = (f"{display.text(rise_kt)} {display.unit} in {lead_h} h" for rise_kt, lead_h in RAPID)
    below = " · ".join(f"{percent(chance)} for {unbroken(each)}" for chance, each in zip(others, larger, strict=True))
    colour = ALERT if first >= NOTABLE_RAPID else NEUTRAL
    return tile(f"Rapid intensification ({display.minutes}-min)", percent(first), rise, below, colour)


def _own_tile(case: Case) -> str:
    return tile(case.label, "Forecaster's", "", f"not the model's; blanks follow {METHOD_NAMES[case.method]}", OWN)


def _named_voters(voters: list[str]) -> str:
    named, unnamed = ", ".join(voters[:VOTERS_NAMED]), voters[VOTERS_NAMED:]
    return f"{named} and {len(unnamed)} more" if unnamed else named


def _evidence_in_detail(case: Case, first_evidence: str) -> str:
    if voters := ingredients.voters(case.forecast, 0):
        return _named_voters(voters)
    if len(case.forecast.sources) > 1:
        return "no guidance, so the mean of three networks"
    if case.method in methods.BASELINES:
        return "a baseline, for comparison"
    cascade = "; ".join(ingredients.cascade(case.forecast, 0))
    return cascade.removeprefix(f"{first_evidence}; ").removeprefix(f"{first_evidence} ")


def _basis_tile(case: Case) -> str:
    title = METHOD_NAMES[case.method]
    if not case.start.windows.located[0]:
        title += ", wind only"
    first, *rest = ingredients.in_words(case.forecast, 0)
    figure = first.removeprefix("the ").capitalize()
    beside = " ".join(f"+ {evidence}" for evidence in rest)
    return tile(title, figure, beside, _evidence_in_detail(case, first), case.model_colour)


def headline(case: Case, display: Display, now: pd.Timestamp | None = None) -> str:
    """With `now`, it gives the start's age, which a page that is saved must not."""
    tiles = (
        _storm_tile(case, now),
        _present_tile(case, display),
        _peak_tile(case, display),
        _rapid_tile(case, display),
        _own_tile(case) if case.judgement else _basis_tile(case),
    )
    return f'<div class="cc-headline">{"".join(tiles)}</div>'


def _categories(case: Case, display: Display) -> str:
    is_factor_used = display.scale.ten_minute or display.ten_minute or case.fix["minutes"] == 10
    factor = f", with 10-min = {display.factor:g} × 1-min" if is_factor_used else ""
    return f"Categories: {display.scale.name}{factor}."


def basis(case: Case, display: Display) -> str:
    """What the forecast rests on, in one line."""
    shear = ingredients.shear(case.forecast, 0)
    if not shear and case.method not in methods.BASELINES:
        shear = "No shear was given."
    whose = f"The forecaster gave {case.judgement}. The bands are the model's, moved." if case.judgement else ""
    return note(sentences(ingredients.track(case.forecast, 0), shear, whose, _categories(case, display), DISCLAIMER))
