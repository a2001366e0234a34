"""Whether protection is really on: each finding is a fact, or a problem with its remedy."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from breaker import harnesses
from breaker.edit.drafts import Draft
from breaker.errors import BreakerError
from breaker.features import notify
from breaker.harnesses import hook_files, presence, protection
from breaker.harnesses.presence import setup
from breaker.harnesses.setup_protocol import Scope, Source, Version, hooks_root
from breaker.install import invocation, mcp_entries, plugins, runtime, self_test, versions
from breaker.install.plans import mentions_us
from breaker.model import wording
from breaker.model.incidents import Detector
from breaker.model.times import parse_time
from breaker.store import journal, limits, logs, pause
from breaker.store.paths import find_project

_RECENT_SECONDS = 24 * 3600
# Just after init, no agent can have run yet.
_FIRST_RUN_SECONDS = 3600


class Level(StrEnum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"


class Finding(NamedTuple):
    level: Level
    text: str


def examine(checkout: Path, names: list[str], now: float) -> dict[str, list[Finding]]:
    """Findings by subject, for agents started in `checkout`. With no `names`, for each that should be on."""
    project = find_project(checkout)
    names = names or [
        name
        for name in harnesses.NAMES
        if protection.is_expected(name, checkout) or plugins.is_enabled(name, project)
    ]
    if not names:
        remedy = invocation.as_typed("Run `breaker init`.")
        return {"Hooks": [Finding(Level.PROBLEM, f"None are installed for this project. {remedy}")]}
    subjects = {"Config": _config(project, now)}
    if installs := [(name, scope) for name in names for scope in presence.scopes(name, checkout)]:
        subjects["Runtime"] = _runtime(protection.init_command(*installs[0]))
    found = versions.ask(names)
    subjects |= {setup(name).TITLE: _harness(name, found.get(name), checkout, now) for name in names}
    return {subject: _listed(findings) for subject, findings in subjects.items()}


def try_notice(checkout: Path) -> list[Finding]:
    def send() -> Iterator[Finding]:
        yield Finding(Level.OK, notify.test(limits.load(find_project(checkout)).config))

    return _listed(send())


def obstacles(name: str, project: Path, scope: Path | None) -> list[str]:
    """What keeps the harness from running the project's hooks, or with a `scope` of None the user's."""
    wanted = Scope.PROJECT if scope else Scope.USER
    return protection.settings_faults(name, project, wanted)


def _config(project: Path, now: float) -> Iterator[Finding]:
    in_force = limits.load(project)
    settings = in_force.config
    yield Finding(Level.OK, f"In force: {settings.mode} mode, {settings.preset} preset.")
    yield from (Finding(Level.PROBLEM, note) for note in in_force.notes)
    if off := [name for name in Detector if not settings.enabled(name)]:
        yield Finding(Level.NOTE, f"Switched off: {', '.join(off)}.")
    if pause.covers(project, pause.EVERY_SESSION, now):
        yield Finding(Level.PROBLEM, "breaker is paused in this project. Run `breaker resume`.")


def _runtime(init: str) -> Iterator[Finding]:
    if fault := protection.runtime_fault():
        yield Finding(Level.PROBLEM, f"{fault}: run `{init}`.")
    elif version := runtime.newer_version():
        yield Finding(Level.NOTE, invocation.outdated(version))
    elif not runtime.is_current():
        yield Finding(
            Level.PROBLEM, f"The hook's code is damaged, or from another version of breaker: run `{init}`."
        )
    else:
        yield Finding(Level.OK, f"Current, on {runtime.interpreter()}.")


def _harness(name: str, version: Version | None, checkout: Path, now: float) -> Iterator[Finding]:
    project, sources = find_project(checkout), presence.sources(name, checkout)
    if why := versions.too_old(name, version, checkout):
        yield Finding(Level.PROBLEM, why)
        return
    if version:
        yield Finding(Level.OK, f"Version {version} is on the PATH.")
    elif program := versions.find(name):
        yield Finding(Level.NOTE, f"Its version is not known: `{program} --version` gave none.")
    if not sources and plugins.is_enabled(name, project):
        faults = plugins.why_off(name, checkout)
        yield from (Finding(Level.PROBLEM, fault) for fault in faults)
        if not faults:
            yield Finding(Level.NOTE, "On through the plugin, whose hooks doctor does not try out.")
        yield from _activity(name, project, Finding(Level.NOTE, "It never ran in this project."), now)
        return
    if not sources:
        yield from (Finding(Level.PROBLEM, fault) for fault in protection.settings_faults(name, checkout))
        return
    for source in sources:
        yield from _guarded(_entries(name, version, checkout, source))
    yield from _lost(name, hooks_root(checkout))
    if not protection.runtime_fault():
        if failure := self_test.failure(name):
            remedy = f"Run `{protection.init_command(name, sources[0].scope)}`."
            yield Finding(Level.PROBLEM, f"The command does not work: {failure}. {remedy}")
        else:
            yield Finding(Level.OK, "The command ran, and denied a made-up loop.")
    yield from _activity(name, project, _never_ran(name, hooks_root(checkout), sources[0], now), now)


def _entries(name: str, version: Version | None, checkout: Path, source: Source) -> Iterator[Finding]:
    remedy = protection.remedy(name, source.scope)
    unknown = versions.unknown_events(name, version)
    current = hook_files.is_current(Draft(source.file), name, unknown) or runtime.newer_version()
    if faults := protection.obstacles(name, checkout, source):
        yield from (Finding(Level.PROBLEM, fault) for fault in faults)
    elif current:
        yield Finding(Level.OK, f"All entries are in {source.file}.")
    else:
        # A worktree's own copy changes only by a commit.
        if source.scope == Scope.PROJECT and source.file not in setup(name).own_files(hooks_root(checkout)):
            remedy += " Then commit the main checkout's file, and merge it here."
        yield Finding(Level.PROBLEM, f"Entries in {source.file} are altered or out of date. {remedy}")
    servers = setup(name).mcp_file(checkout if source.scope == Scope.PROJECT else None)
    if (
        servers
        and mentions_us(servers)
        and mcp_entries.is_registered(Draft(servers))
        and not mcp_entries.launcher_works()
    ):
        remedy = protection.remedy(name, source.scope, " --mcp")
        yield Finding(Level.PROBLEM, f"The MCP server's environment is gone. {remedy}")


def _lost(name: str, project: Path) -> Iterator[Finding]:
    """Other files still have the hooks. The private one alone covers all that the shared one did."""
    private = setup(name).private_file(project)
    for scope, file in protection.lost(name, project):
        covered = scope == Scope.PROJECT and private and presence.has_hooks(name, private)
        text = f"breaker's hooks were removed from {file}. {protection.remedy(name, scope)}"
        yield Finding(Level.NOTE if covered else Level.PROBLEM, text)


def _activity(name: str, project: Path, never_ran: Finding, now: float) -> Iterator[Finding]:
    latest = next((path for path in journal.paths(project) if Path(path).name.startswith(f"{name}.")), None)
    if latest:
        yield Finding(
            Level.OK, f"A hook last ran here {wording.duration(now - Path(latest).stat().st_mtime)} ago."
        )
    error = next((error for error in logs.errors(project) if error.get("harness") == name), {})
    if now - (at := parse_time(error.get("time"))) < _RECENT_SECONDS:
        failed = f"A hook failed {wording.duration(now - at)} ago: {str(error.get('error')).rstrip('.')}."
        if latest and any(first.at > at for first in islice(journal.read(latest), 1)):
            yield Finding(Level.NOTE, f"{failed} A later session ran without it.")
        else:
            yield Finding(Level.PROBLEM, f"{failed} Mend the cause; this clears after the next session.")
    elif not latest:
        yield never_ran


def _never_ran(name: str, project: Path, source: Source, now: float) -> Finding:
    fresh = now - source.file.stat().st_mtime < _FIRST_RUN_SECONDS
    text = "Installed, but never ran in this project."
    if source.scope == Scope.SYSTEM:
        return Finding(Level.NOTE, text)
    advice = " ".join(setup(name).advice(project if source.scope == Scope.PROJECT else None))
    return Finding(Level.NOTE if fresh else Level.PROBLEM, f"{text} {advice}")


def _listed(findings: Iterator[Finding]) -> list[Finding]:
    return [Finding(level, invocation.as_typed(text)) for level, text in dict.fromkeys(_guarded(findings))]


def _guarded(findings: Iterator[Finding]) -> Iterator[Finding]:
    """A file that cannot be read is one more problem, not the end of the examination."""
    try:
        yield from findings
    except BreakerError as error:
        yield Finding(Level.PROBLEM, str(error))
    except OSError as error:
        yield Finding(Level.PROBLEM, f"{error}. Check that path's permissions.")
