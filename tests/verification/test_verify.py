import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.support.errors import InputError
from forecasting.verification.bootstrap import Storms, ratio, with_interval
from tests.samples import adeck, bdeck, text, track

LEADS_H = (6, 12, 24, 48, 72, 96, 120)


def overall(found, method="cmtl"):
    return found.errors.query("by == 'all' and method == @method").set_index("lead_h")


@pytest.fixture(scope="module")
def archive_scores(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CYCLOCAST_HOME", str(tmp_path_factory.mktemp("home")))
        return forecasting.verify(seasons=(2016, 2024), leads_h=LEADS_H)


def test_cases_and_persistence_match_the_reference(archive_scores):
    errors = overall(archive_scores)
    assert list(errors["cases"]) == [6751, 6538, 6112, 5261, 4428, 3641, 2917]
    assert list(errors["persistence_mae_kt"].round(2)) == [4.13, 7.71, 13.67, 21.65, 26.03, 27.90, 28.81]
    for by in ("basin", "subtask", "intensity"):
        grouped = archive_scores.errors.query(f"by == {by!r} and method == 'cmtl'")
        assert list(grouped.groupby("lead_h")["cases"].sum()) == list(errors["cases"])


def test_the_shipped_model_is_skilful_and_calibrated_out_of_fold(archive_scores):
    errors = overall(archive_scores)
    assert (errors["mae_kt"] <= [3.6, 6.0, 10.0, 15.5, 18.6, 20.0, 20.5]).all()
    assert (errors["mae_kt"] < errors["cliper_mae_kt"]).all()
    assert errors["coverage_80"].between(0.75, 0.86).all()
    assert archive_scores.events.set_index(["method", "event"]).loc[("cmtl", "30 kt in 24 h"), "brier_skill"] > 0.15


def test_bands_hold_on_real_time_inputs(real_data):
    found = forecasting.verify(
        real_data / "realtime/inputs.csv", truth=real_data / "realtime/final.csv", seasons=(2016, 2024), leads_h=LEADS_H
    )
    assert list(overall(found)["cases"]) == [3853, 3773, 3551, 2967, 2398, 1882, 1478]
    assert overall(found)["coverage_80"].between(0.75, 0.86).all()


def test_scores_agree_with_a_plain_calculation():
    storm = track(12)
    table = forecasting.forecast(storm, every_fix=True).merge(
        storm, left_on="valid_time", right_on="time", suffixes=("", "_seen")
    )
    day, scores = table.query("lead_h == 24"), overall(forecasting.verify(storm)).loc[24]
    error = day["wind_kt"] - day["wind_kt_seen"]
    assert (scores["cases"], scores["persistence_mae_kt"]) == (8, 20)
    assert (scores["mae_kt"], scores["bias_kt"]) == pytest.approx((error.abs().mean(), error.mean()), abs=0.01)
    assert scores["coverage_80"] == day["wind_kt_seen"].between(day["q10"], day["q90"]).mean()


def test_guidance_is_compared_on_its_own_cases():
    life = track(12)
    scores = overall(
        forecasting.verify([text(bdeck(life)), text(adeck(life[3:].assign(wind_kt=life["wind_kt"] + 7)))]), "aid HWRF"
    )
    assert list(scores.loc[24, ["cases", "mae_kt", "bias_kt", "persistence_mae_kt"]]) == [1, 7, 7, 20]


def test_truth_is_matched_by_place_when_ids_differ():
    found = forecasting.verify(track(4), truth=text(bdeck(track(12, wind_kt=40))))
    assert list(overall(found).loc[24, ["cases", "persistence_mae_kt"]]) == [4, 30]


def test_a_single_fix_cannot_be_verified():
    with pytest.raises(InputError, match="Nothing to verify"):
        forecasting.verify(track(1))


def test_intervals_resample_storms_and_not_cases():
    storms = Storms.of(pd.Series(["a"] * 500 + ["b"] * 500))
    values = np.repeat([[0.0], [10.0]], 500, axis=0)
    mean = with_interval("mean", ratio(storms.totals(values), storms.totals(np.ones_like(values))))
    assert [each.item() for each in mean.values()] == [5, 0, 10]
