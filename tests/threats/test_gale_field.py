import numpy as np
import pytest
import shapely

from forecasting.threats import reach
from forecasting.threats.gale_field import LEVELS, GaleField, gale_field
from tests.futures import along, fan

SPREAD = fan((-15, 175), [(lat, 187) for lat in np.linspace(-10, -25, 40)])


def area(polygons):
    return shapely.MultiPolygon([(outline, holes) for outline, *holes in polygons])


@pytest.mark.parametrize("fine", [False, True])
def test_the_grid_holds_all_the_gales_and_agrees_with_places(fine):
    field = gale_field(SPREAD, fine=fine)
    assert not field.chance[[0, -1]].any()
    assert not field.chance[:, [0, -1]].any()
    row = len(field.lat) // 2
    onset_h = reach.onset_h(SPREAD, np.full(len(field.lon), field.lat[row]), field.lon)[0]
    assert field.chance[row] == pytest.approx(np.isfinite(onset_h).mean(axis=0))
    assert 180 in field.lon


def test_a_lead_counts_only_the_gales_until_then():
    scenarios = along([(0, -15, 60), (120, -15, 80)])
    west, south, east, north = area(gale_field(scenarios, 24).contours()[0.5]).bounds
    assert (west, south, east, north) == pytest.approx((58.14, -16.8, 65.86, -13.2), abs=0.1)


def test_each_level_lies_within_the_last():
    areas = [area(polygons) for polygons in gale_field(SPREAD).contours().values()]
    assert all(each.is_valid and each.area for each in areas)
    assert shapely.covers(areas[:-1], areas[1:]).all()


def test_a_calm_in_the_middle_is_a_hole():
    chance = np.pad(np.pad([[0.0]], 1, constant_values=0.5), 1)
    ((outline, hole),) = GaleField(np.arange(5.0), np.arange(5.0), chance).contours()[0.5]
    assert (shapely.LinearRing(outline).is_ccw, shapely.LinearRing(hole).is_ccw) == (True, False)


def test_a_system_that_never_has_gales_has_no_contours():
    assert gale_field(along([(0, -15, 60), (120, -15, 80)], 25)).contours() == {level: [] for level in LEVELS}


def test_a_stray_scenario_does_not_coarsen_the_grid():
    ends = [(-20, 65)] * 99
    tight, with_stray = (gale_field(fan((-15, 60), [*ends, end])) for end in [(-20, 65), (-45, 110)])
    assert np.array_equal(tight.lon, with_stray.lon)
    assert with_stray.chance[:, -1].max() <= 0.01
