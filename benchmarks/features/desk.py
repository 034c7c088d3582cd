"""Importing, and working on a desk that holds what was imported."""

from collections.abc import Iterator

from benchmarks.inputs import SIZES, Inputs
from benchmarks.measure import IMPORT_PANDAS, Result, command, import_pandas, program, python

_TO_SQL = "import pandas as pd, sqlite3; pd.read_csv({!r}).to_sql('t', sqlite3.connect({!r}), if_exists='append')"
_COMMIT = "import sqlite3; db = sqlite3.connect({!r}); db.execute('INSERT INTO t (lat) VALUES (1)'); db.commit()"
_LATEST = """
from forecasting.desk import catalogue, database, editing
desk = database.Desk()
[(storm, *_)] = catalogue.recent(desk, 1)
"""


def importing(inputs: Inputs) -> Iterator[Result]:
    for size in SIZES:
        path = str(inputs.file(size))
        with inputs.empty_desk() as home:
            to_sql, commit = _TO_SQL.format(path, str(home / "floor")), _COMMIT.format(str(home / "floor"))
            yield Result("import", "command", size, command("import", path), "pandas to_sql", program("-c", to_sql))
            again = python(f"forecasting.import_files({path!r})")
            yield Result("import again", "Python", size, again, "pandas to_sql", python(to_sql))
            listing = command("storms", repeats=3)
            yield Result("list the desk's storms", "command", size, listing, IMPORT_PANDAS, import_pandas())
            saving = python("editing.set_fix(desk, storm, '2027-01-01', 50, -15, 170)", _LATEST)
            yield Result("save a fix on that desk", "Python", size, saving, "one SQLite commit", python(commit))
