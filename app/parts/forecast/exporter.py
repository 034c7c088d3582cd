"""The Export menu, and the downloads in it."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import partial
from uuid import uuid4

import streamlit as st

from forecasting.api.browsing import Recipe
from forecasting.desk import stored_tracks
from forecasting.desk.database import Desk
from forecasting.own_forecast.forecast import maker
from forecasting.predictors.inputs import SUBTASKS
from forecasting.products import adeck
from forecasting.products.formats import FILE_TYPES, Form, text_of
from forecasting.products.units import ExportUnits

from ...display import Display
from ...markup.briefing import briefing
from ...shell.messages import explained
from ...snapshots.case import Case
from . import issuer


def _left_out(recipe: Recipe) -> Iterator[str]:
    if recipe.subtask != SUBTASKS[-1]:
        yield f"subtask {recipe.subtask}"
    if not recipe.use_shear:
        yield "no shear"
    if recipe.without:
        yield f"without {' '.join(recipe.without)[:40]}"


def file_name(case: Case, form: Form, units: ExportUnits) -> str:
    """Forecasts that differ in method, evidence or units get different names."""
    stamp = f"{case.time:%Y%m%d%H%M}".removesuffix("00")
    words = ["cyclocast", case.storm.title[:40], stamp, maker(case.forecast, 0), *_left_out(case.recipe)]
    if form != "atcf":
        words.append(units.suffix)
    return re.sub(r"[\W_]+", "-", " ".join(words)).strip("-") + FILE_TYPES[form].extension


def _offer(label: str, text: Callable[[], str], case: Case, form: Form, units: ExportUnits) -> None:
    """The text is made only when the button is pressed."""
    name, mime = file_name(case, form, units), FILE_TYPES[form].mime
    st.download_button(label, text, name, mime, key=f"download {form}", on_click="ignore", width="stretch")


def _send(text: str, name: str, mime: str) -> None:
    """Start a download from this run. The id makes the script new each time, so that the browser runs it again."""
    link = json.dumps({"href": f"data:{mime};base64,{b64encode(text.encode()).decode()}", "download": name})
    script = f"Object.assign(document.createElement('a'), {link}).click()"
    st.html(f'<script id="{uuid4()}">{script}</script>', unsafe_allow_javascript=True)


def _usual_number(case: Case) -> int:
    kept = case.storm.kept
    turns = stored_tracks.turns(Desk(), {kept.entry.key: case.fix["storm"]}) if kept else {}
    [number] = adeck.storm_numbers(case.start.fixes, turns).values()
    return max(number, 1)


def _adeck(case: Case, units: ExportUnits) -> None:
    """A download button would serve the file before a number that was just typed reached us. A plain one waits."""
    storm, typed = case.storm.id, st.session_state.setdefault("atcf numbers", {})
    key = f"atcf number of {storm}"

    def keep() -> None:
        """Streamlit forgets a box once the panel closes."""
        typed[storm] = st.session_state[key]

    st.session_state[key] = number = typed.get(storm) or _usual_number(case)
    lines = adeck.to_adeck(case.forecast.table(), {case.fix["storm"]: number})
    st.number_input("ATCF number (80–89 are tests)", 1, 99, key=key, on_change=keep)
    if st.button("A-deck", key="download atcf", width="stretch"):
        _send(lines, file_name(case, "atcf", units), FILE_TYPES["atcf"].mime)


def _downloads(case: Case, display: Display) -> None:
    units = display.export_units
    labels: dict[Form, str] = {"csv": "CSV", "json": "JSON"}
    if case.start.windows.located[0]:
        labels["geojson"] = "GeoJSON (gales, places, landfall)"
    _offer("Briefing (one page)", partial(briefing, case, display), case, "briefing", units)
    for form, label in labels.items():
        _offer(label, partial(text_of, case.forecast, form, units), case, form, units)
    with explained():
        _adeck(case, units)
    st.caption(
        f"Winds are in {display.label}, as on screen. An a-deck is always in 1-minute knots, and its lines end once "
        "the system is likelier gone than not."
    )


def panel(case: Case, display: Display) -> None:
    """A forecaster's own forecast is made to be issued, so there that comes first."""
    if case.judgement is None:
        _downloads(case, display)
        issuer.show(case)
    else:
        issuer.ask_for_aid_name(case)
        issuer.show(case)
        _downloads(case, display)
