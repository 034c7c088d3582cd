"""Writing a file so that a crash or a full disk leaves the old one as it was."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from forecasting.support.errors import InputError


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}). Free some space, or choose another place."
        ) from None


def check_writable(path: Path) -> None:
    """Fail now, and not after the work that the file is to hold."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give a file name.")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the file's place once the block has ended well."""
    draft = path.with_name(f".{uuid4().hex}.part")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as stream:
                os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def drop_drafts(folder: Path) -> None:
    """Delete what a killed writer left. Only the folder's one writer may call this."""
    for draft in folder.glob(f".{'[0-9a-f]' * 32}.part"):
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
