"""Training a model on what is kept."""

from forecasting import methods
from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.models.model import Model
from forecasting.progress import Progress, silent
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
