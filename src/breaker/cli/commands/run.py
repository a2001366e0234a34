import contextlib
import time
from pathlib import Path
from typing import Annotated

import typer

from breaker.cli.options import current_project
from breaker.cli.output import complain
lazy from breaker.run import report, rounds, terminal
lazy from breaker.run.outcome import Limits, Until

PANEL = "Integrate"
# Whatever follows the agent's name is the agent's, with or without `--`.
OPTIONS = {"context_settings": {"allow_interspersed_args": False}}
_LARGEST = 1e9
_CHECK_MINUTES = 60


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
    max_minutes: Annotated[
        float | None,
        typer.Option("--max-minutes", metavar="N", callback=_positive, help="End the run after this long."),
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(
            "--until",
            metavar="CHECK",
            help="Run this shell command after the agent, and start a fresh session for as long as it fails.",
        ),
    ] = None,
    max_rounds: Annotated[
        int | None, typer.Option("--max-rounds", metavar="N", min=1, help="With --until: the most sessions.")
    ] = None,
    check_minutes: Annotated[
        float | None,
        typer.Option(
            "--check-minutes",
            metavar="N",
            callback=_positive,
            help=f"With --until: a check that takes longer has failed. {_CHECK_MINUTES} by default.",
        ),
    ] = None,
    json_file: Annotated[
        Path | None,
        typer.Option("--json", metavar="FILE", help="Write the outcome, the cost and the rounds there."),
    ] = None,
) -> None:
    """Run an agent in brake mode, once or until a check passes; exit 3 if breaker stops it.

    It needs no `init` for Claude Code or Codex, and exits 4 rather than run unprotected.

    Example: breaker run --until "pytest -q" --max-usd 20 -- claude -p "Make the tests pass"
    """
    if until is None and (max_rounds or check_minutes):
        raise typer.BadParameter("--max-rounds and --check-minutes need --until.")
    if json_file:
        report.prepare_json(json_file)
    run = rounds.Run(
        command=agent,
        project=current_project(),
        limits=Limits(
            max_usd, stall_seconds=stall and stall * 60, max_seconds=max_minutes and max_minutes * 60
        ),
        until=None if until is None else Until(until, (check_minutes or _CHECK_MINUTES) * 60, max_rounds),
        tell=_tell,
    )
    began = time.time()
    result = run.carry_out()
    seconds = time.time() - began
    saved = report.publish(result, run.rounds, seconds, json_file, _tell)
    report.announce(run.project, result, run.rounds, seconds, _tell)
    terminal.exit_as(result.status or (0 if saved else 1))
