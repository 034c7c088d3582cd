import pandas as pd

from forecasting.support import table_text
from tests.samples import csv, fixes, track


def test_a_table_is_laid_out_alike_whether_short_or_long():
    short = fixes(csv(track(3))).assign(member=pd.array([1, None, 12], "Int64"), name=["Zoé", None, "two\nlines"])
    long = pd.concat([short] * 100)
    assert table_text.to_text(long).startswith(table_text.to_text(short))
