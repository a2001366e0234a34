"""The main agent's model requests in its present context: how large it began, and how the cache served it."""

from dataclasses import dataclass, field, replace

from breaker.model.events import Spent

SHORTEST_CACHE_SECONDS = 300
WINDOW = 10
_LEAST_TOKENS = 20_000
"""A smaller context's miss costs next to nothing."""


@dataclass(kw_only=True)
class Requests:
    first_context: int = 0
    """The harness's instructions and tools, which a fresh context has too."""
    latest: Spent | None = None
    cached: bool = False
    """A cache has been in use. Some providers have none."""
    hour_cache: bool = False
    """Its latest write is kept for an hour."""
    early_misses: list[int] = field(default_factory=list)
    """For each of the latest requests, the tokens that it missed before the cache could have expired."""

    def add(self, spent: Spent) -> None:
        before, tokens = self.latest, spent.tokens
        if before and spent.message and spent.message == before.message:
            self.latest = replace(before, tokens=before.tokens.largest(tokens))
            return
        self.first_context = self.first_context or tokens.prompt
        self.early_misses = [*self.early_misses[1 - WINDOW :], self._missed_early(spent)]
        self.cached |= bool(tokens.cache_read or tokens.cache_write)
        if tokens.cache_write:
            self.hour_cache = tokens.cache_write_1h > 0
        self.latest = spent

    def _missed_early(self, spent: Spent) -> int:
        before = self.latest
        if not (before and self.cached) or (before.model, before.tier) != (spent.model, spent.tier):
            return 0
        reusable, read = before.tokens.prompt, spent.tokens.cache_read
        is_soon = 0 <= spent.at - before.at < SHORTEST_CACHE_SECONDS
        has_grown = spent.tokens.prompt >= reusable >= _LEAST_TOKENS
        return reusable - read if is_soon and has_grown and read < reusable / 2 else 0
