"""What the charts, tiles and the Storms page say, without a browser."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import forecasting
from app.figures import lettering, thresholds
from app.figures.base import axis, line
from app.figures.guidance import NAMED_AIDS
from app.figures.intensity import intensity_chart
from app.figures.line_chart import line_chart, spaced
from app.figures.maps import storms_map
from app.markup import headlines
from forecasting.tracks import archive, units
from tests import crowded
from tests.app.test_pages import KNOTS, case, html, page
from tests.samples import csv, track


def labels(figure):
    return [note["text"].partition("</span> ")[2] for note in figure.to_dict()["layout"]["annotations"] if "ax" in note]


@given(st.lists(st.tuples(st.floats(0, 300), st.sampled_from([15, 30])), min_size=1, max_size=10))
def test_labels_keep_their_order_and_their_distance_within_the_plot(boxes):
    wanted_px, heights_px = np.array(sorted(boxes)).T
    middles_px = spaced(wanted_px, heights_px, 300)
    edges_px = np.r_[0, np.c_[middles_px - heights_px / 2, middles_px + heights_px / 2].ravel(), 300]
    assert (np.diff(edges_px) > -1e-9).all()


def test_only_labels_that_collide_are_moved_and_by_as_little_as_can_be():
    assert spaced([50, 100, 100], [20, 20, 20], 300).tolist() == [50, 90, 110]


def test_a_label_is_text_and_a_line_without_a_point_has_none():
    lines = [line("<b>A</b>", [0, 1], [1, 2], "#000"), line("Blank", [0, 1], [np.nan] * 2, "#000")]
    assert labels(line_chart(lines, 300, xaxis=axis(), yaxis=axis())) == ["&lt;b&gt;A&lt;/b&gt;"]


def test_a_long_label_wraps_once_and_then_shows_that_it_is_cut():
    first, second = lettering.wrapped("The regional centre's own forecast of the wind", 90)
    assert first == "The regional" and second.endswith("…") and lettering.width_px(second) <= 90


def test_of_thirty_aids_only_the_leading_ones_are_labelled():
    figure = intensity_chart(case(*crowded.files()), KNOTS)
    named = set(labels(figure)) - {"Previous", "Cascade alone", "Consensus<br>\u2003median"}
    assert len(named) == NAMED_AIDS and "JTWC" in named
    assert len(figure.data) < 20


@pytest.mark.parametrize(
    ("unit", "ten_minute", "rises"),
    [("kt", False, (30, 45, 70)), ("km/h", False, (56, 83, 130)), ("km/h", True, (51, 77, 119))],
)
def test_rapid_intensification_is_in_the_pages_unit(unit, ten_minute, rises):
    shown = headlines.headline(case(csv(track())), replace(KNOTS, unit=unit, ten_minute=ten_minute)).replace(
        "\xa0", " "
    )
    assert f"Rapid intensification ({10 if ten_minute else 1}-min)" in shown
    assert all(f"{rise} {unit} in {lead_h} h" in shown for rise, lead_h in zip(rises, (24, 36, 48), strict=True))


def test_each_category_is_named_beside_the_plot_between_its_own_thresholds():
    display = replace(KNOTS, unit="km/h", ten_minute=True)
    blocks = intensity_chart(case(csv(track())), display).to_dict()["layout"]["shapes"]
    assert [block["label"]["text"] for block in blocks[:3]] == ["Cat 1", "Cat 2", "Cat 3"]
    assert (blocks[1]["y0"], blocks[1]["y1"]) == pytest.approx((89, 118), abs=0.6)
    assert all(block["x0"] < block["x1"] == block["xanchor"] == 0 for block in blocks)


@pytest.mark.parametrize(("height_px", "names"), [(340, ["Depression", "Moderate<br>storm"]), (230, ["", "Moderate"])])
def test_a_thin_category_has_a_shorter_name_or_none(height_px, names):
    blocks = thresholds.strip(replace(KNOTS, scale=units.SOUTH_WEST_INDIAN), 150, height_px)
    assert [block["label"]["text"] for block in blocks][:2] == names


def test_later_fixes_are_in_the_key_and_have_no_leader_to_be_taken_for_more_of_them():
    figure = intensity_chart(case(csv(track(9)), row=6), KNOTS)
    assert "Later fixes" not in labels(figure) and "○</span> Later fixes" in figure.layout.annotations[-1].text


def test_the_storms_map_shows_no_more_than_its_land_covers():
    fixes = archive.southern().query("name in ['Freddy', 'Winston']")
    figure = storms_map(fixes, dict.fromkeys(fixes["storm"], KNOTS), 300)
    land, layout = figure.data[0], figure.to_dict()["layout"]
    for shown, degrees in ((layout["xaxis"], land.x), (layout["yaxis"], land.y)):
        assert shown["constrain"] == "domain"
        assert np.nanmin(degrees) <= shown["range"][0] < shown["range"][1] <= np.nanmax(degrees)


@pytest.mark.parametrize(("basin", "seasons"), [("SI", [2023, 2009, 2000]), ("SP", [2023])])
def test_a_storm_is_found_in_every_basin_that_it_entered(basin, seasons):
    assert list(page("storms", search="Ilsa", basin=basin).dataframe[0].value["season"]) == seasons


@pytest.mark.parametrize(
    ("address", "hint"),
    [
        ({"search": "Nobody"}, "No storm has that name or id."),
        ({"source": "desk"}, "The desk has no storms yet."),
        ({"search": "Winston", "basin": "SI"}, "Widen “Basin” to find 1 storm."),
        ({"search": "Winston", "basin": "SI", "to": "2000"}, "Widen more than one of “To season”, “Basin”."),
    ],
)
def test_an_empty_list_names_the_choice_that_emptied_it(address, hint):
    assert hint in page("storms", **address).info[0].value


def test_compare_scores_every_start_of_a_short_storm_and_marks_the_best():
    forecasting.import_files(track(11))
    shown = html(page("compare", storm="A"))
    assert "On the same 7 starts" in shown and ">★ " in shown
