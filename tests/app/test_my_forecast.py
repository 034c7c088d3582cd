import pytest

import forecasting
from tests.app.test_pages import html, page
from tests.desk.helpers import STORM, deck, save
from tests.samples import adeck, text, track

KM_H = {"unit": "km/h", "period": "10-min"}


@pytest.fixture(autouse=True)
def tessa(home):
    save(deck(track(4)), text(adeck(track(12, wind_kt=20)[3:])))


def mine(**address):
    return page("forecast", **{"storm": STORM, "mine": "1"} | address)


def box(test, label):
    return next(each for each in (*test.text_input, *test.selectbox) if each.label.startswith(label))


def press(test, label, typed=None):
    for name, value in (typed or {}).items():
        box(test, name).set_value(value)
    assert not next(each for each in test.button if each.label == label).click().run().exception
    return test


def test_a_draft_is_made_kept_as_given_carried_forward_and_scored():
    test = press(mine(**KM_H), "Apply", {"+24 h": "185", "Latitude at 48": "17.5S", "Longitude at 48": "1818"})
    assert "not on the globe" in test.error[0].value and box(test, "+24 h").value == "185"
    press(test, "Apply", {"Longitude at 48": "181.8"})
    assert "not the model" in html(test) and "<b>185 <small>km/h" in html(test)

    in_knots = mine()
    assert (box(in_knots, "+24 h").value, box(in_knots, "Longitude at 48").value) == ("109", "178.2W")
    press(in_knots, "Apply", {"+48 h": "90"})
    assert box(mine(**KM_H), "+24 h").value == "185"
    assert "not the model" not in html(in_knots.toggle(key="mine").set_value(False).run())

    test = mine()
    for label, typed in (("Keep for the office", {"Your office": "VMGD"}), ("Issue my forecast", {})):
        test.session_state["export"] = True
        test.run().session_state["export"] = True
        press(test, label, typed)
    assert forecasting.issued()["method"].item() == "VMGD"

    save(deck(track(6)))
    assert box(press(mine(**KM_H), "Carry it forward"), "+12 h").value == "185"
    assert "Aid HWRF" in html(page("skill", score="issued"))


def turn(test, **choices):
    test.session_state["choices"] |= choices
    return test.run()


def test_typing_that_is_not_applied_outlasts_a_change_of_unit_and_of_start():
    test = press(mine(**KM_H), "Keep", {"+24 h": "185", "+36 h": "19o", "Latitude at 48": "17.5S", "Track": "HWRF"})
    assert "from 24 Jan 18Z is not applied" in turn(test, at="2027-01-24T12:00Z", unit="kt", period="").info[0].value
    assert box(test, "+24 h").value == ""
    turn(test, at="")
    held = [box(test, label).value for label in ("+24 h", "+36 h", "Latitude at 48", "Track")]
    assert held == ["109", "19o", "17.5S", "HWRF"] and "not the model" not in html(test)
    test.session_state["export"] = True
    assert "is not applied" in test.run().warning[0].value

    press(test, "Apply", {"+36 h": "", "Latitude at 48": ""})
    assert "185 km/h (10-min) at 24 h" in html(test) and not test.info
    press(press(test, "Keep", {"+24 h": "90"}), "Clear it")
    assert box(test, "+24 h").value == "109" and not test.info


def test_a_fix_that_comes_while_one_types_is_offered_and_the_draft_stays_on_screen():
    test = mine()
    save(deck(track(5)))
    press(test, "Apply", {"+24 h": "80"})
    assert "24 Jan 2027 18Z" in html(test) and box(test, "+24 h").value == "80"
    assert "There is a newer fix, at 25 Jan 00Z" in test.warning[0].value


def test_a_fix_that_the_page_has_not_shown_is_warned_of_before_issuing():
    test = page("forecast", storm=STORM)
    test.session_state["export"] = True
    assert not test.run().warning
    save(deck(track(5)))
    test.session_state["export"] = True
    assert "a later fix, at 25 Jan 00Z" in test.run().warning[0].value
    assert "Issue to the desk" in [button.label for button in test.button] and forecasting.issued().empty


def test_the_second_of_two_people_keeps_what_they_typed_and_chooses():
    ana, ben = mine(), mine()
    press(ana, "Fill in", {"Start from": "HWRF"})
    assert (box(ana, "+24 h").value, box(ana, "Track").value) == ("55", "HWRF")
    press(ben, "Apply", {"+24 h": "80"})
    assert "saved another version" in ben.error[0].value and box(ben, "+24 h").value == "80"
    assert box(press(ben, "Save mine over it"), "+24 h").value == "80"
    assert "saved another version" in press(ana, "Discard").error[0].value
    assert box(press(ana, "Use theirs"), "+24 h").value == "80"
    assert box(press(ana, "Discard"), "+24 h").value == ""


def test_a_draft_whose_aid_has_gone_says_so_and_keeps_its_winds():
    press(mine(), "Apply", {"+24 h": "80", "Track": "HWRF"})
    forecasting.undo(2)
    test = mine()
    assert "cannot be drawn" in test.warning[0].value
    assert "80 kt (1-min) at 24 h" in html(press(test, "Apply", {"Track": "extrapolated"}))


def test_a_bundled_storm_can_be_practised_on():
    assert "150 kt (1-min) at 24 h" in html(press(mine(storm="Winston"), "Apply", {"+24 h": "150"}))
    assert forecasting.changes()["kind"].tolist() == ["import", "import"]
