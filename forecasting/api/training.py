"""Training a model on what is kept, and refitting its modules."""

from pathlib import Path
from typing import Literal

import numpy as np

from forecasting import corrections, methods
from forecasting.api.models import opened
from forecasting.api.tracks import Sources, log_notes, read_sources
from forecasting.desk import stored_tracks
from forecasting.desk.database import Desk
from forecasting.model_files.model import Model, shipped
from forecasting.reading.options import ReadOptions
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
    """Train a model on the archive and the desk's final tracks. A network takes minutes.

    `help(forecasting)` describes the other parameters.

    Args:
        method: "cmtl", "hlnet", "evolearn", "enn", "cliper" or "persistence". The last two come with every model.
        basin: "SP", "SI", or "both", which also learns from the storms of other basins.
        last_season: Leave out all later seasons, so that they can test the model.
        seed: The same seed and data give the same model.
        effort: Scales the training time. The shipped models have 1.

    Returns:
        The model, to be given as `model`. Its `save(path)` writes it to a file.

    Source:
        The cascade is the co-evolutionary multi-task learning of Chandra, Ong and Goh. See docs/method.md.

    Example:
        >>> model = forecasting.train("cliper", basin="SP", last_season=1986, effort=0.01)
        >>> model.metadata.method, model.metadata.seasons[-1]
        ('cliper', 1986)
    """
    fixes = stored_tracks.final_tracks(Desk(), worldwide=True)
    return train_on(fixes, method, basin=basin, last_season=last_season, seed=seed, effort=effort, progress=progress)


def training_tracks(sources: Sources | None, options: ReadOptions | None) -> Tracks:
    """The files' storms in every basin; or without files, the desk's."""
    if sources is None:
        return stored_tracks.desk_tracks(Desk())
    reading = read_sources(sources, options, worldwide=True).without_jumps()
    log_notes(reading.notes)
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
    """Refit the shear module or the guidance module on your own storms, of which it needs at least 20.

    `help(forecasting)` describes the other parameters.

    Args:
        module: "shear" or "guidance".
        sources: Tracks with their shear or guidance, in any basin. The default is the desk's storms.
        model: The model to put the module on. The default is the shipped one.
        seed: The same seed and data give the same model.

    Returns:
        That model, with the refitted module. Its `save(path)` writes it to a file.

    Example:
        With a folder of past seasons' b-decks and a-decks:

        >>> forecasting.train_module("guidance", "decks").save("office.npz")  # doctest: +SKIP
    """
    base = opened(model) or shipped(methods.DEFAULT)
    if module not in corrections.NAMES or base.metadata.method not in methods.NETWORKS:
        raise InputError(
            f"The modules are {' and '.join(corrections.NAMES)}, and they go on top of a network, not a baseline."
        )
    if (tracks := training_tracks(sources, options)).fixes.empty:
        raise InputError("There are no fixes to learn from. Give files, or import some first.")
    progress("Preparing cases", 0, None)
    rng = np.random.default_rng(seed)
    if module == corrections.SHEAR:
        lesson = lessons.shear_lesson(tracks, base, rng)
    else:
        lesson = lessons.guidance_lesson(tracks, base)
    progress("Preparing cases", 1, 1)
    return base.with_module(module, fit_module(lesson, rng, progress))
