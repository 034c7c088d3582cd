"""Cutting a text that holds several bulletins at their headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Section:
    heading: re.Match[str]
    text: str
    """From the start of its heading to the start of the next."""
    line: int
    """The line on which it begins."""


def sections(text: str, heading: re.Pattern[str]) -> Iterator[Section]:
    """Whatever comes before the first heading is left out."""
    headings = list(heading.finditer(text))
    edges = [*(found.start() for found in headings), len(text)]
    line = 1 + text.count("\n", 0, edges[0])
    for found, (start, end) in zip(headings, pairwise(edges), strict=True):
        yield Section(found, text[start:end], line)
        line += text.count("\n", start, end)
