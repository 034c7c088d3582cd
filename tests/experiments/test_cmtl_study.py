import io
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from forecasting.cli import cyclocast
from forecasting.experiments import chaos, cmtl
from forecasting.experiments.runs import Runner
from forecasting.support.errors import InputError


def test_command_on_a_users_own_series(tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLOCAST_HOME", str(tmp_path))
    data, report = tmp_path / "tide & co.csv", tmp_path / "report.html"
    pd.DataFrame({"height": chaos.henon(200), "other": 1.5}).to_csv(data)
    command = ["experiment", "cmtl", "--data", str(data), "--column", "height", "--report", str(report)]
    command += ["--runs", "2", "--evaluations", "600", "--jobs", "1", "--format", "csv"]
    first = CliRunner().invoke(cyclocast, command, catch_exceptions=False)
    table = pd.read_csv(io.StringIO(first.stdout))
    assert list(table.columns[:6]) == ["problem", "method", "subtask", "rmse", "ci95", "evaluations"]
    assert len(table) == 8 * 3
    rmse = table.groupby("method").rmse.mean()
    assert rmse[["cmtl", "ea", "cne"]].max() < 0.9 * rmse["persistence"]
    page = report.read_text(encoding="utf-8")
    assert "<h2>tide &amp; co</h2>" in page
    assert "<script src" not in page

    again = CliRunner().invoke(cyclocast, [*command, "--method", "cne"], catch_exceptions=False)
    assert "2 of 2 kept" in again.stderr
    assert again.stdout.splitlines()[1:] == [row for row in first.stdout.splitlines() if ",cne," in row]


def test_test_data_has_no_say_in_training():
    series = chaos.henon(200)
    problems = [cmtl.Problem.split(name, series[:100], test) for name, test in [("a", series[100:]), ("b", -series)]]
    table = cmtl.run(problems, ["cmtl"], runs=1, evaluations=300, runner=Runner(1)).overall()
    assert table.train_rmse[0] == table.train_rmse[1]
    assert table.rmse[0] != table.rmse[1]


def test_bundled_problems():
    problems = {problem.name: problem for problem in cmtl.load()}
    assert list(problems) == ["mackey_glass", "lorenz", "henon", "rossler", "south_pacific", "south_indian"]
    assert len(problems["lorenz"].train) == len(problems["lorenz"].test) == 247
    # The paper's 9,365 and 8,295 points make about this many windows; the archive has been revised since.
    indian = problems["south_indian"]
    assert (len(indian.train), len(indian.test)) == pytest.approx((4679, 4144), rel=0.3)
    assert all(0 <= problem.train.target.min() < problem.train.target.max() <= 1 for problem in problems.values())


def test_persistence_on_the_authors_files():
    if "CYCLOCAST_TEST_DATA" not in os.environ:
        pytest.skip("CYCLOCAST_TEST_DATA is unset, so the authors' series are not available")
    problems = cmtl.load(Path(os.environ["CYCLOCAST_TEST_DATA"]) / "series")
    rmse = cmtl.run(problems, ["persistence"]).overall().set_index("problem").rmse
    assert len(rmse) == 9
    assert rmse[["south_pacific", "south_indian"]].round(4).tolist() == [0.0314, 0.0184]


def test_a_folder_of_ones_own_with_a_series_already_split(tmp_path):
    for name in ("flow_train", "flow_test", "rain"):
        np.savetxt(tmp_path / f"{name}.txt", 50 * chaos.henon(100))
    rain, flow = cmtl.load(tmp_path)
    assert (rain.name, len(rain.train), flow.name, len(flow.train)) == ("rain", 22, "flow", 47)
    assert 0 <= flow.test.target.min() < flow.test.target.max() <= 1


@pytest.mark.parametrize(
    ("values", "names", "cause"),
    [(range(30), None, "too short"), ([3] * 200, None, "never changes"), (range(200), ["lorenz"], "Choose from: own")],
)
def test_unusable_problems(tmp_path, values, names, cause):
    np.savetxt(tmp_path / "own.txt", values)
    with pytest.raises(InputError, match=cause):
        cmtl.load(tmp_path / "own.txt", names)


def test_a_series_that_is_not_bundled_says_how_to_supply_it():
    with pytest.raises(InputError, match=r"--data.*sunspot\.txt"):
        cmtl.load(names=["sunspot"])
