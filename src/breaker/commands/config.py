import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from breaker.commands import Command, Panel
from breaker.commands.parameters import Argument, Caller, Json, Option
from breaker.edit import config_edit
from breaker.errors import BreakerError
from breaker.model.config import SECTIONS, SETTINGS, UNATTENDED, resolve
from breaker.store import config
from breaker.views.layout import (
    Block,
    Fields,
    Line,
    Tone,
    Verbatim,
)

_VALUE_COLUMNS = 12
_UNSET = "default", "preset"

_VALUE = Argument("VALUE", "A word, a number, true, false, null or other JSON.", may_start_with_dash=True)
Key = Annotated[str, Argument("KEY", "Such as budget.sessionUsd.", complete=lambda: list(SETTINGS))]
User = Annotated[bool, Option("--user", "In your own config, for every project.")]


@dataclass(kw_only=True)
class Setting:
    key: str
    value: Any
    source: str
    """default, preset, user, project, or the name of an environment variable."""


def effective(project: Path) -> dict[str, Setting]:
    loaded = config.load(project)
    names = {config.project_file(project): "project", config.user_file(): "user"}
    sources = {key: names.get(layer, layer) for layer, values in config.layers(project) for key in values}
    return {
        key: Setting(
            key=key,
            value=loaded.value(key),
            source=sources.get(key, "preset" if key in UNATTENDED else "default"),
        )
        for key in SETTINGS
    }


def show(caller: Caller, as_json: Json = False) -> Iterator[Block]:
    """Show each setting and where its value came from, or change one.

    Example: breaker config set budget.sessionUsd 25
    """
    settings = effective(caller.project).values()
    if as_json:
        yield from (Verbatim(json.dumps(asdict(setting))) for setting in settings)
        return
    lines = [Line(f"{'Value':{_VALUE_COLUMNS}}  From", Tone.QUIET, "Key")]
    for each in settings:
        tone = Tone.PLAIN if each.source in _UNSET else Tone.GOOD
        lines.append(Line(f"{written(each.value):{_VALUE_COLUMNS}}  {each.source}", tone, each.key))
    yield Fields(lines)
    yield Verbatim(
        f"\nproject: {config.project_file(caller.project)}\nuser: {config.user_file()}", Tone.QUIET
    )


def written(value: Any) -> str:
    """As `config set` takes it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def set_value(caller: Caller, key: Key, text: Annotated[str, _VALUE], user: User = False) -> Iterator[Block]:
    """Check a value and save it. Running sessions use it from their next call.

    Example: breaker config set thresholds.repeatCount 6 --user
    """
    _require_key(key)
    value = config.flatten({key: config.parse_value(text)}, "Cannot set that")[key]
    path = config_edit.set_keys(None if user else caller.project, {key: value})
    yield Line(f"Set {key} to {written(value)} in {path}.")
    yield from (Line(caveat, Tone.WARNING) for caveat in _caveats(caller.project, key, value))


def _caveats(project: Path, key: str, value: Any) -> list[str]:
    """Why a new value may not have the effect that was meant."""
    try:
        settings = effective(project)
    except BreakerError as error:
        return [f"breaker is still off until this is mended: {error}"]
    if settings[key].value != value:
        return [f"It has no effect here: {_override(settings[key])}."]
    if key != "preset":
        return []
    of_preset = resolve({key: value})
    return [
        f"It does not decide {setting.key}: {_override(setting)}."
        for setting in settings.values()
        if setting.key in UNATTENDED and setting.value != of_preset.value(setting.key)
    ]


def get_value(caller: Caller, key: Key) -> Iterator[Block]:
    """Print one effective value.

    Example: breaker config get mode
    """
    _require_key(key)
    yield Verbatim(written(effective(caller.project)[key].value))


def unset_value(caller: Caller, key: Key, user: User = False) -> Iterator[Block]:
    """Remove a key, so that your own config, the preset or the default decides it again.

    Example: breaker config unset budget.sessionUsd
    """
    path = config.user_file() if user else config.project_file(caller.project)
    if config_edit.unset_key(None if user else caller.project, key):
        yield Line(f"Removed {key} from {path}.")
        return
    _require_key(key)
    setting = effective(caller.project)[key]
    yield Line(
        f"{path} does not set {key}" + ("." if setting.source in _UNSET else f"; {_override(setting)}.")
    )


def _require_key(key: str) -> None:
    if key in SECTIONS:  # setting it whole would drop its other keys
        inner = ", ".join(each for each in SETTINGS if each.startswith(f"{key}."))
        raise BreakerError(f"{key} is a section. Name one of its keys: {inner}.")
    if key not in SETTINGS:
        config.flatten({key: None}, "There is no such setting")  # this names the nearest


def _override(setting: Setting) -> str:
    where = f"the {setting.source}'s config" if setting.source in ("user", "project") else setting.source
    return f"{where} sets {setting.key} to {written(setting.value)}"


COMMAND = Command(show, Panel.STEER, {"set": set_value, "get": get_value, "unset": unset_value})
