import json
from typing import Annotated

import typer

from breaker.cli.options import Json, current_project
from breaker.cli.output import plain, say
from breaker.cli.tables import show, table
from breaker.store import config
from breaker.store.config_keys import KEYS
from breaker.views import settings

PANEL = "Steer"
app = typer.Typer()


@app.callback(invoke_without_command=True)
def command(context: typer.Context, as_json: Json = False) -> None:
    """Show each setting and where its value came from, or set one.

    Example: breaker config set budget.sessionUsd 25
    """
    if context.invoked_subcommand:
        return
    project = current_project()
    found = settings.effective(project).values()
    if as_json:
        for setting in found:
            print(json.dumps(vars(setting)))
        return
    rows = [
        [
            setting.key,
            settings.written(setting.value),
            plain(setting.source, "dim" if setting.source in ("default", "preset") else "bold"),
        ]
        for setting in found
    ]
    show(table(["Key", "Value", "From"], rows, flexible="Value", wrap=True))
    say(f"\nproject: {config.project_file(project)}\nuser: {config.user_file()}", "dim")


@app.command("set", context_settings={"ignore_unknown_options": True})  # so that -1 is checked as a value
def set_value(
    key: Annotated[str, typer.Argument(help="Such as budget.sessionUsd.", autocompletion=lambda: list(KEYS))],
    value: Annotated[str, typer.Argument(help="A word, a number, true, false, null or other JSON.")],
    user: Annotated[bool, typer.Option("--user", help="Set it for all of your projects.")] = False,
) -> None:
    """Check a value and save it. Running sessions use it from their next call.

    Example: breaker config set thresholds.repeatCount 6 --user
    """
    done, caveats = settings.change(current_project(), key, value, user=user)
    say(done)
    for caveat in caveats:
        say(caveat, "yellow")
