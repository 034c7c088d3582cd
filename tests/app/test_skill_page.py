import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import forecasting
from app.display import Display
from app.scores import verdict
from forecasting.api import skill
from forecasting.tracks import units
from tests.samples import bdeck, text, track


def page(**address):
    script = "from app.shell import state; from app.views import skill; state.begin(); skill.show()"
    test = AppTest.from_string(script, default_timeout=120)
    test.query_params.update(address)
    assert not test.run().exception
    return test


def words(test):
    return " ".join([each.proto.body for kind in ("html", "markdown", "caption") for each in test.get(kind)])


def figures(**errors_kt):
    rows = [
        {"forecast": name, "lead_h": lead_h, "mae_kt": error_kt, "coverage_80": inside, "storms": 1}
        for name, each in errors_kt.items()
        for lead_h, error_kt, inside in zip((24, 48, 72), each, (0.8, 0.76, 0.7), strict=True)
    ]
    return pd.DataFrame(rows)


def test_the_sentences_say_where_a_baseline_wins():
    rows = figures(shear=(10, 15, 20), fixes=(12, 17, 21), cliper=(13, 15.5, 19), persistence=(16, 24, 30))
    assert verdict.rivals(rows, "shear") == (
        "CLIPER is better at 72 h. CLIPER is within 5% of it at 48 h. "
        "From fixes alone, CLIPER is better at 48 and 72 h."
    )
    assert verdict.cautions(rows, "shear").startswith("The band was too narrow at 72 h. With only 1 storm,")
    headline = verdict.headline(rows, "shear", Display("km/h", True, units.AUSTRALIA, 0.9))
    assert "16.7 km/h on average, against 20.0 from fixes alone" in headline


def test_it_opens_on_the_shipped_figures_and_scores_nothing(monkeypatch):
    monkeypatch.setattr(skill.cases, "make", None)
    table = forecasting.expected_skill().set_index(["sample", "basin", "forecast", "lead_h"])
    assert f"wrong by {table.loc[('fixes', 'both', 'fixes', 24), 'mae_kt']:.1f} kt" in words(page())
    row = table.loc[("shear", "SP", "shear", 24)]
    shown = words(page(evidence="shear", unit="km/h", **{"skill basin": "SP"}))
    assert f"wrong by {1.852 * row['mae_kt']:.1f} km/h" in shown and f"{row['cases']:.0f} cases" in shown


def test_a_basin_that_was_not_measured_says_so():
    assert "not been measured in the South Pacific" in page(evidence="guidance", **{"skill basin": "SP"}).info[0].value


def test_one_case_of_one_storm_is_told_plainly():
    forecasting.import_files(track(2))
    shown = page(score="desk", unit="km/h")
    assert shown.caption[0].value.startswith("1 case at 6 h") and "too few storms" in shown.caption[0].value
    table = shown.dataframe[0].value
    assert not any("_" in name for name in table) and "cmtl" not in set(table["Forecast"])
    assert table["Persistence's error (km/h)"].iloc[0] == pytest.approx(9.3)


def test_its_choice_of_methods_leaves_that_of_compare():
    forecasting.import_files(track(2))
    shown = page(score="desk", **{"with": "cliper"})
    shown.pills[0].select("hlnet").run()
    assert (shown.session_state["choices"]["with"], shown.session_state["choices"]["scored with"]) == (
        "cliper",
        "hlnet",
    )


def test_a_worst_case_opens_its_storm_at_its_time():
    assert "no storm to report on" in page(score="season").info[0].value
    forecasting.import_files(track(5, storm="<b>x</b>"))
    shown = page(score="season")
    assert "<b>x</b>" not in words(shown)
    shown.button[0].click().run()
    assert (shown.session_state["choices"]["storm"], shown.session_state["choices"]["at"]) == (
        "<b>x</b>",
        "2027-01-24T00:00Z",
    )


def test_an_issued_worst_case_opens_as_it_was_issued():
    forecasting.import_files(text(bdeck(track(2))))
    forecasting.aid_name("NADI")
    forecasting.issue("SH072027", winds={24: 70})
    forecasting.import_files(text(bdeck(track(6))))
    shown = page(score="season")
    assert shown.button[0].label.endswith("said 70, got 55")
    assert "The forecaster gave" in words(shown.button[0].click().run())
