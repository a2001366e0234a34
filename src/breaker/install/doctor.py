"""Whether protection is really on: each finding is a fact, or a problem with its remedy."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from breaker import harnesses
from breaker.edit.drafts import Draft
from breaker.errors import BreakerError
from breaker.harnesses.presence import setup
from breaker.install import hook_entries, invocation, mcp_entries, runtime, self_test
from breaker.install.plans import mentions_us
from breaker.model import wording
from breaker.model.incidents import Detector
from breaker.model.times import parse_time
from breaker.store import config, journal, logs, pause

_RECENT_SECONDS = 24 * 3600
# Just after init, no agent can have run yet.
_FIRST_RUN_SECONDS = 3600


class Finding(NamedTuple):
    level: Literal["ok", "note", "problem"]
    text: str


def examine(project: Path, names: list[str], plugins: list[str], now: float) -> dict[str, list[Finding]]:
    """Findings by subject. With no `names`, for every harness that has our hooks or is in `plugins`."""
    names = names or [name for name in harnesses.NAMES if _scopes(name, project) or name in plugins]
    if not names:
        return {"Hooks": [Finding("problem", f"None are installed for this project. {_run('init')}")]}
    subjects = {"Config": _config(project, now)}
    if installs := [(name, scope) for name in names for scope in _scopes(name, project)]:
        subjects["Runtime"] = _runtime(_init(*installs[0]))
    subjects |= {setup(name).TITLE: _harness(name, project, name in plugins, now) for name in names}
    return {subject: list(_guarded(findings)) for subject, findings in subjects.items()}


def obstacles(name: str, project: Path, scope: Path | None) -> list[str]:
    """What in the harness's own settings keeps it from running our installed hooks."""
    file = setup(name).hooks_file(scope)
    try:
        with Draft(file).json() as document:
            ours = [(found.event, found.group, found.position or 0) for found in hook_entries.find(document)]
        if document.text.startswith("\ufeff") and not setup(name).BOM:
            return [f"{setup(name).TITLE} cannot read {file}, which has a byte-order mark. Save it without."]
        return setup(name).obstacles(project, file, ours)
    except BreakerError as error:
        return [str(error)]


def _config(project: Path, now: float) -> Iterator[Finding]:
    settings = config.load(project)
    yield Finding("ok", f"Valid: {settings.mode} mode, {settings.preset} preset.")
    if off := [name for name in Detector if not settings.enabled(name)]:
        yield Finding("note", f"Switched off: {', '.join(off)}.")
    if pause.covers(project, pause.EVERY_SESSION, now):
        yield Finding("problem", f"breaker is paused in this project. {_run('resume')}")


def _runtime(remedy: str) -> Iterator[Finding]:
    if not (recorded := runtime.recorded()):
        yield Finding(
            "problem", f"The hook's code is missing from this machine, so hooks do nothing. {remedy}"
        )
    elif not os.access(recorded[0], os.X_OK):
        yield Finding("problem", f"Its interpreter, {recorded[0]}, is gone, so hooks do nothing. {remedy}")
    elif not runtime.is_current():
        yield Finding("problem", f"The hook's code is damaged, or from another version of breaker. {remedy}")
    else:
        yield Finding("ok", f"Current, on {recorded[0]}.")


def _harness(name: str, project: Path, has_plugin: bool, now: float) -> Iterator[Finding]:
    scopes = _scopes(name, project)
    if has_plugin and not scopes:
        yield Finding("note", "On through the plugin, whose hooks doctor does not try out.")
        yield from _activity(name, project, Finding("note", "It never ran in this project."), now)
        return
    if not scopes:
        yield Finding("problem", f"No hooks are installed. {_init(name, project)}")
        return
    for scope in scopes:
        yield from _guarded(_entries(name, project, scope))
    if runtime.recorded():
        failure = self_test.failure(name)
        problem = Finding("problem", f"The command does not work: {failure}. {_init(name, scopes[0])}")
        yield problem if failure else Finding("ok", "The command ran, and denied a made-up loop.")
    yield from _activity(name, project, _never_ran(name, scopes[0], now), now)


def _entries(name: str, project: Path, scope: Path | None) -> Iterator[Finding]:
    draft = Draft(setup(name).hooks_file(scope))
    hook_entries.add(draft, name)
    if draft.changed:
        yield Finding("problem", f"Entries in {draft.path} are missing or altered. {_init(name, scope)}")
    else:
        yield Finding("ok", f"All entries are in {draft.path}.")
        yield from (Finding("problem", obstacle) for obstacle in obstacles(name, project, scope))
    servers = setup(name).mcp_file(scope)
    if (
        mentions_us(servers)
        and mcp_entries.is_registered(Draft(servers))
        and not mcp_entries.launcher_works()
    ):
        yield Finding("problem", f"The MCP server's environment is gone. {_init(name, scope, ' --mcp')}")


def _activity(name: str, project: Path, never_ran: Finding, now: float) -> Iterator[Finding]:
    paths = [path for path in journal.paths(project) if os.path.basename(path).startswith(f"{name}.")]
    if paths:
        yield Finding("ok", f"A hook last ran here {wording.duration(now - os.path.getmtime(paths[0]))} ago.")
    error = next((error for error in logs.errors(project) if error.get("harness") == name), {})
    if now - (at := parse_time(error.get("time"))) < _RECENT_SECONDS:
        failed = f"A hook failed {wording.duration(now - at)} ago: {str(error.get('error')).rstrip('.')}."
        if paths and any(first.at > at for first in islice(journal.read(paths[0]), 1)):
            yield Finding("note", f"{failed} A later session ran without it.")
        else:
            yield Finding("problem", f"{failed} Mend the cause; this clears after the next session.")
    elif not paths:
        yield never_ran


def _never_ran(name: str, scope: Path | None, now: float) -> Finding:
    fresh = now - os.path.getmtime(setup(name).hooks_file(scope)) < _FIRST_RUN_SECONDS
    advice = " ".join(setup(name).advice(scope))
    return Finding("note" if fresh else "problem", f"Installed, but never ran in this project. {advice}")


def _scopes(name: str, project: Path) -> list[Path | None]:
    by_file = {setup(name).hooks_file(scope): scope for scope in (project, None)}
    return [scope for file, scope in by_file.items() if mentions_us(file)]


def _guarded(findings: Iterator[Finding]) -> Iterator[Finding]:
    """A file that cannot be read is one more problem, not the end of the examination."""
    try:
        yield from findings
    except BreakerError as error:
        yield Finding("problem", str(error))
    except OSError as error:
        yield Finding("problem", f"{error}. Check that path's permissions.")


def _init(name: str, scope: Path | None, options: str = "") -> str:
    return _run(f"init --harness {name}{'' if scope else ' --user'}{options}")


def _run(command: str) -> str:
    return f"Run `{invocation.prefix()} {command}`."
