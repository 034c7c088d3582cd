"""On the Skill page: whether forecasters' own forecasts beat the guidance that they had."""

import pandas as pd
import streamlit as st

from forecasting.verification.own import TIE_KT

from ...colours import faded
from ...display import Display
from ...markup import elements
from ...scores import tables

FEW_CASES = 30
_BETTER, _WORSE = "#0072B2", "#D55E00"


def _cell(own_kt: float, theirs_kt: float, cases: int, display: Display) -> elements.Cell:
    own, theirs = display.wind([own_kt, theirs_kt])
    text = f"{own:.1f} v {theirs:.1f} ({cases})"
    return text if abs(own_kt - theirs_kt) <= TIE_KT else (text, faded(_BETTER if own < theirs else _WORSE, 0.2))


def _row(name: str, scores: pd.DataFrame, leads_h: list[int], display: Display) -> list[elements.Cell]:
    cells = {
        row["lead_h"]: _cell(row["own_mae_kt"], row["guidance_mae_kt"], row["cases"], display)
        for row in scores.to_dict("records")
    }
    tally = f"{scores['better'].sum()} better, {scores['worse'].sum()} worse, of {scores['cases'].sum()}"
    return [name[0].upper() + name[1:], tally, *(cells.get(lead_h, "–") for lead_h in leads_h)]


def show(table: pd.DataFrame, display: Display) -> None:
    """`table` is `Verification.guidance`."""
    if table.empty:
        return
    st.subheader("Did your forecasts beat the guidance?", anchor=False)
    leads_h = sorted(set(table["lead_h"]))
    rows = [_row(str(name), scores, leads_h, display) for name, scores in table.groupby("guidance", sort=False)]
    caption = f"Your mean error v the guidance's ({display.label}), on the cases that you share (in brackets)"
    remark = "Blue is where yours was smaller, and orange where it was larger, by more than half a knot."
    if table["cases"].max() < FEW_CASES:
        remark += " With so few cases, a difference may well be chance."
    heading = ["Guidance", "You were", *(f"+{lead_h} h" for lead_h in leads_h)]
    st.html(tables.fitted(caption, heading, rows, "cc-wordy") + elements.note(remark))
