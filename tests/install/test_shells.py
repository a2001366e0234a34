"""One committed file serves a mixed team: each command, started as its harness does, under each shell."""

import json
import shutil

import pytest

from breaker.harnesses import presence
from breaker.harnesses.command import START
from breaker.install import runtime, self_test
from breaker.system import programs
from tests.support.outside import OUTER_ENV, REPO
from tests.support.settings import put

pytestmark = pytest.mark.posix("starts POSIX shells, and the PowerShell that is built for Unix")

HARNESSES = ["claude", "codex", "gemini", "copilot", "cursor"]
ECHO = "import json, sys; print(json.dumps([sys.argv[1], json.loads(sys.stdin.buffer.read())]))"


def installed(name):
    return shutil.which(name, path=OUTER_ENV.get("PATH")) or pytest.skip(f"needs {name}")


@pytest.fixture(params=["sh", "bash", "zsh", "pwsh"])
def shell(request, machine):
    machine.env["POWERSHELL_TELEMETRY_OPTOUT"] = "1"
    return installed(request.param)


def send(machine, harness, shell, event="before", **fields):
    """What the hook prints. Any other status than 0 would be a denial."""
    payload = {"hook_event_name": getattr(presence.setup(harness).ESSENTIAL, event), **fields}
    command, stdin = self_test.start(harness, shell, payload, machine.root)
    done = machine.run(*command, stdin=stdin)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "null")


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_loop_is_denied(harness, shell):
    runtime.install()
    assert self_test.failure(harness, shell) == ""


@pytest.mark.parametrize("harness", HARNESSES)
def test_without_the_runtime_nothing_is_denied_and_a_teammate_is_told_once(machine, harness, shell):
    assert send(machine, harness, shell) is None
    if harness != "cursor":  # which shows nothing from a session's start
        first, second = (send(machine, harness, shell, "start") for _ in range(2))
        assert "off on this machine" in first["systemMessage"]
        assert second is None


@pytest.mark.parametrize("start", ["claude", "cursor"])
def test_claude_codes_entry_gets_its_payload_whole_also_from_cursor(machine, monkeypatch, shell, start):
    machine.env["HOME"] = str(home := machine.home.rename(machine.root / "h ö'me $x [y]"))
    monkeypatch.setenv("HOME", str(home))
    runtime.install()
    (runtime.folder() / "__main__.py").write_text(ECHO)
    (home / START).write_text(ECHO)
    adapter, other = presence.setup("claude"), presence.setup(start)
    monkeypatch.setattr(adapter, "HERE_DOCUMENT", other.HERE_DOCUMENT)
    monkeypatch.setattr(adapter, "in_powershell", other.in_powershell)
    text = "naïve 中文 $HOME `x` 'a' \"b\" \\ #>"
    harness, payload = send(machine, "claude", shell, text=text)
    assert (harness, payload["text"]) == ("claude", text)


def test_in_powershell_a_lost_python_is_told_of_at_each_start(machine):
    runtime.install()
    put(machine.home / presence.PYTHON_FILE, "/gone/python\n")
    assert send(machine, "claude", installed("pwsh")) is None
    for _ in range(2):
        assert "run: breaker init" in send(machine, "claude", installed("pwsh"), "start")["systemMessage"]


@pytest.mark.parametrize("harness", ["claude", "codex"])
def test_in_powershell_a_plugin_denies_nothing_and_says_that_it_is_off(machine, harness):
    def printed(event):
        hooks = json.loads((REPO / "plugin" / f"{harness}-hooks.json").read_text())["hooks"]
        handler = hooks[event][0]["hooks"][0]
        script = handler.get("commandWindows", handler["command"])
        done = machine.run(installed("pwsh"), *programs.POWERSHELL_OPTIONS, script)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    assert printed("PreToolUse") == ""
    assert "cannot run in PowerShell" in json.loads(printed("SessionStart"))["systemMessage"]
