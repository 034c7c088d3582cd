"""Colours that colour-blind readers can tell apart (after Okabe and Ito), on light and dark alike."""

from forecasting import methods

SUBTASK_COLOURS: dict[int, str] = {1: "#E69F00", 2: "#56B4E9", 3: "#009E73", 5: "#CC79A7", 7: "#0072B2"}
# A method that is not listed is drawn in grey.
METHOD_COLOURS = dict.fromkeys(methods.ALL, "#8A8F98") | {
    "cmtl": SUBTASK_COLOURS[7],
    "consensus": "#D55E00",
    "hlnet": "#8E6BD6",
    "evolearn": "#A6761D",
    "enn": "#999933",
}
METHOD_DASHES = {"hlnet": "dash", "evolearn": "dashdot", "enn": "longdash", "cliper": "dash", "persistence": "dot"}
GUIDANCE_COLOURS = ("#8E6BD6", "#A6761D", "#44AA99", "#AA4499", "#999933")
OBSERVED = "#80868F"
SHEAR_COLOUR = "#882255"
OWN = "#6A3DB8"
TRIAL = "#AA4499"
GALES = "#8E6BD6"
INK, INK_EDGE = "#222222", "#FFFFFF"
# From weakest to strongest they only darken and redden, so that their order survives without colour.
_CATEGORIES = ("#FEE391", "#FEC44F", "#FB9A29", "#E1540C", "#B10026", "#7A0177")
_BELOW_CATEGORIES = "#B8C4CE"


def category_colour(category: int, categories: int) -> str:
    """For a scale with so many categories; 0 is below the first."""
    return _CATEGORIES[category - 1 - categories] if category else _BELOW_CATEGORIES


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"
