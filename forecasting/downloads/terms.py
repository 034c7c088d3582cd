"""Google's terms for Weather Lab's data, and whether this desk has accepted them."""

from datetime import UTC, datetime
from pathlib import Path

from forecasting.support import resources
from forecasting.support.errors import InputError
from forecasting.support.wording import iso

ADDRESS = "https://storage.googleapis.com/weathernext-public/terms-of-use.pdf"
SUMMARY = (
    "Weather Lab's forecasts are Google's experimental data. Using any that relates to the last 48 hours or to the "
    "future binds you legally to Google's terms of use. Older data is licensed under CC BY 4.0."
)
NOTICE = f"{SUMMARY} The terms are at {ADDRESS}"


def _record() -> Path:
    return resources.home() / "google_terms.txt"


def accepted() -> bool:
    return _record().exists()


def accept(author: str = "") -> None:
    """Record who accepted what, and when. The first acceptance stands."""
    if accepted():
        return
    try:
        _record().parent.mkdir(parents=True, exist_ok=True)
        _record().write_text(f"{NOTICE}\nAccepted {iso(datetime.now(UTC))} {author}\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"{_record()}: cannot be written ({error.strerror}). Check the data folder.") from None
