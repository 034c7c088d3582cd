import inspect
import subprocess
import sys

import pytest
import typer

from forecasting.cli import plain_options
from forecasting.cli.forecasts import forecast

WORDS = ("Ana 2021", "", "--help", "all", "csv", "km/h", "area", "dmy", "last", "3", "\udcff")


@pytest.fixture(scope="module")
def read_by_typer():
    """Typer's own reading of a line for `forecast`."""
    app = typer.Typer()

    def recorder(**given):
        return given

    recorder.__signature__, recorder.__annotations__ = inspect.signature(forecast), forecast.__annotations__
    app.command()(recorder)
    command = typer.main.get_command(app)
    return lambda line: command(line, standalone_mode=False), [flag for each in command.params for flag in each.opts]


def test_every_plain_line_means_what_it_means_to_typer(read_by_typer):
    read, flags = read_by_typer
    lines = [[], [__file__, "--every-fix", __file__], ["--storm", "Ana", "--storm", "Pam"]]
    lines += [[flag] for flag in flags] + [[flag, word] for flag in flags for word in WORDS]
    plain = [(line, given) for line in lines if (given := plain_options.arguments(forecast, line))]
    assert len(plain) > 100
    for line, given in plain:
        assert given == read(line), line


@pytest.mark.parametrize(
    "line", [["--help"], ["--storm"], ["--format", "xml"], ["--shear", "9"], ["--storm=Pam"], ["no file"], ["--"]]
)
def test_any_other_line_is_left_to_typer(line):
    assert plain_options.arguments(forecast, line) is None


def test_a_plain_forecast_loads_no_pydantic():
    command = [sys.executable, "-X", "importtime", "-m", "forecasting", "forecast", "--storm", "Yasi"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "cmtl" in done.stdout
    assert "pydantic" not in done.stderr
