"""Reading each format."""

from collections.abc import Iterator

from benchmarks.inputs import BULK_FORMATS, SINGLE_STORM_FORMATS, SIZES, Inputs
from benchmarks.measure import Result, command, program, python

_FLOORS = {"workbook": ("read_excel", "engine='calamine'"), "saved table": ("read_csv", "sep=';', decimal=','")}
_AS_TEXT = ("read_csv", "header=None, on_bad_lines='skip', low_memory=False")


def formats(inputs: Inputs) -> Iterator[Result]:
    """The floor only splits the file into cells: it reads no time or position, and checks nothing."""
    bulk = [(form, size) for form in BULK_FORMATS for size in SIZES]
    for form, size in [*bulk, *((form, "storm") for form in SINGLE_STORM_FORMATS)]:
        path, (function, settings) = str(inputs.file(size, form)), _FLOORS.get(form, _AS_TEXT)
        floor = f"pd.{function}({path!r}, {settings})"
        yield Result(
            f"read {form}", "Python", size, python(f"forecasting.read_tracks({path!r})"), function, python(floor)
        )
        ours, theirs = (
            command("tracks", path, "--format", "csv"),
            program("-c", f"import pandas as pd; print({floor}.to_csv())"),
        )
        yield Result(f"read {form}", "command", size, ours, f"{function} and to_csv", theirs)


def real_files(inputs: Inputs) -> Iterator[Result]:
    if not inputs.data:
        return
    whole = str(inputs.whole_ibtracs())
    yield Result(
        "read IBTrACS",
        "Python",
        "300 MB",
        python(f"forecasting.read_tracks({whole!r})"),
        "pd.read_csv",
        python(f"pd.read_csv({whole!r})"),
    )
    setup = f"import glob, tempfile, zipfile; zips = sorted(glob.glob({str(inputs.data / 'jtwc/*.zip')!r}))"
    ours = python("forecasting.read_tracks(zips)", setup)
    unzip = (
        f"folder = tempfile.mkdtemp(dir={str(inputs.folder)!r}); [zipfile.ZipFile(each).extractall(folder) "
        "for each in zips]"
    )
    parse = "besttracks.io.parseJTWC(folder + '/*')"
    loop = (
        "[pd.read_csv(z.open(n), header=None, usecols=range(9)) for z in map(zipfile.ZipFile, zips) for n in "
        "z.namelist()]"
    )
    peers = {
        "unzip and besttracks": python(f"{unzip}; {parse}", f"{setup}; import besttracks.io"),
        "besttracks, already unzipped": python(parse, f"{setup}; import besttracks.io; {unzip}"),
        "a pandas loop": python(loop, setup),
    }
    for peer, cost in peers.items():
        yield Result("read JTWC's zips", "Python", "80 seasons", ours, peer, cost)
