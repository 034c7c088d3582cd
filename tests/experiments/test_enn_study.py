import json

import numpy as np
import pytest
from click.testing import CliRunner

from forecasting.cli import cyclocast
from forecasting.experiments import chaos, enn
from forecasting.experiments.runs import Runner
from forecasting.support.errors import InputError


def test_mackey_glass_obeys_its_equation():
    x = chaos.mackey_glass(300, tau=30)
    slope = (x[32:] - x[30:-2]) / 2
    delayed, now = x[1:-31], x[31:-1]
    np.testing.assert_allclose(slope, 0.2 * delayed / (1 + delayed**10) - 0.1 * now, atol=0.003)
    assert slope.std() > 0.03


def test_the_scored_span_comes_after_everything_that_is_known():
    problem = enn.Problem.of("ramp", np.arange(600.0))
    assert problem.unseen.inputs.min() > problem.known.targets.max() == 0.5
    steps = np.diff(np.r_[problem.known.targets[:, 0], problem.known.inputs[:, 0]])
    np.testing.assert_allclose(steps, -5 * (problem.known.targets[0, 1] - problem.known.targets[0, 0]))


def test_a_short_search_is_far_ahead_of_autoregression():
    methods = ["enn", "enn-fixed", "autoregression"]
    table = enn.run(enn.load(), methods, runs=1, rounds=3, runner=Runner(1)).set_index("method")
    assert table.nmse[:2].max() < 0.2 * table.nmse["autoregression"]
    assert table.training_cases["enn"] < table.training_cases["enn-fixed"]


def test_command_on_a_users_own_series(tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLOCAST_HOME", str(tmp_path))
    np.savetxt(tmp_path / "wave.txt", np.sin(np.arange(300) / 3))
    command = ["experiment", "enn", "--data", str(tmp_path / "wave.txt"), "--delay", "1", "--method", "enn"]
    result = CliRunner().invoke(cyclocast, [*command, "--runs", "1", "--format", "json"], catch_exceptions=False)
    (row,) = json.loads(result.stdout)
    assert (row["problem"], row["method"]) == ("wave", "enn")
    assert row["nmse"] < 1e-3


@pytest.mark.parametrize(("series", "cause"), [(np.arange(90.0), "too short"), (np.ones(600), "never changes")])
def test_unusable_series(series, cause):
    with pytest.raises(InputError, match=cause):
        enn.Problem.of("own", series)
