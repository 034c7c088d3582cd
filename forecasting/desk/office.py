"""The name under which an office issues its own forecasts."""

from forecasting.desk.database import Desk

_CURRENT = "SELECT value FROM settings WHERE setting = 'aid name'"


def aid_name(desk: Desk) -> str:
    """Blank until the office has chosen one."""
    with desk.reading() as db:
        return next((name for [name] in db.execute(_CURRENT)), "")


def aid_names(desk: Desk) -> list[str]:
    """The present name, and each under which a forecast was issued."""
    with desk.reading() as db:
        return [name for [name] in db.execute(f"{_CURRENT} UNION SELECT method FROM ledger WHERE own")]


def store_aid_name(desk: Desk, name: str) -> None:
    """Forecasts that were issued keep the name that they had."""
    with desk.writing() as db:
        db.execute("INSERT OR REPLACE INTO settings VALUES ('aid name', ?)", (name,))
