"""The settings in force, where each came from, and what is ignored or waits for a person."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from breaker.model.config import SETTINGS, UNATTENDED, Values, resolve
from breaker.store import config
from breaker.store.limits import Limits
from breaker.views.layout import Fields, Line, Tone

_VALUE_COLUMNS = 12


@dataclass
class Setting:
    key: str
    value: Any
    source: str
    """default, preset, user, project, an environment variable, or `kept` from a file's earlier state."""

    @property
    def is_set(self) -> bool:
        return self.source not in ("default", "preset")

    @property
    def origin(self) -> str:
        names = {"user": "the user's config", "project": "the project's config", "kept": "an earlier config"}
        names |= {"default": "the default", "preset": "the preset"}
        return f"{names.get(self.source, self.source)} sets {self.key} to {written(self.value)}"


def in_force(project: Path, limits: Limits) -> dict[str, Setting]:
    """Each key's source is the strongest that asks for the value in force."""
    unset = resolve({"preset": limits.config.preset})
    layers: list[tuple[str, Values]] = [
        ("preset", {key: unset.value(key) for key in UNATTENDED}),
        ("user", config.written(None, []) or {}),
        ("project", config.written(project, []) or {}),
        *config.from_environment([]),
    ]
    defaults, settings = resolve({}), {}
    for key in SETTINGS:
        value = limits.config.value(key)
        sources = [source for source, values in layers if key in values and values[key] == value]
        otherwise = "default" if value == defaults.value(key) and key not in UNATTENDED else "kept"
        settings[key] = Setting(key, value, sources[-1] if sources else otherwise)
    return settings


def listing(settings: dict[str, Setting]) -> Fields:
    lines = [Line(f"{'Value':{_VALUE_COLUMNS}}  From", Tone.QUIET, "Key")]
    for each in settings.values():
        text = f"{written(each.value):{_VALUE_COLUMNS}}  {each.source}"
        lines.append(Line(text, Tone.GOOD if each.is_set else Tone.PLAIN, each.key))
    return Fields(lines)


def notes(limits: Limits) -> list[Line]:
    """Each says how to loosen a limit, so all of it is for the person."""
    return [Line(remedy=note, tone=Tone.WARNING) for note in limits.notes]


def written(value: Any) -> str:
    """As `config set` takes it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
