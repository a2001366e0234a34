"""With only the plugin there is no `breaker` command, so messages name the slash command in its place."""

NAMES = "status goal log break mode report share reset pause resume config sessions handoff".split()  # noqa: SIM905


def reworded(message: str) -> str:
    for name in NAMES:
        message = message.replace(f"`breaker {name}", f"`/breaker:{name}")
    return message
