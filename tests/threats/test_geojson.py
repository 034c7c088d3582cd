import json

import pytest
import shapely
from shapely.geometry import shape

import forecasting
from forecasting.threats.gale_field import gale_field
from forecasting.threats.geojson import to_geojson
from tests.futures import along

KINDS = {"gale_area", "track", "track_point", "place", "landfall"}


def winston():
    return forecasting.assess(storm="Winston", at="2016-02-19T12:00")


def features(threats, kind=None):
    collection = json.loads(to_geojson(threats), parse_constant=pytest.fail)
    assert collection["type"] == "FeatureCollection"
    return [each for each in collection["features"] if kind in (None, each["properties"]["kind"])]


def on_track(corners, wind_kt=100):
    threats = winston()
    vars(threats)["scenarios"] = along(corners, wind_kt)
    return threats


@pytest.fixture(scope="module")
def exported():
    threats = winston()
    return threats, features(threats)


def test_every_geometry_is_valid_within_180_degrees_and_wound_to_the_right_hand(exported):
    for feature in exported[1]:
        geometry = shape(feature["geometry"])
        assert geometry.is_valid
        assert shapely.box(-180, -90, 180, 90).covers(geometry)
        assert shapely.equals_exact(geometry, shapely.orient_polygons(geometry))
        assert all(part.bounds[2] - part.bounds[0] < 90 for part in shapely.get_parts(geometry))


def test_cutting_at_180_degrees_loses_no_area(exported):
    threats, found = exported
    whole = gale_field(threats.scenarios, fine=True).contours()
    areas = {each["properties"].get("chance_at_least"): shape(each["geometry"]) for each in found}
    for level, polygons in whole.items():
        assert areas[level].area == pytest.approx(sum(shapely.Polygon(a, b).area for a, *b in polygons), rel=1e-4)
    assert areas[0.5].bounds[::2] == (-180, 180)


def test_every_feature_says_what_it_is_from_in_plain_values(exported):
    threats, found = exported
    properties = [each["properties"] for each in found]
    assert {each["kind"] for each in properties} == KINDS
    about = {"storm": threats.storm, "base_time": "2016-02-19T12:00:00Z", "unit": "kt", "averaging_minutes": 1}
    about |= {"method": "cmtl", "track": "extrapolated", "track_basis": threats.scenarios.basis}
    for each in properties:
        assert about.items() <= each.items()
        assert not any(isinstance(value, list | dict) for value in each.values())
    assert [each["place"] for each in properties if each["kind"] == "place"] == threats.places["place"].tolist()


@pytest.mark.parametrize(
    ("corners", "parts"),
    [
        ([(0, -15, 177.3), (60, -17, 183), (120, -25, 176)], [(177.3, 180), (-180, -180), (180, 176)]),
        ([(0, -15, 180), (120, -25, 170)], [(180, 170)]),
        ([(0, -15, 180), (120, -25, 190)], [(-180, -170)]),
        ([(0, -15, 170), (60, -15, 180), (120, -25, 190)], [(170, 180), (-180, -170)]),
        ([(0, -15, 60), (120, -15, 60)], []),
    ],
)
def test_the_track_is_cut_at_each_crossing_of_180_degrees(corners, parts):
    (track,) = features(on_track(corners), "track")
    assert [(round(line[0][0], 1), line[-1][0]) for line in track["geometry"]["coordinates"]] == parts


def test_a_weak_system_far_out_at_sea_exports_its_track_alone():
    found = features(on_track([(0, -15, 80), (120, -25, 85)], wind_kt=25))
    assert {each["properties"]["kind"] for each in found} == {"track", "track_point"}
