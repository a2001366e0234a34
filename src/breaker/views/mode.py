"""The loop modes and the fatigue modes, in words."""

from typing import NamedTuple


class Meaning(NamedTuple):
    key: str
    effect: str


MODES = {
    "warn": Meaning("mode", "loops and spent budgets are reported, and nothing is denied"),
    "brake": Meaning("mode", "looping and over-budget calls are denied, then the turn halts"),
    "suggest": Meaning("fatigue.mode", "a tired agent is offered a handoff, and you clear the context"),
    "observe": Meaning("fatigue.mode", "fatigue is recorded, and nothing is said"),
    "auto": Meaning(
        "fatigue.mode",
        "after a handoff the context is cleared and the work goes on; that needs Claude Code with the "
        "plugin, or Gemini CLI, and elsewhere auto acts as suggest",
    ),
}


def effect(name: str) -> str:
    return MODES[name].effect
