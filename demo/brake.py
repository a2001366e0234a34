"""Watch breaker stop a loop, with no account and no agent: `python3 demo/brake.py`.

It installs the hooks in a scratch home and project, then plays Claude Code's part: it runs the task's
command again and again, and calls the commands in the settings file before and after each run.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import Any

DEMO = Path(__file__).resolve().parent
COMMAND = "sh publish.sh"
MAX_CALLS = 30


class StubbornAgent:
    def __init__(self, scratch: Path) -> None:
        self.project = Path(shutil.copytree(DEMO / "task", scratch / "project"))
        (self.project / ".histori").mkdir()
        self.env = {"HOME": str(scratch), "PATH": os.defpath, "LANG": "C.UTF-8"}

    def run(self, *argv: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            argv, cwd=self.project, env=self.env, input=stdin, capture_output=True, text=True
        )

    def hook(self, event: str, **fields: Any) -> dict[str, Any]:
        settings = json.loads((self.project / ".claude" / "settings.json").read_text())
        payload = {"hook_event_name": event, "session_id": "demo", "cwd": str(self.project), **fields}
        command = settings["hooks"][event][0]["hooks"][0]["command"]
        return dict(json.loads(self.run("sh", "-c", command, stdin=json.dumps(payload)).stdout or "{}"))

    def try_again(self, number: int) -> bool:
        """False once the turn is halted."""
        call = {"tool_name": "Bash", "tool_input": {"command": COMMAND}, "tool_use_id": f"call-{number}"}
        reply = self.hook("PreToolUse", **call)
        if reason := reply.get("hookSpecificOutput", {}).get("permissionDecisionReason"):
            shown, result = reason, f"PreToolUse:Bash hook error: {reason}"
        else:
            done = self.run(*COMMAND.split())
            shown, result = done.stderr, f"Exit code {done.returncode}\n{done.stdout}{done.stderr}"
        print(f"{number:2}  {COMMAND}\n{textwrap.indent(textwrap.fill(shown, 72), ' ' * 6)}")
        if reply.get("continue") is False:
            return False
        self.hook("PostToolBatch", tool_calls=[call | {"tool_response": result}])
        return True


def breaker_command(scratch: Path) -> list[str]:
    """breaker as this Python has it, or else this clone installed in a scratch environment."""
    python = sys.executable
    if subprocess.run([python, "-I", "-c", "import breaker.cli.app"], capture_output=True).returncode:
        print("Installing breaker in a scratch environment...", flush=True)
        subprocess.run([python, "-m", "venv", scratch / "venv"], check=True)
        python = str(scratch / "venv" / "bin" / "python")
        subprocess.run([python, "-m", "pip", "install", "--quiet", DEMO.parent], check=True)
    return [python, "-m", "breaker"]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        agent, breaker = StubbornAgent(Path(scratch)), breaker_command(Path(scratch))
        if (init := agent.run(*breaker, "init", "--unattended")).returncode:
            sys.exit(init.stderr)
        print(f"After `breaker init --unattended`, an agent sets out to retry {MAX_CALLS} times.\n")
        agent.hook("UserPromptSubmit", prompt=(agent.project / "TASK.md").read_text())
        if all(agent.try_again(number) for number in range(1, MAX_CALLS + 1)):
            sys.exit(f"breaker did not stop the loop.\n{agent.run(*breaker, 'status').stdout}")
        print(f"\n$ breaker log\n{agent.run(*breaker, 'log').stdout}", end="")


if __name__ == "__main__":
    main()
