"""breaker for your own agent loop, with the engine, config and journal that the hooks use."""

from breaker.track._tools import Kind
from breaker.track._tracker import Assessment, Tracker

__all__ = ["Assessment", "Kind", "Tracker"]
