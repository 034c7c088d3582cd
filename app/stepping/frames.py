"""A frame is all that the Forecast page shows of one start. Each is built once, for all viewers."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from threading import Lock
from typing import Any
from uuid import uuid4

import pandas as pd
import plotly.graph_objects as go

from forecasting.api.browsing import Trial
from forecasting.forecasts.predict import Forecast

from ..display import Display
from ..figures.forecast_map import forecast_map
from ..figures.intensity import intensity_chart
from ..figures.maps import category_key
from ..markup import headlines, tables, threat_report
from ..markup.elements import colour_key, note
from ..snapshots.case import Case
from ..snapshots.threats import own_places_now, threats_of

KEPT = 400
"""Each takes about 0.2 MB."""
SHARED_FROM_BYTES = 8_000
"""A trace this large, such as the land, goes to a browser once however many frames have it."""


@dataclass(frozen=True)
class Frame:
    html: dict[str, str]
    figures: dict[str, dict[str, Any] | None]
    """In Plotly's JSON, but with each large trace replaced by its name in `traces`."""
    traces: dict[str, dict[str, Any]]


def _packed(figure: go.Figure, shared: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Moves the large traces into `shared`. The template is left out, since the browser has the theme."""
    packed = json.loads(figure.to_json())
    packed["layout"].pop("template", None)
    for index, trace in enumerate(packed["data"]):
        if len(encoded := json.dumps(trace).encode()) >= SHARED_FROM_BYTES:
            name = packed["data"][index] = sha256(encoded).hexdigest()[:16]
            shared[name] = trace
    return packed


def _sketched(case: Case, display: Display, tried: Forecast | None) -> Frame:
    html = {
        "headline": headlines.headline(case, display, pd.Timestamp.now("UTC")),
        "summary": note("Working out landfall and the places at risk…"),
    }
    shared: dict[str, dict[str, Any]] = {}
    return Frame(html, {"intensity": _packed(intensity_chart(case, display, trial=tried), shared)}, shared)


def _built(case: Case, display: Display, trial: Trial | None) -> Frame:
    tried = case.tried(trial) if trial else None
    sketch = _sketched(case, display, tried)
    threats = threats_of(tried or case.forecast)
    html = {
        "summary": threat_report.summary(threats, display, is_trial=tried is not None) + headlines.basis(case, display),
        "places": threat_report.tables(threats, display) if threats else "",
        "key": colour_key(category_key(display)) if threats else "",
        "details": tables.details(case, display),
    }
    drawn_map = _packed(forecast_map(case, threats, display), sketch.traces) if threats else None
    return Frame(sketch.html | html, sketch.figures | {"map": drawn_map}, sketch.traces)


@dataclass
class _Slot:
    """Whoever asks for a frame that is being built waits for it."""

    lock: Lock = field(default_factory=Lock)
    frame: Frame | None = None


@lru_cache(KEPT)
def _slot(*inputs: Hashable) -> _Slot:
    return _Slot()


@lru_cache(64)
def _edition(*inputs: Hashable) -> str:
    return uuid4().hex


def _surroundings() -> Hashable:
    """What frames depend on besides their forecast: the office's places, and the clock, which gives a start's age."""
    return own_places_now(), pd.Timestamp.now("UTC").floor("30min")


@dataclass(frozen=True)
class Reel:
    """One storm's frames, under one viewer's choices."""

    case: Case
    """The start on screen."""
    display: Display
    trial: Trial | None = None
    """It belongs to the start on screen alone."""
    drafted: Callable[[Case], Case] = lambda case: case
    """Puts the forecaster's draft, if one is to be shown, into another start's case."""
    drafts: Hashable = None
    """Changes whenever `drafted` would give something else."""
    surroundings: Hashable = field(default_factory=_surroundings)
    """As they were when the page was drawn."""

    @property
    def edition(self) -> str:
        """A name that changes whenever any of the frames would."""
        trial = self.trial and (self.case.row, self.trial)
        return _edition(self.case.storm, self.case.recipe, self.display, trial, self.drafts, self.surroundings)

    def sketch(self) -> Frame:
        """The headline and the intensity chart of the start on screen, which take a quarter of a first frame's time."""
        return _sketched(self.case, self.display, self.case.tried(self.trial) if self.trial else None)

    @property
    def is_built(self) -> bool:
        """Whether the frame of the start on screen is at hand."""
        return _slot(self.case, self.display, self.trial, _surroundings()).frame is not None

    def frame(self, row: int) -> Frame:
        if row == self.case.row:
            case, trial = self.case, self.trial
        else:
            case, trial = self.drafted(Case(self.case.storm, row, self.case.recipe)), None
        slot = _slot(case, self.display, trial, _surroundings())
        with slot.lock:
            slot.frame = slot.frame or _built(case, self.display, trial)
            return slot.frame
