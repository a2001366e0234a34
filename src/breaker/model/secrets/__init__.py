"""Taking secrets out of the little text that breaker keeps.

A secret is known by its shape (a vendor's prefix, a long random string), by its place (in a URL or
a command) or by a telling word near it. Goals and handoffs go back to the agent, so prose, code,
hashes and paths must come through unchanged.

Patterns are kept as strings, which `re` compiles on first use: the hook pays only for those that it needs.
To keep the time linear, bound every repeat that could scan the same text from many starts.
"""

from breaker.model.secrets import names, patterns, values
from breaker.model.secrets.values import REDACTED, Span

__all__ = ["REDACTED", "scrub"]

_FINDERS = patterns.matches, values.random_strings, names.near_names, names.in_tables
_MAX_ROUNDS = 8


def scrub(text: str) -> str:
    """The text with each secret replaced by `REDACTED`. Scrubbing it again changes nothing."""
    # Taking one secret out can bring another within reach of its telling word.
    for _ in range(_MAX_ROUNDS):
        scrubbed = _redact(text, [span for find in _FINDERS for span in find(text)])
        if scrubbed == text:
            return text
        text = scrubbed
    return REDACTED  # only a text built for the purpose never settles


def _redact(text: str, spans: list[Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not parts:
            parts += [text[done:start], REDACTED]
        done = max(done, end)
    return "".join(parts) + text[done:]
