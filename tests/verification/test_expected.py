import numpy as np
import pandas as pd
import pytest

import forecasting
from benchmarks import skill as measuring
from forecasting.bands.outlook import Outlook
from forecasting.verification import expected
from forecasting.verification.cases import ScoredCases
from tests.samples import track, tracks


def outlook(*medians_kt):
    """Its 80% band is 10 kt either side."""
    found = Outlook.blank(len(medians_kt))
    found.quantiles_kt[:] = np.array(medians_kt)[:, None, None] + [-15, -10, -5, 0, 5, 10, 15]
    return found


def test_a_sample_is_summarised_on_the_cases_that_all_its_forecasts_have():
    starts = track(4).assign(storm=list("AABC"), basin=["SI", "SI", "SP", "SP"])
    observed_kt = np.full((4, 20), 50.0)
    forecasts = {"shear": outlook(44, 62, 50, np.nan), "fixes": outlook(40, 70, 47, 150)}
    table = expected.summarise("shear", ScoredCases(starts, observed_kt, observed_kt * 0, forecasts), [24])
    scores = table.set_index(["basin", "forecast"])[["cases", "storms", "mae_kt", "bias_kt", "coverage_80"]]
    assert scores.loc["both", "shear"].tolist() == [3, 2, 6, 2, 0.667]
    assert scores.loc["both", "fixes"].tolist() == [3, 2, 11, 2.33, 0.667]
    assert scores.loc["SI", "shear"].tolist() == [2, 1, 9, 3, 0.5]


def test_the_shipped_figures_compare_identical_cases():
    table = forecasting.expected_skill()
    assert (table.groupby(["sample", "basin", "lead_h"])["cases"].nunique() == 1).all()
    cases = table.pivot(index=["sample", "forecast", "lead_h"], columns="basin", values="cases").fillna(0)
    assert (cases["both"] == cases["SI"] + cases["SP"]).all()


def test_the_shipped_figures_are_those_of_the_shipped_model(real_data):
    files = [real_data / "guidance/observed.csv", *real_data.glob("guidance/fnv3_sh*")]
    measured = expected.summarise("guidance", measuring.with_guidance(tracks(*files)), measuring.LEADS_H)
    shipped = forecasting.expected_skill().query("sample == 'guidance'")
    assert measured["mae_kt"].tolist() == pytest.approx(shipped["mae_kt"].tolist(), abs=0.011)


def test_one_storm_has_no_interval():
    two = pd.concat([track(12), track(3, "2027-03-01", "B").assign(wind_kt=40)])
    errors = forecasting.verify(two).errors.query("by == 'all' and method == 'persistence'").set_index("lead_h")
    assert errors.loc[6, "mae_kt_low"] < errors.loc[6, "mae_kt_high"]
    assert errors.loc[24, ["mae_kt_low", "mae_kt_high"]].isna().all()
