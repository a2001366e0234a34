from collections.abc import Iterator
from typing import Annotated

from breaker.commands import Command, Panel
from breaker.commands.parameters import Argument, Caller
from breaker.edit.config_edit import set_keys
from breaker.errors import BreakerError
from breaker.model.wording import quote
from breaker.store import config
from breaker.views.layout import Block, Fields, Line, Tone
from breaker.views.mode import MODES, effect

_MODE = Argument(
    "[MODE]", "For loops: warn or brake. For fatigue: suggest, observe or auto.", complete=lambda: list(MODES)
)


def mode(caller: Caller, name: Annotated[str | None, _MODE] = None) -> Iterator[Block]:
    """Show the loop mode and the fatigue mode, or set one.

    Example: breaker mode brake
    """
    outcome = _choose(caller, name.lower()) if name else []
    settings = config.load(caller.project)
    modes = {"Loops": settings.mode, "Fatigue": settings.fatigue_mode}
    yield Fields([Line(f"{each}: {effect(each)}", label=label) for label, each in modes.items()] + outcome)


def _choose(caller: Caller, name: str) -> list[Line]:
    if name not in MODES:
        raise BreakerError(f"There is no mode '{quote(name, 40)}'. Choose from {', '.join(MODES)}.")
    project, key = caller.project, MODES[name].key
    saved = Line(f"Saved in {set_keys(project, {key: name})}.", Tone.QUIET)
    source, value = [(source, values[key]) for source, values in config.layers(project) if key in values][-1]
    overridden = Line(f"{source} overrides it here. Unset that variable.", Tone.WARNING)
    return [saved] if value == name else [saved, overridden]


COMMAND = Command(mode, Panel.STEER)
