"""The Bureau of Meteorology's forecast track, in GML. It has positions and categories but no winds, so no fixes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from math import nan
from xml.etree.ElementTree import Element

import pandas as pd
from defusedxml import DefusedXmlException, ElementTree

from forecasting.reading.files import File
from forecasting.reading.parsing import entry_cells, quantities, times
from forecasting.reading.parsing.cells import Entry
from forecasting.reading.parsing.jobs import Job, Reader
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.tracks import ids
from forecasting.tracks.fixes import BOM
from forecasting.tracks.notes import Code

NAMESPACE = "http://www.bom.gov.au/dtd/tc"
_NAMES = ("storm", "name", "base_time", "kind", "time", "lat", "lon")


def _root(job: Job) -> Element:
    try:
        return ElementTree.fromstring(job.file.text.strip(), forbid_dtd=True)
    except DefusedXmlException:
        raise job.error("the XML declares a document type, which the Bureau's does not. Get the file again.") from None
    except (ElementTree.ParseError, ValueError) as error:
        raise job.error(f"the XML is cut short or damaged ({error}). Get the file again.") from None


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "", {"": NAMESPACE, "gml": "http://www.opengis.net/gml"}).strip()


def _fix_lines(job: Job) -> Iterator[int]:
    """The line on which each fix begins, which the XML parser does not keep."""
    starts = (line for line, text in job.lines() for _ in re.findall(r"<(?:\w+:)?tcFix\b", text))
    return chain(starts, repeat(0))


def _entries(job: Job) -> Iterator[Entry]:
    root = _root(job)
    fixes = root.findall("tcFix", {"": NAMESPACE})
    if not any(_text(fix, "fixType") == "Forecast" for fix in fixes):
        raise job.error("the Bureau's track has no forecast position, and no winds. Give its next forecast track.")
    job.note(Code.TRACK_ONLY, "only the forecast positions: the file has no winds, so it gives no fixes")
    run = {"storm": _text(root, "distId"), "name": _text(root, "distName"), "base_time": _text(root, "fcastTime")}
    for fix, line in zip(fixes, _fix_lines(job), strict=False):
        if (kind := _text(fix, "fixType")) != "Observed":
            position = _text(fix, "point/gml:coordinates").split(",")
            lon, lat = position if len(position) == 2 else ("", "")
            yield line, run | {"kind": kind, "time": _text(fix, "fixTime"), "lat": lat, "lon": lon}


def _name(text: str) -> str:
    """A low that has no name yet goes by words such as Tropical Low 27U."""
    return "" if re.search(r"(?i)\blow\b|\d", text) else ids.proper_name(text)


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    cells = entry_cells.cells(jobs, _entries, _NAMES)
    sieve = Sieve(jobs, cells)
    sieve.skip("the fix is not Observed, Current or Forecast", ~cells["kind"].matches("^(Current|Forecast)$"))
    sieve.skip("the fix has no position", cells["lat"].equals(""))
    return sieve.rows(
        storm=cells["storm"].words(),
        name=cells["name"].words(_name),
        base_time=times.TimeStyle().read(cells["base_time"], sieve),
        time=times.TimeStyle().read(cells["time"], sieve),
        lat=sieve.parse(cells["lat"], quantities.latitude),
        lon=sieve.parse(cells["lon"], quantities.longitude),
        wind=nan,
        source=BOM,
    )


def _recognises(file: File) -> bool:
    return file.head.lstrip().startswith("<") and NAMESPACE in file.head


READER = Reader("Bureau of Meteorology forecast track", _recognises, read)
