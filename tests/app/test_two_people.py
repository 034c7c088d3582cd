"""Two browsers on one storm."""

from itertools import count

import pytest

import forecasting
from tests import samples, serving
from tests.browsing import add_fix, choose, expect, headline, press, save_fix, turn_to, upload, visit

NOTICE_MS = 10_000
_YEARS = count(2030)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home, port = tmp_path_factory.mktemp("home"), serving.free_port()
    with serving.dashboard(home, port):
        yield home, f"http://127.0.0.1:{port}"


@pytest.fixture
def storm(server, monkeypatch):
    """Four fixes of a storm in a season of its own, the last with 45 kt at 13.2°S 178.4°E on 24 January at 18Z."""
    monkeypatch.setenv("CYCLOCAST_HOME", str(server[0]))
    life = samples.track(8, f"{next(_YEARS)}-01-24")
    [storm] = forecasting.import_files(samples.text(samples.bdeck(life[:4]))).storms
    return life.assign(storm=storm)


@pytest.fixture
def people(browser, server, storm):
    address = f"{server[1]}/?storm={storm['storm'][0]}"
    with visit(browser, address) as ana, visit(browser, address) as ben:
        for page in (ana, ben):
            expect(headline(page)).to_contain_text("45 kt")
        yield ana, ben


def in_force(storm):
    return forecasting.read_tracks(storm=storm["storm"][0]).query("kind == 'observed'")


def open_last_fix(page):
    press(page, "Add fix")
    choose(page, "Time (UTC)", "18Z · correct")
    expect(page.get_by_text("Correcting the fix")).to_be_visible()


def test_changes_to_different_values_of_one_fix_both_stand(people, storm):
    ana, ben = people
    for page in people:
        open_last_fix(page)
    save_fix(ana, Wind=55)
    save_fix(ben, Latitude="13.5S")
    expect(headline(ben)).to_contain_text("55 kt")
    assert list(in_force(storm)[["lat", "wind_kt"]].iloc[-1]) == [-13.5, 55]
    press(ana, "Add fix")
    expect(ana.get_by_text("A new fix at 25 Jan")).to_be_visible()


def test_two_new_fixes_for_one_cycle_are_a_conflict_that_either_can_settle(people, storm):
    ana, ben = people
    for page in people:
        press(page, "Add fix")
    save_fix(ana, Latitude="13.6S", Longitude="179.2E", Wind=50)
    save_fix(ben, Latitude="13.7S", Longitude="179.2E", Wind=60)
    expect(ben.get_by_text("Conflict at 25 Jan 00Z")).to_be_visible()
    expect(headline(ben)).to_contain_text("50 kt")
    press(ana, "Show the latest")
    press(ana, "Use the second")
    expect(headline(ana)).to_contain_text("60 kt")
    press(ben, "Keep the first")
    expect(ben.get_by_text("has been settled")).to_be_visible()
    assert list(in_force(storm)[["lat", "wind_kt"]].iloc[-1]) == [-13.7, 60]


def test_an_open_page_says_that_it_is_out_of_date_and_issues_what_it_shows(people, storm):
    ana, ben = people
    press(ana, "Earlier")
    press(ana, "Later")
    expect(headline(ana)).to_contain_text("45 kt")
    press(ana, "Export")
    expect(ana.get_by_role("button", name="Issue to the desk")).to_be_visible()
    add_fix(ben, "13.6S", "179.2E", 50)
    expect(ana.get_by_text("out of date")).to_be_visible(timeout=NOTICE_MS)
    press(ana, "Issue to the desk")
    expect(ana.get_by_text("Nothing was issued")).to_be_visible()
    expect(ana.get_by_text("The desk has a later fix")).to_be_visible()
    press(ana, "Issue to the desk")
    expect(ana.get_by_text("There is a newer fix")).to_be_visible()
    expect(ana.get_by_text("kept as it was shown")).to_be_visible()
    [issued] = forecasting.issued(storm["storm"][0]).itertuples()
    assert (issued.base_time, issued.wind_kt, issued.hindsight) == (storm["time"][3], 45, True)
    expect(headline(ana)).to_contain_text("45 kt")
    ana.keyboard.press("Escape")
    press(ana, "Go to the latest")
    expect(headline(ana)).to_contain_text("50 kt")


def test_a_newer_deck_is_previewed_and_leaves_a_colleagues_correction_standing(people, storm):
    ana, ben = people
    turn_to(ben, "Add a storm")
    upload(ben, "newer.dat", samples.bdeck(storm[:5]))
    expect(ben.get_by_text("Joins Tessa")).to_contain_text("1 fix added")
    open_last_fix(ana)
    save_fix(ana, Wind=55)
    press(ben, "to the desk")
    expect(ben.get_by_text("nothing was saved")).to_be_visible()
    expect(ben.get_by_text("Joins Tessa")).to_contain_text("In conflict with a hand edit")
    press(ben, "to the desk")
    expect(ben.get_by_text("Conflict at 24 Jan 18Z")).to_be_visible()
    assert list(in_force(storm)["wind_kt"]) == [30, 35, 40, 55, 50]


def test_no_form_acts_on_another_storm_when_its_own_is_removed(people, storm):
    ana, ben = people
    press(ben, "Manage")
    press(ben, "Remove this storm")
    expect(ben.get_by_text("no longer on the desk")).to_be_visible()
    press(ana, "Add fix")
    expect(ana.get_by_text("no longer on the desk")).to_be_visible()
    expect(ana.get_by_role("dialog")).to_have_count(0)
    press(ben, "Undo")
    expect(headline(ben)).to_contain_text("45 kt")


def test_a_page_follows_its_storm_through_a_split_a_rename_and_a_merge(people, storm):
    ana, ben = people
    press(ben, "Manage")
    choose(ben, "What is really another storm", "18Z on")
    ben.get_by_label("That storm's name").fill("Stray")
    press(ben, "Split")
    expect(headline(ben)).to_contain_text("40 kt")
    press(ana, "Show the latest")
    expect(headline(ana)).to_contain_text("40 kt")
    choose(ana, "Storm", "Stray")
    expect(headline(ana)).to_contain_text("Stray")
    forecasting.rename(storm["storm"][0], "Urmil")
    press(ben, "Manage")
    choose(ben, "Another storm that is really this one", "Stray")
    press(ben, "Merge it")
    press(ana, "Show the latest")
    expect(headline(ana)).to_contain_text("Urmil")
    assert len(in_force(storm)) == 4


def test_an_impossible_fix_is_questioned_and_saved_only_on_insistence(browser, server, storm):
    with visit(browser, f"{server[1]}/?storm={storm['storm'][0]}") as page:
        press(page, "Add fix")
        for label, value in {"Latitude": "13.6S", "Longitude": "179.2E", "Wind": "140"}.items():
            page.get_by_role("dialog").get_by_label(label).fill(value)
        press(page, "Save fix")
        expect(page.get_by_text("Check the wind and its unit")).to_be_visible()
        assert len(in_force(storm)) == 4
        press(page, "save it anyway")
        expect(headline(page)).to_contain_text("140 kt")
