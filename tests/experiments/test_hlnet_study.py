import io
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from forecasting.cli import cyclocast
from forecasting.experiments.hlnet import problems, study
from forecasting.experiments.hlnet.panel import Panel
from forecasting.experiments.hlnet.training import best_epoch, train_and_forecast
from forecasting.experiments.runs import Runner
from forecasting.support.errors import InputError

NAN = np.nan


@pytest.fixture(scope="module")
def waves():
    """Noisy cycles of very different sizes and lengths, one with a gap."""
    rng = np.random.default_rng(0)
    series = {}
    for number in range(24):
        steps = number + np.arange(80 + number)
        series[str(number)] = 2.0**number * rng.normal(10 + 4 * np.sin(np.pi * steps / 2), 0.5)
    series["0"][30:33] = NAN
    return problems.own("waves", series, horizon=4, period=4)


def test_each_series_is_scored_before_the_mean_is_taken():
    observed = np.array([[1, 3], [100, NAN], [0, 0]])
    scores = study.score(np.array([[2, 2], [110, 5], [1, 1]]), observed)
    assert scores == pytest.approx({"mae": 4, "mse": 34, "wape": (0.5 + 0.1) / 2})


def test_naive_forecasts_repeat_what_came_before_the_test():
    problem = problems.HLNetProblem("steps", (np.arange(9.0),), horizon=3)
    assert study.naive(problem, 1).forecast.tolist() == [[5, 5, 5]]
    assert study.naive(problem, 2).forecast.tolist() == [[4, 5, 4]]


def test_windows_carry_values_forward_but_never_invent_a_target():
    panel = Panel.of([np.array([1, NAN, 3, NAN, 5]), np.array([7.0, 8, 9])])
    windows = panel.windows(np.arange(2), 2, history=4, horizon=3)
    np.testing.assert_array_equal(windows.past, [[1, 1, 1, 3], [7, 7, 7, 7]])
    np.testing.assert_array_equal(windows.future, [[NAN, 5, NAN], [8, 9, NAN]])


def test_training_stops_after_five_epochs_without_improvement():
    assert best_epoch(iter([3, 2, 4, 4, 4, 4, 1.5, 4])) == 7
    assert best_epoch(iter([3, 2, 4, 4, 4, 4, 4, 1.5])) == 2


def test_both_networks_beat_the_naive_forecasts_on_noisy_cycles(waves):
    table = study.run([waves], runs=1, effort=0.4, runner=Runner(jobs=1)).set_index("method")
    assert table["wape"][["hlnet", "lstm"]].max() < table["wape"]["seasonal_naive"] < table["wape"]["naive"]


def test_the_test_horizon_has_no_part_in_the_forecast(waves):
    hidden = replace(waves, series=tuple(np.r_[values[:-4], -values[-4:]] for values in waves.series))
    first, second = (train_and_forecast(problem, "hlnet", (0,), 0.1) for problem in (waves, hidden))
    np.testing.assert_array_equal(first.forecast, second.forecast)


def test_the_bundled_problems_are_the_monthly_competitions():
    sizes = {problem.name: (len(problem.series), problem.horizon) for problem in problems.load()}
    assert sizes == {"m3_monthly": (1428, 18), "tourism": (366, 24)}


@pytest.mark.skipif("CYCLOCAST_TEST_DATA" not in os.environ, reason="CYCLOCAST_TEST_DATA is not set")
def test_cif_series_get_the_competitions_horizons():
    folder = Path(os.environ["CYCLOCAST_TEST_DATA"]) / "series"
    tests = pd.read_csv(folder / "cif2016.csv").query("split == 'test'").groupby("series", sort=False)["value"]
    for problem in problems.load(folder, ["cif2016_12", "cif2016_6"]):
        expected = [values for _, values in tests if len(values) == problem.horizon]
        np.testing.assert_allclose([values[-problem.horizon :] for values in problem.series], expected)


def test_unusable_data_is_refused_with_a_remedy(tmp_path):
    with pytest.raises(InputError, match="name its file"):
        problems.load(tmp_path)
    with pytest.raises(InputError, match="--data"):
        problems.load(horizon=3)
    with pytest.raises(InputError, match=r"short has 9 values.*needs 12"):
        problems.own("sales", {"long": np.ones(50), "short": np.r_[np.ones(9), np.full(41, NAN)]}, horizon=3)


def test_the_command_takes_a_users_series_horizon_and_period(tmp_path):
    data = tmp_path / "sales.txt"
    np.savetxt(data, [1, 5, 3] * 10)
    arguments = ["experiment", "hlnet", "--data", str(data), "--horizon", "5", "--period", "3"]
    result = CliRunner().invoke(
        cyclocast, [*arguments, "--method", "seasonal_naive", "--format", "csv"], env={"CYCLOCAST_HOME": str(tmp_path)}
    )
    table = pd.read_csv(io.StringIO(result.stdout))
    assert table[["problem", "horizon", "mae"]].to_numpy().tolist() == [["sales", 5, 0]]
