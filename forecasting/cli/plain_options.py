"""Reading a command line that needs no conversion, without Typer's parser.

Typer loads Pydantic to check its options, which takes about as long as a storm's forecast. Files, switches, texts and
choices need no such check. Any other line, and so every request for help and every mistake, is left to Typer.
"""

import inspect
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from typer.models import OptionInfo


class NotPlainError(Exception):
    """The line is Typer's to read."""


def _options(signature: inspect.Signature) -> dict[str, tuple[str, Any]]:
    """By flag, the name and the type of each option's parameter."""
    options = {}
    for name, parameter in signature.parameters.items():
        kind, declared = get_args(parameter.annotation)
        if isinstance(declared, OptionInfo):
            # Inside `Annotated`, Typer keeps an option's own flag as its `default`.
            flag = declared.default if isinstance(declared.default, str) else "--" + name.replace("_", "-")
            options[flag] = name, kind
    return options


def _accepts(kind: Any, text: str) -> bool:
    """Whether a type is text, or a choice of which this is one. It may be optional."""
    if get_origin(kind) is Literal:
        return text in get_args(kind)
    if type(None) in get_args(kind):
        return _accepts(get_args(kind)[0], text)
    return kind is str


def _value(kind: Any, words: Iterator[str]) -> str | bool:
    if kind is bool:
        return True
    text = next(words, None)
    if text is None or not text.isprintable() or not _accepts(kind, text):
        raise NotPlainError
    return text


def _file(word: str) -> Path:
    """Typer words the error for a file that may not be read, and expands a pattern where the shell does not."""
    if word.startswith("-") or not os.access(word, os.R_OK):
        raise NotPlainError
    return Path(word)


def arguments(command: Callable[..., None], line: Sequence[str]) -> dict[str, Any] | None:
    """What Typer would pass to a command whose one positional parameter is `files`; None unless the line is plain."""
    signature = inspect.signature(command)
    given = {name: parameter.default for name, parameter in signature.parameters.items()}
    options, files, words = _options(signature), [], iter(line)
    try:
        for word in words:
            if word in options:
                name, kind = options[word]
                given[name] = _value(kind, words)
            else:
                files.append(_file(word))
    except NotPlainError:
        return None
    return given | {"files": files or None}
