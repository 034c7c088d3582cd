"""Check a user's choice of problems or methods."""

from collections.abc import Iterable, Sequence

from forecasting.support.errors import InputError


def choose(kind: str, wanted: Sequence[str] | None, known: Iterable[str]) -> list[str]:
    """The wanted names, once each, or every known name if none is wanted."""
    names = list(known)
    for name in wanted or ():
        if name not in names:
            raise InputError(f"There is no {kind} {name!r}. Choose from: {', '.join(names)}.")
    return list(dict.fromkeys(wanted or names))


def refuse_column(column: str | None) -> None:
    """For a study that was given no file of the user's."""
    if column:
        raise InputError("--column picks a column of your own file. Name the file with --data.")
