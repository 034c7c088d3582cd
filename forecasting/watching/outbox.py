"""Keeping the products of every live storm, and of no other, equal to what the desk now gives."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from forecasting.desk import live, office
from forecasting.desk.database import Desk
from forecasting.reading.files import digest_of
from forecasting.support import resources
from forecasting.watching.problems import FIRST_RETRY_S, Problems
from forecasting.watching.product_folder import ProductFolder

_OFFICE_FILES = ("places.csv", "aids.csv")

log = logging.getLogger("forecasting")


def release() -> str:
    """Another release may forecast otherwise. A checkout that is not installed has none."""
    with suppress(PackageNotFoundError):
        return version("cyclocast")
    return ""


@dataclass
class Outbox:
    desk: Desk
    shelf: ProductFolder
    texts_of: Callable[[str], dict[str, str]]
    """Gives a storm's products by extension."""
    settings: str
    """Whatever else the products depend on."""

    def __post_init__(self) -> None:
        self.problems = Problems(longest_wait_s=FIRST_RETRY_S)

    def _stamps(self) -> dict[str, str]:
        """For each live storm, a text that changes with anything that its products are made from."""
        paths = (resources.home() / name for name in _OFFICE_FILES)
        office_files = [path.exists() and path.read_bytes() for path in paths]
        shared = self.settings, office.aid_names(self.desk), office_files
        return {entry.storm: digest_of(repr((entry, shared)).encode()) for entry in live.entries(self.desk)}

    def bring_up_to_date(self) -> list[Path]:
        """Give the files that were written. A change that comes meanwhile leaves a stamp that the next call renews."""
        stamps, written = self._stamps(), []
        self.problems.keep_only(stamps.keys() | self.shelf.storms)
        for storm in sorted(self.shelf.storms - stamps.keys()):
            with self.problems.containing(storm):
                self.shelf.withdraw(storm)
                log.info("Removed the products of %s, which is no longer a live storm's id.", storm)
        for storm, stamp in stamps.items():
            if not self.shelf.is_current(storm, stamp) and self.problems.is_due(storm, stamp):
                with self.problems.containing(storm, stamp):
                    written += self._renew(storm, stamp)
        return written

    def _renew(self, storm: str, stamp: str) -> list[Path]:
        """If the new products cannot be made, the old ones go, or they would pass for current."""
        try:
            paths = self.shelf.put(storm, stamp, self.texts_of(storm))
        except Exception:
            self.shelf.withdraw(storm)
            raise
        log.info("Wrote %s.", ", ".join(path.name for path in paths))
        return paths
