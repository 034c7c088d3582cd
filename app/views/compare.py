"""The Compare page."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecasting import methods
from forecasting.api import browsing
from forecasting.api.browsing import Recipe
from forecasting.forecasts import ingredients
from forecasting.predictors.inputs import USUAL_LEADS_H, lead_index
from forecasting.support.wording import count

from ..colours import faded
from ..display import METHOD_NAMES, Display, moment
from ..figures import cascade, subtasks
from ..markup import elements
from ..parts.choosing import navigator, storm_page, units_menu
from ..parts.desk import notices
from ..parts.forecast import options
from ..shell import state
from ..shell.messages import chart, plain
from ..snapshots import stages
from ..snapshots.case import Case
from ..snapshots.storm import Storm

LEVELS = "levels"
_OTHERS = {method: METHOD_NAMES[method] for method in methods.ALL[1:]} | {LEVELS: "HLNet's levels"}
_COMPACT: dict[str, Any] = {"wrap": True, "label_visibility": "collapsed"}


def _recipes(case: Case, others: list[str], is_scored: np.ndarray) -> dict[elements.Cell, Recipe]:
    """The stages that have evidence at a scored start, the chosen methods and the baselines, by their first cell."""
    every = case.storm.start(None, case.recipe.without)
    recipes: dict[elements.Cell, Recipe] = {
        (stage.label, faded(stage.colour, 0.3)): stage.recipe
        for stage in stages.STAGES
        if stage.is_active(every)[is_scored].any()
    }
    return recipes | {METHOD_NAMES[method]: Recipe(method) for method in (*others, *methods.BASELINES)}


def _error_rows(errors: dict[elements.Cell, np.ndarray]) -> Iterator[list[elements.Cell]]:
    mean_errors = {name: np.abs(error).mean() for name, error in errors.items()}
    least = round(min(mean_errors.values()), 1)
    for name, mean_error in mean_errors.items():
        star = "★ " if round(mean_error, 1) == least else ""
        yield [name, f"{star}{mean_error:.1f}", f"{errors[name].mean():+z.1f}"]


def _error_table(case: Case, display: Display, others: list[str], lead_h: int) -> str:
    outcome_kt = case.storm.outcome_kt[:, lead_index(lead_h)]
    if not (is_scored := np.isfinite(outcome_kt)).any():
        return elements.note(f"No forecast has a fix {lead_h} h later yet. Errors appear as the storm goes on.")
    errors = {
        name: (subtasks.at_lead(case, recipe, lead_h) - outcome_kt)[is_scored] * display.per_knot
        for name, recipe in _recipes(case, others, is_scored).items()
    }
    caveat = elements.note(
        f"On the same {count(is_scored.sum(), 'start')}; ★ is the best. Where a subtask lacks its evidence, the one "
        "before it answers. One storm is too few to rank methods by: see Skill."
    )
    caption = f"Error at +{lead_h} h ({display.label})"
    return elements.table(caption, ["", "Mean error", "Bias"], _error_rows(errors)) + caveat


def _choose_others(case: Case) -> list[str]:
    evidence = " + ".join(ingredients.in_words(case.forecast, 0))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Every subtask from {moment(case.time, True)}** · {evidence}", width="stretch")
        return state.choose_many("Other methods", "with", list(_OTHERS), format_func=_OTHERS.get, **_COMPACT)


def _from_this_start(case: Case, display: Display, others: list[str], *, with_levels: bool) -> None:
    levels_kt = browsing.hlnet_levels_kt(case.start) if with_levels else {}
    left, right = st.columns([3, 1])
    with left:
        chart(subtasks.overlay(case, display, others, levels_kt), "overlay")
    with right:
        chart(cascade.drawing(stages.active(case.start)), "cascade")


def _through_the_storm(case: Case, display: Display, others: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Through the whole storm, at a lead of**", width="content")
        looks: dict[str, Any] = _COMPACT | {"format_func": "{} h".format, "required": True}
        lead_h = state.choose(st.segmented_control, "Lead", "lead", USUAL_LEADS_H, 24, **looks)
    left, right = st.columns([3, 1])
    with left:
        chart(subtasks.through_storm(case, display, others, lead_h), "through")
    right.html(_error_table(case, display, others, lead_h))


def _comparison(case: Case, display: Display) -> None:
    if without := case.recipe.without:
        st.info(plain(f"Left out of every forecast here: {', '.join(without)}. Change this in Options on Forecast."))
    chosen = _choose_others(case)
    others = [method for method in chosen if method != LEVELS]
    _from_this_start(case, display, others, with_levels=LEVELS in chosen)
    _through_the_storm(case, display, others)


def _page(storm: Storm, toolbar: DeltaGenerator) -> None:
    with toolbar:
        case = Case(storm, navigator.pick_fix(storm), Recipe(without=options.recipe().without))
        display = units_menu.control(storm)
    notices.show(storm, case.row)
    _comparison(case, display)


def show() -> None:
    storm_page.show(_page)
