"""The `cyclocast` command's entry: however it ends, it ends with a message and not a traceback."""

import io
import os
import sys

from forecasting.support.errors import InputError
from forecasting.support.startup import without_collection

_INTERRUPTED = 130
"""The exit code after Ctrl-C."""


def _allow_any_name() -> None:
    """Accented names must pass through arguments, paths and output, whatever the locale."""
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def _run() -> int:
    """Gives the exit code."""
    with without_collection():
        import click

        from forecasting.cli import cyclocast, output
    try:
        return cyclocast(prog_name="cyclocast", standalone_mode=False) or 0
    except InputError as error:
        output.note(f"Error: {output.error_text(error)}")
        return 1
    except click.ClickException as misuse:
        misuse.show()
        return misuse.exit_code
    except click.Abort:
        return _INTERRUPTED
    finally:
        sys.stdout.flush()


def main() -> None:
    _allow_any_name()
    try:
        sys.exit(_run())
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except MemoryError:
        sys.exit("Error: there is not enough memory for this input. Split it.")
    except OSError as error:
        # Python would otherwise try the broken output again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1 if isinstance(error, BrokenPipeError) else f"Error: {error}")


if __name__ == "__main__":
    main()
