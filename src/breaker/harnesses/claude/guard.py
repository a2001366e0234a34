"""Keeping breaker's hooks in a running Claude Code, which reloads its settings whenever they change."""

from breaker.harnesses.protocol import Payload


def objection(payload: Payload) -> str:
    """Why the change that a ConfigChange payload announces must not take effect; empty if it may."""
    return ""
