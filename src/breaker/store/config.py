"""Reading the config: the environment over the project's file, over the user's, over the preset."""

from __future__ import annotations

import os

from breaker.core.config import Config, from_preset
from breaker.errors import BreakerError
from breaker.lean import json
from breaker.store.config_keys import KEYS, SECTIONS, VARIABLES
from breaker.store.folders import state_folder, user_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 1 << 20


class ConfigError(BreakerError):
    pass


def project_file(project: str) -> str:
    return os.path.join(state_folder(project), "config.json")


def user_file() -> str:
    return os.path.join(user_folder(), "config.json")


def load(project: str, **overrides: Any) -> Config:
    """The effective config. `overrides` are `Config` fields, and outrank every layer."""
    fields = {KEYS[key][0]: value for _, values in layers(project) for key, value in values.items()}
    return from_preset(**fields | overrides)


def layers(project: str) -> list[tuple[str, dict[str, Any]]]:
    """Each source with the dotted keys that it sets, weakest first."""
    found = [(path, flatten(read(path), path)) for path in (user_file(), project_file(project))]
    for variable, key in VARIABLES.items():
        if text := os.environ.get(variable):
            found.append((variable, flatten({key: parse_value(text)}, variable)))
    return found


def read(path: str) -> dict[str, Any]:
    """A config file as it is written; empty if there is none."""
    if not os.path.isfile(path):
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
    except ValueError as error:
        raise ConfigError(_why_invalid(text, path, error)) from None
    if not isinstance(document, dict):
        raise ConfigError(f'{path} must hold a JSON object, such as {{"preset": "unattended"}}.')
    return document


def flatten(document: dict[str, Any], source: str, prefix: str = "") -> dict[str, Any]:
    """The document's values by dotted key, each one checked."""
    values: dict[str, Any] = {}
    for name, value in document.items():
        key = prefix + name
        if key in SECTIONS:
            if not isinstance(value, dict):
                raise ConfigError(f"{source}: {key} must be an object.")
            values |= flatten(value, source, f"{key}.")
        elif key not in KEYS:
            raise ConfigError(
                f"{source}: unknown key {key[:80]!r}. The nearest valid one is {_nearest(key)}."
            )
        else:
            expected, is_valid = KEYS[key][1]
            # JSON has one kind of number: 3e6 is a whole one.
            values[key] = int(value) if isinstance(value, float) and value.is_integer() else value
            if not is_valid(values[key]):
                raise ConfigError(f"{source}: {key} must be {expected}.")
    return values


def parse_value(text: str) -> Any:
    """A value as typed in a shell: JSON, or else a bare word."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def _why_invalid(text: str, path: str, error: ValueError) -> str:
    """The splicer knows a comment or a trailing comma, where `json` says only what it expected."""
    from breaker.store.splice import Document

    try:
        Document(text, path).forbid_comments("a config file cannot have comments")
    except BreakerError as fault:
        return str(fault)
    return f"{path} is not valid JSON: {error}. Correct or delete it."


def _nearest(unknown: str) -> str:
    from difflib import SequenceMatcher

    def likeness(key: str) -> float:
        spellings = key, key.rpartition(".")[2]
        return max(SequenceMatcher(None, unknown[:80].lower(), each.lower()).ratio() for each in spellings)

    return max([*KEYS, *sorted(SECTIONS)], key=likeness)
