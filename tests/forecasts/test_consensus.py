import gzip

import atcf_data_parser
import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.corrections import guidance
from forecasting.forecasts.starts import starts
from forecasting.guidance.runs import joined_to_now
from forecasting.model_files.model import shipped
from forecasting.products.adeck import to_adeck
from forecasting.support.errors import InputError
from tests.samples import adeck, bdeck, text, track, tracks
from tests.serving import web_server

LIFE = track(29)
DECK = text(bdeck(LIFE[:8]))
WINDS = ["q05", "q10", "q25", "wind_kt", "q75", "q90", "q95", "p_ri", "p_dissipated"]


def run(aid, peak_kt, leads=21, first=7):
    """A run from 65 kt that reaches its peak in two days, and holds it."""
    return adeck(LIFE[first : first + leads].assign(wind_kt=np.interp(range(leads), (0, 8), (65, peak_kt))), aid)


def forecast(*runs, **more):
    return forecasting.forecast([DECK, *map(text, runs)], **more).set_index("lead_h")


def aids(*runs, **more):
    return forecasting.explain([DECK, *map(text, runs)], **more).aids.set_index("aid")


def band(table, lead_h=72):
    return table.loc[lead_h, "q90"] - table.loc[lead_h, "q10"]


def test_guidance_makes_the_consensus_the_default_and_leads_it_at_long_leads():
    strong, weak = forecast(run("FNV3", 140)), forecast(run("FNV3", 40))
    assert (set(strong["method"]), set(strong["evidence"])) == ({"consensus"}, {"fixes+guidance"})
    assert (strong.loc[120, "wind_kt"], weak.loc[120, "wind_kt"]) == pytest.approx((140, 40), abs=3)
    assert strong["p_ri"].iloc[0] > 0.4 > 0.1 > weak["p_ri"].iloc[0]
    assert set(forecast()["method"]) == {"cmtl"}


def test_each_start_gets_what_its_own_evidence_supports():
    table = forecast(run("FNV3", 100, first=6), every_fix=True)
    assert list(table["method"][::20]) == ["cmtl"] * 6 + ["consensus"] * 2


def test_the_cascade_never_reads_another_models_winds():
    pd.testing.assert_frame_equal(forecast(run("FNV3", 140), method="cmtl"), forecast(run("FNV3", 40), method="cmtl"))


@pytest.mark.parametrize(
    "unusable",
    [
        run("HWRF", 140, first=8),
        run("HWRF", 140, first=2),
        *(run(aid, 140) for aid in ("XTRP", "CMTL", "CCON", "RI30")),
    ],
    ids=["future", "stale", "baseline", "own", "own consensus", "chance"],
)
def test_runs_that_must_not_count(unusable):
    pd.testing.assert_frame_equal(forecast(unusable), forecast())


@pytest.mark.parametrize(
    "extras", [("AVNI", "AVN2", "AEMN", "AEMI"), ("HWFI", "HWF2"), ("ICNW", "IVCN", "CONW", "RI30")]
)
def test_copies_and_other_consensus_aids_get_no_extra_vote(extras):
    two = run("HWRF", 130), run("AVNO", 60)
    pd.testing.assert_frame_equal(forecast(*two, *(run(aid, 60) for aid in extras))[WINDS], forecast(*two)[WINDS])


def test_independent_models_of_a_kind_share_the_vote():
    assert forecast(run("HWRF", 130), run("CTCX", 70)).loc[120, "wind_kt"] == pytest.approx(100, abs=2)


def test_another_consensus_counts_only_for_want_of_models():
    assert aids(run("ICNW", 120)).loc["ICNW", "weight_120h"] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("names", ["F{:03d}", "ZZ{:02d}"], ids=["known", "unknown"])
def test_an_ensemble_is_one_model_with_a_spread(names):
    tight, wide = ([run(names.format(number), 110 + step * (number - 5)) for number in range(11)] for step in (0, 8))
    [listed] = aids(*wide).itertuples()
    assert (listed.members, listed.left_out) == (11, "")
    assert forecast(*wide).loc[120, "wind_kt"] == pytest.approx(110, abs=3)
    assert band(forecast(*wide)) > 1.1 * band(forecast(*tight))
    assert 60 < forecast(*tight, run("HWRF", 50)).loc[120, "wind_kt"] < 85


def test_members_in_a_table_are_one_model_too():
    members = [
        LIFE[7:].assign(storm="SH072027", base_time=LIFE["time"][7], aid="FNV3", member=number, wind_kt=100 + number)
        for number in range(5)
    ]
    [listed] = forecasting.explain([DECK, pd.concat(members)]).aids.itertuples()
    assert (listed.aid, listed.members) == ("FNV3 members", 5)


@pytest.mark.parametrize("pair", [("HWRF", "CTCX"), ("HWRF", "AVNO")])
def test_disagreement_widens_the_bands(pair):
    other_kt = 140 if pair[1] == "CTCX" else 100
    agreed = forecast(run(pair[0], 100), run(pair[1], 100))
    assert band(forecast(run(pair[0], other_kt), run(pair[1], 60 if other_kt > 100 else 30))) > 1.08 * band(agreed)


def test_the_median_is_smooth_where_a_run_ends():
    median_kt = forecast(run("HWRF", 130, leads=13), run("AVNO", 60))["wind_kt"]
    assert np.abs(np.diff(median_kt.loc[60:])).max() < 16
    assert median_kt[120] < 85


def test_a_run_that_dies_out_raises_the_chance_of_dissipation():
    lasting, dying = forecast(run("FNV3", 60)), forecast(run("FNV3", 22, leads=9))
    assert dying.loc[72, "p_dissipated"] > 3 * lasting.loc[72, "p_dissipated"]


def test_every_aid_is_listed_with_its_weight_or_why_it_has_none():
    listed = aids(
        run("HWRF", 130), run("HWFI", 130), run("XTRP", 65), run("CMC", 50, first=1), run("FNV3", 90, first=6)
    )
    assert dict(listed["left_out"]) == {
        "HWRF": "",
        "FNV3": "",
        "CMC": "older than 24 h",
        "HWFI": "HWRF votes for its family",
        "XTRP": "a baseline",
    }
    assert listed.loc["FNV3", "age_h"] == 6
    assert listed.loc["HWRF", "weight_48h"] > listed.loc["FNV3", "weight_48h"] > 0


def test_the_listed_weight_is_how_far_the_median_follows_the_aid():
    low, high = (forecast(run("HWRF", peak_kt), run("CTCX", 90)).loc[48, "wind_kt"] for peak_kt in (90, 110))
    assert (high - low) / 20 == pytest.approx(
        aids(run("HWRF", 90), run("CTCX", 90)).loc["HWRF", "weight_48h"], abs=0.01
    )


def test_a_desk_lists_an_aid_that_is_too_old_to_load():
    forecasting.import_files([DECK, text(run("CMC", 50, first=1)), text(run("FNV3", 90))])
    assert dict(forecasting.explain(storm="Tessa").aids.set_index("aid")["age_h"]) == {"FNV3": 0, "CMC": 36}


def test_a_model_that_is_left_out_takes_its_copies_with_it():
    rest = run("CTCX", 80)
    pd.testing.assert_frame_equal(forecast(run("HWRF", 140), run("HWFI", 140), rest, without=["hwrf"]), forecast(rest))
    with pytest.raises(InputError, match="CTCX"):
        forecast(rest, without=["HWRG"])


def test_an_office_can_say_what_its_own_aids_are(home):
    home.mkdir()
    (home / "aids.csv").write_text("names,family,kind,role\nNADI,This office,own,run\n")
    pd.testing.assert_frame_equal(forecast(run("NADI", 140)), forecast())
    (home / "aids.csv").write_text("names,family,kind,role\nNADI,This office,ours,run\n")
    with pytest.raises(InputError, match=r"aids\.csv, line 2"):
        forecast(run("NADI", 140))


def test_drivers_add_up_to_the_consensus():
    sources = [DECK, text(run("FNV3", 140))]
    drivers = forecasting.explain(sources, shear_kt=30).drivers
    np.testing.assert_allclose(
        65 + drivers["change_kt"], forecasting.forecast(sources, shear_kt=30)["wind_kt"], atol=0.06
    )
    assert drivers["guidance_kt"].iloc[11] > 40 and drivers["shear_kt"].iloc[3] < -3
    assert not forecasting.explain(sources, method="persistence").drivers.filter(like="_kt").to_numpy().any()


def test_a_month_that_the_module_learnt_from_is_forecast_without_it():
    module, months = shipped("cmtl").module("guidance"), np.array(["2026-01-14", "2027-01-24"], "datetime64[us]")
    assert list(module.fit_for(guidance.period(months))) == [guidance.period(months)[0] % 6, 6]


def test_an_older_run_is_read_from_the_present_time():
    runs = starts(tracks(DECK, text(adeck(LIFE[5:].assign(wind_kt=LIFE["wind_kt"] - 10))))).runs
    assert (list(runs.age_h), list(runs.wind_kt[0, :2])) == ([12], [55, 60])


def test_a_forecast_that_begins_at_12_hours_is_joined_to_the_present():
    late = np.r_[np.nan, np.nan, np.full(19, 80)][None]
    assert joined_to_now(late, np.array([60]))[0, :4] == pytest.approx([60, 70, 80, 80])


def test_the_official_track_comes_first():
    assert set(forecast(adeck(LIFE[7:], "AVNO"), adeck(LIFE[6:], "NFFN"))["track"]) == {"NFFN"}


def test_a_real_storm_strengthens_with_its_guidance(real_data):
    files = [real_data / "guidance" / name for name in ("observed.csv", "fnv3_sh2026_storms_01-15.txt")]
    table = forecasting.forecast(files, storm="SH142026", at="2026-01-14T06:00Z").set_index("lead_h")
    assert table.loc[24, "wind_kt"] > 75 and table["p_ri"].iloc[0] > 0.3


@pytest.mark.parametrize("last_step_h", [6, 3, 1])
def test_an_outside_parser_reads_our_adeck_back_on_the_cycle_or_off_it(last_step_h):
    fixes = track().assign(lat=-26.0)
    fixes.loc[7, "time"] = latest = fixes.loc[6, "time"] + pd.Timedelta(hours=last_step_h)
    table = forecasting.forecast(text(bdeck(fixes)), every_fix=True)
    lines, likely = to_adeck(table, {"SH072027": 7}), table[table["p_dissipated"] <= 0.5]
    assert len(likely) < len(table) and likely["base_time"].max() == latest
    with web_server(lambda _: gzip.compress(lines.encode())) as address:
        parsed = atcf_data_parser.get_dataframe(address)
    assert set(parsed[["BASIN", "CY", "TECH", "LATN/S", "LONE/W", "MSLP"]].itertuples(index=False)) == {
        ("SH", 7, "CMTL", "0N", "0W", 0)
    }
    assert list(parsed["YYYYMMDDHH"].astype(str)) == list(likely["base_time"].dt.strftime("%Y%m%d%H"))
    assert list(parsed["TAU"]) == list(likely["lead_h"])
    assert list(parsed["VMAX"]) == list(likely["wind_kt"].round())
    ours = tracks(text(lines)).guidance
    assert list(ours["wind_kt"]) == list(parsed["VMAX"])
    assert list(ours["base_time"]) == list(likely["base_time"])
    assert list(ours["time"]) == list(likely["valid_time"])


def test_an_ensembles_mean_stands_in_for_the_fix_before_a_member():
    member = adeck(LIFE[7:12].assign(wind_kt=80), "F000")
    fixes = tracks(text(member + run("FNV3", 100))).fixes
    assert list(fixes[["agency", "wind_kt"]].iloc[-1]) == ["FNV3", 65]


def test_members_share_one_vote_with_their_models_run():
    members = [run(f"AP{number:02d}", 130) for number in range(1, 6)]
    low, both, high = (
        forecast(*runs).loc[120, "wind_kt"] for runs in ([run("AVNO", 90)], [run("AVNO", 90), *members], members)
    )
    assert both == pytest.approx((low + high) / 2, abs=3) and high > low + 20


def test_beside_guidance_more_shear_never_makes_dissipation_less_likely():
    calm, sheared = (forecast(run("FNV3", 45), shear_kt=each, later_shear_kt=each) for each in (3, 45))
    assert (sheared["p_dissipated"] >= calm["p_dissipated"])[3:].all()
