"""A scripted Claude Code session: the payloads that the real one sends, through the real hook."""

import itertools
import json
import sys
import time

from breaker import hook
from breaker.model.times import format_time
from breaker.store import journal, limits
from breaker.store.paths import find_project

HOOK = [sys.executable, "-c", "from breaker.hook import main; main('claude')"]
_ids = itertools.count(1)


class Reply(dict):
    """A hook's output; empty for silence."""

    @property
    def denied(self):
        return self.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"

    @property
    def halted(self):
        return self.get("continue") is False

    @property
    def reason(self):
        return self.get("hookSpecificOutput", {}).get("permissionDecisionReason") or self.get(
            "stopReason", ""
        )

    @property
    def context(self):
        return self.get("hookSpecificOutput", {}).get("additionalContext", "")

    @property
    def notice(self):
        return self.get("systemMessage", "")


class ClaudeSession:
    """Hooks run in this process, unless `command` gives the argv of one to start."""

    def __init__(
        self, machine, session="session-1", agent="", command=None, model="claude-opus-5-6", clock=None
    ):
        self.machine, self.session, self.agent = machine, session, agent
        self.command, self.model, self.clock = command, model, clock or (lambda: time.time())
        self.transcript = machine.root / f"{session}.jsonl"

    def subagent(self, name):
        return ClaudeSession(self.machine, self.session, name, self.command, self.model, self.clock)

    def payload(self, event, **fields):
        return {
            "session_id": self.session,
            "transcript_path": str(self.transcript),
            "cwd": str(self.machine.project),
            "hook_event_name": event,
            **({"agent_id": self.agent, "agent_type": "general-purpose"} if self.agent else {}),
            **fields,
        }

    def send(self, event, **fields):
        payload = self.payload(event, **fields)
        if not self.command:
            return Reply(hook.respond("claude", json.loads(json.dumps(payload)), self.clock()) or {})
        done = self.machine.run(*self.command, stdin=json.dumps(payload))
        assert (done.returncode, done.stderr) == (0, "")
        return Reply(json.loads(done.stdout or "{}"))

    def state(self):
        """What breaker has made of the session so far."""
        project = find_project(self.machine.project)
        return journal.peek(journal.path_of(project, "claude", self.session), limits.load(project).config)

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def prompt(self, text="Make the failing tests in this project pass."):
        return self.send("UserPromptSubmit", prompt=text)

    def stop(self):
        return self.send("SubagentStop" if self.agent else "Stop")

    def entry(self, tool, **arguments):
        return {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"toolu_{next(_ids)}"}

    def before(self, entry):
        return self.send("PreToolUse", model=self.model, **entry)

    def after(self, *entries_and_results):
        calls = [entry | {"tool_response": result} for entry, result in entries_and_results]
        return self.send("PostToolBatch", model=self.model, tool_calls=calls)

    def call(self, tool, result, **arguments):
        """One call from start to finish. Returns the first hook's reply, or failing that the second's."""
        entry = self.entry(tool, **arguments)
        # A call that Claude Code rejects itself fires no PreToolUse.
        before = Reply() if str(result).startswith("<tool_use_error>") else self.before(entry)
        if before.halted:
            return before
        if before.denied:
            result = f"PreToolUse:{tool} hook error: {before.reason}"
        after = self.after((entry, result))
        return before or after

    def bash(self, command, result=""):
        return self.call("Bash", result, command=command)

    def spend(self, message=None, content=(), **usage):
        """Write one model message to this agent's transcript."""
        path = self.transcript
        if self.agent:
            path = path.with_suffix("") / "subagents" / f"agent-{self.agent}.jsonl"
            path.parent.mkdir(parents=True, exist_ok=True)
        body = {"id": message or f"msg_{next(_ids)}", "model": self.model, "content": content, "usage": usage}
        with path.open("a") as file:
            print(
                json.dumps({"type": "assistant", "timestamp": format_time(self.clock()), "message": body}),
                file=file,
            )
