"""The command line: one module a command. Each imports its library late, so that `--help` is instant."""

import gc
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from curation import __version__, progress
from curation.commands._flags import with_flags
from curation.commands._terminal import prepare_standard_output
from curation.errors import CurateError, in_one_line, print_traceback_if_asked
from curation.hints import message_of

COMMANDS = (
    "fetch",
    "validate",
    "explain",
    "show",
    "init",
    "report",
    "repair",
    "edit",
    "review",
    "release",
    "verify",
    "diff",
    "publish",
    "build",
    "export",
    "eval",
    "check",
)

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


def _version(asked: bool) -> None:
    if asked:
        print(f"curate {__version__}")
        raise typer.Exit


@app.callback()
def curate(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Audit, repair and release benchmark datasets, and score models on them.

    Exit status: 0 no errors, 1 findings at or above --fail-on, 2 could not run.
    """


# A module offers either `group`, a Typer with subcommands, or `command`, a function, and perhaps its `command_class`.
for _name in COMMANDS:
    _module = import_module(f"{__name__}.{_name}")
    if hasattr(_module, "group"):
        app.add_typer(_module.group, name=_name)
    else:
        app.command(_name, cls=getattr(_module, "command_class", None))(_module.command)


def main() -> None:
    progress.enable(with_flags)
    # Libraries leave millions of lasting objects, and walking them over and over is a fifth of a short run.
    gc.set_threshold(200_000, 20, 100)
    prepare_standard_output()
    try:
        try:
            app(prog_name="curate")
        finally:
            sys.stdout.flush()
    except CurateError as error:
        _fail(with_flags(message_of(error)))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror or error}" if error.filename else str(error.strerror or error))
    except Exception as error:  # exit status 1 means findings, and must never mean a crash
        print_traceback_if_asked()
        _fail(f"curate failed unexpectedly ({in_one_line(error)}). Set CURATE_DEBUG=1 to see where.")
    finally:
        gc.freeze()


def _fail(message: str) -> NoReturn:
    progress.note(f"error: {message}")
    sys.exit(2)
