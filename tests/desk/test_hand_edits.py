import pytest

import forecasting
from forecasting.desk import catalogue, editing
from forecasting.desk.database import Desk
from forecasting.support.errors import InputError
from forecasting.tracks.conflicts import Version
from tests.desk.helpers import STORM, at, carq, changed, deck, observed, save, warning, winds
from tests.samples import track

REVISED = changed(track(4), 2, wind_kt=45)


@pytest.fixture(autouse=True)
def view():
    """The storm as two people first see it."""
    save(deck(track(3)))
    return catalogue.on_desk(Desk(), STORM)


def type_in(view, step, parts, author, wind=40, lat=-12.8):
    typed = Version(lat, 177.6, wind, "kt", 1)
    return editing.set_fix(Desk(), view.key, at(step), typed, parts, seen=view.change, author=author)


def causes():
    return list(forecasting.conflicts()["cause"])


@pytest.mark.parametrize(
    ("file", "accept", "wind_kt"),
    [(deck(REVISED), True, 45), (warning(REVISED[:3]), True, 45), (carq(REVISED), False, 55)],
    ids=["deck", "warning", "carq"],
)
def test_a_correction_stands_against_a_later_file_until_settled(file, accept, wind_kt):
    forecasting.set_fix(STORM, at(2), wind=55)
    assert len(save(file).conflicts) == 1
    assert (winds(STORM)[2], causes()) == (55, ["file"])
    settled = forecasting.settle(STORM, at(2), accept=accept)
    assert (winds(STORM)[2], causes()) == (wind_kt, [])
    forecasting.undo(settled.number)
    assert (winds(STORM)[2], causes()) == (55, ["file"])


def test_the_parts_that_were_not_edited_follow_the_files():
    forecasting.set_fix(STORM, at(2), wind=55)
    save(deck(changed(track(4), 2, lat=-13.0)))
    assert tuple(observed(STORM)[["wind_kt", "lat"]].iloc[2]) == (55, -13.0)
    assert list(forecasting.conflicts()["parts"]) == ["wind"]


def test_a_dismissed_value_is_not_raised_again_but_a_new_one_is():
    forecasting.set_fix(STORM, at(2), wind=55)
    save(deck(track(4)))
    forecasting.settle(STORM, at(2), accept=False)
    assert not save(deck(track(5))).conflicts
    assert save(deck(changed(track(6), 2, wind_kt=45))).conflicts


def test_a_removed_fix_stays_removed():
    forecasting.remove(STORM, at(2))
    save(deck(REVISED))
    assert (winds(STORM), causes()) == ([30, 35, 45], ["file"])


@pytest.mark.parametrize(("accept", "expected"), [(True, [30, 40, 45, 50]), (False, [30, 37, 40, 45, 50])])
def test_a_corrected_fix_outlives_its_withdrawal_until_settled(accept, expected):
    forecasting.set_fix(STORM, at(1), wind=37)
    save(deck(track(5).drop(1)))
    assert (winds(STORM)[1], causes()) == (37, ["withdrawal"])
    forecasting.settle(STORM, at(1), accept=accept)
    assert (winds(STORM), causes()) == (expected, [])


def test_two_people_who_change_different_parts_both_have_their_way(view):
    type_in(view, 2, ["wind"], "ana", wind=55)
    assert not type_in(view, 2, ["lat"], "ben", lat=-13.0).contested
    assert tuple(observed(STORM)[["wind_kt", "lat"]].iloc[2]) == (55, -13.0)


@pytest.mark.parametrize(("step", "parts"), [(2, ["wind"]), (3, editing.VALUE_PARTS)], ids=["corrected", "new"])
def test_the_second_of_two_people_is_in_conflict_with_the_first(view, step, parts):
    type_in(view, step, parts, "ana", wind=55)
    assert type_in(view, step, parts, "ben", wind=60).contested
    [conflict] = forecasting.conflicts().itertuples()
    assert (winds(STORM)[step], conflict.edited_by, conflict.rival_source) == (55, "ana", "ben")
    forecasting.settle(STORM, at(step), accept=True)
    assert (winds(STORM)[step], causes()) == (60, [])


def test_a_conflict_that_was_ended_by_typing_the_rival_value_stays_ended(view):
    type_in(view, 2, ["wind"], "ana", wind=55)
    type_in(view, 2, ["wind"], "ben", wind=60)
    for wind_kt in (60, 65):
        forecasting.set_fix(STORM, at(2), wind=wind_kt)
        assert causes() == []


def test_a_conflict_cannot_be_settled_twice(view):
    forecasting.set_fix(STORM, at(2), wind=55)
    [conflict] = save(deck(REVISED)).conflicts
    editing.settle(Desk(), view.key, conflict, accept=False)
    with pytest.raises(InputError, match="has been settled"):
        editing.settle(Desk(), view.key, conflict, accept=True)


def test_a_form_on_a_removed_storm_saves_nothing(view):
    forecasting.remove(STORM)
    save(deck(track(3)))
    with pytest.raises(InputError, match="has been removed"):
        type_in(view, 2, ["wind"], "ana", wind=55)
    assert winds(STORM) == [30, 35, 40]
