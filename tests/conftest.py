import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from forecasting.downloads import addresses, transfer
from tests.publishers import publishers

settings.register_profile(
    "quick", derandomize=True, max_examples=30, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a desk of its own."""
    monkeypatch.setenv("CYCLOCAST_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_built_in_addresses(monkeypatch):
    """A feed that a test has not pointed at its own server has no address at all."""
    monkeypatch.setattr(addresses, "MIRRORS", {feed: [] for feed in addresses.MIRRORS})


@pytest.fixture
def served(home, monkeypatch):
    """Our own publishers. sources.toml names them for every feed, so a command in another process uses them too."""
    monkeypatch.setattr(transfer, "PAUSES_S", (0, 0, 0))
    with publishers(home) as served:
        yield served


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("CYCLOCAST_TEST_DATA")):
        pytest.skip("CYCLOCAST_TEST_DATA does not name a folder of real agency files")
    return Path(folder)
