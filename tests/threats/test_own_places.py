from concurrent.futures import ThreadPoolExecutor

import pytest

from forecasting import InputError, add_place, remove_place
from forecasting.threats import gazetteer, own_places


def listed():
    return own_places.read().table[["place", "lat", "lon"]].to_numpy().tolist()


@pytest.fixture
def path(home):
    home.mkdir()
    return home / "places.csv"


def test_an_added_place_is_watched_and_found_until_it_is_removed():
    add_place("Mataso strip", "17°15'S", 168.43, "Vanuatu")
    assert gazetteer.places().iloc[0].tolist() == ["Mataso strip", "Vanuatu", -17.25, 168.43, 0, True]
    assert gazetteer.find("mataso-strip")["is_own"].item()
    with pytest.raises(InputError, match="already has"):
        add_place("MATASO STRIP", -17, 168)
    remove_place("mataso strip")
    assert not gazetteer.places()["is_own"].any()
    with pytest.raises(InputError, match="no place called"):
        remove_place("Mataso strip")


def test_an_own_place_replaces_only_a_namesake_nearby():
    add_place("Suva", -18.15, 178.45)
    add_place("Victoria", -17, 168)
    watched = gazetteer.places()
    assert watched.loc[watched["place"] == "Suva", "is_own"].tolist() == [True]
    assert watched.loc[watched["place"] == "Victoria", "is_own"].tolist() == [True, False]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_french_spreadsheet_is_read_and_keeps_its_other_cells(path, encoding):
    path.write_text(
        "Nos îles\r\nNom;Note;Latitude (°);Longitude\r\nÎlot Amédée;phare;-22,48;166,47\r\n;;;\r\n", encoding
    )
    add_place("Alofi; sud", -14.35, 181.95)
    assert listed() == [["Îlot Amédée", -22.48, 166.47], ["Alofi; sud", -14.35, -178.05]]
    assert path.read_text("utf-8-sig").startswith("Nos îles\nNom;Note;Latitude (°);Longitude\nÎlot Amédée;phare;")


@pytest.mark.parametrize("name", ["=SUM(A1)", "#4 wharf", "'Eua", "'Ata'", 'The "Rock", north', "<b>Mine</b>"])
def test_a_name_stays_text(path, name):
    add_place(name, -17, 168)
    add_place("Next", -18, 169)
    assert listed() == [[name, -17, 168], ["Next", -18, 169]]
    assert "\n=" not in path.read_text("utf-8")


def test_a_bad_line_is_reported_and_kept_while_the_others_are_used(path, caplog):
    path.write_text("place,lat,lon\nGood,-17,168\nUnsigned,17,168\nShort,-17\n")
    add_place("New", -18, 169)
    assert [place for place, *_ in listed()] == ["Good", "New"]
    unsigned, short = own_places.read().problems
    assert "line 3" in unsigned and "17S" in unsigned and "line 4" in short
    assert unsigned in caplog.text and "Unsigned,17,168" in path.read_text("utf-8")


def test_a_file_without_headings_is_reported_and_never_overwritten(path):
    path.write_text("Mataso,-17.25,168.43\n")
    assert "headings" in own_places.read().problems[0] and "Suva" in set(gazetteer.places()["place"])
    with pytest.raises(InputError, match="headings"):
        add_place("New", -18, 169)
    assert path.read_text() == "Mataso,-17.25,168.43\n"


@pytest.mark.parametrize(
    "place", [(" ", -17, 168), ("A", 17, 168), ("A", None, 168), ("A", -17, 400), ("1,2", -17, 168)]
)
def test_a_bad_place_is_not_added(path, place):
    with pytest.raises(InputError, match="not added"):
        add_place(*place)
    assert not path.exists()


def test_people_who_add_at_once_lose_nothing():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: add_place(f"Buoy {number}", -17, 160 + number), range(8)))
    assert sorted(lon for *_, lon in listed()) == list(range(160, 168))
