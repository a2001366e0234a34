"""The settings in force. A change that tightens a limit holds at once; one that loosens waits for a person.

The files say what is wanted. The user's store says, for each file, what a person accepted and what has
tightened since. So a cloned config, the agent's edit or a `git stash` can never weaken the brake.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from breaker.errors import BreakerError
from breaker.model.config import SETTINGS, USER_ONLY, Config, Mode, Values, resolve
from breaker.model.wording import quote
from breaker.store import allowed, config, user_store

_FAULTS_TOLD = 5
_LIMITS = {key: setting.tighter for key, setting in SETTINGS.items() if setting.tighter}


@dataclass
class Limits:
    config: Config
    waiting: Values = field(default_factory=dict)
    """What the files ask for and no person has accepted."""
    notes: list[str] = field(default_factory=list)
    """For the person: what is ignored or waits, each with its remedy."""


@dataclass
class _Kept:
    accepted: Values = field(default_factory=dict)
    tightened: Values = field(default_factory=dict)


def load(project: Path) -> Limits:
    """No fault in a file or in the store raises: what is valid stays in force, and `notes` tell the rest."""
    limits, values = Limits(Config()), Values()
    for scope in _scopes(project):
        values = _add_file(values, scope, limits)
    for _, own in config.from_environment(limits.notes):
        values |= own
    limits.config = resolve(values)
    with suppress(BreakerError, OSError):  # the notes tell of that already
        limits.config.allowed = [each.key or each.text for each in allowed.load(project)]
    # `breaker run` sets these two.
    if os.environ.get("BREAKER_RUN_MODE") == Mode.BRAKE:
        limits.config.mode = Mode.BRAKE
    if cap := os.environ.get("BREAKER_RUN_USD"):
        limits.config.session_usd = limits.config.run_usd = float(cap)
    limits.notes = list(dict.fromkeys(limits.notes))
    return limits


def accept(project: Path | None, keys: Iterable[str] | None = None) -> list[str]:
    """A person's act: put these keys of a file in force as they stand, by default all. None is the user's.

    Returns the limits that this loosened, in words.
    """
    project = project and _scopes(project)[-1]
    base = _add_file({}, None, Limits(Config())) if project else {}
    before = resolve(_add_file(base, project, Limits(Config())))
    written, kept = config.written(project, []), _kept(project) or _Kept()
    if written is None:
        config.read(config.file_of(project))  # raises, unless the file is merely gone
    for key in SETTINGS if keys is None else keys:
        kept.tightened.pop(key, None)
        kept.accepted.pop(key, None)
        if written and key in written:
            kept.accepted[key] = written[key]
    user_store.put(config.KEPT, project, asdict(kept))
    return _words(_looser(before, resolve(_add_file(base, project, Limits(Config())))))


def would_loosen(project: Path | None, values: Values, without: str = "") -> list[str]:
    """The limits that would be looser if a file had these values, and lacked that key. None is the user's."""
    base = _add_file({}, None, Limits(Config())) if project else {}
    now = _add_file(base, project, Limits(Config()))
    changed = {key: value for key, value in now.items() if key != without} | values
    # Whoever sets the notice can silence it, or have any command run.
    return _words(_looser(resolve(now), resolve(base | changed))) + [
        key for key in USER_ONLY if key in (*values, without)
    ]


def _scopes(project: Path) -> list[Path | None]:
    """In the home folder, the project's file is the user's own."""
    same = os.path.realpath(config.project_file(project)) == os.path.realpath(config.user_file())
    return [None] if same else [None, project]


def _add_file(base: Values, scope: Path | None, limits: Limits) -> Values:
    """The values in force, once this file is laid over `base`."""
    faults: list[str] = []
    written, stored = config.written(scope, faults), None
    rest = (
        "Its last valid settings stay in force."
        if written is None
        else "That key is ignored; the others hold."
    )
    limits.notes += [f"{fault} {rest}" for fault in faults[:_FAULTS_TOLD]]
    try:
        stored = _kept(scope)
    except (BreakerError, OSError) as error:
        limits.notes.append(str(error))
    # No clone brings the user's own file, so the first sight of it is the person's word.
    kept = _Kept(**asdict(stored)) if stored else _Kept({} if scope else dict(written or {}))
    if written is not None:
        kept.accepted = _only_limits(kept.accepted) | {k: v for k, v in written.items() if k not in _LIMITS}
    values = _tighten(base | kept.accepted, kept.tightened)
    if written is not None:
        wanted = resolve(base | written)
        before, values = values, _tighten(values, {key: wanted.value(key) for key in _LIMITS})
        kept.tightened |= {key: value for key, value in values.items() if before.get(key, ...) != value}
        if waiting := _looser(resolve(values), wanted):
            limits.waiting |= waiting
            limits.notes.append(_waiting_note(scope, waiting))
    if kept != (stored or (_Kept() if scope else None)):
        try:
            user_store.put(config.KEPT, scope, asdict(kept))
        except (BreakerError, OSError) as error:
            limits.notes.append(str(error))
    return values


def _kept(scope: Path | None) -> _Kept | None:
    return _Kept(**stored) if (stored := user_store.get(config.KEPT, scope)) else None


def _only_limits(values: Values) -> Values:
    return {key: value for key, value in values.items() if key in _LIMITS}


def _tighten(values: Values, offers: Values) -> Values:
    """The preset comes first, so that what follows from it stays unset, and free to follow it."""
    current = resolve(values)
    for key, tighter in _LIMITS.items():
        if key in offers and (value := tighter(current.value(key), offers[key])) != current.value(key):
            values = values | {key: value}
            current = resolve(values)
    return values


def _looser(old: Config, new: Config) -> Values:
    pairs = {key: (old.value(key), new.value(key)) for key in _LIMITS}
    return {key: then for key, (now, then) in pairs.items() if _LIMITS[key](now, then) != then}


def _words(values: Values) -> list[str]:
    if "preset" in values:  # its thresholds go without saying
        values = {k: v for k, v in values.items() if k in ("preset", "mode") or v != Config().value(k)}
    return [f"{key} = {_shown(value)}" for key, value in values.items()]


def _shown(value: Any) -> str:
    return quote(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), 60)


def _waiting_note(scope: Path | None, waiting: Values) -> str:
    command = "breaker config accept" if scope else "breaker config accept --user"
    return (
        f"{config.file_of(scope)} asks for looser limits, which are not in force: "
        f"{', '.join(_words(waiting))}. If you want them, run `{command}`."
    )
