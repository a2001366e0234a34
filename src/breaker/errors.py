"""The one kind of error that breaker explains instead of reporting as a bug."""


class BreakerError(Exception):
    """Something that the person can put right. The message names the cause and the remedy."""
