"""A storm's recent and coming wind as a small SVG, so that a whole board of them draws at once."""

from base64 import b64encode
from html import escape

import numpy as np

from forecasting.api.storm_summary import HOUR, StormSummary
from forecasting.predictors.inputs import LEADS_H

from ..colours import OBSERVED, faded
from ..display import Display

PAST_H, AHEAD_H = 48, 72
WIDTH, HEIGHT, MARGIN = 150, 76, 4
TOP_KT = 170
"""Every card has one scale, so that a weak storm's chart looks weak. Only a stronger band stretches it."""
COLOUR = "#2B8FCB"
"""It shows on light and dark alike."""
_BAND_80 = [1, -2]


def _points(hours: np.ndarray, wind_kt: np.ndarray, top_kt: float) -> str:
    across = MARGIN + (WIDTH - 2 * MARGIN) * (hours + PAST_H) / (PAST_H + AHEAD_H)
    down = HEIGHT - (HEIGHT - MARGIN) * wind_kt / top_kt
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True))


def _ahead(storm: StormSummary) -> tuple[np.ndarray, np.ndarray]:
    """The hours from now, and the band's foot, the median and the band's top, while the system is likely to last."""
    outlook = storm.forecast.outlook
    shown = (LEADS_H <= AHEAD_H) & (outlook.p_ended[0] <= 0.5)
    winds_kt = np.insert(outlook.quantiles_kt[0][:, _BAND_80], 1, outlook.median_kt[0], axis=1)[shown]
    return np.r_[0, LEADS_H[shown]], np.vstack([np.full(3, storm.wind_kt), winds_kt]).T


def _line(points: str, colour: str, width: float) -> str:
    pen = f'stroke="{colour}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"'
    return f'<polyline points="{points}" fill="none" {pen}/>'


def _svg(storm: StormSummary) -> str:
    past = storm.fixes[storm.fixes["time"] >= storm.time - PAST_H * HOUR]
    past_h, past_kt = ((past["time"] - storm.time) / HOUR).to_numpy(), past["wind_kt"].to_numpy()
    hours, (low_kt, median_kt, high_kt) = _ahead(storm)
    top_kt = max(TOP_KT, high_kt.max(), past_kt.max())
    band = _points(np.r_[hours, hours[::-1]], np.r_[high_kt, low_kt[::-1]], top_kt)
    shapes = (
        _line(_points(np.array([-PAST_H, AHEAD_H]), np.zeros(2), top_kt), OBSERVED, 1),
        f'<polygon points="{band}" fill="{faded(COLOUR, 0.25)}"/>',
        _line(_points(past_h, past_kt, top_kt), OBSERVED, 2),
        _line(_points(hours, median_kt, top_kt), COLOUR, 2),
        _line(_points(np.zeros(2), np.full(2, storm.wind_kt), top_kt), COLOUR, 7),
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{"".join(shapes)}</svg>'


def sparkline(storm: StormSummary, display: Display) -> str:
    """As an image, because `st.html` strips SVG that is written into the page."""
    hours, (_, median_kt, _) = _ahead(storm)
    peak = f"{display.text(median_kt.max())} {display.label}"
    told = f"Chart of the wind. The forecast peak within {hours[-1]} h is {peak}."
    source = f"data:image/svg+xml;base64,{b64encode(_svg(storm).encode()).decode()}"
    axis = f'<div aria-hidden="true"><span>−{PAST_H} h</span><span>now</span><span>+{AHEAD_H} h</span></div>'
    return f'<div class="cc-spark"><img src="{source}" alt="{escape(told)}">{axis}</div>'
