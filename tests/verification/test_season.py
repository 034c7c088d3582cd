"""The season report. The storm is 30, 35, 40, 50, 65, 70, 70 and 60 kt at its eight fixes."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import forecasting
from forecasting import cli
from forecasting.support.errors import InputError
from forecasting.verification import rapid
from tests.samples import adeck, bdeck, text, track

STORM = track(8).assign(wind_kt=[30, 35, 40, 50, 65, 70, 70, 60])
ID = "SH072027"


def runs(aid, starts, wind_kt):
    """Runs that hold one wind for two days."""
    return text("".join(adeck(track(17)[start : start + 9].assign(wind_kt=wind_kt), aid) for start in starts), aid)


def report(*guidance, **settings):
    return forecasting.season_report([text(bdeck(STORM)), *guidance], **settings)


def at(table, lead_h, index="forecast"):
    return table[table["lead_h"] == lead_h].set_index(index)


def issue_at(row, wind_kt):
    """On time: the desk has no later fix."""
    forecasting.import_files(text(bdeck(STORM[: row + 1])))
    forecasting.aid_name("NADI")
    return forecasting.issue(ID, winds={24: wind_kt})[0]


def test_it_works_from_fixes_alone():
    found = report()
    day = at(found.errors, 24)
    assert (found.season, found.subject, list(day.index)) == (2027, "cmtl", ["cmtl", "cliper", "persistence"])
    # The rises in 24 h are 35, 35, 30 and 10 kt.
    assert day.loc["persistence", ["cases", "storms", "mae_kt", "bias_kt"]].tolist() == [4, 1, 27.5, -27.5]
    assert found.apart.empty


def test_a_late_run_is_not_scored_before_it_arrived():
    guidance = runs("HWRF", [0], 50), runs("HWRF", range(1, 8), 70)
    # From fix 1 it is the run of fix 0, which said 50 for 70. Then 70 for 70, and 70 for 60.
    assert at(report(*guidance).errors, 24).loc["aid HWRF", ["cases", "mae_kt"]].tolist() == [3, 10]
    assert at(report(*guidance, delay_h=0).errors, 24).loc["aid HWRF", ["cases", "mae_kt"]].tolist() == [4, 6.25]


@pytest.mark.parametrize("aid", ["HWFI", "JTWC", "DSHP"])
def test_an_early_aid_counts_in_its_own_cycle(aid):
    assert at(report(runs(aid, range(8), 70)).errors, 24).loc[f"aid {aid}", ["cases", "mae_kt"]].tolist() == [4, 3.75]


def test_a_sparse_aid_is_scored_apart_and_costs_no_case():
    found = report(runs("HWRF", range(8), 70), runs("HMON", [2], 45))
    day = at(found.errors, 24)
    assert "aid HMON" not in day.index and set(day["cases"]) == {3}
    assert day.loc["persistence", "mae_kt"] == 25
    assert at(found.sample, 24, "lead_h").loc[24].tolist() == [4, 0, 1, 3]
    apart = at(found.apart, 24).loc["aid HMON"]
    assert apart[["cases", "mae_kt", "beside"]].tolist() == [1, 15, "consensus"]
    assert apart["beside_mae_kt"] == abs(at(found.worst, 24, "start_kt").loc[50, "error_kt"])


def test_aids_that_never_meet_leave_a_sample():
    early = text(adeck(track(17)[:6].assign(wind_kt=60), "JTWC"))
    found = report(early, runs("HWFI", [2, 3], 70))
    assert at(found.sample, 24, "lead_h").loc[24, "shared"] == 2
    assert len(at(found.apart, 24)) == 1


def test_the_office_is_compared_on_its_own_starts_with_the_aids_that_it_had():
    forecasting.import_files([text(bdeck(STORM[:2])), runs("HWRF", [1], 80)])
    first = issue_at(1, 68)
    second = issue_at(2, 55)
    issue_at(2, 70)  # An amendment.
    forecasting.import_files([text(bdeck(STORM)), runs("HWRF", [2], 70), runs("HMON", range(8), 70)])
    forecasting.issue(ID, at=STORM["time"][3], winds={24: 60})  # Hindsight.
    found = forecasting.season_report()
    day = at(found.errors, 24)
    assert list(day.index) == ["issued", "consensus", "cmtl", "aid HWRF", "cliper", "persistence"]
    assert day.loc[["issued", "aid HWRF", "persistence"], "mae_kt"].tolist() == [8.5, 10, 32.5]
    assert at(found.sample, 24, "lead_h").loc[24].tolist() == [4, 2, 0, 2]
    assert at(found.worst, 24)[["issue", "error_kt"]].to_numpy().tolist() == [[second.number, -15], [first.number, -2]]
    calls = found.rapid.set_index(["forecast", "called_by"]).loc["issued", "wind"]
    assert calls[["hits", "misses", "false_alarms"]].tolist() == [1, 1, 0]
    assert "It leaves out 2 issued forecasts" in " ".join(found.notes)
    assert forecasting.season_report(issued=False).subject == "consensus"


def test_hindsight_is_scored_only_with_a_warning():
    forecasting.import_files(text(bdeck(STORM)))
    forecasting.issue(ID, at=STORM["time"][2])
    found = forecasting.season_report()
    assert "hindsight" in found.warnings[0]
    assert at(found.errors, 24).loc["issued", "mae_kt"] == pytest.approx(
        at(found.errors, 24).loc["cmtl", "mae_kt"], abs=0.01
    )


def test_a_forecast_with_no_outcome_yet_leaves_the_models_to_report_on():
    issue_at(7, 50)
    assert forecasting.season_report().subject == "cmtl"


def test_storms_are_scored_each_on_its_own_and_seasons_are_kept_apart():
    steady, old = track(5, "2027-03-01").assign(wind_kt=40), track(6, "2026-02-01")
    forecasting.import_files([text(bdeck(STORM)), text(bdeck(steady, 9, "UMA")), text(bdeck(old, 3, "OLA"))])
    day = at(forecasting.season_report().storms, 24).loc["persistence"]
    assert day[["storm", "cases", "mae_kt"]].to_numpy().tolist() == [[ID, 4, 27.5], ["SH092027", 1, 0]]
    assert at(forecasting.season_report(season=2026).errors, 24).loc["persistence", "mae_kt"] == 20


def test_hits_misses_and_false_alarms():
    rows = pd.DataFrame(
        {"forecast": "x", "lead_h": 24, "start_kt": 50}
        | {"observed_kt": [80, 85, 90, 75, 50], "wind_kt": [80, 79, 60, 85, 50], "p_ri": [0.6, 0.3, 0.29, 0.5, 0.4]}
    )
    by_wind, by_chance = rapid.contingency(rows).drop(columns=["forecast", "called_by"]).to_numpy()
    assert by_wind == pytest.approx([1, 2, 1, 1, 1 / 3, 1 / 2])
    assert by_chance == pytest.approx([2, 1, 2, 0, 2 / 3, 1 / 2])
    assert rapid.contingency(rows.assign(p_ri=np.nan))["called_by"].tolist() == ["wind"]


def test_what_cannot_be_reported_is_explained():
    with pytest.raises(InputError, match="no storm to report on"):
        forecasting.season_report()
    forecasting.import_files(track(1))
    for settings, problem in (({}, "Nothing to report"), ({"season": 2020}, "It has 2027"), ({"delay_h": -6}, "delay")):
        with pytest.raises(InputError, match=problem):
            forecasting.season_report(**settings)


def test_the_command_gives_the_same_figures_in_each_form():
    forecasting.import_files(text(bdeck(STORM[:2])))

    def printed(*words):
        return CliRunner().invoke(cli.cyclocast, ["season", *words], catch_exceptions=False).stdout

    assert "persistence  5.0" in printed()
    forecasting.import_files(text(bdeck(STORM)))
    assert "27.5" in printed() and "Worst cases at 12 h" in printed("--lead", "12")
    assert "persistence,24,4,1,27.5,-27.5" in printed("--format", "csv")
    whole = json.loads(printed("--format", "json"))
    assert whole["worst"] == json.loads(printed("--format", "json", "--table", "worst"))
    assert (whole["unit"], whole["averaging_minutes"], whole["sample"][2]["shared"]) == ("kt", 1, 4)
    metric = "--out-unit", "km/h", "--out-ten-minute"
    assert "10-minute means, in km/h" in printed(*metric) and "45.8" in printed(*metric)
    assert "mae_kmh_10min,bias_kmh_10min" in printed("--format", "csv", *metric)
    assert "persistence,24,4,1,45.84,-45.84" in printed("--format", "csv", *metric)  # 27.5 kt x 1.852 x 0.9


def test_a_worst_case_gives_a_ten_minute_wind_back_as_it_was_given():
    given = track(2, lon=60.0).rename(columns={"wind_kt": "wind"}).assign(wind=[130, 140])
    forecasting.import_files(given, options=forecasting.ReadOptions(unit="km/h", ten_minute=True))
    worst = forecasting.ExportUnits("km/h", ten_minute=True).of_scores(forecasting.season_report().worst)
    said = worst.loc[0, ["start_kmh_10min", "observed_kmh_10min", "ten_minute_factor"]].tolist()
    assert said == pytest.approx([130, 140, 0.88], rel=1e-3)
