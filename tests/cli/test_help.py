import subprocess
import sys

import pytest

from forecasting import cli
from forecasting.cli import serve


def test_the_help_lists_every_command_with_its_whole_summary(run):
    listed = " ".join(run("--help").out.split())
    assert all(f" {name} " in listed for name in cli.COMMANDS)
    assert "merge Make one storm of two. The second keeps its id, name and working track. choose-track" in listed


def test_a_long_list_of_options_comes_in_sections(run):
    headings = [line for line in run("forecast", "--help").out.splitlines() if line.endswith(":") and line[0] != " "]
    assert headings == ["Positional arguments:", "Options:", "My forecast:", "Exports:", "Reading files:"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["forcast"], "No such command"),
        (["forecast", "--format", "xml"], "'xml' is not one of"),
        (["settle", "Tessa", "--at", "2027-01-24T06:00Z"], "either --accept or --dismiss"),
        (["settle", "Tessa", "--at", "2027-01-24T06:00Z", "--accept", "--dismiss"], "either --accept or --dismiss"),
    ],
)
def test_a_wrong_line_is_explained(run, line, message):
    assert message in run(*line, code=2).err


def test_no_command_opens_the_dashboard_as_serve_does(run, monkeypatch):
    given = []
    monkeypatch.setattr(serve.serve, "callback", lambda **settings: given.append(settings))
    run()
    run("serve")
    assert given[0] == given[1]


def test_a_forecast_loads_no_library_that_it_does_not_need():
    command = [sys.executable, "-X", "importtime", "-m", "forecasting", "forecast", "--storm", "Yasi", "--shear", "9"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "cmtl" in done.stdout and "pandas" in loaded
    assert loaded.isdisjoint({"jax", "plotly", "rich", "scipy", "streamlit"})
