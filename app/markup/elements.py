"""The notes, tiles and tables of which all our HTML is made. All text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

STYLE = Path(__file__).with_suffix(".css").read_text()
DISCLAIMER = "Statistical guidance, not an official warning."
NEUTRAL = "#8888"
ALERT = "#D55E00"

Cell = str | tuple[str, str]
"""Text, or text and the colour behind it."""


def note(text: str) -> str:
    return f'<span class="cc-note">{escape(text)}</span>'


def sentences(*parts: str) -> str:
    """Those that are not blank, as one paragraph."""
    return " ".join(filter(None, parts))


def unbroken(text: str) -> str:
    """On one line, however narrow the page."""
    return text.replace(" ", "\u00a0")


def unseen(text: str) -> str:
    """For screen readers alone."""
    return f'<span class="cc-unseen">{escape(text)}</span>'


def colour_key(entries: Iterable[tuple[str, str]]) -> str:
    """Dots of each colour with their names, on as many lines as the page needs."""
    dots = (f'<span><i style="background:{colour}"></i>{escape(name)}</span>' for colour, name in entries)
    return f'<div class="cc-key">{"".join(dots)}</div>'


def _cell(content: Cell) -> str:
    if isinstance(content, str):
        return f"<td>{escape(content)}</td>"
    text, colour = content
    return f'<td style="background:{colour}">{escape(text)}</td>'


def table(caption: str, heading: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    head = "".join(f'<th scope="col">{escape(text)}</th>' if text else "<td></td>" for text in heading)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    content = f"<caption>{escape(caption)}</caption><tr>{head}</tr>{body}"
    return f'<div class="cc-scroll"><table class="cc-table">{content}</table></div>'


def tile(above: str, figure: str, beside: str, below: str, colour: str) -> str:
    above, figure, beside, below = map(escape, (above, figure, beside, below))
    content = f"<span>{above}</span><b>{figure} <small>{beside}</small></b><span>{below}</span>"
    return f'<div class="cc-tile" style="border-color:{colour}">{content}</div>'
