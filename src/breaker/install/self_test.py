"""Proof that an installed command works: it is run on a made-up loop, in scratch state, and must deny it."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from breaker.harnesses.presence import setup
from breaker.install import runtime
from breaker.model.wording import quote
from breaker.store import files, logs
from breaker.store.config import project_file

_CALLS = 6
_PATIENCE_SECONDS = 30


def failure(harness: str) -> str:
    """Why the command did not deny the loop; empty if it did."""
    adapter = setup(harness)
    with tempfile.TemporaryDirectory(prefix="breaker-") as folder:
        scratch = Path(folder)
        files.prepare(scratch)
        Path(project_file(scratch)).write_text('{"preset": "unattended"}')
        try:
            for payload in adapter.self_test(folder, _CALLS):
                reply = _shell(runtime.command(harness), scratch, json.dumps(payload)).stdout
                if adapter.denies(json.loads(reply or "{}")):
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
    said = _shell('. "$1"', scratch, "{}", str(runtime.launcher()), harness).stderr.strip()
    return quote(said.splitlines()[-1], 300) if said else f"it let {_CALLS} equal failing calls through"


def _shell(script: str, scratch: Path, stdin: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    """With none of this shell's variables, which a harness need not have."""
    return subprocess.run(
        ["sh", "-c", script, "sh", *arguments],
        cwd=scratch,
        env={"HOME": str(Path.home()), "PATH": os.defpath, "BREAKER_HOME": os.path.join(scratch, "user")},
        input=stdin,
        capture_output=True,
        errors="replace",
        timeout=_PATIENCE_SECONDS,
    )
