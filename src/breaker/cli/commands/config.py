import json
from typing import Annotated

import typer

from breaker.cli.lines import show_lines
from breaker.cli.options import Json, current_project
from breaker.cli.output import say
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
    if not as_json:
        show_lines(settings.describe(project))
        say(f"\n{settings.files(project)}", "dim")
        return
    for setting in settings.effective(project).values():
        print(json.dumps({"key": setting.key, "value": setting.value, "source": setting.source}), flush=True)


@app.command("set", context_settings={"ignore_unknown_options": True})  # so that -1 is checked as a value
def set_value(
    key: Annotated[
        str,
        typer.Argument(metavar="KEY", help="Such as budget.sessionUsd.", autocompletion=lambda: list(KEYS)),
    ],
    value: Annotated[
        str, typer.Argument(metavar="VALUE", help="A word, a number, true, false, null or other JSON.")
    ],
    user: Annotated[bool, typer.Option("--user", help="Set it for all of your projects.")] = False,
) -> None:
    """Check a value and save it. Running sessions use it from their next call.

    Example: breaker config set thresholds.repeatCount 6 --user
    """
    done, caveats = settings.change(current_project(), key, value, user=user)
    say(done)
    for caveat in caveats:
        say(caveat, "yellow")
