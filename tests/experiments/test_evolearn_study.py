import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from forecasting.cli import cyclocast
from forecasting.experiments.evolearn import problems, study
from forecasting.experiments.evolearn.trial import cycle_cost, run_trial
from forecasting.experiments.runs import Runner
from forecasting.support.errors import InputError

WAVE = np.random.default_rng(0).normal(np.sin(np.arange(416.0)), 0.1)
PROBLEM = problems.prepare("wave", [WAVE])


@pytest.fixture(scope="module")
def results():
    return study.run([PROBLEM], ["mlp"], runs=2, runner=Runner(jobs=1))


def test_cases_are_split_in_time_and_scaled_by_the_training_part():
    problem = problems.prepare("ramp", [np.arange(116.0)])
    assert [len(part[1]) for part in (problem.training, problem.validation, problem.test)] == [70, 15, 15]
    np.testing.assert_allclose(85 * problem.training[0][0], np.arange(16), rtol=1e-6)
    np.testing.assert_allclose(85 * problem.test[1], np.arange(101, 116), rtol=1e-6)


def test_no_window_spans_two_stretches_or_sees_past_a_gap():
    ramp = np.arange(60.0)
    ramp[30] = np.nan
    problem = problems.prepare("ramps", [ramp, ramp[:5], ramp])
    windows, targets = map(np.concatenate, zip(problem.training, problem.validation, problem.test, strict=True))
    assert len(targets) == 2 * (60 - 16 - 1)
    assert np.unique(np.round(59 * np.diff(np.c_[windows, targets]))).tolist() == [0, 1, 2]


def test_both_methods_learn_and_start_from_the_same_networks(results):
    errors = results.errors.set_index("method")["test_mse"]
    assert errors[["evolearn", "backprop"]].max() < 0.2 * errors["persistence"]
    curves = results.curves.pivot_table("validation_mse", "epoch", "method")
    assert curves["evolearn"][5] == curves["backprop"][5]
    assert curves["evolearn"][50] != curves["backprop"][50]


def test_back_propagation_gets_the_epochs_that_breeding_costs(results):
    assert cycle_cost(PROBLEM, "evolearn") == 3 * 5 * 256 + 2 * (280 + 60)
    assert cycle_cost(PROBLEM, "backprop") == 3 * 5 * 256 + 60
    ends = results.curves.groupby("method")[["epoch", "compute"]].max()
    assert ends.loc["evolearn"].tolist() == [150, 1]
    assert ends.loc["backprop"].tolist() == pytest.approx([175, 1], abs=0.01)


@pytest.mark.parametrize("method", ["evolearn", "backprop"])
def test_the_network_is_chosen_on_validation_and_never_on_the_test(method):
    other = replace(PROBLEM, test=(PROBLEM.test[0], 1 - PROBLEM.test[1]))
    first, second = (run_trial(problem, "mlp", method, (0,), 0.5) for problem in (PROBLEM, other))
    pd.testing.assert_frame_equal(first.curve, second.curve)
    assert first.scores["validation_mse"] == second.scores["validation_mse"] == first.curve["validation_mse"].min()
    assert first.scores["test_mse"] < second.scores["test_mse"]


def test_the_t_test_is_paired_and_one_tailed():
    errors = pd.DataFrame(
        {"problem": [*"abc", *"cba"], "architecture": "mlp", "method": ["evolearn"] * 3 + ["backprop"] * 3}
    ).assign(**dict.fromkeys(study.MEASURES, (1.0, 10, 100, 103, 12, 2)))
    row = study.paired_tests(errors).iloc[0]
    t = -2 * np.sqrt(3)  # Differences of -1, -2 and -3; two degrees of freedom have a closed form.
    assert (row["pairs"], row["evolearn_wins"]) == (3, 3)
    assert (row["t"], row["p"]) == pytest.approx((t, 0.5 + t / (2 * np.sqrt(2 + t**2))))
    assert study.paired_tests(errors[:3]).empty


def test_unusable_data_is_refused_with_a_remedy(tmp_path):
    with pytest.raises(InputError, match="name its file"):
        problems.load(tmp_path)
    with pytest.raises(InputError, match="at least 66 values"):
        problems.prepare("short", [WAVE[:65]])
    with pytest.raises(InputError, match="does not vary"):
        problems.prepare("flat", [np.ones(100)])


def test_the_command_studies_a_users_series_and_keeps_its_name_as_text(tmp_path):
    name, data = "<img src=x>", tmp_path / "mine.csv"
    pd.DataFrame({name: WAVE, "other": -WAVE}).to_csv(data, index=False)
    arguments = ["experiment", "evolearn", "--data", str(data), "--architecture", "mlp", "--runs", "1"]
    result = CliRunner().invoke(
        cyclocast, [*arguments, "--jobs", "1", "--format", "csv"], env={"CYCLOCAST_HOME": str(tmp_path)}
    )
    assert pd.read_csv(io.StringIO(result.stdout))["problem"].tolist() == [name] * 3 + ["other"] * 3
    assert "t-test" in result.stderr
    page = (tmp_path / "evolearn-report.html").read_text(encoding="utf-8")
    assert "&lt;img src=x&gt;" in page
    assert name not in page
    assert "Back-propagation, validation" in page
