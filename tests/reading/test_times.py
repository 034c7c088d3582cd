from contextlib import suppress
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.times import TimeStyle
from forecasting.tracks.notes import Notebook
from tests.samples import text

DATES = (
    "{y}-{m:02}-{d:02}",
    "{y}-{m}-{d}",
    "{d:02}/{m:02}/{y}",
    "{d}/{m}/{short_y:02}",
    "{d}.{m}.{y}",
    "{d:02}-{m:02}-{y}",
)
DATES += ("{d} {name} {y}", "{d:02}-{name}-{y}", "{name} {d}, {y}")
CLOCKS = ("T{h:02}:{n:02}Z", " {h}:{n:02}", " {h:02}:{n:02}:00", "T{h:02}:{n:02}:00+00:00", " {h:02}:{n:02} UTC")
CLOCKS += (" {h:02}{n:02}Z", " {h:02}{n:02} UTC", " {h}h{n:02}")
FORMS = [date + clock for date in DATES for clock in CLOCKS] + [
    "{y}{m:02}{d:02}{h:02}{n:02}",
    "{y}{m:02}{d:02}{h:02}{n:02}Z",
]
LIMITS = {"y": (1990, 2030), "m": (0, 13), "d": (0, 32), "h": (0, 25), "n": (0, 60)}
MONTHS = ("Smarch", "Jan", "FEB", "March", "avril", "mai", "Jun", "juil", "août", "Sept", "oct", "Nov", "déc", "Smarch")


@given(
    st.fixed_dictionaries({name: st.integers(*each) for name, each in LIMITS.items()}), st.sampled_from([0, 9.5, -11])
)
def test_every_form_gives_the_time_that_was_written_or_none(fields, utc_offset_h):
    texts = [form.format(**fields, name=MONTHS[fields["m"]], short_y=fields["y"] % 100) for form in FORMS]
    expected = np.full(len(texts), np.datetime64("NaT", "us"))
    for row, each in enumerate(texts):
        with suppress(ValueError):
            ahead = timedelta(hours=0 if each.endswith(("Z", "UTC", "+00:00")) else utc_offset_h)
            expected[row] = datetime(*(fields[name] for name in LIMITS)) - ahead
    cells = Cells({"time": CellColumn.of(pa.chunked_array([texts]))}, *np.zeros((3, len(texts)), int))
    sieve = Sieve([Job(0, text(""), ReadOptions(), Notebook())], cells)
    np.testing.assert_array_equal(TimeStyle(True, utc_offset_h).read(cells["time"], sieve), expected)
    np.testing.assert_array_equal(sieve.good, ~np.isnat(expected))
