"""The project and the settings of each folder that a session ran in."""

import os

from breaker.core.config import Config
from breaker.errors import BreakerError
from breaker.store import config
from breaker.store.folders import find_project, is_users, state_folder


class Projects:
    """`current` is where the command runs. Its settings also hold for folders with no state."""

    def __init__(self, current: str) -> None:
        self.current = current
        self._config = config.load(current)
        self._projects: dict[str, str] = {}
        self._configs = {"": self._config, current: self._config}

    def of(self, folder: str) -> str:
        """The folder's project; empty unless breaker has state there."""
        if folder not in self._projects:
            project = find_project(folder) if os.path.isabs(folder) and "\0" not in folder else ""
            state = state_folder(project)
            self._projects[folder] = (
                project if project and os.path.isdir(state) and not is_users(state) else ""
            )
        return self._projects[folder]

    def config(self, folder: str) -> Config:
        if (project := self.of(folder)) not in self._configs:
            try:
                own = config.load(project)
            except (BreakerError, OSError):
                own = self._config.but(anchor_enabled=False)  # it may be the file that says so
            self._configs[project] = own.but(
                prices=self._config.prices | own.prices,
                anchor_enabled=self._config.anchor_enabled and own.anchor_enabled,
            )
        return self._configs[project]
