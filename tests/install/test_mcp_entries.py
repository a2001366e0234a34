import importlib.util
import json
import tomllib

import pytest

from breaker.errors import BreakerError
from breaker.install import runtime
from tests.support.settings import hooks_file, init, put, uninstall


@pytest.fixture(autouse=True)
def without_the_runtime(monkeypatch):
    monkeypatch.setattr(runtime, "install", lambda: None)


@pytest.mark.parametrize(
    "before",
    [
        "",
        'model = "x" # no line break',
        '\ufeff# mine\r\nmodel = "x"\r\n\r\n',
        '[mcp_servers.docs]\ncommand = "docs" # why\n\n[features]\nhooks = true\n# last\n',
        "[mcp_servers]\n",
        'mcp_servers.docs.command = "docs"\n',
        'mcp_servers = {docs = {command = "docs"}}\n',
    ],
)
def test_codex_config_comes_back_as_it_was(machine, before):
    path = put(machine.project / ".codex" / "config.toml", before)
    init("codex", mcp=True)
    assert tomllib.loads(path.read_text("utf-8-sig"))["mcp_servers"]["breaker"]["command"] == "sh"
    assert not init("codex", mcp=True).changes
    uninstall()
    assert path.read_bytes() == before.encode()


def test_what_is_added_below_our_table_stays(machine):
    path = put(machine.project / ".codex" / "config.toml", "a = 1 # no line break")
    init("codex", mcp=True)
    put(
        path,
        path.read_text() + '[mcp_servers.breaker.tools.status]\nx = 1\n# trusted\n[projects."/p"]\nb = 2\n',
    )
    uninstall()
    assert "# trusted\n" in path.read_text()
    assert tomllib.loads(path.read_text()) == {"a": 1, "projects": {"/p": {"b": 2}}}


def test_hooks_and_server_share_geminis_file(machine):
    before = '{\n  // mine\n  "mcpServers": {}\n}\n'
    path = put(hooks_file(machine, "gemini"), before)
    init("gemini")
    init("gemini", mcp=True)
    assert "mcp.sh" in path.read_text()
    uninstall()
    assert path.read_text() == before


def test_a_file_that_two_harnesses_read_keeps_the_server_until_the_last_goes(machine):
    init("claude", "copilot", mcp=True)
    uninstall("copilot")
    assert (machine.project / ".mcp.json").exists()
    uninstall("claude")
    assert not (machine.project / ".mcp.json").exists()


def test_copilots_own_servers_are_not_hidden_by_a_new_file(machine):
    theirs = put(machine.project / ".github" / "mcp.json", "{}")
    init("copilot", mcp=True)
    assert not (machine.project / ".mcp.json").exists()
    put(machine.project / ".mcp.json", "{}")
    uninstall()
    assert theirs.read_text() == "{}"


def test_the_registered_command_starts_the_server_and_nothing_of_the_project(machine):
    init(mcp=True)
    put(machine.project / "breaker" / "__init__.py", "raise SystemExit('from the project')")
    server = json.loads((machine.project / ".mcp.json").read_text())["mcpServers"]["breaker"]
    client = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}
    done = machine.run(server["command"], *server["args"], stdin=json.dumps(request) + "\n")
    assert json.loads(done.stdout)["result"]["serverInfo"]["name"] == "breaker"


def test_without_the_extra_it_says_how_to_get_it(machine, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(BreakerError, match=r"-m pip install '.*\[mcp\]"):
        init(mcp=True)
    assert not list(machine.project.iterdir())
