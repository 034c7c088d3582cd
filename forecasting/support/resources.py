"""Where the bundled files and the user's own files are."""

import os
from importlib import import_module
from pathlib import Path
from types import ModuleType

_PACKAGE = Path(__file__).parents[1]
# The wheel holds app/ and data/ inside the package; a checkout has them beside it.
_INSTALLED = (_PACKAGE / "data").is_dir()
_ROOT = _PACKAGE if _INSTALLED else _PACKAGE.parent

DATA = _ROOT / "data"
APP = _ROOT / "app"
WARM_UP = "warm-up"
"""The name of the thread that prepares the dashboard's first page."""


def app_module(name: str) -> ModuleType:
    """Import a module of app/, whose own imports of its siblings are relative."""
    return import_module(f"forecasting.app.{name}" if _INSTALLED else f"app.{name}")


def home() -> Path:
    """The user's data folder: `CYCLOCAST_HOME`, or else the platform's usual place."""
    if chosen := os.environ.get("CYCLOCAST_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("cyclocast", appauthor=False)
