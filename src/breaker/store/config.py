"""Reading the config: the environment over the project's file, over the user's, over the preset."""

import json
import os
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from breaker.errors import BreakerError
from breaker.model.config import SECTIONS, SETTINGS, Config, Values, resolve
from breaker.store.paths import state_folder, user_folder
from breaker.store.splice import Document

MAX_BYTES = 1 << 20
VARIABLES = {
    "BREAKER_MODE": "fatigue.mode",
    "BREAKER_MIN_TOKENS": "fatigue.minTokens",
    "BREAKER_KNEE_TOKENS": "fatigue.kneeTokens",
    "BREAKER_CONTEXT_WINDOW": "fatigue.contextWindow",
    # These two are set by `breaker run`.
    "BREAKER_RUN_MODE": "mode",
    "BREAKER_RUN_USD": "budget.sessionUsd",
}


class ConfigError(BreakerError):
    pass


def project_file(project: Path) -> str:
    return os.path.join(state_folder(project), "config.json")


def user_file() -> str:
    return os.path.join(user_folder(), "config.json")


def load(project: Path, overrides: Values | None = None) -> Config:
    """The effective config. `overrides` outrank every layer."""
    return resolve(
        {key: value for _, values in layers(project) for key, value in values.items()} | (overrides or {})
    )


def layers(project: Path) -> list[tuple[str, dict[str, Any]]]:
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
    except (ValueError, RecursionError) as error:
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
        elif key not in SETTINGS:
            raise ConfigError(
                f"{source}: unknown key {key[:80]!r}. The nearest valid one is {_nearest(key)}."
            )
        else:
            expected, is_valid, _ = SETTINGS[key].rule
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


def _why_invalid(text: str, path: str, error: Exception) -> str:
    """The splicer knows a comment or a trailing comma, where `json` says only what it expected."""

    try:
        Document(text, path).forbid_comments("a config file cannot have comments")
    except BreakerError as fault:
        return str(fault)
    return f"{path} is not valid JSON: {error}. Correct or delete it."


def _nearest(unknown: str) -> str:

    def likeness(key: str) -> float:
        spellings = key, key.rpartition(".")[2]
        return max(SequenceMatcher(None, unknown[:80].lower(), each.lower()).ratio() for each in spellings)

    return max([*SETTINGS, *sorted(SECTIONS)], key=likeness)
