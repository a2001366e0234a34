"""One session of the night demo's agent. Like a real one, it knows only what the hooks tell it."""

import json
import re
import subprocess
import sys
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

SESSION = str(uuid.uuid4())
TRANSCRIPT = Path.home() / f"{SESSION}.jsonl"
HANDOFF = "## Goal\nMend the shop.\n## Status\n`total` is mended.\n## Next steps\nMend `discounted`.\n"


def hook(event: str, **fields: Any) -> dict[str, Any]:
    command = json.loads(Path(".claude/settings.json").read_text())["hooks"][event][0]["hooks"][0]["command"]
    payload = {"hook_event_name": event, "session_id": SESSION, "transcript_path": str(TRANSCRIPT), **fields}
    stdin = json.dumps(payload | {"cwd": str(Path.cwd())})
    reply = json.loads(subprocess.check_output(["sh", "-c", command], input=stdin, text=True) or "{}")
    if reply.get("continue") is False:
        sys.exit()  # as `claude -p` does: with 0, and in silence
    return dict(reply.get("hookSpecificOutput", {}))


def bash(command: str) -> None:
    """One model request, and the call that it asks for."""
    id = uuid.uuid4().hex
    message = {"id": id, "model": "claude-opus-5-6", "content": [], "usage": {"output_tokens": 4000}}
    with TRANSCRIPT.open("a") as transcript:
        line = {"type": "assistant", "timestamp": datetime.now(UTC).isoformat(), "message": message}
        print(json.dumps(line), file=transcript)
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": id}
    if reason := hook("PreToolUse", **call).get("permissionDecisionReason"):
        result = f"PreToolUse:Bash hook error: {reason}"
    else:
        done = subprocess.run(command, shell=True, capture_output=True, text=True)
        result = f"Exit code {done.returncode}\n" * bool(done.returncode) + done.stdout + done.stderr
    hook("PostToolBatch", tool_calls=[call | {"tool_response": result}])


def mend(old: str, new: str) -> None:
    bash(f"sed 's|{old}|{new}|' shop.py > new.py && mv new.py shop.py")


def main() -> None:
    replies = [hook("SessionStart", source="startup"), hook("UserPromptSubmit", prompt=sys.argv[1])]
    told = "\n".join(reply.get("additionalContext", "") for reply in replies)
    if "Mend `discounted`" in told:
        print("  agent: The handoff says that `discounted` is left. I mend it.")
        mend("price - percent", "price - price * percent // 100")
    elif "tried and stopped" in told and "FAILED total" in told:
        print("  agent: I am told that retrying was stopped, and what fails. I mend `total`, and hand off.")
        mend(r"prices\[1:\]", "prices")
        path = re.findall(r"a Markdown file at (.*?\.md)", told)[0]
        bash(f"printf '%s' '{HANDOFF}' > '{path}'")
    else:
        print("  agent: It may be flaky. I run the check again, and again.")
        for _ in range(30):
            bash("python3 -B check.py")
    hook("Stop")


if __name__ == "__main__":
    main()
