"""Starting quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection() -> Iterator[None]:
    """For imports, which make many objects and no garbage. Collecting among them slows both start and exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
