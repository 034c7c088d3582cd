from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting import InputError
from forecasting.predictors.geography import coastlines
from forecasting.threats.gazetteer import find, places
from forecasting.tracks.fixes import distance_km

WARNED_FOR = (
    *("Funafuti", "Alofi", "Avarua", "Mata-Utu", "Nukunonu", "Pago Pago", "Port Mathurin", "Flying Fish Cove"),
    *("West Island", "Kingston", "Diego Garcia", "Adamstown", "Suva", "Port Vila", "Nouméa", "Nuku'alofa", "Apia"),
    *("Honiara", "Papeete", "Port Louis", "Saint-Denis", "Moroni", "Mamoudzou", "Victoria", "Dili", "Port Moresby"),
    *("Broome", "Port Hedland", "Karratha", "Exmouth", "Onslow", "Darwin", "Cairns", "Cardwell", "Luganville"),
    *("Savusavu", "Nadi", "Neiafu", "Pangai", "Beira", "Mutare", "Toamasina", "Mananjary", "Kupang", "Auckland"),
)


def test_capitals_and_small_coastal_towns_are_watched_but_suburbs_are_not():
    watched = set(places()["place"])
    assert not set(WARNED_FOR) - watched
    assert not watched & {"Nasinu", "Anse-Vata", "North Mackay"}
    assert find("Nasinu")["country"].item() == "Fiji"


def test_the_written_islands_lie_on_the_coastline():
    written = pd.read_csv(Path(__file__).parents[2] / "scripts/written_places.csv")
    lon, lat = np.concatenate(coastlines()).T
    afloat = {row.place for row in written.itertuples() if distance_km(row.lat, row.lon, lat, lon).min() > 15}
    assert afloat == {"Palmerston", "Nassau", "Niulakita", "Nomuka", "Ontong Java", "Farquhar"}


def test_levuka_is_on_ovalau():
    levuka, suva = find(["Levuka", "Suva"]).itertuples()
    assert distance_km(levuka.lat, levuka.lon, suva.lat, suva.lon) < 70


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("port-vila", "Port Vila"),
        (" NOUMEA ", "Nouméa"),
        ("Nukuʻalofa", "Nuku'alofa"),
        ("St Denis", "Saint-Denis"),
        ("Tamatave", "Toamasina"),
        ("Rarotonga", "Avarua"),
    ],
)
def test_a_name_is_found_however_it_is_written(words, place):
    assert find(words)["place"].item() == place


@pytest.mark.parametrize(
    "asked", ["-21.1,184.8", "-21.1, -175.2", "21.1S,175.2W", "21°06'S 175°12'W", "-21,1;184,8", (-21.1, 184.8)]
)
def test_a_position_is_read_in_either_convention(asked):
    assert find(asked)[["place", "lat", "lon"]].to_numpy().tolist() == [["21.1°S 175.2°W", -21.1, -175.2]]


@pytest.mark.parametrize("asked", ["17.7", "168.3,-17.7", "-17.7,400", "-17.7,", "1,2,3", (np.nan, 168.3)])
def test_a_bad_position_is_refused(asked):
    with pytest.raises(InputError, match="position"):
        find(asked)


def test_a_position_in_minutes_has_a_short_name_and_keeps_its_degrees():
    [place] = find("21°08'S 175°12'W").itertuples()
    assert (place.place, place.lat) == ("21.13°S 175.2°W", pytest.approx(-21 - 8 / 60))


def test_a_latitude_that_has_lost_its_sign_is_pointed_out(caplog):
    assert find("17.7,168.3")["place"].item() == "17.7°N 168.3°E"
    assert "north of the equator" in caplog.text


def test_a_shared_name_is_settled_by_the_country_or_the_storm():
    assert find("Palmerston, cook")["country"].item() == "Cook Islands"
    assert find("Palmerston", near=pd.DataFrame({"lat": [-15.0], "lon": [-165.0]}))["country"].item() == "Cook Islands"
    with pytest.raises(InputError, match=r"New Zealand.*Cook Islands"):
        find("Palmerston", near=pd.DataFrame({"lat": [-15.0], "lon": [60.0]}))


def test_an_unknown_name_suggests_near_ones():
    with pytest.raises(InputError, match="Did you mean Port Vila"):
        find("Port Villa")


def test_a_place_asked_for_twice_is_listed_once():
    assert find(["Suva", "Nadi", "suva"])["place"].tolist() == ["Suva", "Nadi"]
