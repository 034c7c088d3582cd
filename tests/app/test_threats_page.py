import json
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import forecasting
from app.display import Display
from app.figures.forecast_map import MOST_MEMBERS, forecast_map
from app.figures.labels import Labels, Mark
from app.figures.maps import View
from app.markup import threat_report
from app.markup.briefing import briefing
from app.snapshots.case import Case
from app.snapshots.storm import Storm
from app.snapshots.threats import leading, threats_of
from forecasting.api.browsing import Trial
from forecasting.desk import catalogue, stored_tracks
from forecasting.desk.database import Desk
from forecasting.own_forecast.judgement import EXTRAPOLATED, Judgement
from forecasting.support.wording import percent
from forecasting.threats import own_places
from forecasting.tracks import units
from tests import serving
from tests.app.test_journeys import CLIPPED_TABLES
from tests.app.test_pages import KNOTS, case, html, page
from tests.browsing import download, expect, press, visit
from tests.ensembles import weather_lab
from tests.samples import adeck, bdeck, csv, text, track

HOSTILE = "<b>![x](y)</b>"
BOXES = "all => all.filter(each => each.textContent).map(each => each.getBoundingClientRect().toJSON())"


def near_fiji():
    return case(csv(track(wind_kt=60)))


def traces(shown):
    return {trace.name: trace for trace in forecast_map(shown, threats_of(shown.forecast), KNOTS).data}


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return across > 0 and min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]) > 1


def test_the_tiles_give_the_landfall_in_the_displays_wind_and_the_thresholds_in_1_minute_wind():
    found = threats_of(near_fiji().forecast)
    shown = threat_report.summary(found, Display("km/h", True, units.AUSTRALIA, 0.92))
    coast, place = found.landfall.coasts.iloc[0], found.places.iloc[0]
    assert f"{coast['wind_kt'] * 1.852 * 0.92:.0f} km/h, 10-min, 80% band {coast['q10'] * 1.852 * 0.92:.0f}–" in shown
    assert f"<b>{percent(coast['chance'])} <small>" in shown and place["place"] in shown
    assert "1-minute winds of 63, 93 and 119 km/h (about 58, 85 and 109 over 10 minutes)" in shown
    assert "extrapolated" in shown


def test_the_tables_list_every_threatened_place_once_and_claim_no_certainty():
    found = threats_of(near_fiji().forecast)
    shown = threat_report.tables(found, KNOTS)
    assert shown.count("km, ") == len(found.places) > threat_report.PLACES_SHOWN
    assert (percent(5 / 1000), percent(995 / 1000)) == ("<1%", ">99%")
    assert "&lt;1%" in shown and not re.search(r">(0|100)%<", shown)


def test_a_storm_far_from_land_and_one_without_a_position_say_so():
    assert "No listed place" in threat_report.summary(threats_of(case(csv(track(lon=80))).forecast), KNOTS)
    wind_only = case(csv(track().drop(columns=["lat", "lon"])))
    assert "nothing can be said of landfall" in briefing(wind_only, KNOTS)


def test_a_storm_ashore_says_that_the_chance_is_of_another_landfall():
    ashore = case(csv(track(lon=130).assign(lat=-20.0)))
    assert "Ashore now. Another landfall" in threat_report.summary(threats_of(ashore.forecast), KNOTS)


def test_islets_crowd_out_neither_a_city_nor_the_offices_places():
    places = pd.DataFrame({"p34": np.linspace(0.9, 0.05, 8), "population": 100, "is_own": False})
    places.loc[[5, 7], "population"], places.loc[6, "is_own"] = (90_000, 2_000_000), True
    assert list(leading(places, 3).index) == [0, 1, 5]
    assert list(leading(places, 3, with_own=True).index) == [0, 1, 5, 6]


def test_threats_are_worked_out_once_until_the_offices_places_change():
    shown = near_fiji()
    before = threats_of(shown.forecast)
    assert threats_of(Case(shown.storm, shown.row).forecast) is before
    own_places.add_place(HOSTILE, -15.3, -177.7)
    assert "&lt;b&gt;![x](y)&lt;/b&gt; ★" in threat_report.tables(threats_of(shown.forecast), KNOTS)
    drawn = traces(shown)
    assert all("&lt;b&gt;" in " ".join(words) for words in (drawn["Names"].text, drawn["Places"].hovertext))
    own_places.remove_place(HOSTILE)
    assert not threats_of(shown.forecast).places["is_own"].any()


def test_the_places_follow_a_trial_and_say_so():
    forecasting.import_files(track())
    test = page("forecast")
    before = re.search(r'"cc-places".*?</table>', html(test))[0]
    test.session_state["trial"] = "A", track()["time"].iloc[-1], Trial(wind_kt=130)
    assert "follow the trial" in (after := html(test.run())) and before not in after


def test_the_map_and_the_places_follow_the_forecasters_own_track():
    guided = case(text(bdeck(track(wind_kt=60))), text(adeck(track(28)[7:].assign(lat=-14.8, wind_kt=95))))
    drafted = Case(guided.storm, guided.row, judgement=Judgement(track=EXTRAPOLATED))
    assert "HWRF" in traces(guided) and "HWRF" not in traces(drafted)
    on_hwrf, on_own = (threats_of(each.forecast).places.set_index("place")["p34"] for each in (guided, drafted))
    assert on_hwrf["Apia"] > on_own.get("Apia", 0) + 0.2


def test_the_map_is_unbroken_across_180():
    drawn = traces(near_fiji())
    for name in ("Fixes", "Gales 10%"):
        assert 160 < np.nanmin(drawn[name].x) < 180 < np.nanmax(drawn[name].x) < 220
    assert 180 < drawn["Places"].x.min() < drawn["Places"].x.max() < 200
    assert np.nanmax(np.abs(np.diff(np.where(np.isnan(drawn["Spread"].y), np.nan, drawn["Spread"].x)))) < 10


@pytest.mark.parametrize("members", [50, 1000])
def test_the_map_draws_a_readable_number_of_members(members):
    drawn = traces(case(text(bdeck(track(2))), csv(weather_lab(members))))["Members"]
    assert np.isclose(drawn.x, 176.8).sum() == min(members, MOST_MEMBERS)


@pytest.mark.parametrize(("storm", "time"), [("Idai", "2019-03-14T00:00Z"), ("Yasi", "2011-01-31T00:00Z")])
def test_the_map_names_the_places_with_a_tile_and_every_marker(storm, time):
    bundled = Storm.of(stored_tracks.bundled_tracks(Desk(), catalogue.find(Desk(), storm)))
    shown = Case(bundled, bundled.times.index(pd.Timestamp(time)))
    drawn = traces(shown)
    places, days = ([each.split(":")[0] for each in drawn[name].hovertext] for name in ("Places", "Days"))
    assert places[:3] == list(leading(threats_of(shown.forecast).places, 3)["place"])
    assert {"Now", *places, *(day.removesuffix(" h") for day in days)} <= set(drawn["Names"].text)


def test_a_name_takes_a_free_side_or_else_a_leader_and_a_lesser_place_gives_way():
    villages = [Mark(f"Village {number}", 178, -17, 9) for number in range(4)]
    labels = Labels(View.around(np.array([-17]), np.array([178])), (280, 360), villages, [])
    assert not labels.offer(Mark("Under a name", 179, -17, 9)) and labels.offer(Mark("Apart", 174, -22, 9))
    names = labels.names()
    assert names["textposition"][:4] == ["middle right", "middle left", "top center", "bottom center"]
    assert names["y"][3] < names["y"][0] == names["y"][1] == -17 < names["y"][2]
    assert {*labels.leaders()[0]["y"].round()} >= {-18, -17, -16}


def test_a_briefing_with_thirty_aids_prints_on_one_page(browser):
    ahead = track(20, wind_kt=60)[7:]
    decks = "".join(adeck(ahead.assign(wind_kt=90 + aid), f"A{aid:02d}X") for aid in range(30))
    printed = briefing(case(text(bdeck(track(wind_kt=60))), text(decks)), KNOTS).encode()
    with serving.web_server(lambda _: printed) as address, visit(browser, address) as paper:
        expect(paper.locator(".cc-threats")).to_contain_text("Landfall within 120 h")
        assert paper.locator("body").bounding_box()["height"] > 1500
        assert len(re.findall(rb"/Type /Page\b", paper.pdf(prefer_css_page_size=True))) == 1


@pytest.fixture
def address(home):
    forecasting.import_files(track(wind_kt=60))
    with serving.dashboard(home, port := serving.free_port()):
        yield f"http://127.0.0.1:{port}"


def test_from_the_first_screen_to_our_own_places_and_a_phone(browser, address):
    with visit(browser, address) as ours:
        places, names = ours.locator(".cc-places"), ours.locator(".cc-map .textpoint text")
        expect(names.first).to_be_attached()
        assert ours.locator(".cc-threats").evaluate("tiles => tiles.getBoundingClientRect().bottom") <= 768

        own_places.add_place("A colleague's buoy", -16, -176)
        press(ours, "Show them")
        expect(places).to_contain_text("A colleague's buoy ★")
        press(ours, "Our places")
        press(ours, "Remove")
        expect(places).not_to_contain_text("buoy")
        for label, words in {"Name": HOSTILE, "Latitude": "15.6S", "Longitude": "176.8W"}.items():
            ours.get_by_label(label, exact=True).fill(words)
        press(ours, "Add place")
        expect(places).to_contain_text(f"{HOSTILE} ★")

        ours.keyboard.press("Escape")
        press(ours, "Export")
        features = json.loads(download(ours, "GeoJSON").path().read_text())["features"]
        assert HOSTILE in {feature["properties"].get("place") for feature in features}

        ours.set_viewport_size({"width": 390, "height": 800})
        expect(ours.locator(".cc-map .main-svg").first).to_have_attribute("width", re.compile(r"^3[67]"))
        boxes = names.evaluate_all(BOXES)
        assert len(boxes) > 3 and not any(overlap(*pair) for pair in combinations(boxes, 2))
        places.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
        assert not places.locator(".cc-scroll").evaluate_all(CLIPPED_TABLES)
