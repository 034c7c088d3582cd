"""A running `cyclocast watch`, and the check of its products against the command's."""

import io
import re
import subprocess
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import psutil

import forecasting
from forecasting import cli
from forecasting.api.watching import OUT_LOCK
from forecasting.watching.product_folder import MANIFEST
from tests import serving

COMMANDS = {
    ".csv": ("forecast", "csv"),
    ".json": ("forecast", "json"),
    ".dat": ("forecast", "atcf"),
    ".html": ("forecast", "briefing"),
    ".geojson": ("places", "geojson"),
}
"""The command and the format that print each product."""
PATIENCE_S = 180
_PASSING = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d+ (h|days|years) ago")
"""A briefing's random chart ids, and the age of its fix."""


def wait_for(is_done: Callable[[], bool], failure: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not is_done():
        assert time.monotonic() < deadline, failure
        time.sleep(0.2)


def _printed(storm: str, command: str, form: str) -> str:
    output = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with redirect_stdout(output), redirect_stderr(io.StringIO()):
        cli.cyclocast([command, "--storm", storm, "--format", form], standalone_mode=False)
    return _PASSING.sub("", output.buffer.getvalue().decode())


def expected_products() -> dict[str, str]:
    """What the command prints for each live storm, by the name of the file that should hold it."""
    return {
        storm + extension: _printed(storm, command, form)
        for storm in forecasting.live_storms()["storm"]
        for extension, (command, form) in COMMANDS.items()
    }


def products_in(folder: Path) -> dict[str, str]:
    """The text of every file there but the watcher's own two, by name."""
    paths = (path for path in folder.iterdir() if path.name not in (MANIFEST, OUT_LOCK))
    return {path.name: _PASSING.sub("", path.read_text("utf-8")) for path in paths}


class WatchProcess:
    """It watches `root`/in, and writes its products to a folder inside that."""

    def __init__(self, root: Path) -> None:
        self.folder = root / "in"
        self.out = self.folder / "products"
        self._log = root / "watch.log"
        self.folder.mkdir()
        self.start()

    def start(self) -> None:
        command = [*serving.COMMAND, "watch", self.folder, "--out", self.out, "--settle", "0.5"]
        with self._log.open("a") as log:
            self._process = psutil.Popen(command, stdin=subprocess.DEVNULL, stderr=log)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def cpu_s(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system

    def imports(self) -> int:
        return self._log.read_text().count("Imported")

    def errors(self) -> list[str]:
        return [line for line in self._log.read_text().splitlines() if "Error" in line]

    def holds(self, expected: dict[str, str]) -> bool:
        try:
            return products_in(self.out) == expected
        except FileNotFoundError:  # A product is being replaced.
            return False
