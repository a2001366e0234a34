"""The plugins as a user gets them: a clone of this repository, with nothing built or installed."""

import json
import shutil

from tests.support.outside import REPO

SHIPPED = (".agents", ".claude-plugin", ".codex-plugin", "plugin", "src")


def clone(machine):
    folder = machine.root / "plugin's clöne"
    for name in SHIPPED:
        shutil.copytree(REPO / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("README.md", "LICENSE"):
        shutil.copy(REPO / name, folder)
    return folder


def hook_command(folder, harness="claude"):
    """The argv of the command that the plugin's hooks file holds, with the plugin's folder filled in."""
    hooks = json.loads((REPO / "plugin" / f"{harness}-hooks.json").read_text())["hooks"]
    roots = f"CLAUDE_PLUGIN_ROOT={folder}", f"PLUGIN_ROOT={folder}"
    return ["env", *roots, "/bin/sh", "-c", hooks["PreToolUse"][0]["hooks"][0]["command"]]


def offer_python(machine, python, name="python3"):
    """Put an interpreter first on the machine's PATH."""
    (folder := machine.root / "bin").mkdir(exist_ok=True)
    (folder / name).symlink_to(python)
    machine.env["PATH"] = f"{folder}:{machine.env['PATH']}"
