"""The config as it is written: the environment over the project's file, over the user's, over the preset.

Audits go by this. Hooks go by `limits`, which knows what a person has accepted.
"""

import json
import os
from pathlib import Path
from typing import Any
lazy from difflib import SequenceMatcher

from breaker.errors import BreakerError
from breaker.model.config import SECTIONS, SETTINGS, USER_ONLY, Config, Values, resolve
from breaker.store import user_store
from breaker.store.paths import state_folder, user_folder
lazy from breaker.store.splice import Document

MAX_BYTES = 1 << 20
KEPT = "limits"
"""The kind under which the user's store has what is in force of a file."""
VARIABLES = {
    "BREAKER_MODE": "fatigue.mode",
    "BREAKER_MIN_TOKENS": "fatigue.minTokens",
    "BREAKER_KNEE_TOKENS": "fatigue.kneeTokens",
    "BREAKER_CONTEXT_WINDOW": "fatigue.contextWindow",
}


class ConfigError(BreakerError):
    pass


def project_file(project: Path) -> Path:
    return state_folder(project) / "config.json"


def user_file() -> Path:
    return user_folder() / "config.json"


def load(project: Path, overrides: Values | None = None) -> Config:
    """The effective config. `overrides` outrank every layer."""
    return resolve(
        {key: value for _, values in layers(project) for key, value in values.items()} | (overrides or {})
    )


def file_of(project: Path | None) -> Path:
    return project_file(project) if project else user_file()


def layers(project: Path) -> list[tuple[str, Values]]:
    """Each source with the dotted keys that it sets, weakest first. The first fault raises ConfigError."""
    faults: list[str] = []
    found = []
    for scope in (None, project):
        values = written(scope, faults)
        found.append((str(file_of(scope)), last_in_force(scope) if values is None else values))
    found += from_environment(faults)
    if faults:
        raise ConfigError(faults[0])
    return found


def written(project: Path | None, faults: list[str]) -> Values | None:
    """The valid keys of a project's file, or with None the user's. None if it is gone or cannot be read."""
    path = file_of(project)
    try:
        if not path.is_file():
            return None
        values = _valid(read(path), str(path), faults)
    except (ConfigError, OSError) as error:
        faults.append(str(error))
        return None
    for key in USER_ONLY:
        if project and os.path.realpath(path) != os.path.realpath(user_file()) and values.pop(key, None):
            faults.append(f"{path}: {key} can be set only in your own config, {user_file()}.")
    return values


def last_in_force(project: Path | None) -> Values:
    """What stands in for a file that is gone."""
    kept = user_store.get(KEPT, project)
    return kept["accepted"] | kept["tightened"] if kept else {}


def from_environment(faults: list[str]) -> list[tuple[str, Values]]:
    found = ((name, key, os.environ.get(name)) for name, key in VARIABLES.items())
    return [(name, _valid({key: parse_value(text)}, name, faults)) for name, key, text in found if text]


def read(path: Path) -> dict[str, Any]:
    """A config file as it is written; empty if there is none."""
    if not path.is_file():
        return {}
    with open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ConfigError(f"{path} is over the limit of {MAX_BYTES:,} bytes. Shorten or delete it.")
    try:
        text = data.decode().removeprefix("\ufeff")
        document = json.loads(text) if text.strip() else {}
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ConfigError(_why_invalid(text, path, error)) from None
    if not isinstance(document, dict):
        raise ConfigError(f'{path} must hold a JSON object, such as {{"preset": "unattended"}}.')
    return document


def flatten(document: Values, source: str) -> Values:
    """The document's values by dotted key. The first that is not valid raises ConfigError."""
    faults: list[str] = []
    values = _valid(document, source, faults)
    if faults:
        raise ConfigError(faults[0])
    return values


def _valid(document: Values, source: str, faults: list[str], prefix: str = "") -> Values:
    values: Values = {}
    for name, value in document.items():
        key = prefix + name
        if isinstance(value, float) and value.is_integer():
            value = int(value)  # JSON has one kind of number: 3e6 is a whole one
        if key in SECTIONS and isinstance(value, dict):
            values |= _valid(value, source, faults, f"{key}.")
        elif key in SECTIONS:
            faults.append(f"{source}: {key} must be an object.")
        elif key not in SETTINGS:
            faults.append(f"{source}: unknown key {key[:80]!r}. The nearest valid one is {_nearest(key)}.")
        elif not SETTINGS[key].rule.accepts(value):
            faults.append(f"{source}: {key} must be {SETTINGS[key].rule.expected}.")
        else:
            values[key] = value
    return values


def parse_value(text: str) -> Any:
    """A value as typed in a shell: JSON, or else a bare word."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def _why_invalid(text: str, path: Path, error: Exception) -> str:
    """The splicer knows a comment or a trailing comma, where `json` says only what it expected."""
    try:
        Document(text, str(path)).forbid_comments("a config file cannot have comments")
    except BreakerError as fault:
        return str(fault)
    return f"{path} is not valid JSON: {error}. Correct or delete it."


def _nearest(unknown: str) -> str:

    def likeness(key: str) -> float:
        spellings = key, key.rpartition(".")[2]
        return max(SequenceMatcher(None, unknown[:80].lower(), each.lower()).ratio() for each in spellings)

    return max([*SETTINGS, *sorted(SECTIONS)], key=likeness)
