import pandas as pd

import forecasting
from benchmarks import operational
from benchmarks.growth import verdict, with_growth
from benchmarks.measure import Cost, Result


def timed(size, seconds, megabytes):
    return Result("board", "Python", size, Cost(seconds, megabytes), "a floor", Cost(1, 100)).row()


def said(seconds, megabytes):
    rows = [timed("storm", 0.1, 100), timed("a-deck", 1, 200), timed("10 a-decks", seconds, megabytes)]
    return verdict(with_growth(pd.DataFrame(rows)))


def test_growth_above_twelve_times_is_named():
    assert said(11, 400) == ["Ten times the input took at most 11.0 times as long, and 2.0 times the memory."]
    assert said(13, 400)[0].startswith("GROWTH ABOVE 12: board (Python) took 13.0 times")
    assert said(11, 2600)[0].endswith("13.0 times the memory.")


def test_growth_needs_two_sizes():
    assert verdict(with_growth(pd.DataFrame([timed("storm", 1, 100)]))) == ["Growth was not measured."]


def test_the_operational_storms_are_live_and_use_their_guidance(tmp_path, monkeypatch):
    monkeypatch.setattr(operational, "CYCLES", 2)
    operational.write(tmp_path / "files", operational.Workload("two", 2, has_guidance=True), seed=0)
    forecasting.import_files(tmp_path / "files")
    assert len(forecasting.live_storms()) == 2
    assert set(forecasting.forecast()["evidence"]) == {"fixes+guidance"}
