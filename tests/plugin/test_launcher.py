"""The plugins' hooks, through the very command that their hooks files hold."""

import json
import runpy
import shutil
import sys

import pytest

from breaker.plugin.commands import COMMANDS
from tests.support import plugin
from tests.support.claude import ClaudeSession
from tests.support.outside import REPO

FAILURE = "Exit code 2\nmake: *** No targets.  Stop."


@pytest.fixture
def folder(machine):
    """A clone, on a machine whose PATH has the launcher's tools and no Python."""
    (tools := machine.root / "tools").mkdir()
    for name in ("cat", "date", "env", "mkdir", "mv", "rm", "sh"):
        (tools / name).symlink_to(shutil.which(name))
    machine.env["PATH"] = str(tools)
    machine.configure(preset="unattended")
    return plugin.clone(machine)


@pytest.fixture
def session(machine, folder):
    return ClaudeSession(machine, command=plugin.hook_command(folder))


def offer_old_python(machine):
    """It fails the version check, as a real one does. Returns the file in which it logs its runs."""
    old = machine.root / "old-python"
    old.write_text(f"#!/bin/sh\necho ran >>'{old}.log'\nexit 1\n")
    old.chmod(0o755)
    plugin.offer_python(machine, old)
    return old.with_suffix(".log")


def data(machine):
    return machine.home / ".local/share/histori-breaker/plugin"


def denials(session):
    return [session.bash("make", FAILURE).denied for _ in range(4)]


def test_the_hooks_files_and_versions_are_those_of_the_package():
    for path, text in runpy.run_path(REPO / "scripts" / "update_plugins.py")["files"]().items():
        assert path.read_text() == text, "Run scripts/update_plugins.py"


def test_every_slash_command_has_its_file_and_none_reaches_a_shell():
    files = {path.stem: path.read_text() for path in (REPO / "plugin" / "commands").iterdir()}
    assert set(files) == set(COMMANDS)
    assert not [name for name, text in files.items() if "$" in text or "!" in text]


def test_it_finds_a_newer_python_once_and_brakes_a_loop(machine, folder, session):
    probes = offer_old_python(machine)
    (machine.root / "tools" / f"python3.{sys.version_info.minor}").symlink_to(sys.executable)
    before = sorted(folder.rglob("*"))
    assert denials(session) == [False, False, False, True]
    assert probes.read_text() == "ran\n"
    assert sorted(folder.rglob("*")) == before
    assert list(data(machine).glob("bytecode/**/hook.*.pyc"))
    assert data(machine).stat().st_mode & 0o777 == 0o700


def test_without_a_python_it_warns_once_a_day_and_starts_when_there_is_one(machine, session):
    probes = offer_old_python(machine)
    assert "Python 3.15 or later" in session.start().notice
    assert not session.prompt()
    searched = probes.read_text()
    assert not any(denials(session))
    assert probes.read_text() == searched
    (data(machine) / "warned").write_text("2020-01-01\n")
    assert "Python 3.15 or later" in session.prompt().notice
    plugin.offer_python(machine, sys.executable, "python3.19")
    assert not session.prompt()
    assert denials(session)[-1]


def test_a_change_to_a_local_clone_takes_effect_at_once(machine, folder, session):
    plugin.offer_python(machine, sys.executable)
    assert denials(session)[-1]
    messages = folder / "src/breaker/engine/messages.py"
    messages.write_text(messages.read_text().replace("denied this call", "turned this down"))
    assert "turned this down" in session.bash("make", FAILURE).reason


def test_a_python_that_is_gone_is_replaced(machine, session):
    plugin.offer_python(machine, sys.executable)
    session.start()
    (data(machine) / "python").write_text(f"{machine.root}/gone\n")
    assert denials(session)[-1]


def test_it_brakes_where_it_can_cache_nothing(machine, session):
    plugin.offer_python(machine, sys.executable)
    (machine.home / ".local").write_text("in the way")
    assert denials(session)[-1]


def test_nothing_of_the_project_is_run(machine, session):
    plugin.offer_python(machine, sys.executable)
    machine.env |= {"PATH": f".::{machine.env['PATH']}", "PYTHONPATH": "."}
    (machine.project / "python3").write_text("#!/bin/sh\n: >planted\n")
    (machine.project / "python3").chmod(0o755)
    (machine.project / "breaker.py").write_text("open('planted', 'w')")
    assert denials(session)[-1]
    assert not (machine.project / "planted").exists()


@pytest.mark.parametrize("lost", ["plugin/launch.sh", "plugin/start.py", "src/breaker/hook.py"])
def test_a_damaged_plugin_blocks_nothing(machine, folder, session, lost):
    plugin.offer_python(machine, sys.executable)
    session.start()
    (folder / lost).unlink()
    assert not any(denials(session))


class TestBesideHooksInSettings:
    @pytest.fixture(autouse=True)
    def _both(self, machine, folder):
        plugin.offer_python(machine, sys.executable)
        assert machine.breaker("init", "--harness", "claude", "--harness", "codex").returncode == 0

    def is_active(self, machine, folder, harness="claude", cwd=None):
        shutil.rmtree(machine.state / "sessions", ignore_errors=True)
        payload = ClaudeSession(machine).payload("SessionStart", source="startup")
        done = machine.run(*plugin.hook_command(folder, harness), stdin=json.dumps(payload), cwd=cwd)
        assert (done.returncode, done.stderr) == (0, "")
        return (machine.state / "sessions").exists()

    def test_it_stands_down_only_while_they_can_run(self, machine, folder):
        assert [self.is_active(machine, folder) for _ in range(2)] == [False, False]
        (subfolder := machine.project / "src").mkdir()
        assert self.is_active(machine, folder, cwd=subfolder)

        (machine.project / ".claude" / "settings.local.json").unlink()
        settings = machine.project / ".claude" / "settings.json"
        valid = settings.read_text()
        settings.write_text(valid + "}")
        assert self.is_active(machine, folder)
        settings.write_text(valid)
        assert not self.is_active(machine, folder)

        shutil.rmtree(next(data(machine).parent.glob("runtime-*")))
        assert self.is_active(machine, folder)

    def test_it_stays_on_while_codex_does_not_trust_them(self, machine, folder):
        assert self.is_active(machine, folder, "codex")


def test_the_person_is_told_a_slash_command_as_the_way_on(machine, session):
    plugin.offer_python(machine, sys.executable)
    replies = [session.bash("make", FAILURE) for _ in range(6)]
    assert replies[-1].halted and "`/breaker:allow`" in replies[-1].notice
