"""Files to time, in each format and size. The seed picks the storm and perturbs every track."""

import csv
import io
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import operational
from forecasting.support import table_text
from forecasting.tracks import archive
from tests import samples

SIZES = ("storm", "archive", "10 archives")
_YEARS = pd.Timedelta(days=round(46 * 365.25))


@cache
def fixes(size: str, seed: int) -> pd.DataFrame:
    """Copies of the archive in later decades, so that none is a bundled storm."""
    rng = np.random.default_rng(seed)
    bundled = archive.southern()[["storm", "time", "lat", "lon", "wind_kt"]]
    if size == "storm":
        bundled = bundled[bundled["storm"] == rng.choice(bundled["storm"])]
    copies = [
        bundled.assign(time=bundled["time"] + copy * _YEARS, storm=bundled["storm"] + f"-{copy}")
        for copy in range(1, 11 if size == "10 archives" else 2)
    ]
    table = pd.concat(copies, ignore_index=True)
    return table.assign(wind_kt=table["wind_kt"] + 5 * rng.integers(2, size=len(table)))


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    number = 10 + pd.factorize(table["storm"])[0] % 40
    return table.assign(
        number=number,
        cycle=table["time"].dt.strftime("%Y%m%d%H"),
        east=(10 * table["lon"].abs()).round(),
        side=np.where(table["lon"] < 0, "W", "E"),
    )


def _deck(table: pd.DataFrame) -> str:
    return "".join(
        f"SH, {row.number}, {row.cycle},   , BEST,   0, {-10 * row.lat:3.0f}S, {row.east:4.0f}{row.side}, "
        f"{row.wind_kt:3.0f},  990, TS,  34, NEQ{',    0' * 14},      TESSA,\n"
        for row in _numbered(table).itertuples()
    )


def _vitals(table: pd.DataFrame) -> str:
    return "".join(
        f"JTWC {row.number}P TESSA     {row.cycle[:8]} {row.cycle[8:]}00 {-10 * row.lat:03.0f}S "
        f"{row.east:04.0f}{row.side} 130 046 0980 1004 0300 {row.wind_kt / 1.944:02.0f} 030 D\n"
        for row in _numbered(table).itertuples()
    )


def _headed(*names: str) -> Callable[[pd.DataFrame], str]:
    return lambda table: table_text.to_csv(table.assign(wind_kt=table["wind_kt"] // 2).set_axis(names, axis="columns"))


def _saved(table: pd.DataFrame) -> str:
    """As a French spreadsheet saves it: under a title, quoted, with local dates and in another unit."""
    dated = table.assign(time=table["time"].dt.strftime("%d/%m/%Y %H:%M"), wind_kt=(table["wind_kt"] * 1.852).round(1))
    headed = dated.set_axis(["Nom", "Date", "Lat (°N)", "Lon (°E)", "Vent (km/h)"], axis="columns")
    return "\ufeffSaison;;;;\n" + headed.to_csv(index=False, sep=";", decimal=",", quoting=csv.QUOTE_ALL)


def _worded(table: pd.DataFrame) -> str:
    """With times such as 24 Jan 2027 0600Z."""
    return table_text.to_csv(table.assign(time=table["time"].dt.strftime("%d %b %Y %H%MZ")))


def _workbook(table: pd.DataFrame) -> bytes:
    table.assign(time=table["time"].dt.tz_localize(None)).to_excel(buffer := io.BytesIO(), index=False)
    return buffer.getvalue()


BULK_FORMATS: dict[str, Callable[[pd.DataFrame], str | bytes]] = {
    "table": table_text.to_csv,
    "saved table": _saved,
    "worded table": _worded,
    "workbook": _workbook,
    "ATCF deck": _deck,
    "TCVitals": _vitals,
    "IBTrACS": _headed("SID", "ISO_TIME", "LAT", "LON", "USA_WIND"),
    "Bureau": _headed("DISTURBANCE_ID", "TM", "LAT", "LON", "MAX_WIND_SPD"),
}
SINGLE_STORM_FORMATS = ("warning", "tcw", "nrl", "reunion", "fiji")


@dataclass(frozen=True)
class Inputs:
    folder: Path
    seed: int
    data: Path | None
    """The folder of real agency files, if there is one."""
    size_count: int = len(SIZES)
    """How many of the sizes to run, from the smallest."""

    @property
    def sizes(self) -> tuple[str, ...]:
        return SIZES[: self.size_count]

    @property
    def workloads(self) -> tuple[operational.Workload, ...]:
        return operational.WORKLOADS[: self.size_count]

    def operational_files(self, workload: operational.Workload) -> Path:
        folder = self.folder / f"{workload.size} on shift"
        if not folder.exists():
            operational.write(folder, workload, self.seed)
        return folder

    def file(self, size: str, form: str = "table") -> Path:
        path = self.folder / f"{size} {form}"
        if not path.exists():
            content = BULK_FORMATS[form](fixes(size, self.seed)) if form in BULK_FORMATS else samples.ONE_FIX[form]
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    @contextmanager
    def empty_desk(self) -> Iterator[Path]:
        """For the processes that start inside the block."""
        before = os.environ["CYCLOCAST_HOME"]
        os.environ["CYCLOCAST_HOME"] = tempfile.mkdtemp(dir=self.folder)
        try:
            yield Path(os.environ["CYCLOCAST_HOME"])
        finally:
            os.environ["CYCLOCAST_HOME"] = before

    def whole_ibtracs(self, megabytes: int = 300) -> Path:
        """A real extract's rows, over and over under new ids."""
        assert self.data
        extract = next(self.data.glob("formats/ibtracs.ACTIVE*r01*"))
        heading, units, *rows = extract.read_text().splitlines(keepends=True)
        south = [row for row in rows if row[7] == "S"]  # The hemisphere, in the storm's id.
        block = "".join(rows[:30] + south)  # A third southern, as in the real file.
        with (path := self.folder / "ibtracs.ALL.csv").open("w") as stream:
            stream.write(heading + units)
            for copy in range(megabytes * 10**6 // len(block)):
                stream.write(
                    block.replace("2025-", f"{1850 + copy % 170}-")
                    .replace("\n2025", f"\n{copy:04d}")
                    .replace("SH032026", " ")
                )
        return path
