"""The `breaker` command, and the boundary at which errors become messages."""

import importlib
import io
import pkgutil
import sys
import time
from collections.abc import Callable
from typing import Annotated

import typer

from breaker import __version__, commands
from breaker.cli import commands as shell_commands
from breaker.cli import shared
from breaker.cli.output import complain
from breaker.commands.command import load
from breaker.errors import BreakerError


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"breaker {__version__}")
        raise typer.Exit


def _root(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A local circuit breaker for coding agents.

    With no command, it shows the last 24 hours of all your projects, and what needs a decision.

    Example: breaker init --unattended
    """
    if not context.invoked_subcommand:
        importlib.import_module("breaker.cli.morning").command(
            context.obj()
        )  # on demand, as the commands are


def build(first_argument: str = "") -> typer.Typer:
    """The app, with only the command that is asked for: importing them all would slow each."""
    app = typer.Typer(
        name="breaker",
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_root)
    names = sorted(
        [*commands.NAMES, *(module.name for module in pkgutil.iter_modules(shell_commands.__path__))]
    )
    if first_argument in (*names, "--version"):
        names = [name for name in names if name == first_argument]
    for name in names:
        if name in commands.NAMES:
            shared.add(app, name, load(name))
        else:
            module = importlib.import_module(f"{shell_commands.__name__}.{name}")
            app.command(name, rich_help_panel=module.PANEL, **getattr(module, "OPTIONS", {}))(module.command)
    return app


def main(arguments: list[str] | None = None, clock: Callable[[], float] = time.time) -> None:
    """A command finds the clock in its context's `obj`."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        # So that a closed pipe shows inside the command, and "…" survives an ASCII terminal.
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        build(*arguments[:1])(arguments, prog_name="breaker", obj=clock)
    except BreakerError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        complain(f"{cause}. Check the path, its permissions and the free disk space, then try again.")
        sys.exit(1)
