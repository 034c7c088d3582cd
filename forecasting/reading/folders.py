"""A folder of track files. Like a zip, it may hold others too, which are reported and passed over."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from forecasting.reading import files
from forecasting.reading.files import File
from forecasting.support.errors import InputError
from forecasting.tracks.notes import Code, Notebook


def _paths(folder: Path, notebook: Notebook) -> Iterator[Path]:
    """Every file that is not hidden, at any depth. Links to folders are not followed, since they can form a loop."""

    def report(error: OSError) -> None:
        notebook.add(error.filename, Code.BAD_FILE, f"cannot be read ({error.strerror}).")

    for parent, subfolders, names in os.walk(folder, onerror=report):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def _checked_listing(folder: Path, notebook: Notebook) -> list[Path]:
    paths = []
    for path in _paths(folder, notebook):
        paths.append(path)
        if len(paths) > files.MAX_MEMBERS:
            raise files.too_many(str(folder))
    # Unlike Path.is_file, this does not raise where a folder may be listed but not entered.
    regular = set(filter(os.path.isfile, paths))
    if sum(path.stat().st_size for path in regular) > files.MAX_BYTES:
        raise files.too_large(str(folder))
    for path in sorted(set(paths) - regular):
        notebook.add(str(path), Code.BAD_FILE, "not an ordinary file, or a link that leads nowhere.")
    return sorted(regular)


def _opened(path: Path) -> list[File]:
    """What a file holds. A damaged archive or workbook raises InputError here, and not halfway through a reader."""
    found = [replace(member, in_folder=True) for member in files.unpack(files.load(path))]
    return [member for member in found if not member.is_workbook or member.sheets]


def unpack(folder: Path, notebook: Notebook) -> list[File]:
    """The files in a folder and its subfolders, and in any archives there, in order of their paths."""
    if not (paths := _checked_listing(folder, notebook)):
        raise InputError(f"{folder}: the folder holds no file that can be read. Check the path.")
    members, size = [], 0
    for path in paths:
        try:
            found = _opened(path)
        except InputError as error:
            notebook.add(str(path), Code.BAD_FILE, error.problem.removeprefix(f"{path}: "))
            continue
        members += found
        size += sum(len(member.data) for member in found)
        if size > files.MAX_BYTES:
            raise files.too_large(str(folder))
    return members
