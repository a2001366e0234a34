"""What `breaker config` does and says."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from breaker.edit import config_edit
from breaker.errors import BreakerError
from breaker.model.config import SECTIONS, SETTINGS, UNATTENDED, resolve
from breaker.store import config
from breaker.views.layout import Line

_VALUE_COLUMNS = 12
_UNSET = "default", "preset"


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


def describe(project: Path) -> list[Line]:
    def row(key: str, value: str, source: str, tone: str = "") -> Line:
        return Line(label=key, text=f"{value:{_VALUE_COLUMNS}}  {source}", tone=tone)

    return [
        row("Key", "Value", "From", "quiet"),
        *(
            row(each.key, written(each.value), each.source, "" if each.source in _UNSET else "good")
            for each in effective(project).values()
        ),
    ]


def files(project: Path) -> str:
    return f"project: {config.project_file(project)}\nuser: {config.user_file()}"


def written(value: Any) -> str:
    """As `config set` takes it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def change(project: Path, key: str, text: str, *, user: bool) -> tuple[str, list[str]]:
    """What was done, and any reasons why it may not have the effect that was meant."""
    _require_key(key)
    value = config.flatten({key: config.parse_value(text)}, "Cannot set that")[key]
    path = config_edit.set_keys(None if user else project, {key: value})
    done = f"Set {key} to {written(value)} in {path}."
    try:
        settings = effective(project)
    except BreakerError as error:
        return done, [f"breaker is still off until this is mended: {error}"]
    if settings[key].value != value:
        return done, [f"It has no effect here: {_override(settings[key])}."]
    if key != "preset":
        return done, []
    of_preset = resolve({key: value})
    return done, [
        f"It does not decide {setting.key}: {_override(setting)}."
        for setting in settings.values()
        if setting.key in UNATTENDED and setting.value != of_preset.value(setting.key)
    ]


def value_of(project: Path, key: str) -> str:
    _require_key(key)
    return written(effective(project)[key].value)


def unset(project: Path, key: str, *, user: bool) -> str:
    path = config.user_file() if user else config.project_file(project)
    if config_edit.unset_key(None if user else project, key):
        return f"Removed {key} from {path}."
    _require_key(key)
    setting = effective(project)[key]
    return f"{path} does not set {key}" + ("." if setting.source in _UNSET else f"; {_override(setting)}.")


def _require_key(key: str) -> None:
    if key in SECTIONS:  # setting it whole would drop its other keys
        inner = ", ".join(each for each in SETTINGS if each.startswith(f"{key}."))
        raise BreakerError(f"{key} is a section. Name one of its keys: {inner}.")
    if key not in SETTINGS:
        config.flatten({key: None}, "There is no such setting")  # this names the nearest


def _override(setting: Setting) -> str:
    where = f"the {setting.source}'s config" if setting.source in ("user", "project") else setting.source
    return f"{where} sets {setting.key} to {written(setting.value)}"
