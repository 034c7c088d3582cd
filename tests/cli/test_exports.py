import io
import json

import numpy as np
import pandas as pd
import pytest

import forecasting
from app.display import Display, percents
from app.markup import tables
from app.parts.forecast import exporter
from app.snapshots.case import Case
from app.snapshots.storm import Storm
from forecasting.api.browsing import Recipe
from forecasting.products import adeck
from forecasting.products.formats import text_of
from forecasting.tracks.units import AUSTRALIA, SAFFIR_SIMPSON
from tests import samples

METRIC = ("--out-unit", "km/h", "--out-ten-minute")


@pytest.fixture
def deck(tmp_path):
    (path := tmp_path / "b.dat").write_text(samples.bdeck(samples.track()))
    return path


@pytest.fixture
def case():
    return Case(Storm.of(samples.tracks(samples.text(samples.bdeck(samples.track())))), 7)


def table(printed):
    return pd.read_csv(io.StringIO(printed.out))


def test_an_export_says_what_it_is(run, deck):
    printed = run("forecast", deck, "--format", "csv")
    said = table(printed).iloc[0]
    assert list(said[["unit", "averaging_minutes", "present_wind_kt"]]) == ["kt", 1, 65]
    assert list(said[["present_lat", "present_lon"]]) == [-14.8, -178.4]
    assert said["model"].startswith("cmtl.npz") and '"' not in printed.out
    places = table(run("places", deck, "--place", "Suva", "--format", "csv"))
    about = ["unit", "present_wind_kt", "present_lat", "present_lon", "method", "model"]
    assert list(places[about].iloc[-1]) == list(said[about])


def test_other_units_have_columns_of_their_own(run, deck):
    knots, metric = (table(run("forecast", deck, "--format", "csv", *more)) for more in ((), METRIC))
    assert metric["wind_kt"].equals(knots["wind_kt"]) and "q10" not in metric
    assert np.allclose(metric["q10_kmh_10min"], knots["q10"] * 1.852 * 0.92, atol=0.02)
    assert list(metric.loc[0, ["unit", "averaging_minutes", "present_wind_kmh_10min"]]) == ["km/h", 10, 110.75]
    assert "wind_kmh_10min" in run("forecast", deck, *METRIC).out


@pytest.mark.parametrize(("scale", "name"), [(AUSTRALIA, "australia"), (SAFFIR_SIMPSON, "saffir-simpson")])
def test_the_dashboard_exports_what_it_shows_and_the_command_the_same(run, deck, case, scale, name):
    display = Display("km/h", True, scale, 0.92)
    units = display.export_units
    for form in ("csv", "json", "geojson"):
        printed = run("forecast", deck, "--format", form, "--scale", name, *METRIC)
        assert printed.out == text_of(case.forecast, form, units)
    exported = table(run("forecast", deck, "--format", "csv", "--scale", name, *METRIC))
    chances = pd.concat([exported.loc[:, "p_below_scale":], exported["p_dissipated"]], axis=1)
    assert np.allclose(chances.sum(axis=1), 1, atol=1e-3)
    assert list(exported["category"]) == [display.categories[each] for each in display.category(exported["wind_kt"])]
    assert max(percents(chances.iloc[3].to_numpy()), key=len) in tables.by_lead(case, display, False)


def test_storms_of_two_areas_each_have_their_own_scale():
    tracks = pd.concat([samples.track(), samples.track(storm="B", lon=60)])
    both = forecasting.forecast(tracks, units=forecasting.ExportUnits(scale="area")).groupby("storm").first()
    assert both["p_cat_1"].notna().tolist() == both["p_intense"].isna().tolist() == [True, False]


def test_geojson_is_that_of_places_and_gives_the_present_state(run, deck):
    text = run("forecast", deck, "--format", "geojson", *METRIC).out
    assert text == run("places", deck, "--format", "geojson", *METRIC).out
    gales = json.loads(text)["features"][0]["properties"]
    assert gales["model"] == table(run("forecast", deck, "--format", "csv"))["model"][0]
    assert (gales["wind_kt"], gales["wind_kmh_10min"], gales["present_wind_kt"]) == (34, 57.93, 65)


def test_a_briefing_shows_the_forecast_that_was_asked_for(run, deck):
    assert "Persistence" in run("forecast", deck, "--format", "briefing", "--method", "persistence").out
    own = run("forecast", deck, "--format", "briefing", "--wind", "24=95", *METRIC).out
    assert "My forecast" in own and "km/h, 10-min" in own


def test_a_chosen_atcf_number(run, deck):
    assert {line[:7] for line in run("forecast", deck, "--format", "atcf", "--atcf-number", 9).out.splitlines()} == {
        "SH, 09,"
    }


def test_desk_storms_keep_their_test_numbers_in_any_company(run):
    for number, storm in enumerate(("Cora", "Bina", "Abel")):
        forecasting.import_files(samples.track(2, storm=storm, lon=60 + 30 * number))
    run("remove", "Cora")
    alone = {storm: forecasting.export("atcf", storm=storm) for storm in ("Bina", "Abel")}
    assert [lines[:6] for lines in alone.values()] == ["SH, 81", "SH, 82"]
    assert sorted(run("forecast", "--format", "atcf").out.splitlines()) == sorted("".join(alone.values()).splitlines())


def test_two_storms_in_one_adeck_never_share_a_test_number():
    fixes = pd.DataFrame({"storm": ["old", "new", "real"], "atcf_id": ["", "", "SH072027"]})
    assert adeck.storm_numbers(fixes, {"old": 9, "new": 19, "real": 29}) == {"old": 80, "new": 89, "real": 7}
    assert adeck.storm_numbers(fixes, {}) == {"old": 80, "new": 81, "real": 7}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (("--format", "atcf", *METRIC), "always in 1-minute knots"),
        (("--format", "atcf", "--atcf-number", 100), "from 1 to 99"),
        (("--atcf-number", 9), "--format atcf"),
        (("--format", "briefing", "--every-fix"), "one forecast"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(run, deck, more, message):
    printed = run("forecast", deck, *more, code=1)
    assert message in printed.err and not printed.out


def test_different_forecasts_get_different_file_names(case):
    recipes = Recipe(), Recipe("enn"), Recipe(subtask=3), Recipe(use_shear=False)
    units = forecasting.ExportUnits(), forecasting.ExportUnits("km/h"), forecasting.ExportUnits(ten_minute=True)
    names = {exporter.file_name(Case(case.storm, 7, recipe), "csv", each) for recipe in recipes for each in units}
    assert len(names) == 12 and "cyclocast-Tessa-2027012518-cmtl.csv" in names
