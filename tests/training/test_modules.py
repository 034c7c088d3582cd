import joblib
import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import forecasting
from forecasting.corrections.form import BETWEEN_KNOTS
from forecasting.support import processes
from forecasting.support.errors import InputError
from forecasting.tracks import archive
from forecasting.training import hidden_units, scoring
from tests.samples import track

STORMS = archive.with_seasons().query("2001 <= season <= 2002")[["storm", "time", "lat", "lon", "wind_kt"]]


@pytest.fixture(autouse=True)
def one_thread():
    """As in training's workers. Small products are slower when they are split."""
    with threadpool_limits(1):
        yield


def with_perfect_guidance(fixes):
    later = fixes.merge(fixes[["storm", "time"]].rename(columns={"time": "base_time"}))
    runs = later[(later["time"] - later["base_time"]).between(pd.Timedelta(0), pd.Timedelta(hours=48))]
    return [fixes, runs.assign(aid="HWRF")]


def test_an_office_whose_guidance_is_perfect_learns_to_trust_it(tmp_path):
    forecasting.train_module("guidance", with_perfect_guidance(STORMS)).save(path := tmp_path / "office.npz")
    sources = with_perfect_guidance(track(16))
    own, usual = (forecasting.forecast(sources, at="2027-01-25T18:00Z", model=model).iloc[1] for model in (path, None))
    assert abs(own["wind_kt"] - 75) < 1 and own["q90"] - own["q10"] < 0.5 * (usual["q90"] - usual["q10"])


def test_no_fit_of_the_shear_module_sees_the_seasons_that_it_leaves_out(monkeypatch):
    monkeypatch.setattr(processes, "results", joblib.Parallel(1, return_as="generator"))  # So that the next line holds.
    monkeypatch.setattr(hidden_units, "PHASES", 1)
    sheared = STORMS.assign(shear_kt=np.random.default_rng(0).uniform(5, 30, len(STORMS)))
    in_2002 = sheared["time"] >= "2001-07-01"
    first, second = (
        forecasting.train_module("shear", storms).module("shear").coefficients["shift/shear"]
        for storms in (sheared, sheared.assign(shear_kt=sheared["shear_kt"].mask(in_2002, 35 - sheared["shear_kt"])))
    )
    unchanged = np.isclose(first, second, atol=1e-6).all(axis=1)
    assert list(np.flatnonzero(unchanged)) == [2002 % 6]


def test_too_few_storms():
    with pytest.raises(InputError, match="at least 20 storms"):
        forecasting.train_module("shear", track().assign(shear_kt=10))


def test_fitting_finds_a_median_that_varies_with_lead():
    rng = np.random.default_rng(0)
    term, slope = rng.normal(0, 10, (2000, 20)), np.array([1, 1, 0.5, 0, -0.5, -0.5])
    miss_kt = term * (slope @ BETWEEN_KNOTS) + rng.standard_cauchy(term.shape)
    fitted = scoring.fit({"term": term}, scoring.absolute_error(miss_kt), np.ones(2000), scoring.Penalty(0.1))
    np.testing.assert_allclose(fitted["term"], slope, atol=0.02)
    bounded = scoring.fit(
        {"term": term}, scoring.absolute_error(miss_kt), np.ones(2000), scoring.Penalty(0.1, positive=("term",))
    )
    assert bounded["term"].min() == 0


def test_evolved_units_find_what_no_linear_term_can():
    rng = np.random.default_rng(0)
    state, first, second = rng.normal(size=(3, 500, 20))
    miss = 0.5 * np.tanh(first) * np.exp(-(state**2))
    weights = hidden_units.evolve([{"state": state}, {"first": first}, {"second": second}], miss, np.ones(500), rng)
    base = state[..., None] * weights["state"]
    units = (
        np.tanh(base + first[..., None] * weights["first"] + second[..., None] * weights["second"]) - np.tanh(base)
    ).reshape(-1, 6)
    left = np.linalg.lstsq(units, miss.ravel())[1][0]
    assert left < 0.5 * np.linalg.lstsq(first.reshape(-1, 1), miss.ravel())[1][0]
