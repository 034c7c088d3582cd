"""A one-page briefing that opens and prints with no network."""

from html import escape

import plotly.graph_objects as go
from plotly.io import templates

from ..display import Display, moment
from ..figures.base import alt_text
from ..figures.forecast_map import forecast_map
from ..figures.intensity import intensity_chart
from ..figures.maps import category_key
from ..reports.document import chart, document
from ..snapshots.case import Case
from ..snapshots.threats import threats_of
from . import elements, headlines, tables, threat_report

_PAGE = """
@page { size: A4; margin: 8mm; }
html { font: 13px system-ui, sans-serif; color: #1b1f24; print-color-adjust: exact; }
body { width: 1000px; margin: 1rem auto; }
h1 { overflow-wrap: anywhere; }
.charts { display: grid; grid-template-columns: 650px 350px; margin-top: 0.6rem; }
.cc-table :is(th, td) { padding-block: 0.1rem; }
.cc-threats b small, .cc-threats span { font-size: 0.8rem; }
@media screen and (max-width: 1030px) {
  body { width: auto; margin: 0.6rem; }
  .charts { grid-template-columns: minmax(0, 650px); }
  .charts > :nth-child(2) { max-width: 350px; }
}
@media print {
  body { zoom: var(--zoom, 0.72); margin: 0; }
  .cc-scroll { overflow-x: visible; }
  .modebar { display: none; }
}
"""
# Many aids or places make a longer briefing, which is then printed smaller. A4 has 1,062 px within its margins.
_FIT_TO_PAGE = """<script>addEventListener("load", () =>
  document.body.style.setProperty("--zoom", Math.min(0.72, 1000 / document.body.scrollHeight)))</script>"""


def _chart(figure: go.Figure) -> str:
    drawn = chart(figure.update_layout(template=templates["plotly_white"]))
    return f'<div role="figure" aria-label="{escape(alt_text(figure))}">{drawn}</div>'


def briefing(case: Case, display: Display) -> str:
    threats = threats_of(case.forecast)
    charts = _chart(intensity_chart(case, display, hindsight=False))
    if threats:
        key = elements.colour_key(category_key(display))
        charts += f"<div>{key}{_chart(forecast_map(case, threats, display, hindsight=False))}</div>"
    parts = (
        headlines.headline(case, display),
        f'<div class="charts">{charts}</div>',
        threat_report.summary(threats, display),
        threat_report.printed_tables(threats, display) if threats else "",
        tables.details(case, display, hindsight=False),
        headlines.basis(case, display),
        _FIT_TO_PAGE,
    )
    what = case.label if case.judgement else "intensity guidance"
    return document(f"{case.storm.title}: {what} from {moment(case.time, True)}", parts, elements.STYLE + _PAGE)
