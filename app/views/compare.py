"""The Compare page."""

import numpy as np
import streamlit as st

from forecasting import methods
from forecasting.api import browsing
from forecasting.api.browsing import Recipe
from forecasting.forecasts import ingredients
from forecasting.predictors.inputs import USUAL_LEADS_H, lead_index
from forecasting.support.wording import count

from ..colours import faded
from ..display import METHOD_NAMES, Display, moment
from ..figures import subtasks
from ..markup import elements
from ..parts.choosing import navigator, picker, units_menu
from ..parts.desk import notices
from ..parts.forecast import options
from ..shell import state
from ..shell.messages import chart, plain
from ..snapshots import stages
from ..snapshots.case import Case

LEVELS = "levels"
_OTHERS = {method: METHOD_NAMES[method] for method in methods.ALL[1:]} | {LEVELS: "HLNet's levels"}


def _errors(case: Case, display: Display, others: list[str], lead_h: int) -> str:
    outcome_kt = case.storm.outcome_kt[:, lead_index(lead_h)]
    if not (scored := np.isfinite(outcome_kt)).any():
        return elements.note(f"No forecast has a fix {lead_h} h later yet. Errors appear as the storm goes on.")
    every = case.storm.start(None, case.recipe.without)
    recipes: dict[elements.Cell, Recipe] = {
        (stage.label, faded(stage.colour, 0.3)): stage.recipe
        for stage in stages.STAGES
        if stage.is_active(every)[scored].any()
    }
    recipes |= {METHOD_NAMES[method]: Recipe(method) for method in (*others, *methods.BASELINES)}
    errors = {
        name: (subtasks.at_lead(case, recipe, lead_h) - outcome_kt)[scored] * display.per_knot
        for name, recipe in recipes.items()
    }
    least = min(round(np.abs(error).mean(), 1) for error in errors.values())
    rows = [
        [
            name,
            f"{'★ ' * bool(round(np.abs(error).mean(), 1) == least)}{np.abs(error).mean():.1f}",
            f"{error.mean():+z.1f}",
        ]
        for name, error in errors.items()
    ]
    caveat = (
        f"On the same {count(scored.sum(), 'start')}; ★ is the best. Where a subtask lacks its evidence, the one "
        "before it answers. One storm is too few to rank methods by: see Skill."
    )
    return elements.table(f"Error at +{lead_h} h ({display.label})", ["", "Mean error", "Bias"], rows) + elements.note(
        caveat
    )


def show() -> None:
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        storm = picker.pick_storm()
    if isinstance(storm, picker.Gone):
        notices.show_gone(storm)
        return
    if storm.observed.empty:
        st.info("This storm has no fix to start from yet.")
        return
    with toolbar:
        case = Case(storm, navigator.pick_fix(storm), Recipe(without=options.recipe().without))
        display = units_menu.control(storm)
    notices.show(storm, case.row)
    if without := case.recipe.without:
        st.info(plain(f"Left out of every forecast here: {', '.join(without)}. Change this in Options on Forecast."))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**Every subtask from {moment(case.time, True)}** · {' + '.join(ingredients.in_words(case.forecast, 0))}",
            width="stretch",
        )
        chosen = state.choose_many(
            "Other methods", "with", list(_OTHERS), format_func=_OTHERS.get, wrap=True, label_visibility="collapsed"
        )
    others = [method for method in chosen if method != LEVELS]
    left, right = st.columns([3, 1])
    with left:
        chart(
            subtasks.overlay(case, display, others, browsing.hlnet_levels_kt(case.start) if LEVELS in chosen else {}),
            "overlay",
        )
    with right:
        chart(subtasks.cascade_drawing(stages.active(case.start)), "cascade")

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Through the whole storm, at a lead of**", width="content")
        lead_h = state.choose(
            st.segmented_control,
            "Lead",
            "lead",
            USUAL_LEADS_H,
            24,
            format_func="{} h".format,
            required=True,
            wrap=True,
            label_visibility="collapsed",
        )
    left, right = st.columns([3, 1])
    with left:
        chart(subtasks.through_storm(case, display, others, lead_h), "through")
    right.html(_errors(case, display, others, lead_h))
