"""The user's answers to what a file leaves open."""

from dataclasses import dataclass
from typing import Literal

from forecasting.support.errors import InputError
from forecasting.tracks.units import LEAST_FACTOR, PER_KNOT


@dataclass(frozen=True)
class ReadOptions:
    """Answers to what a file leaves open. A file's own statement of its unit comes first."""

    unit: Literal["kt", "km/h", "m/s", "mph"] | None = None
    ten_minute: bool = False
    factor: float | None = None
    """10-minute wind over 1-minute wind, in place of the storm's usual value."""
    date_order: Literal["dmy", "mdy"] | None = None
    utc_offset: float | None = None
    month: str | None = None
    """YYYY-MM of a warning that gives only the day."""
    base_time: str | None = None
    """When the forecast began, in a Fiji track that has lost its header. Later rows are forecasts."""
    duplicates: Literal["first", "last"] | None = None
    implausible: Literal["skip"] | None = None
    wind_column: str | None = None
    columns: str | None = None
    """The headings of a table that has none, with commas between them."""
    south: bool = False
    """Latitudes without a sign are southern."""
    final: bool = False
    """The files are reanalysed tracks, whether or not their source says so."""
    jumps: Literal["keep", "skip", "split"] | None = None
    """What to do with a fix that its storm cannot have reached: `split` takes it for another storm's."""
    name: str | None = None
    """What to call a storm that its table does not name."""

    def __post_init__(self) -> None:
        if self.unit is not None and self.unit not in PER_KNOT:
            raise InputError(f"The unit must be one of {', '.join(PER_KNOT)}, not {self.unit!r}.")
        if self.factor is not None and not LEAST_FACTOR <= self.factor <= 1:
            raise InputError(f"The 10-minute factor must be from {LEAST_FACTOR} to 1, not {self.factor}.")
        if self.utc_offset is not None and not -12 <= self.utc_offset <= 14:
            raise InputError(f"The offset from UTC must be from -12 to 14 hours, not {self.utc_offset}.")
