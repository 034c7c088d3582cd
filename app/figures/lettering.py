"""How much room words take, reckoned before any browser has drawn them."""

from collections.abc import Iterable, Iterator
from html import escape

FONT_PX, LINE_PX = 11, 15
_EMS = dict.fromkeys(" .,:;'|/()-fijlrtIJ", 0.37) | dict.fromkeys("mwMW%@…+−<>&#", 0.98) | dict.fromkeys("■●○", 1.25)
_CAPITAL_EMS, _LETTER_EMS, _IDEOGRAPH_EMS = 0.74, 0.63, 1.1
_KEY_PX = 330
_FIRST_IDEOGRAPH = "\u2e80"

Swatch = tuple[str, str, str]
"""A sign, its colour, and the words that explain it."""


def _ems(letter: str) -> float:
    if letter >= _FIRST_IDEOGRAPH:
        return _IDEOGRAPH_EMS
    return _EMS.get(letter, _CAPITAL_EMS if letter.isupper() else _LETTER_EMS)


def width_px(text: str) -> float:
    """In DejaVu Sans, the widest font that a browser is likely to fall back on."""
    return FONT_PX * sum(map(_ems, text))


def shortened(text: str, room_px: float) -> str:
    if width_px(text) <= room_px:
        return text
    text = text[: int(room_px)]
    while text and width_px(f"{text}…") > room_px:
        text = text[:-1]
    return f"{text.rstrip()}…"


def _rows(pieces: Iterable[str], room_px: float) -> Iterator[list[str]]:
    row: list[str] = []
    for piece in pieces:
        if row and width_px(" ".join([*row, piece])) > room_px:
            yield row
            row = []
        row.append(piece)
    yield row


def wrapped(text: str, room_px: float) -> list[str]:
    """One line or two, cut short if two are too few."""
    first, *rest = (" ".join(row) for row in _rows(text.split(" "), room_px))
    return [shortened(line, room_px) for line in (first, " ".join(rest)) if line]


def coloured(sign: str, colour: str) -> str:
    """In Plotly's markup."""
    return f'<span style="color:{colour};font-size:15px">{sign}</span>'


def key_rows(swatches: Iterable[Swatch], title: str = "") -> list[str]:
    """A key in Plotly's markup, on as many rows as it needs on a phone."""
    marked = {f"{title} ": f"<b>{escape(title, quote=False)}</b>"} if title else {}
    for sign, colour, words in swatches:
        marked[f"{sign} {words} "] = f"{coloured(sign, colour)} {escape(words, quote=False)}"
    return ["\u00a0 ".join(marked[entry] for entry in row) for row in _rows(marked, _KEY_PX) if row]
