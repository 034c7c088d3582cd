import json
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

import forecasting
from app.colours import SUBTASK_COLOURS
from app.display import Display
from app.figures import cascade, intensity, maps, skill, subtasks
from app.figures.forecast_map import forecast_map
from app.markup import headlines, tables
from app.markup.briefing import briefing
from app.snapshots import stages
from app.snapshots.case import Case
from app.snapshots.storm import Storm
from app.snapshots.threats import threats_of
from app.stepping import delivery
from app.stepping.frames import Reel
from forecasting.api import sign_in
from forecasting.api.browsing import Trial
from forecasting.support import resources
from forecasting.support.errors import InputError
from forecasting.tracks import units
from tests.samples import adeck, bdeck, csv, text, track, tracks

KNOTS = Display("kt", False, units.AUSTRALIA, 0.92)


def page(name, *, is_first_chart=False, **address):
    script = f"from app.shell import state; from app.views import {name}; state.begin(); {name}.show()"
    test = AppTest.from_string(script, default_timeout=120)
    test.query_params.update(address)
    if not is_first_chart:
        test.session_state[delivery.HAS_STAGED] = True
    assert not test.run().exception
    return test


def html(test):
    """The page's own HTML, and that of the frame which it sends for the start on screen."""
    parcels = [json.loads(element.proto.json) for element in test.get("bidi_component")]
    frames = [each.get("sketch") or each["frames"][each["at"]] for each in parcels if each["part"] == "stage"]
    own = [element.proto.body for element in test.get("html")]
    return " ".join([*own, *(part for frame in frames for part in frame["html"].values())])


def case(*files, row=-1):
    storm = Storm.of(tracks(*files))
    return Case(storm, row % len(storm.times))


def test_the_first_page_opens_on_the_latest_desk_storm_or_a_famous_one():
    entry = str(resources.APP / "dashboard.py")
    assert "18 Feb 2016 06Z" in html(AppTest.from_file(entry, default_timeout=120).run())
    forecasting.import_files(track(storm="<b>x</b>"))
    shown = html(AppTest.from_file(entry, default_timeout=120).run())
    assert "&lt;b&gt;x&lt;/b&gt;" in shown and "<b>x</b>" not in shown


def test_the_address_restores_the_view():
    shown = html(
        page("forecast", storm="Winston", at="2016-02-20T06:00Z", unit="km/h", period="10-min", scale="Saffir-Simpson")
    )
    assert f"<b>{155 * 1.852 * 0.92:.0f} <small>km/h, 10-min" in shown and "Saffir-Simpson" in shown


def test_a_nonsensical_address_falls_back():
    assert "Winston" in html(page("forecast", storm="nobody", at="never", unit="furlongs", factor="x", method="magic"))


def test_an_address_with_a_reused_name_opens_the_latest_storm_and_says_so_once():
    test = page("forecast", storm="Ana")
    assert ["Other storms were called Ana" in toast.value for toast in test.toast] == [True]
    picker = test.selectbox(key="storm picker 0")
    assert picker.value == "2022020S13060"
    assert {"Ana 2022", "Ana 2021", "Leon/Eline 2000"} <= {each.split(" · ")[0] for each in picker.options}
    assert not test.run().toast


@pytest.mark.parametrize(
    ("search", "names"),
    [("leon-eline", ["Leon/Eline"]), ("Ana (2021)", ["Ana"]), ("leon", ["Leon/Eline", "Hanitra/Leon"])],
)
def test_the_search_finds_a_storm_by_either_name_or_by_name_and_season(search, names):
    assert list(page("storms", search=search).dataframe[0].value["name"]) == names


def test_compare_shows_other_methods_on_identical_cases():
    shown = html(page("compare", **{"with": "consensus,hlnet,evolearn,enn,levels", "lead": "48"}))
    assert all(words in shown for words in ("Error at +48 h", "HLNet", "EvoLearn", "ENN", "On the same 68 starts"))


def test_compare_says_which_models_are_left_out():
    forecasting.import_files([text(bdeck(track(6))), text(adeck(track(20)[5:]))])
    assert not page("compare").info
    assert "Left out of every forecast here: HWRF." in page("compare", without="HWRF").info[0].value


@pytest.mark.parametrize(
    ("trial", "without", "is_warned"),
    [(Trial(shear_kt=0), "", True), (Trial(shear_kt=0), "HWRF", False), (Trial(wind_kt=55), "", False)],
)
def test_a_trial_shear_says_when_the_guidance_outweighs_it(trial, without, is_warned):
    forecasting.import_files([text(bdeck(track(6))), text(adeck(track(20)[5:]))])
    test = page("forecast", without=without)
    test.session_state["trial"] = "SH072027", pd.Timestamp("2027-01-25T06:00Z"), trial
    said = test.run().info[0].value
    assert "Present wind: 55 kt, 1-min." in said
    assert ("The guidance leads" in said) == is_warned


def test_a_briefing_has_no_hindsight_and_does_not_take_unknown_shear_for_none():
    shown = case(csv(track(12)), row=5)
    printed, observed = briefing(shown, KNOTS), ">Observed</th>"
    assert observed in tables.details(shown, KNOTS) and observed not in printed
    assert "No shear was given." in printed


def test_a_briefing_gives_no_age_which_would_be_wrong_when_it_is_read():
    shown = case(csv(track(3, "2020-01-24")))
    assert "years ago" in Reel(shown, KNOTS).frame(shown.row).html["headline"]
    assert "<span>24 Jan 2020 12Z</span>" in briefing(shown, KNOTS)


def test_the_reliability_chart_names_its_events_in_the_unit_of_the_page():
    chart = skill.reliability(forecasting.verify(track(12)).reliability, replace(KNOTS, unit="km/h"))
    assert "56 km/h in 24 h" in chart.to_json().replace("\\u002f", "/") and " kt" not in chart.to_json()


def test_an_ambiguous_paste_is_asked_about_and_saved_only_on_request():
    test = page("add", way="Paste")
    test.text_area[0].set_value("storm,time,wind\nZed,02/03/2027 06:00,45").run()
    assert "day/month or month/day" in test.radio[0].label
    test.radio[0].set_value("dmy").run()
    assert "2 Mar 2027 06Z" in html(test) and "Zed" not in set(forecasting.storms()["storm"])
    next(button for button in test.button if "to the desk" in button.label).click().run()
    assert forecasting.read_tracks(storm="Zed")["wind_kt"].item() == 45


def test_the_sample_is_previewed_and_a_blank_grid_is_not():
    assert "Winston sample" in html(page("add").toggle[0].set_value(True).run())
    assert "Nothing is saved" not in " ".join(each.value for each in page("add", way="Type").caption)


def test_cells_pasted_without_a_heading_are_read_once_their_columns_are_named():
    test = page("add", way="Paste")
    test.text_area[0].set_value("Yves\t2027-03-02 06:00\t990\t45").run()

    def answer(names):
        next(box for box in test.text_input if "no heading row" in box.label).set_value(names).run()

    answer("name,time,wind")
    assert "4 cells" in test.error[0].value
    answer("name,time,-,wind")
    next(button for button in test.button if "to the desk" in button.label).click().run()
    assert forecasting.read_tracks(storm="Yves")["wind_kt"].item() == 45


@pytest.mark.parametrize("name", ["forecast", "compare", "storms"])
def test_a_single_fix_without_a_position_suits_every_page(name):
    forecasting.import_files(track(1)[["storm", "time", "wind_kt"]])
    assert not page(name, source="desk").error


def test_skill_says_what_is_missing_and_then_scores_it():
    assert "No forecast has been issued" in page("skill", score="issued").info[0].value
    forecasting.import_files(track(12))
    assert page("skill", score="desk").caption[0].value.startswith("11 cases")


def test_every_figure_is_valid_plotly():
    shown, found = (case(text(bdeck(track(12))), text(adeck(track(12)[4:])), row=5), forecasting.verify(track(12)))
    figures = [
        intensity.intensity_chart(shown, KNOTS, trial=shown.tried(Trial(80))),
        forecast_map(shown, threats_of(shown.forecast), KNOTS),
        maps.storms_map(shown.storm.observed, {"SH072027": KNOTS}, 300),
        subtasks.overlay(shown, KNOTS, ["cliper"], {}),
        subtasks.through_storm(shown, KNOTS, ["cliper"], 24),
        cascade.drawing(stages.BY_FIXES[:3]),
        skill.error_by_lead(found.errors, KNOTS),
        skill.error_by_subtask(found.errors, KNOTS),
        skill.coverage(found.errors),
        skill.reliability(found.reliability, KNOTS),
    ]
    names = [{trace.name for trace in go.Figure(figure.to_dict()).data} for figure in figures]
    assert {
        "Fixes",
        "Later fixes",
        "Previous forecast",
        "HWRF (6 h old)",
        "Cascade alone",
        "Trial (not saved)",
    } <= names[0]
    assert {"HWRF", "Extrapolated"} <= names[1]
    assert {"1 fix", "5 fixes"} <= names[3] and "7 fixes" not in names[3]


def test_a_subtask_keeps_its_colour():
    shown = case(csv(track(3)))
    charts = intensity.intensity_chart(shown, KNOTS), subtasks.overlay(shown, KNOTS, [], {})
    assert {
        trace.line.color for chart in charts for trace in chart.data if trace.name in ("Cascade median", "3 fixes")
    } == {SUBTASK_COLOURS[3]}


def test_a_trial_wind_is_the_forecast_from_that_wind():
    expected = forecasting.forecast(track().replace({"wind_kt": {65: 80}}))["wind_kt"]
    np.testing.assert_allclose(case(csv(track())).tried(Trial(80)).outlook.median_kt[0], expected, atol=0.011)


@pytest.mark.parametrize(
    ("lon", "ten_minute_kt", "category"),
    [(170, 63, "Cat 2"), (170, 64, "Cat 3"), (60, 89, "Cyclone"), (60, 90, "Intense")],
)
def test_an_agency_wind_keeps_its_own_category(lon, ten_minute_kt, category):
    scale, factor = units.local_scale(lon), float(units.usual_factor(lon))
    shown = case(csv(track(1, lon=lon, wind_kt=ten_minute_kt / factor)))
    assert f"<b>{ten_minute_kt} <small>kt, 10-min</small></b><span>{category} " in headlines.headline(
        shown, Display("kt", True, scale, factor)
    )


@pytest.mark.parametrize(
    "content",
    ["[auth]\nclient_id = 'x'", "not toml", "[auth]\n" + "".join(f"{key} = 'x'\n" for key in sign_in._REQUIRED)],
)
def test_half_written_sign_in_settings_are_an_error(home, content):
    home.mkdir()
    sign_in.path().write_text(content)
    with pytest.raises(InputError, match=r"secrets\.toml"):
        sign_in.settings()
