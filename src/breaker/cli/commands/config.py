import json
from typing import Annotated

import typer

from breaker.cli.options import Json, current_project
from breaker.cli.output import say, show_lines, show_verbatim
from breaker.model.config import SETTINGS
from breaker.views.steering import settings

PANEL = "Steer"
app = typer.Typer()

Key = Annotated[
    str,
    typer.Argument(metavar="KEY", help="Such as budget.sessionUsd.", autocompletion=lambda: list(SETTINGS)),
]
User = Annotated[bool, typer.Option("--user", help="In your own config, for every project.")]


@app.callback(invoke_without_command=True)
def command(context: typer.Context, as_json: Json = False) -> None:
    """Show each setting and where its value came from, or change one.

    Example: breaker config set budget.sessionUsd 25
    """
    if context.invoked_subcommand:
        return
    project = current_project()
    if not as_json:
        show_lines(settings.describe(project))
        show_verbatim(f"\n{settings.files(project)}", "quiet")
        return
    for setting in settings.effective(project).values():
        print(json.dumps({"key": setting.key, "value": setting.value, "source": setting.source}), flush=True)


@app.command("set", context_settings={"ignore_unknown_options": True})  # so that -1 is checked as a value
def set_value(
    key: Key,
    value: Annotated[
        str, typer.Argument(metavar="VALUE", help="A word, a number, true, false, null or other JSON.")
    ],
    user: User = False,
) -> None:
    """Check a value and save it. Running sessions use it from their next call.

    Example: breaker config set thresholds.repeatCount 6 --user
    """
    done, caveats = settings.change(current_project(), key, value, user=user)
    say(done)
    for caveat in caveats:
        say(caveat, "warning")


@app.command("get")
def get_value(key: Key) -> None:
    """Print one effective value.

    Example: breaker config get mode
    """
    show_verbatim(settings.value_of(current_project(), key))


@app.command("unset")
def unset_value(key: Key, user: User = False) -> None:
    """Remove a key, so that your own config, the preset or the default decides it again.

    Example: breaker config unset budget.sessionUsd
    """
    say(settings.unset(current_project(), key, user=user))
