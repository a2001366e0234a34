import json
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from breaker.edit import drafts
from breaker.errors import BreakerError
from breaker.harnesses import NAMES, presence
from breaker.install import runtime
from tests.support.settings import hooks_file, init, put, tree, uninstall

# Dies just before its Nth rename outside the runtime's source.
KILLED_INIT = """
import os, signal, sys
from breaker.install import plans
left = [int(sys.argv[1])]
def watch(event, args):
    if event == "os.rename" and "/runtime-" not in str(args[1]):
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
place = plans.Place.here(user=False)
plans.init(place, ["claude", "codex"], unattended=True, strict=False, mcp=False, dry_run=False)
"""


def test_inits_at_once_lose_and_double_nothing(machine):
    runs = [["--unattended"], ["--strict"], ["--harness", "codex"], ["--harness", "gemini", "--mcp"]]
    with ThreadPoolExecutor(len(runs)) as pool:
        done = list(pool.map(lambda arguments: machine.breaker("init", *arguments), runs))
    assert [(run.returncode, run.stderr) for run in done] == [(0, "")] * len(runs)
    assert json.loads((machine.state / "config.json").read_text()) == {"preset": "unattended", "strict": True}
    assert {len(groups) for groups in json.loads(hooks_file(machine).read_text())["hooks"].values()} == {1}
    uninstall()
    assert tree(machine.project) == {}


@pytest.mark.parametrize("moment", range(1, 10))
def test_a_kill_leaves_whole_files_and_the_next_init_finishes(machine, moment):
    put(hooks_file(machine), {"model": "opus"})
    put(hooks_file(machine, "codex"), "{}")
    before = tree(machine.project)
    assert machine.run(sys.executable, "-c", KILLED_INIT, moment).returncode == -signal.SIGKILL
    assert json.loads(hooks_file(machine).read_text())["model"] == "opus"
    assert runtime.is_current() or not presence.installed(machine.project)
    init("claude", "codex", unattended=True)
    assert runtime.is_current()
    uninstall()
    assert tree(machine.project) == before


def test_a_full_disk_loses_nothing(machine):
    runtime.install()
    put(hooks_file(machine), {"model": "opus"})
    before = tree(machine.project)
    done = machine.run("sh", "-c", 'ulimit -f 2; exec "$0" -m breaker init', sys.executable)
    assert done.returncode == 1
    assert "disk space" in done.stderr
    assert tree(machine.project) == before


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (".claude/settings.json", '{\n  // mine\n  "a": 1}', "line 2, column 3: Claude Code ignores"),
        (".claude/settings.json", '{"hooks": null}', "column 11: hooks must be an object"),
        (".claude/settings.json", '{"hooks": {"Stop": {}}}', "hooks.Stop must be a list"),
        (".claude/settings.json/x", "", "not an ordinary file"),
        (".claude", "", "not a writable folder"),
        (".codex/hooks.json", '{"$schema": "x"}', "top-level key"),
        (".codex/hooks.json", '{"hooks": {"Stop": [{"hooks": [{"timeout": 0.5}]}]}}', "whole number"),
        (".codex/hooks.json", '{"hooks": {"Stop": [1, {"hooks": [1, {"type": "http"}]}]}}', "http"),
        (".codex/config.toml", "[open\n", "not valid TOML.*line 1"),
        (".gemini/settings.json", '{"a": 1,}', "line 1, column 8: a trailing comma"),
        (".cursor/hooks.json", "<<<<<<< HEAD", "line 1, column 1"),
        (".mcp.json", '{"mcpServers": {"breaker": {"command": "x"}}}', "another MCP server"),
        (".histori/config.json", '{"mdoe": "brake"}', "nearest valid one is mode"),
        ("../home/.histori/config.json", "{", "not valid JSON"),
    ],
)
def test_one_bad_file_and_none_is_written(machine, file, content, message):
    put(machine.project / file, content)
    before = tree(machine.root, leave_out=())
    with pytest.raises(BreakerError, match=message):
        init("all", unattended=True, mcp=True)
    assert tree(machine.root, leave_out=()) == before


def test_a_file_in_another_encoding_or_too_large_is_refused(machine):
    put(hooks_file(machine), "").write_text("{}", encoding="utf-16")
    with pytest.raises(BreakerError, match="not UTF-8"):
        init()
    with hooks_file(machine).open("wb") as file:
        file.truncate(drafts.MAX_BYTES + 1)
    with pytest.raises(BreakerError, match="over the limit"):
        init()


def test_uninstall_refuses_a_broken_file_only_if_we_are_in_it(machine):
    init(*NAMES[:2])
    put(hooks_file(machine, "gemini"), "{broken")
    sound = hooks_file(machine).read_text()
    put(hooks_file(machine), sound + "}")
    with pytest.raises(BreakerError, match=r"settings\.json, line"):
        uninstall()
    hooks_file(machine).write_text(sound, encoding="utf-16")
    with pytest.raises(BreakerError, match="not UTF-8"):
        uninstall()
    assert hooks_file(machine, "codex").exists()
    put(hooks_file(machine), sound)
    uninstall()
    assert tree(machine.project) == {".gemini": None, ".gemini/settings.json": b"{broken"}


@pytest.mark.parametrize("link", [".histori", ".histori/config.json"])
def test_a_cloned_link_in_the_state_folder_leads_no_write_outside(machine, link):
    outside = put(machine.root / "outside" / "config.json", "{}")
    (machine.project / link).parent.mkdir(exist_ok=True)
    (machine.project / link).symlink_to(outside if link.endswith("json") else outside.parent)
    with pytest.raises(BreakerError, match="symbolic link"):
        init(unattended=True)
    assert tree(outside.parent) == {"config.json": b"{}"}


def test_a_file_that_another_program_changes_meanwhile_is_not_overwritten(machine):
    draft = drafts.Draft(str(put(hooks_file(machine), "{}")))
    draft.after = '{"ours": 1}'
    put(hooks_file(machine), '{"theirs": 1}')
    with pytest.raises(BreakerError, match="Another program"):
        draft.save()
    assert "theirs" in hooks_file(machine).read_text()
