"""Trained models, from their files."""

from pathlib import Path

from forecasting.model_files import model as model_file
from forecasting.model_files.model import Model


def load_model(path: str | Path) -> Model:
    """Read a trained model once, to give it as `model` to many calls.

    Args:
        path: A .npz file from `cyclocast train` or `Model.save`.

    Returns:
        The model. Its `metadata` gives the `method`, the `seasons` that it learnt from, and the `seed`.

    Example:
        After `cyclocast train --out office.npz`:

        >>> model = forecasting.load_model("office.npz")
        >>> forecasting.forecast(storm="Tessa", model=model)["method"].unique().tolist()
        ['cmtl']
    """
    return model_file.load_model(path)


def opened(model: Model | str | Path | None) -> Model | None:
    return load_model(model) if isinstance(model, str | Path) else model
