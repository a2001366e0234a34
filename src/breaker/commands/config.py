import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated, Any

from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Argument, Caller, Json, Option
from breaker.edit import config_edit
from breaker.errors import BreakerError
from breaker.model.config import SECTIONS, SETTINGS, UNATTENDED, resolve
from breaker.store import config, limits
from breaker.views import settings
from breaker.views.layout import (
    Aside,
    Block,
    Line,
    Tone,
    Verbatim,
)

_VALUE = Argument("VALUE", "A word, a number, true, false, null or other JSON.", may_start_with_dash=True)
Key = Annotated[str, Argument("KEY", "Such as budget.sessionUsd.", complete=lambda: list(SETTINGS))]
User = Annotated[bool, Option("--user", "In your own config, for every project.")]


def show(caller: Caller, as_json: Json = False) -> Iterator[Block]:
    """Show each setting and where its value came from, or change one.

    Example: breaker config set budget.sessionUsd 25
    """
    loaded = limits.load(caller.project)
    in_force = settings.in_force(caller.project, loaded)
    if as_json:
        yield from (Verbatim(json.dumps(asdict(setting))) for setting in in_force.values())
        yield from (Aside(note, Tone.WARNING) for note in loaded.notes)
        return
    yield settings.listing(in_force)
    yield Verbatim(
        f"\nproject: {config.project_file(caller.project)}\nuser: {config.user_file()}", Tone.QUIET
    )
    yield from [Line(), *settings.notes(loaded)] if loaded.notes else []


def set_value(caller: Caller, key: Key, text: Annotated[str, _VALUE], user: User = False) -> Iterator[Block]:
    """Check a value and save it. Running sessions use it from their next call.

    Example: breaker config set thresholds.repeatCount 6 --user
    """
    _require_key(key)
    value = config.flatten({key: config.parse_value(text)}, "Cannot set that")[key]
    path = save(caller, "config set", key, value, user=user)
    yield Line(f"Set {key} to {settings.written(value)} in {path}.")
    loaded = limits.load(caller.project)
    for caveat in _caveats(settings.in_force(caller.project, loaded), key, value):
        yield Line(caveat, Tone.WARNING)
    yield from settings.notes(loaded)


def save(caller: Caller, act: str, key: str, value: Any, *, user: bool = False) -> str:
    """Write one key and put it in force, unless an agent would loosen a limit. Returns the file's path."""
    scope = None if user else caller.project
    if limits.would_loosen(scope, {key: value}):
        caller.require_person(act)
    path = config_edit.set_keys(scope, {key: value})
    if caller.is_person():
        limits.accept(scope, [key])
    return path


def _caveats(in_force: dict[str, settings.Setting], key: str, value: Any) -> list[str]:
    """Why a new value may not have the effect that was meant."""
    if in_force[key].value != value:
        return [f"It has no effect here: {in_force[key].origin}."]
    if key != "preset":
        return []
    of_preset = resolve({key: value})
    return [
        f"It does not decide {setting.key}: {setting.origin}."
        for setting in in_force.values()
        if setting.key in UNATTENDED and setting.value != of_preset.value(setting.key)
    ]


def get_value(caller: Caller, key: Key) -> Iterator[Block]:
    """Print one effective value.

    Example: breaker config get mode
    """
    _require_key(key)
    yield Verbatim(settings.written(limits.load(caller.project).config.value(key)))


def unset_value(caller: Caller, key: Key, user: User = False) -> Iterator[Block]:
    """Remove a key, so that your own config, the preset or the default decides it again.

    Example: breaker config unset budget.sessionUsd
    """
    scope = None if user else caller.project
    if limits.would_loosen(scope, {}, without=key):
        caller.require_person("config unset")
    removed = config_edit.unset_key(scope, key)
    if not removed:
        _require_key(key)
    if caller.is_person():
        limits.accept(scope, [key])
    if removed:
        yield Line(f"Removed {key} from {config.file_of(scope)}.")
        return
    setting = settings.in_force(caller.project, limits.load(caller.project))[key]
    yield Line(
        f"{config.file_of(scope)} does not set {key}{f'; {setting.origin}' if setting.is_set else ''}."
    )


def accept(caller: Caller, user: User = False) -> Iterator[Block]:
    """Put a config file in force as it stands, even where it loosens a limit.

    Example: breaker config accept
    """
    caller.require_person("config accept")
    scope = None if user else caller.project
    loosened = limits.accept(scope)
    outcome = "These limits are now looser:" if loosened else "That loosened nothing."
    yield Line(f"Accepted {config.file_of(scope)}. {outcome}")
    yield from (Line(limit, Tone.WARNING, "  ") for limit in loosened)
    yield from settings.notes(limits.load(caller.project))


def _require_key(key: str) -> None:
    if key in SECTIONS:  # setting it whole would drop its other keys
        inner = ", ".join(each for each in SETTINGS if each.startswith(f"{key}."))
        raise BreakerError(f"{key} is a section. Name one of its keys: {inner}.")
    if key not in SETTINGS:
        config.flatten({key: None}, "There is no such setting")  # this names the nearest


COMMAND = Command(
    show, Panel.STEER, {"set": set_value, "get": get_value, "unset": unset_value, "accept": accept}
)
