"""Running a command from the text after its name, as a person types it into an agent's prompt.

That is no shell: a value can hold spaces and apostrophes with no quotes, and quotes around one are dropped.
"""

import inspect
import re
from collections.abc import Callable
from typing import Any

from breaker.commands.command import load
from breaker.commands.parameters import Argument, Caller, Option, Parameter, parameters
from breaker.errors import BreakerError
from breaker.model.wording import quote
from breaker.views.layout import Verbatim
from breaker.views.plain import text_of

_WORD = re.compile(r"""("[^"]*"|'[^']*'|\S+)(?:\s+|$)""")
_NUMBER = re.compile("[0-9]{1,9}")


class NotUnderstood(BreakerError):
    pass


def run(name: str, text: str, caller: Caller, reword: Callable[[str], str] = str) -> str:
    """The answer. `reword` is given breaker's own words, and not a goal or a handoff."""
    command = load(name)
    function, (word, rest) = command.run, _next_word(text.strip())
    if word in command.subcommands:
        function, text = command.subcommands[word], rest
    declared = [each for each in parameters(function) if not getattr(each.about, "shell_only", False)]
    try:
        values = _values(declared, text.strip())
    except ValueError as problem:
        usage = [*map(_usage, declared), *(command.subcommands if function is command.run else ())]
        raise NotUnderstood(f"{problem} It takes: {', '.join(usage)}.") from None
    return "\n".join(
        text_of(block) if isinstance(block, Verbatim) else reword(text_of(block))
        for block in function(caller, **values)
    )


def _values(declared: list[Parameter], text: str) -> dict[str, Any]:
    options = {name: each for each in declared if isinstance(each.about, Option) for name in each.about.names}
    unnamed = [each for each in declared if isinstance(each.about, Argument) or each.about.name_optional]
    values: dict[str, Any] = {}
    while text:
        word, rest = _next_word(text)
        is_free = bool(unnamed) and getattr(unnamed[0].about, "free_text", False)
        if word in options:
            parameter, text = options[word], rest
        elif is_free or (unnamed and not word.startswith("--")):
            parameter = unnamed.pop(0)
        else:
            raise ValueError(f"'{quote(text)}' is not understood.")
        if parameter.type is bool:
            values[parameter.name] = True
            continue
        if is_free and word not in options:
            value, text = text, ""
        else:
            value, text = _next_value(text, options, one_word=bool(unnamed))
        converted = _converted(parameter, value)
        values[parameter.name] = (
            [*values.get(parameter.name, []), converted] if parameter.is_list else converted
        )
    if missing := [each for each in unnamed if each.default is inspect.Parameter.empty]:
        raise ValueError(f"{missing[0].about.metavar} is missing.")
    return values


def _next_word(text: str) -> tuple[str, str]:
    word = _WORD.match(text)
    return (word[1], text[word.end() :]) if word else ("", "")


def _next_value(text: str, options: dict[str, Parameter], *, one_word: bool) -> tuple[str, str]:
    """A value runs to the next option, or is one word if an argument may follow it."""
    for index, word in enumerate(_WORD.finditer(text)):
        if word[1] in options or (one_word and index):
            return text[: word.start()].rstrip(), text[word.start() :]
    return text, ""


def _converted(parameter: Parameter, value: str) -> str | int:
    about = parameter.about
    if not value and isinstance(about, Option) and not about.value_optional:
        raise ValueError(f"{about.name} needs a value.")
    if len(value) > 1 and value[0] in "'\"" and value.find(value[0], 1) == len(value) - 1:
        value = value[1:-1]
    if parameter.is_number and not _NUMBER.fullmatch(value):
        raise ValueError(f"'{quote(value)}' is not a number.")
    return int(value) if parameter.is_number else value


def _usage(parameter: Parameter) -> str:
    name = parameter.about.name if isinstance(parameter.about, Option) else ""
    return f"{name} {parameter.about.metavar or ''}".strip()
