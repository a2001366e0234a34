"""The `breaker` command, and the boundary at which errors become messages."""

import gc
import importlib
import io
import pkgutil
import sys
from typing import Annotated

import typer

from breaker import __version__
from breaker.cli import commands
from breaker.cli.output import complain
from breaker.errors import BreakerError


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"breaker {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A local circuit breaker for coding agents.

    Example: breaker init --unattended
    """


def build(first_argument: str = "") -> typer.Typer:
    """The app, with only the command that is asked for: importing them all would slow each."""
    app = typer.Typer(
        name="breaker",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if first_argument in (*names, "--version"):
        names = [name for name in names if name == first_argument]
    for name in names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name, rich_help_panel=module.PANEL)
        else:
            app.command(name, rich_help_panel=module.PANEL, **getattr(module, "OPTIONS", {}))(module.command)
    return app


def main() -> None:
    gc.freeze()  # else the collector walks all of typer and rich at exit
    if isinstance(sys.stdout, io.TextIOWrapper):
        # So that a closed pipe shows inside the command, and "…" survives an ASCII terminal.
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        build(*sys.argv[1:2])(prog_name="breaker")
    except BreakerError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        complain(f"{cause}. Check the path, its permissions and the free disk space, then try again.")
        sys.exit(1)
