"""The commands of `breaker.commands`, as functions for typer."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from breaker.cli.options import current_project
from breaker.cli.output import console, show
from breaker.cli.progress import reading
from breaker.commands.command import Command
from breaker.commands.parameters import Argument, Caller, Parameter, parameters


def add(app: typer.Typer, name: str, command: Command) -> None:
    if not command.subcommands:
        _register(app.command, command.run, name=name, rich_help_panel=command.panel)
        return
    group = typer.Typer()
    _register(group.callback, command.run, invoke_without_command=True)
    for word, run in command.subcommands.items():
        _register(group.command, run, name=word)
    app.add_typer(group, name=name, rich_help_panel=command.panel)


def _register(decorator: Callable[..., Any], run: Callable[..., Any], **options: Any) -> None:
    def call(context: typer.Context, **values: Any) -> None:
        if not context.invoked_subcommand:
            clock = context.obj
            show(run(Caller(current_project(), clock, console().width, reading=reading), **values))

    declared, kind = parameters(run), inspect.Parameter.KEYWORD_ONLY
    signature = [inspect.Parameter("context", kind, annotation=typer.Context)] + [
        inspect.Parameter(each.name, kind, default=each.default, annotation=_annotation(each))
        for each in declared
    ]
    call.__signature__ = inspect.Signature(signature)  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in signature}
    if any(isinstance(each.about, Argument) and each.about.may_start_with_dash for each in declared):
        options["context_settings"] = {"ignore_unknown_options": True}
    decorator(help=inspect.getdoc(run), **options)(call)


def _annotation(parameter: Parameter) -> Any:
    about = parameter.about
    details: dict[str, Any] = {"metavar": about.metavar, "help": about.help, "autocompletion": about.complete}
    if isinstance(about, Argument):
        return Annotated[parameter.type, typer.Argument(**details)]
    smallest = 0 if parameter.is_number else None
    return Annotated[parameter.type, typer.Option(*about.names, min=smallest, **details)]
