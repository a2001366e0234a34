"""Where `breaker init` finds the wording of the modes."""

from breaker.views import mode

__all__ = ["mode"]
