import getpass
import json

import forecasting
from tests.samples import track


def test_the_board_is_printed_and_a_storm_is_closed_and_reopened(run):
    assert "no live storms" in run("storms", "--live").err
    forecasting.import_files(track(4, "2026-01-10", lon=80))
    [row] = json.loads(run("storms", "--live", "--format", "json").out)
    assert (row["storm"], row["wind_kt"], row["guidance_age_h"], row["cycle"]) == ("A", 45, None, "not issued")
    assert "undo 2" in run("close", "A").err
    assert run("storms", "--live", "--format", "csv").out.count("\n") == 1
    assert "already closed" in run("close", "A", code=1).err
    run("reopen", "A")
    assert "not issued" in run("storms", "--live").out


def test_python_and_the_command_name_the_same_author_unless_another_is_given(run):
    forecasting.import_files(track(4, "2026-01-10"), author="Mere")
    run("close", "A")
    forecasting.reopen("A")
    assert forecasting.changes()["author"].tolist() == [getpass.getuser(), getpass.getuser(), "Mere"]
