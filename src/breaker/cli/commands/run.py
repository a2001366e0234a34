import contextlib
import time
from typing import Annotated

import typer

from breaker.cli.options import current_project
from breaker.cli.output import complain
from breaker.run.outcome import UNPROTECTED_STATUS, Limits, Unprotected

PANEL = "Integrate"
# Whatever follows the agent's name is the agent's, with or without `--`.
OPTIONS = {"context_settings": {"allow_interspersed_args": False}}
_LARGEST = 1e9


def _positive(number: float | None) -> float | None:
    if number is not None and not 0 < number <= _LARGEST:
        raise typer.BadParameter(f"give a number above 0, and at most {_LARGEST:,.0f}.")
    return number


def _tell(line: str) -> None:
    with contextlib.suppress(OSError, SystemExit):  # a closed stderr must not leave the agent unwatched
        complain(line.removeprefix("breaker "))


def command(
    agent: Annotated[
        list[str], typer.Argument(metavar="COMMAND", help="The agent and its arguments, after --.")
    ],
    max_usd: Annotated[
        float | None,
        typer.Option("--max-usd", metavar="N", callback=_positive, help="The run's budget, in dollars."),
    ] = None,
    stall: Annotated[
        float | None,
        typer.Option(
            "--stall",
            metavar="MINUTES",
            callback=_positive,
            help="Also end the run when the model is silent this long, with no tool running.",
        ),
    ] = None,
) -> None:
    """Run an agent in brake mode; end it and exit 3 if breaker halts it.

    It needs no `init` for Claude Code or Codex, and exits 4 rather than run unprotected.

    Example: breaker run --max-usd 5 -- claude -p "Fix the failing tests"
    """
    # On demand: `breaker --help` loads every command, and should not wait for psutil and the adapters.
    from breaker.run import preflight, supervisor, terminal

    limits = Limits(max_usd=max_usd, stall_seconds=stall and stall * 60)
    try:
        for note in preflight.check(current_project(), limits, time.time()):
            _tell(note)
        result = supervisor.run(agent, limits, _tell)
    except Unprotected as error:
        _tell(f"Nothing was started, as the run would be unprotected. {error}")
        raise typer.Exit(UNPROTECTED_STATUS) from None
    terminal.exit_as(result.status)
