"""What would leave a run unprotected, as far as that is known before it starts."""

import os
from pathlib import Path

from breaker.errors import BreakerError
from breaker.harnesses import NAMES, presence
from breaker.install.plugins import is_enabled
from breaker.model.incidents import Detector
from breaker.store import config as config_store
from breaker.store import pause


def check(project: Path, command: list[str], max_usd: float | None, now: float) -> list[str]:
    """Returns warnings. What is certain to defeat the run's brake is refused."""
    config = config_store.load(project)
    if max_usd is not None and not config.enabled(Detector.BUDGET):
        raise BreakerError("--max-usd needs the budget detector: run `breaker config set enabled.D5 true`.")
    warnings = []
    if pause.covers(project, pause.EVERY_SESSION, now):
        warnings.append("THIS RUN IS NOT PROTECTED while breaker is paused. `breaker resume` ends the pause.")
    if not _has_hooks(project, os.path.basename(command[0])):
        warnings.append("THIS RUN IS NOT PROTECTED: no hooks are installed. `breaker init` installs them.")
    return warnings


def _has_hooks(project: Path, program: str) -> bool:
    """Behind a script or a wrapper there can be any harness."""
    installed = presence.installed(project) if presence.has_runtime() else {}
    return any(
        name in installed or is_enabled(name, project) for name in ([program] if program in NAMES else NAMES)
    )
