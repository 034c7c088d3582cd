import gzip
import io
import zipfile

import openpyxl
import pytest

from forecasting.reading import files
from forecasting.reading.files import File
from forecasting.support.errors import InputError
from tests import samples

DECK = samples.bdeck(samples.track())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"Dear colleague,\nplease find attached\n", "unknown format"),
        (b"<!DOCTYPE html><html>403</html>", "web page"),
        (bytes(range(256)), "not text"),
        (DECK.encode()[:30], "cut short"),
        (gzip.compress(DECK.encode())[:60], "cut short"),
        (samples.zipped("x", {"a": DECK}).data[:100], "cut short"),
        (samples.REUNION.encode()[:200], "cut short"),
        (b"time,lat,lon,pressure\n2027-01-24,-14,170,990\n", "no wind column"),
        (b"time,lat,lon,wind\n", "no rows"),
        (samples.zipped("x", {"inner.gz": gzip.compress(DECK.encode())}).data, "archive within an archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_file_and_the_cause(content, cause):
    with pytest.raises(InputError, match=rf"(?s)given\.dat.*{cause}"):
        samples.fixes(File("given.dat", content))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: samples.zipped("x", {"a": data}).data])
def test_the_size_limit_holds_packed_or_not(pack, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", len(DECK))
    assert len(samples.fixes(File("big", pack(DECK.encode())))) == 8
    with pytest.raises(InputError, match="big: larger than the limit"):
        samples.fixes(File("big", pack(DECK.encode() + b"\n")))


def test_an_endless_line_is_refused():
    with pytest.raises(InputError, match="long: a line is longer"):
        samples.fixes(File("long", b"time,wind\n" + b"7" * (files.MAX_LINE_BYTES + 1)))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"nothing\.csv: cannot be read"):
        samples.fixes(tmp_path / "nothing.csv")


def test_a_workbook_with_a_stray_cell_far_away_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(files, "MAX_CELLS", 1000)
    book = openpyxl.Workbook()
    book.active.append(["time", "wind"])
    book.active["Z100"] = "x"
    book.save(buffer := io.BytesIO())
    with pytest.raises(InputError, match=r"far\.xlsx: .* limit of 1,000 cells"):
        len(File("far.xlsx", buffer.getvalue()).sheets)


def test_a_zip_that_stores_a_workbook_is_not_taken_for_one():
    book = openpyxl.Workbook()
    book.active.append(["time", "wind"])
    book.active.append(["2027-01-24 06:00", 54])
    book.save(workbook := io.BytesIO())
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_STORED) as archive:
        archive.writestr("track.xlsx", workbook.getvalue())
    assert samples.fixes(File("tracks.zip", packed.getvalue()))["wind_kt"].item() == 54
