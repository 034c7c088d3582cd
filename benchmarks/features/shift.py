"""What an office does at each cycle, by the command and in Python, with operational a-decks on the desk."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.measure import IMPORT_PANDAS, Result, command, import_pandas, program, python
from benchmarks.operational import storm_name

READ_FILES = "read_csv of the files"
_READ_FILES = "[pd.read_csv(path, header=None, low_memory=False) for path in pathlib.Path({!r}).iterdir()]"
_ONE = storm_name(0)
_NEW_DESK = "os.environ['CYCLOCAST_HOME'] = new = tempfile.mkdtemp(dir={!r})"
_SETUP = "import os, pathlib, tempfile"


@dataclass(frozen=True)
class Task:
    """It covers every storm on the desk, unless it names one."""

    feature: str
    words: str | None
    """What follows `cyclocast`, where the command offers it."""
    call: str
    """What follows `forecasting.`."""


TASKS = (
    Task("forecast", "forecast", "forecast()"),
    Task("forecast one storm", f"forecast --storm {_ONE}", f"forecast(storm={_ONE!r})"),
    Task("places", "places", "places()"),
    Task("landfall", None, "landfall()"),  # `cyclocast places` prints it.
    Task("GeoJSON", "forecast --format geojson", "export('geojson')"),
    Task("My forecast", f"forecast --storm {_ONE} --wind 24=95", f"my_forecast(storm={_ONE!r}, winds={{24: 95}})"),
    Task("export CSV", "forecast --format csv", "export('csv')"),
    Task("export JSON", "forecast --format json", "export('json')"),
    Task("export an a-deck", "forecast --format atcf", "export('atcf')"),
    Task("briefing", f"forecast --storm {_ONE} --format briefing", f"export('briefing', storm={_ONE!r})"),
    Task("board", None, "board()"),
    Task("season report", "season", "season_report()"),
)


def _by_command(inputs: Inputs, size: str, files: Path) -> Iterator[Result]:
    """It leaves the files on the desk."""
    reading = program("-c", f"import pathlib, pandas as pd; {_READ_FILES.format(str(files))}")
    with inputs.empty_desk() as home:
        watching = command("watch", files, "--out", home / "products", "--once", "--settle", "0")
    yield Result("watch, one round", "command", size, watching, READ_FILES, reading)
    yield Result("import guidance", "command", size, command("import", files), READ_FILES, reading)
    starting = import_pandas()
    for task in TASKS:
        if task.words:
            yield Result(task.feature, "command", size, command(*task.words.split()), IMPORT_PANDAS, starting)


def _in_python(inputs: Inputs, size: str, files: Path) -> Iterator[Result]:
    floor = python(_READ_FILES.format(str(files)), _SETUP, repeats=2)
    new_desk = _NEW_DESK.format(str(inputs.folder))
    statements = {
        "watch, one round": f"{new_desk}; forecasting.watch({str(files)!r}, new + '/products', once=True, settle_s=0)",
        "import guidance": f"{new_desk}; forecasting.import_files({str(files)!r})",
    }
    statements |= {task.feature: f"forecasting.{task.call}" for task in TASKS}
    for feature, statement in statements.items():
        yield Result(feature, "Python", size, python(statement, _SETUP, repeats=2), READ_FILES, floor)


def shift(inputs: Inputs) -> Iterator[Result]:
    """The floor only splits the files into cells, or only starts pandas."""
    for workload in inputs.workloads:
        files = inputs.operational_files(workload)
        with inputs.empty_desk():
            yield from _by_command(inputs, workload.size, files)
            yield from _in_python(inputs, workload.size, files)
