"""Training a model on what is kept, and refitting its modules."""

from pathlib import Path
from typing import Literal

import numpy as np

from forecasting import corrections, methods
from forecasting.api import stores
from forecasting.api.preparing import opened
from forecasting.api.stores import Sources
from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.model_files.model import Model, shipped
from forecasting.reading.formats.base import ReadOptions
from forecasting.support.errors import InputError
from forecasting.support.progress import Progress, silent
from forecasting.tracks.tables import Tracks
from forecasting.tracks.working import working_tracks
from forecasting.training import lessons
from forecasting.training.modules import fit_module
from forecasting.training.train import train_on


def train(
    method: str = methods.DEFAULT,
    *,
    basin: str = "both",
    last_season: int | None = None,
    seed: int = 0,
    effort: float = 1.0,
    progress: Progress = silent,
) -> Model:
    """Train on the archive and the desk's final tracks. `Model.save` writes the result."""
    fixes = catalogue.final_tracks(Desk(), worldwide=True)
    return train_on(fixes, method, basin=basin, last_season=last_season, seed=seed, effort=effort, progress=progress)


def training_tracks(sources: Sources | None, options: ReadOptions | None) -> Tracks:
    """The files' storms in every basin; or without files, the desk's."""
    if sources is None:
        return catalogue.desk_tracks(Desk())
    reading = stores.read_sources(sources, options, worldwide=True).without_jumps()
    stores.log_notes(reading.notes)
    return working_tracks(reading.record)


def train_module(
    module: Literal["shear", "guidance"],
    sources: Sources | None = None,
    *,
    model: Model | str | Path | None = None,
    options: ReadOptions | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Model:
    """Refit one module on tracks with their shear or guidance. Gives `model`, or the shipped one, with that module."""
    base = opened(model) or shipped(methods.DEFAULT)
    if module not in corrections.NAMES or base.metadata.method not in methods.NETWORKS:
        raise InputError(
            f"The modules are {' and '.join(corrections.NAMES)}, and they go on top of a network, not a baseline."
        )
    if (tracks := training_tracks(sources, options)).fixes.empty:
        raise InputError("There are no fixes to learn from. Give files, or import some first.")
    progress("Preparing cases", 0, None)
    rng = np.random.default_rng(seed)
    lesson = (
        lessons.shear_lesson(tracks, base, rng)
        if module == corrections.SHEAR
        else lessons.guidance_lesson(tracks, base)
    )
    progress("Preparing cases", 1, 1)
    return base.with_module(module, fit_module(lesson, rng, progress))
