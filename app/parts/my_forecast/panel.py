"""My forecast on the Forecast page: the switch, whose draft it is, and the boxes."""

from collections.abc import Hashable
from functools import partial

import streamlit as st

from forecasting.api import browsing
from forecasting.desk import office
from forecasting.desk.database import Desk
from forecasting.issuing import beginnings, ledger
from forecasting.issuing.drafts import Draft
from forecasting.own_forecast.judgement import Judgement
from forecasting.support.errors import InputError

from ...display import METHOD_NAMES, Display, moment
from ...shell import state
from ...shell.messages import plain
from ...snapshots.case import Case
from . import boxes
from .draft import Sheet, of_storm, with_judgement
from .form import Form


def is_on() -> bool:
    return bool(state.get("mine"))


def _turn(on: bool) -> None:
    state.put(mine="1" if on else "")


def _keep_typing() -> None:
    """The last boxes may have been sent with a run that the user's next click cut short, before any callback."""
    if form := st.session_state.get("form drawn"):
        form.keep()
        del st.session_state["form drawn"]


def switch(case: Case) -> Case:
    """For the toolbar. Gives the case to show, which has the draft in it while the switch is on."""
    _keep_typing()
    st.session_state["mine"] = is_on()
    st.toggle("My forecast", key="mine", on_change=lambda: _turn(st.session_state["mine"]))
    return drafted(case)


def drafts_shown(case: Case) -> Hashable:
    """Changes whenever `drafted` would give something else, at any of the storm's starts."""
    if not is_on():
        return None
    return office.aid_name(Desk()), *((time, draft.content.judgement) for time, draft in of_storm(case).items())


def drafted(case: Case) -> Case:
    """The case with its start's draft in it, while the switch is on."""
    draft = of_storm(case).get(case.time) if is_on() else None
    if draft is None or _fault(case, draft.content.judgement):
        return case
    return with_judgement(case, draft.content.judgement)


def _fault(case: Case, judgement: Judgement) -> str:
    """Why a saved draft cannot be drawn any more: its aid or its fix's position may have gone."""
    try:
        browsing.check_draft_track(case.start, judgement)
    except InputError as error:
        return error.problem
    return ""


def _saved(draft: Draft) -> str:
    by = f" by {draft.author}" if draft.author else ""
    return f"saved at {moment(draft.saved_at)}{by}"


def _standing(case: Case, draft: Draft) -> str:
    """Who saved the draft, and whether it has been issued as it now is."""
    if case.storm.kept is None:
        return "On a bundled storm, it lasts until you reload."
    issues = ledger.issues(Desk(), case.storm.kept.entry.key)
    issues = issues[issues["own"] & ~issues["withdrawn"] & (issues["base_time"] == case.time)]
    if issues.empty or (issued := ledger.as_issued(issues.iloc[-1])) is None:
        return f"It was {_saved(draft)}. Issue it under Export."
    number = issues["number"].iloc[-1]
    if issued.judgement == draft.content.judgement:
        return f"It was {_saved(draft)}, and issued as number {number}."
    return f"It was {_saved(draft)}, and differs from number {number}, which was issued."


def _status(shown: Case, draft: Draft | None, display: Display) -> None:
    how = f"Winds are in {display.label}. A blank wind follows the shape of {METHOD_NAMES[shown.method]} on your track."
    if draft is None:
        st.markdown(f"**Nothing is drafted from this start, so the page shows the model's forecast.** {how}")
    elif shown.judgement is None:
        fault = _fault(shown, draft.content.judgement)
        st.warning(f"**The draft cannot be drawn, so the page shows the model's forecast.** {plain(fault)}")
    else:
        kept = _standing(shown, draft)
        st.markdown(f":violet-background[**This is a forecaster's draft, not the model's.**] {plain(kept)} {how}")


def _peak_kt(judgement: Judgement, form: Form) -> float:
    return max((wind.knots(form.display.factor) for wind in judgement.winds), default=0)


def _offer_earlier(form: Form, earlier: Draft) -> None:
    def carry() -> None:
        carried = earlier.content.carried(form.sheet.case.start, form.units)
        form.sheet.save(carried)
        before_kt, after_kt = (_peak_kt(each, form) for each in (earlier.content.judgement, carried))
        if after_kt < before_kt - 1:
            before, after = form.display.text(before_kt), form.display.text(after_kt)
            st.toast(
                f"Your peak of {before} is not at a new lead. It is now {after} {form.display.label}.", duration="long"
            )

    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(plain(f"There is a draft from {moment(earlier.content.base_time)}, {_saved(earlier)}."))
        st.button("Carry it forward", on_click=form.attempt, args=(carry,), help="Each valid time keeps its forecast.")


def _mention(draft: Draft) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text = (
            f"This is the model's forecast. There is a draft from {moment(draft.content.base_time)}, {_saved(draft)}."
        )
        st.caption(plain(text), width="content")
        st.button("Open My forecast", type="tertiary", on_click=partial(_turn, True))


def show(shown: Case, display: Display) -> None:
    """`shown` is what `switch` gave."""
    kept = of_storm(shown)
    draft, earlier = kept.get(shown.time), beginnings.earlier_draft(kept, shown.time)
    # One container, full or empty, so that what follows keeps its place.
    with st.container(key="my-forecast", border=is_on()):
        if is_on():
            form = st.session_state["form drawn"] = Form(Sheet(shown, draft), display)
            _status(shown, draft, display)
            if earlier and not draft:
                _offer_earlier(form, earlier)
            boxes.show(form, shown)
        elif latest := draft or earlier:
            _mention(latest)
