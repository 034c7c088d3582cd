import numpy as np
import pytest

from forecasting.experiments.runs import Runner, ci95
from forecasting.support.errors import InputError

STARTED = []
INTERRUPT_AT = []


def square(number):
    if number in INTERRUPT_AT:
        INTERRUPT_AT.remove(number)
        raise KeyboardInterrupt
    STARTED.append(number)
    return number**2


def test_resumes_after_an_interruption(tmp_path):
    calls, reports = [(1,), (2,), (3,), (4,)], []
    INTERRUPT_AT.append(3)
    with pytest.raises(KeyboardInterrupt):
        Runner(1, tmp_path).map("Squaring", square, calls)
    runner = Runner(1, tmp_path, progress=lambda task, done, total: reports.append((done, total)))
    assert runner.map("Squaring", square, calls) == [1, 4, 9, 16]
    assert STARTED == [1, 2, 3, 4]
    assert reports == [(2, 4), (3, 4), (4, 4)]

    Runner(1, tmp_path, fresh=True).map("Squaring", square, calls[:1])
    assert STARTED == [1, 2, 3, 4, 1]


def test_parallel_runs_keep_their_order_and_are_found_again(tmp_path):
    # Reversed views reach a worker as contiguous copies.
    calls, reports = [(row,) for row in np.arange(6).reshape(3, 2)[:, ::-1]], []
    np.testing.assert_equal(Runner(2, tmp_path).map("Sorting", np.sort, calls), [[0, 1], [2, 3], [4, 5]])
    Runner(1, tmp_path, progress=lambda task, done, total: reports.append(done)).map("Sorting", np.sort, calls)
    assert reports == [3]


def test_a_store_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot keep runs"):
        Runner(1, tmp_path / "file").map("Squaring", square, [(1,)])


def test_interval_uses_students_t():
    assert ci95([1, 2, 3]) == pytest.approx(4.303 / np.sqrt(3), abs=1e-3)
    assert np.isnan(ci95([1]))
