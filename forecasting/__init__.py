"""Tropical-cyclone intensity forecasts for the South Pacific and South Indian Ocean.

These names are the public interface; docs/python.md shows them in use. Notes on what was assumed or
skipped go to the `forecasting` logger.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from forecasting.api.forecasts import explain as explain
    from forecasting.api.forecasts import forecast as forecast
    from forecasting.api.skill import verify as verify
    from forecasting.api.skill import verify_issued as verify_issued
    from forecasting.api.stores import import_files as import_files
    from forecasting.api.stores import read_tracks as read_tracks
    from forecasting.api.stores import storms as storms
    from forecasting.api.training import train as train
    from forecasting.errors import InputError as InputError
    from forecasting.models.model import load_model as load_model
    from forecasting.tracks.readers.base import ReadOptions as ReadOptions

_HOMES = {
    **dict.fromkeys(("explain", "forecast"), "api.forecasts"),
    **dict.fromkeys(("verify", "verify_issued"), "api.skill"),
    "train": "api.training",
    **dict.fromkeys(("import_files", "read_tracks", "storms"), "api.stores"),
    "InputError": "errors",
    "load_model": "models.model",
    "ReadOptions": "tracks.readers.base",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Load each on first use, so that importing one module of the package does not import them all."""
    if name in _HOMES:
        return getattr(import_module(f"forecasting.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'forecasting' has no attribute {name!r}")
