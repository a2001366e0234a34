"""The user's `ignore` patterns."""

from breaker.model.calls import Call


def is_ignored(call: Call, patterns: list[str]) -> bool:
    """Whether a pattern matches the tool's name, the whole command, or the tool with its path."""
    return any(_matches(text, pattern) for pattern in patterns for text in (call.tool, call.label))


def _matches(text: str, pattern: str) -> bool:
    first, *rest = pattern.split("*")
    if not rest or not text.startswith(first):
        return text == pattern
    position = len(first)
    for piece in rest[:-1]:
        if (found := text.find(piece, position)) < 0:
            return False
        position = found + len(piece)
    return text.endswith(rest[-1], position)
