"""The headline and tables as HTML, for the Forecast page and the briefing alike. All text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.bands.spread import RAPID
from forecasting.forecasts import ingredients
from forecasting.forecasts.drivers import drivers_kt
from forecasting.forecasts.similar import SHOWN_LEADS_H, similar_storms
from forecasting.guidance.votes import MEASURED_FAMILIES
from forecasting.predictors.inputs import LEADS_H, USUAL_LEADS_H, lead_index
from forecasting.support.wording import position

from .case import Case
from .colours import METHOD_COLOURS, OWN, SUBTASK_COLOURS, faded
from .display import METHOD_NAMES, Display, age, moment, percent, percents

STYLE = Path(__file__).with_suffix(".css").read_text()
DISCLAIMER = "Statistical guidance, not an official warning."
_LEADS = lead_index(USUAL_LEADS_H)
_DRIVER_NAMES = ("Usual at this strength", "Recent trend", "Ocean", "Land", "Position and motion", "Season")
_LATER_DRIVER_NAMES = ("Shear", "Guidance", "Limits of sea and land")
_DRIVER_LEADS_H = (12, 24, 48, 72, 120)
VOTERS_NAMED = 3
NEUTRAL = "#8888"

Cell = str | tuple[str, str]
"""Text, or text and the colour behind it."""


def note(text: str) -> str:
    return f'<span class="cc-note">{escape(text)}</span>'


def unbroken(text: str) -> str:
    """On one line, however narrow the page."""
    return text.replace(" ", "\u00a0")


def unseen(text: str) -> str:
    """For screen readers alone."""
    return f'<span class="cc-unseen">{escape(text)}</span>'


def colour_key(entries: Iterable[tuple[str, str]]) -> str:
    """Dots of each colour with their names, on as many lines as the page needs."""
    dots = (f'<span><i style="background:{colour}"></i>{escape(name)}</span>' for colour, name in entries)
    return f'<div class="cc-key">{"".join(dots)}</div>'


def table(caption: str, heading: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    def cell(content: Cell) -> str:
        text, colour = (content, "") if isinstance(content, str) else content
        return f'<td style="background:{colour}">{escape(text)}</td>' if colour else f"<td>{escape(text)}</td>"

    head = "".join(f'<th scope="col">{escape(text)}</th>' if text else "<td></td>" for text in heading)
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    content = f"<caption>{escape(caption)}</caption><tr>{head}</tr>{body}"
    return f'<div class="cc-scroll"><table class="cc-table">{content}</table></div>'


def tile(above: str, figure: str, beside: str, below: str, colour: str) -> str:
    above, figure, beside, below = map(escape, (above, figure, beside, below))
    content = f"<span>{above}</span><b>{figure} <small>{beside}</small></b><span>{below}</span>"
    return f'<div class="cc-tile" style="border-color:{colour}">{content}</div>'


def _wind_tile(title: str, wind_kt: float, detail: str, display: Display) -> str:
    category = display.category(wind_kt)
    below = " · ".join(filter(None, (display.categories[category], detail)))
    return tile(title, display.text(wind_kt), display.label, below, display.colour(category))


def _present_tile(case: Case, display: Display) -> str:
    fix, shown = case.fix, display.observed(case.wind_kt)
    is_as_given = display.is_as_given(fix) and shown == f"{fix['wind']:g}"
    given = "" if is_as_given else f", given as {fix['wind']:.4g} {fix['unit']}, {fix['minutes']}-min"
    category = display.category(case.wind_kt)
    below = " · ".join(filter(None, (display.categories[category], position(fix["lat"], fix["lon"]))))
    return tile(f"Present wind{given}", shown, display.label, below, display.colour(category))


def _peak_tile(case: Case, display: Display) -> str:
    quantiles_kt = case.forecast.outlook.quantiles_kt[0]
    median_kt = case.forecast.outlook.median_kt[0]
    lead = int(median_kt[: max(case.likely_leads, 1)].argmax())
    if median_kt[lead] < case.wind_kt + 0.5:
        day = lead_index(24)
        return _wind_tile(
            "Forecast peak: now",
            case.wind_kt,
            f"{display.text(median_kt[day])} in 24 h" if case.likely_leads > day else "likely gone in 24 h",
            display,
        )
    when = f"{moment(case.time + pd.Timedelta(hours=LEADS_H[lead]))} (+{LEADS_H[lead]} h)"
    band = f"80% band {display.text(quantiles_kt[lead, 1])}–{display.text(quantiles_kt[lead, -2])}"
    return _wind_tile(f"Forecast peak: {when}", median_kt[lead], band, display)


def _rapid_tile(case: Case, display: Display) -> str:
    """The rises are in the page's unit and averaging period."""
    first, *others = case.forecast.outlook.p_rapid[0]
    rise, *larger = (f"{display.text(rise_kt)} {display.unit} in {lead_h} h" for rise_kt, lead_h in RAPID)
    below = " · ".join(f"{percent(chance)} for {unbroken(each)}" for chance, each in zip(others, larger, strict=True))
    colour = "#D55E00" if first >= 0.2 else NEUTRAL
    return tile(f"Rapid intensification ({display.minutes}-min)", percent(first), rise, below, colour)


def _own_tile(case: Case) -> str:
    return tile(case.label, "Forecaster's", "", f"not the model's; blanks follow {METHOD_NAMES[case.method]}", OWN)


def _basis_tile(case: Case) -> str:
    forecast, title = (
        case.forecast,
        METHOD_NAMES[case.method] + ("" if case.start.windows.located[0] else ", wind only"),
    )
    (first, *rest), voters = ingredients.in_words(forecast, 0), ingredients.voters(forecast, 0)
    below = "; ".join(ingredients.cascade(forecast, 0)).removeprefix(f"{first}; ").removeprefix(f"{first} ")
    if voters:
        below = ", ".join(voters[:VOTERS_NAMED]) + f" and {len(voters) - VOTERS_NAMED} more" * (
            len(voters) > VOTERS_NAMED
        )
    elif len(forecast.sources) > 1:
        below = "no guidance, so the mean of three networks"
    elif case.method in methods.BASELINES:
        below = "a baseline, for comparison"
    colour = SUBTASK_COLOURS[forecast.subtask[0]] if case.method == methods.DEFAULT else METHOD_COLOURS[case.method]
    return tile(
        title, first.removeprefix("the ").capitalize(), "".join(f" + {part}" for part in rest).strip(), below, colour
    )


def headline(case: Case, display: Display) -> str:
    storm = case.storm
    kind = (
        "best track"
        if case.fix["final"]
        else "lead 0, for want of a fix"
        if case.fix["stand_in"]
        else "real-time fixes"
    )
    source = (
        "typed fix"
        if case.fix["edited"] and storm.agency not in storm.track_ends
        else f"{storm.agency or 'own'} {kind}"
    )
    tiles = (
        tile(
            f"{storm.atcf_id or storm.id} · {source}",
            storm.title,
            "",
            f"{moment(case.time, True)} · {age(case.time, pd.Timestamp.now('UTC'))}",
            NEUTRAL,
        ),
        _present_tile(case, display),
        _peak_tile(case, display),
        _rapid_tile(case, display),
        _own_tile(case) if case.judgement else _basis_tile(case),
    )
    return f'<div class="cc-headline">{"".join(tiles)}</div>'


def basis(case: Case, display: Display) -> str:
    """What the forecast rests on, in one line."""
    categories = f"Categories: {display.scale.name}"
    if display.scale.ten_minute or display.ten_minute or case.fix["minutes"] == 10:
        categories += f", with 10-min = {display.factor:g} × 1-min"
    shear = ingredients.shear(case.forecast, 0) or "No shear was given." * (case.method not in methods.BASELINES)
    whose = f"The forecaster gave {case.judgement}. The bands are the model's, moved." if case.judgement else ""
    return note(
        " ".join(filter(None, (ingredients.track(case.forecast, 0), shear, whose, f"{categories}.", DISCLAIMER)))
    )


Columns = dict[str, list[Cell]]
"""Each column's heading, and its cell at each of the usual leads."""


def _wind_columns(case: Case, display: Display, hindsight: bool) -> Columns:
    winds = [list(map(display.text, quantiles_kt)) for quantiles_kt in case.forecast.outlook.quantiles_kt[0, _LEADS]]
    columns: Columns = {
        "Lead": [unbroken(f"+{lead_h} h") for lead_h in USUAL_LEADS_H],
        "Valid (UTC)": [moment(case.time + pd.Timedelta(hours=lead_h)) for lead_h in USUAL_LEADS_H],
        "Median": [each[3] for each in winds],
        "50% band": [f"{each[2]}–{each[4]}" for each in winds],
        "80% band": [f"{each[1]}–{each[5]}" for each in winds],
    }
    if hindsight and np.isfinite(outcome_kt := case.storm.outcome_kt[case.row]).any():
        columns["Observed"] = list(map(display.text, outcome_kt[_LEADS]))
    return columns


def _chance_columns(case: Case, display: Display) -> Columns:
    outlook = case.forecast.outlook
    at_least = np.array([outlook.p_at_least(bound_kt)[0] for bound_kt in display.bounds_kt])
    chances = np.vstack([-np.diff(at_least, axis=0, prepend=1, append=0) * (1 - outlook.p_ended[0]), outlook.p_ended])
    *shares, gone = zip(*(percents(chances[:, lead]) for lead in _LEADS), strict=True)
    columns: Columns = {}
    for category, name in enumerate(display.categories):
        shades = (faded(display.colour(category), 0.6 * chance) for chance in chances[category, _LEADS])
        columns[name] = list(zip(shares[category], shades, strict=True))
    return columns | {"Dissipated": list(gone)}


def by_lead(case: Case, display: Display, hindsight: bool) -> str:
    """One table, or on a narrow page two, with the chances turned on their side."""
    winds, chances = _wind_columns(case, display, hindsight), _chance_columns(case, display)
    whole, winds_alone = (
        table(f"By lead ({display.label})", list(columns), zip(*columns.values(), strict=True))
        for columns in (winds | chances, winds)
    )
    rows: list[list[Cell]] = [[name, *cells] for name, cells in chances.items()]
    turned = table("Chances by lead (h)", ["", *(f"+{lead_h}" for lead_h in USUAL_LEADS_H)], rows)
    return f'<div class="cc-wide">{whole}</div><div class="cc-narrow">{winds_alone}{turned}</div>' + note(
        "The winds apply if the system lasts. The chances of the categories and of dissipation sum to 100%."
    )


def drivers(case: Case, display: Display) -> str:
    parts = display.per_knot * drivers_kt(case.model_on_track)[0][:, lead_index(_DRIVER_LEADS_H)]

    used = dict(
        zip(_LATER_DRIVER_NAMES, (case.forecast.has_shear[0], case.forecast.has_guidance[0], False), strict=True)
    )

    def cells(changes: np.ndarray) -> list[Cell]:
        shades = np.minimum(np.abs(changes) / display.per_knot / 50, 0.5)
        return [
            (f"{change:+.0f}" if abs(change) > 0.5 else "0", faded("#D55E00" if change > 0 else "#0072B2", shade))
            for change, shade in zip(changes, shades, strict=True)
        ]

    rows: list[list[Cell]] = [
        [name, *cells(changes)]
        for name, changes in zip(
            (*_DRIVER_NAMES, *_LATER_DRIVER_NAMES, "Forecast change"), [*parts, parts.sum(axis=0)], strict=True
        )
        if used.get(name, True) or np.abs(changes).max() > 0.5
    ]
    return table(
        f"What drives the {METHOD_NAMES[case.method]} forecast ({display.label})",
        ["", *(f"+{lead_h} h" for lead_h in _DRIVER_LEADS_H)],
        rows,
    )


def similar(case: Case, display: Display) -> str:
    rows = [
        [f"{name or storm}, {moment(time, True)}", position(lat, lon), *map(display.text, winds_kt)]
        for storm, name, time, lat, lon, *winds_kt in similar_storms(case.start.windows, 0, 7).itertuples(index=False)
    ]
    heading = ["Storm", "Position", "Then", *(f"+{lead_h} h" for lead_h in SHOWN_LEADS_H)]
    return (
        table(f"Similar past storms ({display.label})", heading, rows)
        if rows
        else note("The archive has no earlier storm to compare.")
    )


def aids(case: Case) -> str:
    if (listed := ingredients.aids(case.forecast)).empty:
        return ""
    columns = [f"weight_{lead_h}h" for lead_h in ingredients.WEIGHT_LEADS_H]
    voting, left_out = listed[listed["left_out"] == ""], listed[listed["left_out"] != ""]
    rows = [
        [
            row["aid"] + (f" ({row['members']})" if row["members"] else ""),
            row["kind"] + ("" if row["family"] in MEASURED_FAMILIES else ", weight assumed"),
            f"{row['age_h']:g} h",
            *(f"{row[name]:z.0%}" for name in columns),
        ]
        for row in voting.to_dict("records")
    ]
    rows += [["The cascade", "", "", *(f"{1 - voting[name].sum():z.0%}" for name in columns)]] * bool(rows)
    heading = ["Aid", "Kind", "Age", *(f"+{lead_h} h" for lead_h in ingredients.WEIGHT_LEADS_H)]
    notes = ["Beside a skilled aid, a global model only widens the bands where the two disagree."] * bool(
        ((voting["kind"] == "global") & (voting[columns].sum(axis=1) == 0)).any()
    )
    notes += [
        f"Not counted ({reason}): {', '.join(f'{row.aid} ({row.age_h:g} h old)' for row in group.itertuples())}."
        for reason, group in left_out.groupby("left_out", sort=False)
    ]
    weights = (
        table(
            f"Each aid's weight in the {METHOD_NAMES[case.method] + ' ' if case.judgement else ''}median", heading, rows
        )
        if rows
        else ""
    )
    return f'<div class="cc-aids">{weights}{"".join(map(note, notes))}</div>'


def details(case: Case, display: Display, *, hindsight: bool = True) -> str:
    pair = f'<div class="cc-pair">{drivers(case, display)}{similar(case, display)}</div>'
    return by_lead(case, display, hindsight) + aids(case) + pair
