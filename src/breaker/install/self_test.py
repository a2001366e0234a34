"""Proof that the hooks work: started as the harness starts them, in scratch state, they must deny a loop."""

import json
import subprocess
import tempfile
from pathlib import Path

from breaker import system
from breaker.harnesses import hook_entries
from breaker.harnesses.command import START
from breaker.harnesses.presence import setup
from breaker.harnesses.setup_protocol import Json
from breaker.install import runtime
from breaker.model.wording import quote
from breaker.store import logs
from breaker.system import programs

_CALLS = 12
"""More than a loop needs: with no model to wait for, hooks in the background fall behind."""
_PATIENCE_SECONDS = 30


def failure(harness: str, shell: str = "") -> str:
    """Why the commands did not deny the loop; empty if they did. `shell` is in place of the harness's own."""
    adapter = setup(harness)
    shell = shell or programs.hook_shell(adapter.SHELL, adapter.WINDOWS_SHELL)
    # A hook may still be at work in the background when the folder goes.
    with tempfile.TemporaryDirectory(prefix="breaker-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        (scratch / ".histori").mkdir()
        (scratch / ".histori" / "config.json").write_text('{"preset": "unattended"}')
        try:
            for payload in adapter.self_test(scratch, _CALLS):
                done = _run(*start(harness, shell, payload, scratch), scratch)
                if done.returncode:  # which a harness takes for a denial
                    return _last_line(done.stderr) or f"it exited with {done.returncode}"
                if adapter.denies(json.loads(done.stdout or "{}")):
                    return ""
            return _why_silent(harness, scratch)
        except subprocess.TimeoutExpired:
            return f"it gave no answer in {_PATIENCE_SECONDS} seconds"
        except ValueError:
            return "its answer was not JSON"
        except FileNotFoundError:
            return f"its shell, {shell}, was not found"


def start(harness: str, shell: str, payload: Json, scratch: Path) -> tuple[list[str], str]:
    """The arguments and the input with which the harness would start its hook. No `shell` is none."""
    adapter, text, event = setup(harness), json.dumps(payload), payload["hook_event_name"]
    if not shell:
        return _bare(harness), text
    if Path(shell).stem.lower() in ("pwsh", "powershell"):
        (file := scratch / "payload.json").write_text(text)
        script = adapter.in_powershell(hook_entries.commands(harness, powershell=True)[event], file)
        return [shell, *programs.POWERSHELL_OPTIONS, script], text
    script = hook_entries.commands(harness)[event]
    if adapter.HERE_DOCUMENT:
        return [shell, "-c", f"{script} <<'END_OF_PAYLOAD'\n{text}\nEND_OF_PAYLOAD"], ""
    return [shell, "-c", script], text


def _bare(harness: str) -> list[str]:
    return [runtime.interpreter(), "-I", "-S", str(Path.home() / START), harness]


def _why_silent(harness: str, scratch: Path) -> str:
    if errors := logs.errors(scratch):
        return str(errors[0].get("error"))
    # The command hides what goes wrong before the hook starts; the bare launcher does not.
    sourced = ["sh", "-c", '. "$1"', "sh", str(runtime.launcher()), harness]
    said = _last_line(_run(_bare(harness) if system.WINDOWS else sourced, "{}", scratch).stderr)
    return said or f"it let {_CALLS} equal failing calls through"


def _last_line(text: str) -> str:
    return quote(text.strip().rpartition("\n")[2], 300)


def _run(command: list[str], stdin: str, scratch: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=scratch,
        env=programs.bare_environment() | {"BREAKER_HOME": str(scratch / "user")},
        input=stdin,
        capture_output=True,
        errors="replace",
        timeout=_PATIENCE_SECONDS,
    )
