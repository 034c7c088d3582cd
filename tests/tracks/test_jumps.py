import zipfile

import pandas as pd
import pytest

import forecasting
from forecasting.reading.files import File
from forecasting.reading.read import read
from forecasting.support.errors import AmbiguousError
from tests.desk.helpers import at, changed, deck, kept, save, winds
from tests.samples import csv, fixes, track

SLIPS = {
    "position": ({"lon": 77.6}, "km from"),
    "wind": ({"wind_kt": 150}, "Check the wind"),
    "year": ({"time": pd.Timestamp("2072-01-24T12:00Z")}, "Check the date"),
}


@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.parametrize(("form", "line"), [(csv, "4"), (deck, "[56]")], ids=["table", "deck"])
def test_a_jump_is_asked_about_with_its_line(slip, form, line):
    values, advice = SLIPS[slip]
    file = form(changed(track(5), 2, **values))
    for call in (forecasting.forecast, forecasting.import_files):
        with pytest.raises(AmbiguousError, match=rf"line {line}: .*{advice}"):
            call(file)
    assert kept() == set()
    assert list(fixes(file, jumps="skip")["wind_kt"]) == [30, 35, 45, 50]
    assert len(fixes(file, jumps="keep")) == 5


def test_a_jump_in_a_table_without_an_id_is_asked_about():
    table = changed(changed(track(4), 2, lon=77.6), 3, wind_kt=160).drop(columns="storm")
    with pytest.raises(AmbiguousError, match=r"line 4: .*Also in doubt: line 5"):
        fixes(csv(table))


def test_a_jump_can_be_taken_for_another_storm():
    table = pd.concat([track(3), track(6, lon=60)[3:]])
    assert fixes(csv(table), jumps="split").groupby("storm").size().tolist() == [3, 3]


def test_a_jump_from_the_fixes_on_the_desk_is_asked_about():
    save(track(3))
    with pytest.raises(AmbiguousError, match="line 2: a wind of 145"):
        save(csv(track(4, wind_kt=130)[3:]))
    assert winds() == [30, 35, 40]


def test_a_typed_jump_is_asked_about():
    save(track(2))
    fix = {"wind": 140, "lat": -12.8, "lon": 177.6}
    with pytest.raises(AmbiguousError, match="140 kt"):
        forecasting.set_fix("A", at(2), **fix)
    forecasting.set_fix("A", at(2), **fix, options=forecasting.ReadOptions(jumps="keep"))
    assert winds() == [30, 35, 140]


def test_no_real_best_track_is_asked_about_even_unzipped(real_data):
    zips, decks = sorted((real_data / "jtwc").glob("*.zip")), []
    for path in zips:
        with zipfile.ZipFile(path) as season:
            decks += [File(member.filename, season.read(member)) for member in season.infolist() if member.file_size]
    reading = read(decks)
    assert (len(zips), reading.published) == (80, frozenset())
    assert reading.without_jumps() is reading
