import io
import json
import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Annotated

import typer

from breaker.audit.replay import Replay, files_to_replay, replay, settings
from breaker.cli.options import current_project
from breaker.cli.output import complain, show
from breaker.cli.progress import spinner
from breaker.harnesses.transcripts import NotATranscript
from breaker.model.config import Config
from breaker.views.audits import replay as view

PANEL = "Look"


class Preset(StrEnum):
    assisted = "assisted"
    unattended = "unattended"


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...", help="Transcripts, or folders of them. By default, this project's."
        ),
    ] = None,
    preset: Annotated[Preset | None, typer.Option(help="Use this preset and its mode.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Count every call, wasted or not.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each.")] = False,
) -> None:
    """Show what breaker would have done to past sessions, from their transcripts. Writes nothing.

    Example: breaker replay --preset unattended
    """
    project, paths = current_project(), paths or []
    config = settings(project, preset and preset.value, strict=strict)
    files = files_to_replay(paths, project)
    replays: list[Replay] = []
    failed: dict[str, str] = {}
    stdout = sys.stdout  # the spinner takes over `sys.stdout`
    with spinner(hidden=as_json and stdout.isatty()) as tell:
        for path, outcome in zip(files, _replay_all(files, config, tell), strict=True):
            if isinstance(outcome, str):
                failed[path] = outcome
            elif as_json:
                print(json.dumps(view.as_json(outcome)), file=stdout)
            else:
                replays.append(outcome)
    if replays:
        show(view.report(replays, config))
    for problem in failed.values():
        complain(problem)
    # A folder may well hold other files. One that was asked for by name has to be read.
    if failed.keys() & paths or (files and failed.keys() >= set(files)):
        raise typer.Exit(1)
    if not files:
        complain(f"Found no transcript of {project}. Name a transcript or a folder.")


def _replay_all(files: list[str], config: Config, tell: Callable[[str], None]) -> Iterator[Replay | str]:
    for number, path in enumerate(files, 1):

        def progress(bytes_read: int, number: int = number) -> None:
            tell(f"Replaying transcript {number:,} of {len(files):,}: {bytes_read / 1e6:,.0f} MB read")

        try:
            yield replay(path, config, progress)
        except NotATranscript as error:
            yield str(error)
        except io.UnsupportedOperation:
            yield f"{path} is a pipe, and a transcript is read more than once. Save it to a file."
        except OSError as error:
            yield f"Cannot read {error.filename or path}: {error.strerror}. Check the path."
