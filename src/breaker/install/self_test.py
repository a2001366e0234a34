"""Proof that the hooks work: started as the harness starts them, in scratch state, they must deny a loop."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from breaker.harnesses import hook_entries
from breaker.harnesses.presence import setup
from breaker.install import runtime
from breaker.model.wording import quote
from breaker.store import logs

_CALLS = 12
"""More than a loop needs: with no model to wait for, hooks in the background fall behind."""
_PATIENCE_SECONDS = 30


def failure(harness: str) -> str:
    """Why the commands did not deny the loop; empty if they did."""
    adapter, commands = setup(harness), hook_entries.commands(harness)
    # A hook may still be at work in the background when the folder goes.
    with tempfile.TemporaryDirectory(prefix="breaker-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        (scratch / ".histori").mkdir()
        (scratch / ".histori" / "config.json").write_text('{"preset": "unattended"}')
        try:
            for payload in adapter.self_test(scratch, _CALLS):
                script, stdin = commands[payload["hook_event_name"]], json.dumps(payload)
                if adapter.HERE_DOCUMENT:
                    script, stdin = f"{script} <<'END_OF_PAYLOAD'\n{stdin}\nEND_OF_PAYLOAD", ""
                if adapter.denies(json.loads(_shell(adapter.SHELL, script, scratch, stdin).stdout or "{}")):
                    return ""
            return _why_silent(harness, scratch)
        except subprocess.TimeoutExpired:
            return f"it gave no answer in {_PATIENCE_SECONDS} seconds"
        except ValueError:
            return "its answer was not JSON"


def _why_silent(harness: str, scratch: Path) -> str:
    if errors := logs.errors(scratch):
        return str(errors[0].get("error"))
    # The command hides what goes wrong before the hook starts; the bare launcher does not.
    said = _shell("sh", '. "$1"', scratch, "{}", str(runtime.launcher()), harness).stderr.strip()
    return quote(said.splitlines()[-1], 300) if said else f"it let {_CALLS} equal failing calls through"


def _shell(
    shell: str, script: str, scratch: Path, stdin: str, *arguments: str
) -> subprocess.CompletedProcess[str]:
    """With none of this shell's variables, which a harness need not have."""
    return subprocess.run(
        [shutil.which(shell) or "sh", "-c", script, shell, *arguments],
        cwd=scratch,
        env={"HOME": str(Path.home()), "PATH": os.defpath, "BREAKER_HOME": str(scratch / "user")},
        input=stdin,
        capture_output=True,
        errors="replace",
        timeout=_PATIENCE_SECONDS,
    )
