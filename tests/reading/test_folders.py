import gzip
import os

import pytest

import forecasting
from forecasting.reading import files
from forecasting.reading.read import read
from forecasting.support.errors import InputError
from forecasting.tracks.notes import Code
from tests import samples
from tests.guidance_samples import bufr

DECK = samples.bdeck(samples.track()).encode()
OTHER = samples.bdeck(samples.track(lon=60), number=8, name="UMA").encode()


def folder_of(path, contents):
    for name, content in contents.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


def test_the_rest_loads_around_what_is_hidden_or_unreadable(tmp_path):
    unreadable = {
        "cut.gz": gzip.compress(DECK)[:40],
        "notes.txt": b"Handover at six.\n",
        "old.xls": b"\xd0\xcf\x11\xe0 and no more",
        "prose.gz": gzip.compress(b"Handover at six.\n"),
    }
    readable = {"deck.dat.gz": gzip.compress(DECK), "models/ec/run.bufr": bufr()}
    folder = folder_of(tmp_path / "in", readable | unreadable | {".deck.dat": OTHER, ".trash/deck.dat": OTHER})
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe")
    reading = read([str(folder)])
    assert list(reading.record.storms["storm"]) == ["SH072027"]
    assert len(reading.record.guidance) == 3
    reported = {note.subject for note in reading.notes if note.code == Code.BAD_FILE}
    assert reported == {str(folder / name) for name in (*unreadable, "pipe")}


def test_a_folder_is_its_files_in_order_of_name(tmp_path):
    runs = {f"{name}.dat": samples.adeck(samples.track(wind_kt=kt)).encode() for name, kt in [("c", 50), ("a", 30)]}
    folder = folder_of(tmp_path / "in", runs | {"b/deck.dat": DECK})
    named = [folder / name for name in ("a.dat", "b/deck.dat", "c.dat")]
    assert forecasting.read_tracks(folder).equals(forecasting.read_tracks(named))


def test_a_file_named_in_another_encoding_is_saved(tmp_path):
    forecasting.import_files(folder_of(tmp_path / "in", {os.fsdecode(b"R\xe9union.dat"): DECK}))
    assert len(forecasting.read_tracks()) == 8


def test_only_jtwcs_zip_is_a_reanalysis_and_not_a_folder_of_its_name(tmp_path):
    season = samples.zipped("x", {"bsh082027.dat": OTHER}).data
    reports = read([folder_of(tmp_path / "bsh2027", {"bsh072027.dat": DECK, "bsh2027.zip": season})]).record.reports
    assert reports.groupby("storm")["final"].all().to_dict() == {"SH072027": False, "SH082027": True}


@pytest.mark.parametrize(
    ("contents", "limits", "cause"),
    [
        ({".hidden": DECK}, {}, "holds no file"),
        ({"notes.txt": b"Handover at six.\n"}, {}, "notes.txt: unknown format"),
        ({"a": DECK, "b": DECK}, {"MAX_BYTES": len(DECK) + 1}, "larger than the limit"),
        ({"a": gzip.compress(DECK), "b": gzip.compress(DECK)}, {"MAX_BYTES": len(DECK) + 1}, "larger than the limit"),
        ({"a": DECK, "b": DECK}, {"MAX_MEMBERS": 1}, "more than the limit"),
    ],
    ids=range(5),
)
def test_the_message_names_the_folder_and_the_cause(tmp_path, monkeypatch, contents, limits, cause):
    for name, limit in limits.items():
        monkeypatch.setattr(files, name, limit)
    with pytest.raises(InputError, match=rf"(?s)inbox: .*{cause}"):
        read([folder_of(tmp_path / "inbox", contents)])
