"""With only the plugin there is no `breaker` command, so messages name the slash command in its place."""

from breaker.commands import NAMES


def reworded(message: str) -> str:
    for name in NAMES:
        message = message.replace(f"`breaker {name}", f"`/breaker:{name}")
    return message
