"""Tropical-cyclone intensity forecasts for the South Pacific and South Indian Ocean.

These names are the public interface; docs/python.md shows them in use. Notes on what was assumed or
skipped go to the `forecasting` logger.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from forecasting.api.board import board as board
    from forecasting.api.desk import back_up as back_up
    from forecasting.api.desk import changes as changes
    from forecasting.api.desk import choose_track as choose_track
    from forecasting.api.desk import conflicts as conflicts
    from forecasting.api.desk import history as history
    from forecasting.api.desk import merge as merge
    from forecasting.api.desk import remove as remove
    from forecasting.api.desk import rename as rename
    from forecasting.api.desk import restore as restore
    from forecasting.api.desk import restore_backup as restore_backup
    from forecasting.api.desk import set_fix as set_fix
    from forecasting.api.desk import set_shear as set_shear
    from forecasting.api.desk import settle as settle
    from forecasting.api.desk import split as split
    from forecasting.api.desk import undo as undo
    from forecasting.api.fetching import fetch as fetch
    from forecasting.api.forecasts import explain as explain
    from forecasting.api.forecasts import forecast as forecast
    from forecasting.api.issuing import issue as issue
    from forecasting.api.issuing import issued as issued
    from forecasting.api.issuing import issued_forecast as issued_forecast
    from forecasting.api.issuing import withdraw as withdraw
    from forecasting.api.live import close as close
    from forecasting.api.live import live_storms as live_storms
    from forecasting.api.live import reopen as reopen
    from forecasting.api.own import aid_name as aid_name
    from forecasting.api.own import discard_draft as discard_draft
    from forecasting.api.own import my_forecast as my_forecast
    from forecasting.api.products import export as export
    from forecasting.api.season import season_report as season_report
    from forecasting.api.skill import expected_skill as expected_skill
    from forecasting.api.skill import verify as verify
    from forecasting.api.skill import verify_issued as verify_issued
    from forecasting.api.stores import import_files as import_files
    from forecasting.api.stores import read_tracks as read_tracks
    from forecasting.api.stores import storms as storms
    from forecasting.api.threats import assess as assess
    from forecasting.api.threats import assess_each as assess_each
    from forecasting.api.threats import landfall as landfall
    from forecasting.api.threats import places as places
    from forecasting.api.training import train as train
    from forecasting.api.training import train_module as train_module
    from forecasting.api.watching import watch as watch
    from forecasting.model_files.model import load_model as load_model
    from forecasting.products.units import ExportUnits as ExportUnits
    from forecasting.reading.formats.base import ReadOptions as ReadOptions
    from forecasting.support.errors import InputError as InputError
    from forecasting.threats.own_places import add_place as add_place
    from forecasting.threats.own_places import remove_place as remove_place

_NAMES = {
    "api.forecasts": ("explain", "forecast"),
    "api.products": ("export",),
    "products.units": ("ExportUnits",),
    "api.watching": ("watch",),
    "api.threats": ("places", "landfall", "assess", "assess_each"),
    "threats.own_places": ("add_place", "remove_place"),
    "api.skill": ("expected_skill", "verify", "verify_issued"),
    "api.season": ("season_report",),
    "api.training": ("train", "train_module"),
    "api.stores": ("import_files", "read_tracks", "storms"),
    "api.fetching": ("fetch",),
    "api.desk": (
        *("set_fix", "set_shear", "remove", "restore", "rename", "split", "merge", "choose_track"),
        *("history", "changes", "undo", "conflicts", "settle", "back_up", "restore_backup"),
    ),
    "api.board": ("board",),
    "api.live": ("live_storms", "close", "reopen"),
    "api.issuing": ("issue", "issued", "issued_forecast", "withdraw"),
    "api.own": ("my_forecast", "discard_draft", "aid_name"),
    "support.errors": ("InputError",),
    "model_files.model": ("load_model",),
    "reading.formats.base": ("ReadOptions",),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Load each on first use, so that importing one module of the package does not import them all."""
    if name in _HOMES:
        return getattr(import_module(f"forecasting.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'forecasting' has no attribute {name!r}")
