import numpy as np
import pandas as pd
import pytest

from forecasting.methods.leaving_out import MEMBERS, left_out_by
from forecasting.predictors.windows import windows
from forecasting.support.errors import InputError
from forecasting.tracks import archive
from forecasting.training import realtime
from forecasting.training.train import train_on

TRACKS = archive.with_seasons().query("season <= 1988")


def trained(tracks, method="cmtl"):
    return train_on(tracks, method, basin="SP", last_season=1986, effort=0.01)


def strengthened(seasons):
    return TRACKS.assign(wind_kt=TRACKS["wind_kt"] + 15 * TRACKS["season"].isin(seasons))


@pytest.fixture(scope="module")
def model():
    return trained(TRACKS)


def test_later_seasons_and_real_time_tracks_leave_the_model_unchanged(model):
    estimates = TRACKS.query("season == 1984").assign(storm=lambda fixes: "live " + fixes["storm"], final=False)
    again = trained(pd.concat([strengthened([1987, 1988]), estimates]))
    assert again.metadata == model.metadata
    assert again.arrays.keys() == model.arrays.keys()
    assert all(np.array_equal(again.arrays[key], model.arrays[key]) for key in model.arrays)


def test_a_member_never_sees_the_seasons_that_it_leaves_out(model):
    other = trained(strengthened([1983]), "cliper")  # The quickest; all methods get their cases in one place.
    for member in range(MEMBERS):
        medians = [key for key in other.arrays if f"/{member}/median/" in key]
        assert all(np.array_equal(other.arrays[key], model.arrays[key]) for key in medians) == (
            member == left_out_by(1983)
        )


@pytest.mark.parametrize("effort", [0, np.nan, np.inf])
def test_an_impossible_effort(effort):
    with pytest.raises(InputError, match="effort"):
        train_on(TRACKS, effort=effort)


def test_too_few_seasons():
    with pytest.raises(InputError, match="6 seasons"):
        train_on(TRACKS, last_season=1982)


def test_simulated_estimates_are_as_rough_as_real_ones(real_data):
    real, final = (pd.read_csv(real_data / f"realtime/{name}.csv") for name in ("inputs", "final"))
    pairs = real.merge(final, on=["storm", "time"]).query("'2012-07' < time < '2015-07'")
    true = windows(TRACKS.query("wind_kt >= 30").reset_index(drop=True))
    rough = realtime.estimated(true, true.wind_kt[:, 0], np.random.default_rng(0))
    assert (rough.wind_kt - true.wind_kt)[:, 0].std() == pytest.approx(
        (pairs["wind_kt_x"] - pairs["wind_kt_y"]).std(), rel=0.15
    )
