"""A scratch home and project in which to run breaker as a user would."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from breaker.store import limits
from breaker.system import WINDOWS
from tests.support.outside import windows_variables, without_harnesses


class Machine:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.home = self.root / "home"
        self.project = self.root / "project"
        self.state = self.project / ".histori"
        self.home.mkdir()
        self.project.mkdir()
        self.env = {
            "HOME": str(self.home),
            "PATH": without_harnesses(os.defpath),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "COLUMNS": "80",
        }
        if WINDOWS:
            self.env |= {"USERPROFILE": str(self.home), **windows_variables()}

    def run(self, *argv, cwd=None, env=None, stdin=None, timeout=120):
        return subprocess.run(
            [str(part) for part in argv],
            cwd=cwd or self.project,
            env=self.env | (env or {}),
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )

    def breaker(self, *args, **options):
        return self.run(sys.executable, "-m", "breaker", *args, **options)

    def configure(self, **config):
        """As the person: the file is written, and accepted."""
        self.write_config(**config)
        with mock.patch.dict(os.environ, self.env, clear=True):
            limits.accept(self.project)

    def configure_user(self, **config):
        (self.home / ".histori").mkdir(exist_ok=True)
        (self.home / ".histori" / "config.json").write_text(json.dumps(config))
        with mock.patch.dict(os.environ, self.env, clear=True):
            limits.accept(None)

    def git(self, *args, cwd=None):
        if WINDOWS and not shutil.which("git"):
            pytest.skip("needs git")
        done = self.run("git", "-c", "user.name=dev", "-c", "user.email=dev@example.org", *args, cwd=cwd)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def write_config(self, **config):
        self.state.mkdir(exist_ok=True)
        (self.state / "config.json").write_text(json.dumps(config))

    def incidents(self):
        log = self.state / "incidents.jsonl"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    def stored_text(self):
        """All that breaker has written as state, for looking for what must not be there."""
        files = [*self.state.rglob("*"), *(self.home / ".histori").rglob("*")]
        return "\n".join(path.read_text(errors="replace") for path in files if path.is_file())
