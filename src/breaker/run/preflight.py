"""Before an agent starts: give it breaker's hooks for this run, or refuse what would leave it unguarded."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from breaker.edit.drafts import exclusive
from breaker.errors import BreakerError
from breaker.harnesses import presence, protection
from breaker.harnesses.setup_protocol import Scope
from breaker.install import plugins, runtime
from breaker.model.incidents import Detector
from breaker.run.launches import recognise
from breaker.run.outcome import Limits, Unprotected
from breaker.store import limits as stored_limits
from breaker.store import pause


def check(project: Path, limits: Limits, now: float) -> list[str]:
    """Refuses what would defeat the brake for any command. Returns notes for the person."""
    in_force = stored_limits.load(project)
    if limits.max_usd is not None and not in_force.config.enabled(Detector.BUDGET):
        raise BreakerError("--max-usd needs the budget detector: run `breaker config set enabled.D5 true`.")
    if pause.covers(project, pause.EVERY_SESSION, now):
        raise Unprotected("breaker is paused in this project. `breaker resume` ends the pause.")
    return in_force.notes


def protected(command: list[str], run_folder: Path, capped: bool, tell: Callable[[str], None]) -> list[str]:
    """The command, with the options that give it the hooks if it is a harness. It changes no settings."""
    _install_runtime()
    launch = recognise(command)
    if not launch or not launch.starts_session:
        return command
    if obstacle := launch.obstacle(os.environ, capped):
        raise Unprotected(obstacle)
    name, here = launch.harness, Path.cwd()
    options = launch.adapter.hook_options(
        launch.words,
        presence.setup(name).entries(runtime.command(name)),
        Path(tempfile.mkdtemp(dir=run_folder)),
        installed=name in presence.installed(here),
        plugin=plugins.is_enabled(name, here),
    )
    if faults := _settings_faults(name, here, brings_hooks=options is not None):
        raise Unprotected(" ".join(faults))
    if option := launch.adapter.hides_spending(launch.words):
        tell(f"With {option}, spending cannot be counted: loops are braked, but no budget holds.")
    program = command[: len(command) - len(launch.arguments)]
    return [*program, *(options or []), *launch.arguments]


def _install_runtime() -> None:
    try:
        if not runtime.is_current():
            with exclusive():  # parallel runs in a fresh home would write the same files at once
                runtime.install()
    except BreakerError as error:
        raise Unprotected(str(error)) from None
    except OSError as error:
        raise Unprotected(
            f"The hook's code cannot be installed: {error}. Set HOME to a writable folder."
        ) from None


def _settings_faults(harness: str, here: Path, *, brings_hooks: bool) -> list[str]:
    """What in the harness's settings would keep the hooks from running."""
    if not brings_hooks:
        return protection.settings_faults(harness, here)
    # Hooks from the command line have a user's rights. An administrator's copy of ours runs regardless.
    scope = Scope.SYSTEM if Scope.SYSTEM in presence.scopes(harness, here) else Scope.USER
    return presence.setup(harness).switched_off(here, scope)
