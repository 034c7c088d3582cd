"""Reading each format."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import BULK_FORMATS, SINGLE_STORM_FORMATS, Inputs
from benchmarks.measure import Result, command, program, python

_FLOORS = {"workbook": ("read_excel", "engine='calamine'"), "saved table": ("read_csv", "sep=';', decimal=','")}
_AS_TEXT = ("read_csv", "header=None, on_bad_lines='skip', low_memory=False")
_UNZIP = "folder = tempfile.mkdtemp(dir={!r}); [zipfile.ZipFile(each).extractall(folder) for each in zips]"
_BESTTRACKS = "besttracks.io.parseJTWC(folder + '/*')"
_PANDAS_LOOP = (
    "[pd.read_csv(z.open(n), header=None, usecols=range(9)) for z in map(zipfile.ZipFile, zips) for n in z.namelist()]"
)


def formats(inputs: Inputs) -> Iterator[Result]:
    """The floor only splits the file into cells: it reads no time or position, and checks nothing."""
    bulk = [(form, size) for form in BULK_FORMATS for size in inputs.sizes]
    for form, size in [*bulk, *((form, "storm") for form in SINGLE_STORM_FORMATS)]:
        path = str(inputs.file(size, form))
        function, settings = _FLOORS.get(form, _AS_TEXT)
        floor = f"pd.{function}({path!r}, {settings})"
        yield Result(
            f"read {form}", "Python", size, python(f"forecasting.read_tracks({path!r})"), function, python(floor)
        )
        ours = command("tracks", path, "--format", "csv")
        theirs = program("-c", f"import pandas as pd; print({floor}.to_csv())")
        yield Result(f"read {form}", "command", size, ours, f"{function} and to_csv", theirs)


def _whole_ibtracs(inputs: Inputs) -> Result:
    whole = str(inputs.whole_ibtracs())
    ours, theirs = python(f"forecasting.read_tracks({whole!r})"), python(f"pd.read_csv({whole!r})")
    return Result("read IBTrACS", "Python", "300 MB", ours, "pd.read_csv", theirs)


def _jtwc_zips(data: Path, scratch: Path) -> Iterator[Result]:
    setup = f"import glob, tempfile, zipfile; zips = sorted(glob.glob({str(data / 'jtwc/*.zip')!r}))"
    ours, unzip = python("forecasting.read_tracks(zips)", setup), _UNZIP.format(str(scratch))
    peers = {
        "unzip and besttracks": python(f"{unzip}; {_BESTTRACKS}", f"{setup}; import besttracks.io"),
        "besttracks, already unzipped": python(_BESTTRACKS, f"{setup}; import besttracks.io; {unzip}"),
        "a pandas loop": python(_PANDAS_LOOP, setup),
    }
    for peer, cost in peers.items():
        yield Result("read JTWC's zips", "Python", "80 seasons", ours, peer, cost)


def real_files(inputs: Inputs) -> Iterator[Result]:
    """Nothing, unless the folder of real agency files is given."""
    if inputs.data:
        yield _whole_ibtracs(inputs)
        yield from _jtwc_zips(inputs.data, inputs.folder)
