"""The project and the settings of each folder that a session ran in."""

from dataclasses import replace
from pathlib import Path

from breaker.errors import BreakerError
from breaker.model.config import Config
from breaker.store import config
from breaker.store.paths import find_project, is_users, state_folder


class Projects:
    """`current` is where the command runs. Its settings also hold for folders with no state."""

    def __init__(self, current: Path) -> None:
        self.current = current
        self._config = config.load(current)
        self._projects: dict[str, Path | None] = {}
        self._configs = {None: self._config, current: self._config}

    def of(self, folder: str) -> Path | None:
        """The folder's project; None unless breaker has state there."""
        if folder not in self._projects:
            project = find_project(folder) if Path(folder).is_absolute() and "\0" not in folder else None
            has_state = project and (state := state_folder(project)).is_dir() and not is_users(state)
            self._projects[folder] = project if has_state else None
        return self._projects[folder]

    def config(self, folder: str) -> Config:
        if (project := self.of(folder)) and project not in self._configs:
            try:
                own = config.load(project)
            except BreakerError, OSError:
                own = replace(self._config, anchor_enabled=False)  # it may be the file that says so
            self._configs[project] = replace(
                own,
                prices=self._config.prices | own.prices,
                anchor_enabled=self._config.anchor_enabled and own.anchor_enabled,
            )
        return self._configs[project]
