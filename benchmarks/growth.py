"""How time and memory grow with ten times the input."""

import pandas as pd

from benchmarks.inputs import SIZES
from benchmarks.operational import WORKLOADS

MOST_GROWTH = 12
"""For ten times the input, in time and in memory."""
_A_TENTH_OF = {SIZES[-1]: SIZES[-2], WORKLOADS[-1].size: WORKLOADS[-2].size}


def with_growth(table: pd.DataFrame) -> pd.DataFrame:
    """Beside each row for a tenfold input, its time and memory over those for a tenth of it."""
    same = ["feature", "interface", "peer", "size"]
    wanted = table[same].assign(size=table["size"].map(_A_TENTH_OF).fillna(""))
    tenth = wanted.merge(table, how="left", on=same)
    return table.assign(
        time_growth=(table["seconds"] / tenth["seconds"]).round(1),
        memory_growth=(table["megabytes"] / tenth["megabytes"]).round(1),
    )


def verdict(table: pd.DataFrame) -> list[str]:
    """A line for each row of `with_growth` that grew too much; or else one that says how much the worst grew."""
    grown = table.dropna(subset="time_growth")
    if grown.empty:
        return ["Growth was not measured."]
    excessive = grown[(grown["time_growth"] > MOST_GROWTH) | (grown["memory_growth"] > MOST_GROWTH)]
    if excessive.empty:
        most_time, most_memory = grown["time_growth"].max(), grown["memory_growth"].max()
        return [f"Ten times the input took at most {most_time} times as long, and {most_memory} times the memory."]
    return [
        f"GROWTH ABOVE {MOST_GROWTH}: {row.feature} ({row.interface}) took {row.time_growth} times as long, "
        f"and {row.memory_growth} times the memory."
        for row in excessive.itertuples()
    ]
