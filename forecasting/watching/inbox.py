"""Importing what lands in a folder, each file on its own and each version of it once."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from forecasting.desk import catalogue, saving
from forecasting.desk.database import Desk, DeskError
from forecasting.desk.plan import SavePlan
from forecasting.reading import files
from forecasting.reading.files import File
from forecasting.reading.options import ReadOptions
from forecasting.reading.read import read
from forecasting.support.errors import InputError
from forecasting.watching import arrivals, cut_lines
from forecasting.watching.arrivals import Listing, Settling, WatchedFile
from forecasting.watching.problems import Problems
from forecasting.watching.receipts import Receipt, Receipts

log = logging.getLogger("forecasting")


def _whole_file(arrival: WatchedFile, options: ReadOptions) -> File:
    file = files.load(arrival.path)
    if not arrival.is_unchanged():
        raise still_growing(arrival.path)
    if cut_lines.is_cut(file, options):
        raise InputError(
            f"{file.name}: the last line may be cut short, so the file waits. If it is whole, end it with a line break."
        )
    return file


def still_growing(path: str) -> InputError:
    return InputError(f"{path}: it is still being written, so it waits.")


def _report(file: File, plan: SavePlan) -> None:
    for note in plan.reading.notes:
        if note.kind in ("skipped", "assumed"):
            log.warning("%s", note, extra={"note": note})
    log.info("Imported %s. %s", file.name, " ".join(plan.sentences()[:20]))


@dataclass
class Inbox:
    folder: Path
    skipped: Collection[str]
    """Folders within it that are not entered."""
    desk: Desk
    receipts: Receipts
    settling: Settling
    options: ReadOptions
    author: str

    def __post_init__(self) -> None:
        self.problems = Problems()
        self.unsettled: dict[str, WatchedFile] = {}

    def take_in(self) -> list[str]:
        """Import the files that are new or changed and have settled, and give their paths."""
        self.receipts.forget_what_the_desk_lost(self.desk)
        listing = arrivals.listing(self.folder, self.skipped)
        imported = []
        for arrival in self._due(listing):
            # A locked or full desk is no fault of the file's. All wait for the next round, and keep their order.
            with self.problems.containing(arrival.path, arrival.version, but=DeskError):
                if self._take(arrival, listing):
                    imported.append(arrival.path)
        return imported

    def _due(self, listing: Listing) -> list[WatchedFile]:
        new = {path: each for path, each in listing.files.items() if not self.receipts.covers(path, each.version)}
        self.problems.keep_only(new.keys() | listing.unreadable.keys())
        for path, error in listing.unreadable.items():
            self.problems.report(path, error)
        settled = self.settling.settled(list(new.values()))
        waiting = {path: new[path] for path in new.keys() - {each.path for each in settled}}
        for path in waiting.keys() & self.unsettled.keys():
            if waiting[path] != self.unsettled[path]:
                self.problems.report(path, still_growing(path))
        self.unsettled = waiting
        return [each for each in settled if self.problems.is_due(each.path, each.version)]

    def _earlier_path(self, arrival: WatchedFile, file: File, listing: Listing) -> str | None:
        """Where this very file was imported from, if it has only been touched or moved."""
        known = self.receipts.by_path
        moved = (path for path in known if path not in listing.files and arrival.could_have_been(known[path].version))
        candidates = [arrival.path] if arrival.path in known else moved
        return next((path for path in candidates if known[path].digest == file.digest), None)

    def _take(self, arrival: WatchedFile, listing: Listing) -> bool:
        file = _whole_file(arrival, self.options)
        if earlier := self._earlier_path(arrival, file, listing):
            self.receipts.put(arrival.path, self.receipts.by_path[earlier]._replace(version=arrival.version), earlier)
            return False
        plan = saving.save(self.desk, read([file], self.options), author=self.author)
        self.receipts.put(arrival.path, Receipt(arrival.version, file.digest, catalogue.last_change(self.desk)))
        _report(file, plan)
        return True
