import csv
import io
import json
import os
import signal
import socket
import subprocess
import sys
import time

import pandas as pd
import pytest

import forecasting
from tests import samples
from tests.serving import COMMAND, free_port


@pytest.fixture
def deck(tmp_path):
    (path := tmp_path / "bsh072027.dat").write_text(samples.bdeck(samples.track()))
    return path


def rows(printed):
    return list(csv.DictReader(io.StringIO(printed.out)))


@pytest.mark.parametrize(
    ("command", "columns"),
    [
        ("forecast", "storm base_time lead_h valid_time method subtask wind_kt q05 q10 q25 q75 q90 q95 p_ri"),
        ("tracks", "storm name time lat lon wind_kt kind aid"),
        ("storms", "storm name season basin start end peak_kt"),
        ("verify", "method by group lead_h cases mae_kt persistence_mae_kt cliper_mae_kt"),
        ("explain", "storm lead_h trend_kt ocean_kt land_kt position_kt season_kt"),
    ],
)
def test_tables_in_every_format(run, deck, command, columns):
    arguments = [command] if command == "storms" else [command, deck]
    table, records = (rows(run(*arguments, "--format", "csv")), json.loads(run(*arguments, "--format", "json").out))
    assert set(columns.split()) <= table[0].keys() == records[0].keys()
    assert len(table) == len(records)
    assert columns.split()[0] in run(*arguments).out


def test_results_go_to_standard_output_and_notes_to_standard_error(run, deck):
    printed = run("forecast", deck, "--format", "csv", "--method", "persistence", "--at", "2027-01-25T00:00Z")
    assert {(row["method"], row["base_time"], row["subtask"], row["wind_kt"]) for row in rows(printed)} == {
        ("persistence", "2027-01-25T00:00:00Z", "5", "50")
    }
    assert "the 7-fix cascade starts at 12Z" in printed.err


def test_adeck_lines(run, deck):
    first = run("forecast", deck, "--format", "atcf", "--method", "persistence").out.splitlines()[0]
    assert first.startswith("SH, 07, 2027012518, 03, PERS,   6,   0N,    0W,  65,    0, XX,")


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "-2+3", '<b>x</b>, "y"'])
def test_names_stay_text_and_read_back(run, tmp_path, name):
    (path := tmp_path / "in.csv").write_bytes(samples.csv(samples.track(storm=name)).data)
    exported = run("tracks", path, "--format", "csv")
    assert rows(exported)[0]["storm"] == (name if name[0] == "<" else f"'{name}")
    path.write_text(exported.out)
    assert json.loads(run("forecast", path, "--format", "json").out)[0]["storm"] == name


def test_an_exported_forecast_reads_back_as_guidance(run, deck, tmp_path):
    (path := tmp_path / "out.csv").write_text(run("forecast", deck, "--format", "csv").out)
    kinds = [row["kind"] for row in rows(run("tracks", deck, path, "--format", "csv"))]
    assert kinds == ["observed"] * 8 + ["forecast"] * 20


def test_the_desk_from_the_command(run, deck):
    assert "8 points added" in run("import", deck).err
    run("forecast", "--storm", "tessa", "--at", "2027-01-25T00:00Z", "--issue")
    assert rows(run("verify", "--issued", "--format", "csv"))[0]["method"] == "issued"
    run("remove", "tessa", "--at", "2027012518")
    assert len(rows(run("tracks", "--format", "csv"))) == 7
    run("restore", "tessa", "--at", "2027012518")
    assert len(rows(run("history", "tessa", "--format", "csv"))) == 10
    run("remove", "tessa")
    run("forecast", code=1)
    run("restore", "tessa")
    assert len(rows(run("forecast", "--format", "csv"))) == 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("forecast --storm Nobody", "no storm 'Nobody'"),
        ("forecast --storm Winston --at soon", "not a date"),
        ("forecast --storm Winston --at 2020-01-01", "The fixes run from 2016-02-09"),
        ("forecast --storm Winston --method magic", "Choose from cmtl"),
        ("forecast --storm Winston --subtask all --format atcf", "one subtask"),
        ("verify --seasons 2040-2050", "cover 1980-2024"),
        ("forecast --storm Winston --issue", "bundled storm"),
        ("verify --issued", "No forecast has been issued"),
        ("train --out .", "folder"),
        ("serve --host 0.0.0.0 --port {port}", "sign-in"),
    ],
)
def test_mistakes_get_a_message(run, arguments, message):
    assert message in run(*arguments.format(port=free_port()).split(), code=1).err


def test_a_busy_port(run):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "--port" in run("serve", "--port", busy.getsockname()[1], code=1).err


@pytest.mark.parametrize("method", ["consensus", "enn"])
def test_a_forecast_imports_nothing_heavy(deck, method):
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "forecast", deck, "--method", method],
        capture_output=True,
        text=True,
        check=True,
    )
    modules = {line.rpartition("|")[2].strip() for line in imported.stderr.splitlines()}
    assert "numpy" in modules
    assert not modules & {"jax", "cma", "scipy", "streamlit", "plotly", "joblib", "requests"}


def test_a_closed_pipe_leaves_no_traceback():
    with subprocess.Popen([*COMMAND, "storms"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_in_training_leaves_no_traceback_and_no_model(tmp_path):
    command = [*COMMAND, "train", "--basin", "SP", "--out", tmp_path / "model.npz"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        next(line for line in process.stderr if line.startswith("Training"))
        time.sleep(1)
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert not list(tmp_path.glob("*.npz"))


def test_printed_tracks_keep_shear_radii_and_members(run, tmp_path):
    life = samples.track(6)
    members = [
        life[2:].assign(base_time=life["time"][2], aid="FNV3", member=each, wind_kt=50 + each) for each in (0, 9)
    ]
    given, printed = tmp_path / "given.csv", tmp_path / "printed.csv"
    pd.concat([life[:3].assign(shear_kt=30, r34_ne_nm=60), *members]).to_csv(given, index=False)
    printed.write_text(run("tracks", given, "--format", "csv").out)
    kept = ["time", "wind_kt", "member", "shear_kt", "r34_ne_nm"]
    pd.testing.assert_frame_equal(*(forecasting.read_tracks(path)[kept] for path in (given, printed)))


def test_a_name_with_its_calendar_year_is_told_its_season(run):
    assert "Yasa is in 2021" in run("forecast", "--storm", "Yasa 2020", code=1).err


def test_a_plain_forecast_imports_only_what_it_needs():
    command = [sys.executable, "-X", "importtime", "-m", "forecasting", "forecast", "--storm", "Winston"]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
    folders = ("training", "threats", "issuing", "own_forecast", "downloads", "verification")
    unwanted = {"plotly", "rich", "jax", *(f"forecasting.{folder}" for folder in folders)}
    assert "forecasting.forecasts" in loaded and not loaded & unwanted
