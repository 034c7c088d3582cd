import json

import pytest

from tests.desk.helpers import STORM, deck, save
from tests.samples import adeck, text, track

MINE = "forecast", "--storm", STORM


@pytest.fixture
def cyclocast(run):
    save(deck(track(4)), text(adeck(track(12, wind_kt=20)[3:])))
    return run


def test_a_forecast_is_drafted_issued_and_verified(cyclocast):
    winds = "--wind", "24=130", "--unit", "km/h", "--ten-minute"
    assert "130 km/h, 10-min" in cyclocast(*MINE, *winds, "--track", "hwrf", "--draft").out
    assert "--aid-name" in cyclocast(*MINE, "--draft", "--issue", code=1).err
    issued = cyclocast(
        *MINE, "--draft", "--position", "48=17.5S,178.2W", "--issue", "--aid-name", "vmgd", "--format", "atcf"
    )
    assert "VMGD,  48, 175S, 1782W" in issued.out and "number 1" in issued.err
    assert json.loads(cyclocast("issued", 1, "--format", "json").out)[3]["given_wind"] == 130
    assert "Discarded" in "".join(cyclocast(*MINE, "--discard-draft"))
    save(deck(track(8)))
    assert "aid HWRF" in cyclocast("verify", "--issued").out.partition("Against the guidance")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--wind", "95"], "24=95"),
        (["--wind", "24=95", "--wind", "24=90"], "Two values"),
        (["--position", "24=17S"], "a latitude and a longitude"),
        (["--start-from", "FNV3"], "model, cascade, HWRF"),
        (["--wind", "24=95", "--every-fix"], "one fix"),
        (["--draft"], "Nothing is drafted"),
        (["--discard-draft"], "no draft"),
    ],
)
def test_mistakes_are_explained(cyclocast, options, message):
    assert message in cyclocast(*MINE, *options, code=1).err
