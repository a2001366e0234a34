from collections.abc import Iterator
from typing import Annotated

from breaker.commands.command import Command, Panel
from breaker.commands.config import save
from breaker.commands.parameters import Argument, Caller
from breaker.errors import BreakerError
from breaker.model.wording import quote
from breaker.store import limits
from breaker.views import settings
from breaker.views.layout import Block, Fields, Line, Tone, labelled
from breaker.views.mode import MODES, effect

_MODE = Argument(
    "[MODE]", "For loops: warn or brake. For fatigue: suggest, observe or auto.", complete=lambda: list(MODES)
)


def mode(caller: Caller, name: Annotated[str | None, _MODE] = None) -> Iterator[Block]:
    """Show the loop mode and the fatigue mode, or set one.

    Example: breaker mode brake
    """
    outcome = _choose(caller, name.lower()) if name else []
    loaded = limits.load(caller.project)
    modes = {"Loops": loaded.config.mode, "Fatigue": loaded.config.fatigue_mode}
    lines = [Line(f"{each}: {effect(each)}", label=label) for label, each in modes.items()]
    yield Fields([*lines, *outcome, *labelled("Config", settings.notes(loaded))])


def _choose(caller: Caller, name: str) -> list[Line]:
    if name not in MODES:
        raise BreakerError(f"There is no mode '{quote(name, 40)}'. Choose from {', '.join(MODES)}.")
    project, key = caller.project, MODES[name].key
    saved = Line(f"Saved in {save(caller, 'mode', key, name)}.", Tone.QUIET)
    setting = settings.in_force(project, limits.load(project))[key]
    overridden = Line(f"It has no effect here: {setting.origin}.", Tone.WARNING)
    return [saved] if setting.value == name else [saved, overridden]


COMMAND = Command(mode, Panel.STEER)
