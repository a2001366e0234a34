"""What `breaker mode` does and says."""

from pathlib import Path

from breaker.edit.config_edit import set_keys
from breaker.errors import BreakerError
from breaker.model.wording import quote
from breaker.store import config
from breaker.views.layout import Line

_MODES = {
    "warn": ("mode", "loops and spent budgets are reported, and nothing is denied"),
    "brake": ("mode", "looping and over-budget calls are denied, then the turn halts"),
    "suggest": ("fatigue.mode", "a tired agent is offered a handoff, and you clear the context"),
    "observe": ("fatigue.mode", "fatigue is recorded, and nothing is said"),
    "auto": (
        "fatigue.mode",
        "after a handoff the context is cleared and the work goes on; that needs Claude Code with the "
        "plugin, or Gemini CLI, and elsewhere auto acts as suggest",
    ),
}
NAMES = tuple(_MODES)


def effect(name: str) -> str:
    return _MODES[name][1]


def show(project: Path) -> list[Line]:
    settings = config.load(project)
    modes = {"Loops": settings.mode, "Fatigue": settings.fatigue_mode}
    return [Line(label=label, text=f"{name}: {effect(name)}") for label, name in modes.items()]


def choose(project: Path, name: str) -> list[Line]:

    if (name := name.lower()) not in _MODES:
        raise BreakerError(f"There is no mode '{quote(name, 40)}'. Choose from {', '.join(NAMES)}.")
    key = _MODES[name][0]
    saved = Line(text=f"Saved in {set_keys(project, {key: name})}.", tone="quiet")
    source, value = [(source, values[key]) for source, values in config.layers(project) if key in values][-1]
    overridden = Line(text=f"{source} overrides it here. Unset that variable.", tone="warning")
    return [*show(project), saved, *([] if value == name else [overridden])]
