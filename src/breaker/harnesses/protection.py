"""Whether a harness that is started in a folder runs breaker's hooks from its settings, and if not, why.

`init`, `doctor`, `status`, the plugins and the guard on a running session all ask here.
"""

import os
from pathlib import Path

from breaker.edit import installs
from breaker.edit.drafts import Draft
from breaker.errors import BreakerError
from breaker.harnesses import NAMES, hook_entries, presence, script_file
from breaker.harnesses.setup_protocol import Scope, Slot, Source, hooks_root


def why_off(harness: str, folder: Path) -> list[str]:
    """Each cause with its remedy; empty if the hooks run."""
    faults = settings_faults(harness, folder)
    if fault := runtime_fault():
        scope = next(iter(presence.scopes(harness, folder)), Scope.PROJECT)
        return [f"{fault}: run `{init_command(harness, scope)}`.", *faults]
    return faults


def settings_faults(harness: str, folder: Path, scope: Scope | None = None) -> list[str]:
    """One file that works is enough. With a `scope`, only its files and an administrator's count."""
    wanted = (scope, Scope.SYSTEM) if scope else tuple(Scope)
    sources = [source for source in presence.sources(harness, folder) if source.scope in wanted]
    by_file = [obstacles(harness, folder, source) for source in sources]
    if not by_file:
        return [_why_absent(harness, folder)]
    return list(dict.fromkeys(fault for faults in by_file for fault in faults)) if all(by_file) else []


def runtime_fault() -> str:
    """Why the command in the settings can start no hook, as a clause; empty if it can."""
    runtime = presence.runtime()
    if not runtime or not runtime.code.is_dir():
        return "The hooks do nothing, as breaker is not set up on this machine"
    if (Path.home() / presence.NO_PYTHON_FILE).exists():
        return "The hooks do nothing, as they found no Python 3.15 or later that works"
    if not os.access(runtime.python, os.X_OK):
        return f"The hooks' Python, {runtime.python}, is gone, and they may find no other"
    return ""


def obstacles(harness: str, folder: Path, source: Source) -> list[str]:
    """What keeps the harness from running our hooks in one file."""
    adapter, file = presence.setup(harness), source.file
    try:
        if adapter.PLUGIN:
            if not script_file.is_intact(Draft(file)):
                return [f"{file} was altered. {remedy(harness, source.scope)}"]
            return adapter.switched_off(folder, source.scope) + adapter.obstacles(folder, source, [])
        with Draft(file).json() as document:
            hook_entries.validate(document, harness)
        if document.text.startswith("\ufeff") and not adapter.BOM:
            return [f"{adapter.TITLE} cannot read {file}, which has a byte-order mark. Save it without."]
        if not hook_entries.can_brake(document, harness):
            return [f"Entries in {file} are missing or altered. {remedy(harness, source.scope)}"]
        ours = [Slot(found.event, found.group, found.position or 0) for found in hook_entries.find(document)]
        return adapter.switched_off(folder, source.scope) + adapter.obstacles(folder, source, ours)
    except BreakerError as error:
        return [str(error)]
    except OSError as error:
        return [f"{error}. Check that path's permissions."]


def lost(harness: str, project: Path) -> list[Source]:
    """The files that lack our hooks, though init put them there and uninstall did not take them out."""
    recorded, adapter = installs.recorded(), presence.setup(harness)
    scopes = dict.fromkeys(adapter.own_files(project), Scope.PROJECT)
    scopes[adapter.hooks_file(None)] = Scope.USER
    return [
        Source(scope, file)
        for file, scope in scopes.items()
        if file.resolve() in recorded and not presence.has_hooks(harness, file)
    ]


def is_expected(harness: str, folder: Path) -> bool:
    """Whether the person has reason to think that the hooks run here."""
    project = hooks_root(folder)
    return bool(
        presence.sources(harness, folder) or presence.sources(harness, project) or lost(harness, project)
    )


def remedy(harness: str, scope: Scope, options: str = "") -> str:
    if scope == Scope.SYSTEM:
        return "Copy them anew from a file that `breaker init` wrote."
    return f"Run `{init_command(harness, scope)}{options}`."


def init_command(harness: str, scope: Scope) -> str:
    which = "" if harness == NAMES[0] else f" --harness {harness}"
    return f"breaker init{which}{' --user' if scope == Scope.USER else ''}"


def _why_absent(harness: str, folder: Path) -> str:
    project = hooks_root(folder)
    if gone := lost(harness, project):
        return f"breaker's hooks were removed from {gone[0].file}. {remedy(harness, gone[0].scope)}"
    if elsewhere := presence.sources(harness, project):
        return (
            f"Started in {folder}, {presence.setup(harness).TITLE} does not read {elsewhere[0].file}. "
            f"Commit that file, or run `{init_command(harness, Scope.USER)}`, which covers every folder."
        )
    return f"No hooks are installed. {remedy(harness, Scope.PROJECT)}"
