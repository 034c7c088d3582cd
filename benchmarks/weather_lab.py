"""Reading a large ensemble, beside `pandas.read_csv`: `python -m benchmarks.weather_lab`."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.measure import processor_s
from forecasting.reading.read import read
from tests.ensembles import weather_lab

MEMBERS = (1_000, 10_000)
LEADS = 61
"""15 days, every 6 hours."""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "FNV3_2027_01_24T06_00_paired.csv")
        for members in MEMBERS:
            path.write_text("# Made-up data\n" + weather_lab(members, LEADS).to_csv(index=False))
            ours = processor_s(partial(read, [path]))
            theirs = processor_s(partial(pd.read_csv, path, comment="#"))
            print(f"{members:,} members: {ours:.3f} s of CPU, {ours / theirs:.2f} times read_csv's {theirs:.3f} s")


if __name__ == "__main__":
    main()
