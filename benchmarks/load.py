"""Many browsers upload, browse and edit against each other, with `watch` running: `python -m benchmarks.load`.

People work in pairs. In each round, both save the same new fix of their pair's storm at once, and then the same
draft. The run fails if an edit is lost, misplaced or overwritten unseen, if a page shows an exception, or if `watch`
misses a file or ends with products that differ from the command's.
"""

import asyncio
import os
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pandas as pd
import psutil
import typer
from playwright.async_api import Browser, Page, async_playwright, expect
from playwright.async_api import TimeoutError as BrowserTimeoutError

import forecasting
from benchmarks.watcher import WatchProcess, expected_products, wait_for
from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.issuing import drafts
from forecasting.support.wording import position
from tests import samples, serving
from tests.browsing import CHROMIUM, FLAGS

PATIENCE_MS = 150_000
"""The browsers share the server's cores, so a step may wait long."""
PICK_PATIENCE_MS = 30_000
FILE_EVERY_S = 10
OVERTAKEN = "saved another version"


@dataclass
class Saved:
    """What the pages reported as saved."""

    fixes: Counter[tuple[str, float]] = field(default_factory=Counter)
    """By storm and wind."""
    contests: int = 0
    """The rounds, each with one contested fix and one contested draft."""
    files: int = 0


def _track(storm: str, number: int) -> pd.DataFrame:
    """Each storm has a longitude of its own."""
    return samples.track(storm=storm, lon=50.0 + 4 * number)


@dataclass(frozen=True)
class Person:
    page: Page
    own_track: pd.DataFrame
    wind_kt: int
    """The wind of each fix that they type. Nobody in their pair types the same."""
    saved: Saved

    @property
    def draft_kt(self) -> int:
        return self.wind_kt + 20

    async def press(self, name: str) -> None:
        await self.page.get_by_role("button", name=name).click()

    async def sees(self, headline: str) -> None:
        await expect(self.page.locator(".cc-headline")).to_contain_text(headline)
        await expect(self.page.get_by_test_id("stException")).to_have_count(0)

    async def upload(self, address: str) -> None:
        await self.page.goto(f"{address}/add")
        file = {"name": "track.csv", "mimeType": "text/csv", "buffer": samples.csv(self.own_track).data}
        await self.page.locator("input[type=file]").set_input_files(file)
        await self.press("to the desk")
        await self.sees(self.own_track["storm"][0])

    async def _pick(self, storm: str) -> None:
        await expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        await self.page.get_by_role("combobox", name="Storm").fill(storm)
        await self.page.get_by_role("option", name=storm).first.click(timeout=PICK_PATIENCE_MS)

    async def open(self, storm: str) -> None:
        try:
            await self._pick(storm)
        except BrowserTimeoutError:  # The page was drawn again, which closes the list of storms.
            await self.page.get_by_role("combobox", name="Storm").clear()
            await self._pick(storm)
        await self.sees(storm)

    async def type_fix(self, track: pd.DataFrame) -> None:
        """The storm's next fix, where its track ends."""
        await self.open(track["storm"][0])
        await self.press("Add fix")
        lat, lon = position(track["lat"].iloc[-1], track["lon"].iloc[-1]).replace("°", "").split()
        for label, value in (("Latitude", lat), ("Longitude", lon), ("Wind (", str(self.wind_kt))):
            await self.page.get_by_role("dialog").get_by_label(label).fill(value)

    async def save_fix(self, storm: str) -> None:
        await self.press("Save fix")
        await expect(self.page.get_by_role("dialog")).to_have_count(0)
        self.saved.fixes[storm, self.wind_kt] += 1

    async def switch_my_forecast(self, *, on: bool) -> None:
        await self.page.get_by_test_id("stCheckbox").get_by_text("My forecast").click()
        await expect(self.page.get_by_role("button", name="Apply")).to_have_count(int(on))

    async def type_draft(self) -> None:
        await self.switch_my_forecast(on=True)
        await self.page.get_by_role("textbox", name="+24 h").fill(str(self.draft_kt))

    async def apply_draft(self) -> bool:
        """Whether the page says that a colleague was first."""
        await self.press("Apply")
        refusal = self.page.get_by_text(OVERTAKEN)
        await expect(refusal.or_(self.page.get_by_text("This is a forecaster's draft")).first).to_be_visible()
        return await refusal.is_visible()

    async def work_alone(self) -> None:
        await self.type_fix(self.own_track)
        await self.save_fix(self.own_track["storm"][0])
        await self.open("Yasi")
        await self.press("Later")
        await self.sees("Yasi")


def _last_wind_kt(storm: str) -> float:
    return forecasting.read_tracks(storm=storm)["wind_kt"].iloc[-1]


async def contest_fix(pair: list[Person], track: pd.DataFrame) -> None:
    """The first to save must stand, with the second in conflict, until the second settles it their way."""
    storm = track["storm"][0]
    await asyncio.gather(*(person.type_fix(track) for person in pair))
    await asyncio.gather(*(person.save_fix(storm) for person in pair))
    assert len(forecasting.conflicts(storm)) == 1, f"{storm}: two fixes for one time did not make one conflict"
    [second] = (person for person in pair if person.wind_kt != _last_wind_kt(storm))
    await second.press("Use the second")
    await expect(second.page.get_by_text("Conflict at")).to_have_count(0)
    assert forecasting.conflicts(storm).empty, f"{storm}: the conflict was not settled"
    assert _last_wind_kt(storm) == second.wind_kt, f"{storm}: the accepted fix is not in force"


def _drafted_kt(storm: str) -> float:
    by_start = drafts.drafts(Desk(), catalogue.on_desk(Desk(), storm))
    [wind] = by_start[max(by_start)].content.judgement.winds
    return wind.value


async def contest_draft(pair: list[Person], storm: str) -> None:
    """Exactly one must be refused, and keep what they typed, so that they can save it over the other's."""
    await asyncio.gather(*(person.type_draft() for person in pair))
    refused = await asyncio.gather(*(person.apply_draft() for person in pair))
    assert sum(refused) == 1, f"{storm}: {sum(refused)} of two drafts from one start were refused"
    first, second = pair if refused[1] else reversed(pair)
    assert _drafted_kt(storm) == first.draft_kt, f"{storm}: the refused draft replaced the other"
    await second.press("Save mine over it")
    await expect(second.page.get_by_text(OVERTAKEN)).to_have_count(0)
    assert _drafted_kt(storm) == second.draft_kt, f"{storm}: the second draft was lost"
    await asyncio.gather(*(person.switch_my_forecast(on=False) for person in pair))


async def _person(browser: Browser, own_track: pd.DataFrame, wind_kt: int, saved: Saved) -> Person:
    page = await browser.new_page(viewport={"width": 1100, "height": 500}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_MS)
    return Person(page, own_track, wind_kt, saved)


async def work_in_pair(browser: Browser, address: str, number: int, until_s: float, saved: Saved) -> None:
    """At least one round, and more until time is up."""
    shared = _track(f"pair{number:02d}", 3 * number + 1)
    forecasting.import_files(shared)
    pair = [
        await _person(browser, _track(f"ana{number:02d}", 3 * number + 2), 70, saved),
        await _person(browser, _track(f"ben{number:02d}", 3 * number + 3), 75, saved),
    ]
    await asyncio.gather(*(person.upload(address) for person in pair))
    while True:
        await contest_fix(pair, shared)
        await contest_draft(pair, shared["storm"][0])
        saved.contests += 1
        await asyncio.gather(*(person.work_alone() for person in pair))
        if time.monotonic() > until_s:
            return


def _fed_fixes(files: int) -> pd.DataFrame:
    """Of the storm that comes through the watched folder. Each file holds one more fix.

    The track grows backwards, so that the other storms stay live and `watch` must follow their edits too.
    """
    last = _track("fed", 0).iloc[-1]
    times = pd.date_range(end=last["time"], periods=files, freq="6h")
    return pd.DataFrame({**last, "time": times})


async def _feed(folder: Path, saved: Saved) -> None:
    for number in count(1):
        _fed_fixes(number).to_csv(folder / f"fed-{number}.csv", index=False)
        saved.files = number
        await asyncio.sleep(FILE_EVERY_S)


async def _print_memory(server: psutil.Process) -> None:
    while True:
        await asyncio.sleep(30)
        print(f"server memory {server.memory_info().rss / 1e6:.0f} MB", flush=True)


async def _run(address: str, server: psutil.Process, folder: Path, pairs: int, seconds: int) -> Saved:
    saved = Saved()
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright, asyncio.TaskGroup() as group:
        beside = [group.create_task(_feed(folder, saved)), group.create_task(_print_memory(server))]
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        until_s = time.monotonic() + seconds
        await asyncio.gather(*(work_in_pair(browser, address, number, until_s, saved) for number in range(pairs)))
        for task in beside:
            task.cancel()
    return saved


def check_desk(saved: Saved, pairs: int) -> None:
    storms = set(forecasting.storms().query("source == 'desk'")["storm"]) - {"fed"}
    assert len(storms) == 3 * pairs, f"the desk has these storms: {sorted(storms)}"
    kept: Counter[tuple[str, float]] = Counter()
    for storm in storms:
        typed = forecasting.history(storm).query("source == 'hand edit'").drop_duplicates(["time", "wind_kt"])
        kept.update((storm, wind_kt) for wind_kt in typed["wind_kt"])
    assert kept == saved.fixes, f"lost: {saved.fixes - kept}; never typed: {kept - saved.fixes}"
    drafted = (forecasting.changes()["kind"] == "draft").sum()
    assert drafted == 2 * saved.contests, f"{drafted} drafts were saved in {saved.contests} rounds"


def check_watcher(watcher: WatchProcess, files: int) -> int:
    """Gives the number of products."""
    wait_for(lambda: watcher.imports() >= files, "watch did not import every file")
    assert len(forecasting.changes("fed")) == len(forecasting.read_tracks(storm="fed")) == files, "not one fix a file"
    expected = expected_products()
    assert expected, "no storm is live, so there are no products to compare"
    wait_for(lambda: watcher.holds(expected), "the products differ from the command's")
    assert not watcher.errors(), watcher.errors()
    return len(expected)


def main(pairs: int = 10, seconds: int = 300) -> None:
    """No round begins after `seconds`, but each pair does one at least."""
    with tempfile.TemporaryDirectory() as root:
        home, port = Path(root, "home"), serving.free_port()
        os.environ["CYCLOCAST_HOME"] = str(home)
        watcher = WatchProcess(Path(root))
        try:
            with serving.dashboard(home, port) as server:
                address = f"http://127.0.0.1:{port}"
                saved = asyncio.run(_run(address, psutil.Process(server.pid), watcher.folder, pairs, seconds))
            check_desk(saved, pairs)
            products = check_watcher(watcher, saved.files)
        finally:
            watcher.kill()
    print(f"{2 * pairs} uploads and {saved.fixes.total()} typed fixes, all kept under the right storm.")
    print(f"Rounds with two people on one fix and one draft: {saved.contests}. In each, the second was told.")
    print(f"watch imported {saved.files} files, once each, and its {products} products equal the command's.")


if __name__ == "__main__":
    typer.run(main)
