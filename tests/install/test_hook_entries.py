import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from breaker.edit.drafts import Draft
from breaker.harnesses import NAMES, hook_entries, presence
from breaker.harnesses.hook_entries import TAG
from breaker.install import runtime
from breaker.store.splice import Document
from tests.support.settings import (
    FOREIGN,
    HOOKS,
    VALUES,
    edit,
    hooks_file,
    init,
    put,
    tree,
    uninstall,
    written,
)

IN_JSON = [name for name in NAMES if not presence.setup(name).PLUGIN]


@pytest.fixture(autouse=True)
def without_the_runtime(monkeypatch):
    monkeypatch.setattr(runtime, "install", lambda: None)


@pytest.mark.parametrize("harness", IN_JSON)
def test_a_new_file(machine, snapshot, harness):
    init(harness)
    assert hooks_file(machine, harness).read_text() == snapshot
    assert presence.installed(machine.project) == {harness: ["project"]}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data(), st.sampled_from(IN_JSON))
def test_uninstall_gives_back_the_bytes(data, harness):
    keys = {"hooks": HOOKS, "description": VALUES} | ({} if harness == "codex" else {"version": st.just(1)})
    content = dict(
        data.draw(st.permutations(list(data.draw(st.fixed_dictionaries({}, optional=keys)).items())))
    )
    draft = Draft("settings.json")
    draft.after = before = data.draw(written(content, comments=presence.setup(harness).COMMENTS))

    hook_entries.add(draft, harness)
    installed, hooks = draft.after, Document(draft.after, "f").get("hooks")
    for event, theirs in content.get("hooks", {}).items():
        assert hooks[event][: len(theirs)] == theirs
    for event in presence.setup(harness).entries(""):
        assert TAG in json.dumps(hooks[event][-1])
    hook_entries.add(draft, harness)
    assert draft.after == installed
    hook_entries.remove(draft, harness)
    assert draft.after == before


@pytest.mark.parametrize("harness", ["claude", "copilot"])
@pytest.mark.parametrize(
    "before",
    ["no folder", "no file", "", "\n", "\ufeff", "{}", "{ }\n", '{"hooks": {}}', '{"hooks": {"Stop": [\n]}}'],
)
def test_what_was_empty_or_missing_comes_back_so_even_in_a_clone(machine, monkeypatch, harness, before):
    path = hooks_file(machine, harness)
    if before != "no folder":
        put(path, before)
    if before == "no file":
        path.unlink()
    original = tree(machine.project)
    init(harness)
    clone = shutil.copytree(machine.project, machine.root / "clone", ignore=lambda *_: [".histori"])
    monkeypatch.chdir(clone)
    uninstall()
    assert tree(clone) == original


@pytest.mark.parametrize("user", [False, True])
def test_every_harness_at_once(machine, user):
    before = tree(machine.root)
    init("all", user=user, mcp=True)
    scope = "user" if user else "project"
    assert presence.installed(machine.project) == {name: [scope] for name in NAMES}
    assert not init("all", user=user, mcp=True).changes
    assert not uninstall(user=not user).changes
    uninstall(user=user)
    assert tree(machine.root) == before


@pytest.mark.parametrize(
    ("harness", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("copilot", "COPILOT_HOME", "hooks/breaker.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/breaker.js"),
        ("pi", "PI_CODING_AGENT_DIR", "extensions/breaker.js"),
    ],
)
def test_a_moved_settings_folder(machine, monkeypatch, harness, variable, file):
    monkeypatch.setenv(variable, str(machine.root / "moved" / "here"))
    init(harness, user=True)
    assert TAG in (machine.root / "moved" / "here" / file).read_text()
    uninstall(user=True)
    assert not (machine.root / "moved").exists()


def test_later_edits_survive_even_inside_our_group(machine):

    def change(content):
        content["model"] = "opus"
        content["hooks"]["PreToolUse"][0]["hooks"].append(FOREIGN)
        content["hooks"]["Stop"].append({"hooks": [FOREIGN]})

    init()
    edit(hooks_file(machine), change)
    assert not init().changes
    uninstall()
    hooks = {"PreToolUse": [{"matcher": "*", "hooks": [FOREIGN]}], "Stop": [{"hooks": [FOREIGN]}]}
    assert hooks_file(machine).read_text() == json.dumps({"hooks": hooks, "model": "opus"}, indent=2)


def test_the_version_key_stays_for_hooks_added_later(machine):
    init("cursor")
    edit(path := hooks_file(machine, "cursor"), lambda content: content["hooks"]["stop"].append(FOREIGN))
    uninstall()
    assert json.loads(path.read_text()) == {"version": 1, "hooks": {"stop": [FOREIGN]}}


def test_init_mends_our_entries_where_they_stand(machine):
    path = put(hooks_file(machine, "codex"), {"hooks": {"Stop": [{"hooks": [FOREIGN]}]}})
    init("codex")
    edit(path, lambda content: content["hooks"]["Stop"].append({"hooks": [FOREIGN]}))
    sound = json.loads(path.read_text())

    def damage(content):
        hooks = content["hooks"]
        hooks["Stop"][1]["hooks"][0]["command"] = "/gone/python hook.py"
        hooks["PreToolUse"] *= 2
        hooks["Retired"] = hooks.pop("SessionEnd")

    edit(path, damage)
    init("codex")
    assert json.loads(path.read_text()) == sound


def test_entries_are_known_without_their_tags(machine):
    def drop_tags(content):
        for groups in content["hooks"].values():
            del groups[0]["hooks"][0][TAG]

    path = put(hooks_file(machine), {"model": "opus"})
    init()
    edit(path, drop_tags)
    uninstall()
    assert json.loads(path.read_text()) == {"model": "opus"}


def test_a_hook_that_only_mentions_breaker_is_not_ours(machine):
    theirs = {"type": "command", "command": "breaker status # histori-breaker"}
    before = put(hooks_file(machine), {"hooks": {"Stop": [{"hooks": [theirs]}]}}).read_text()
    init()
    uninstall()
    assert hooks_file(machine).read_text() == before


@pytest.mark.posix("makes symbolic links")
def test_links_and_modes_survive(machine):
    target = put(machine.root / "dotfiles" / "claude.json", before := '\ufeff{\r\n\t"a": "\\u00e9\\/"\r\n}')
    target.chmod(0o640)
    (link := hooks_file(machine)).parent.mkdir()
    link.symlink_to(target)
    init()
    assert TAG in target.read_text()
    assert b"\n" not in target.read_bytes().replace(b"\r\n", b"")
    uninstall()
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
    assert tree(target.parent) == {"claude.json": before.encode()}


@pytest.mark.posix("makes symbolic links")
def test_a_dangling_link_dangles_again(machine):
    (link := hooks_file(machine)).parent.mkdir()
    link.symlink_to(machine.root / "absent.json")
    init()
    assert TAG in link.read_text()
    uninstall()
    assert link.is_symlink()
    assert not link.exists()
