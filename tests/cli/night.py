"""A night of mixed sessions: three worktrees of one project, and a second project."""

import copy

from breaker import hook
from tests.support.claude import ClaudeSession
from tests.support.history import PastClaude, past_codex
from tests.support.looping import RED
from tests.support.screens import FIRST, SECOND, START

OVER_BUDGET = "c41d07be-2f6a-4d0c-b1e3-7a5f90c2d811"
ASKING = "e90b55a3-8c17-4b6e-a2d4-1f3c6b7e9a02"
UNWATCHED = "5b8e2f70-91ac-4e35-8d07-c6a4f1b3e259"
CODEX = "019ca8b1-2a40-7c11-9e52-3d7b6f0a1c44", "019ca8b1-9f03-7b72-8a10-5e2c4d9b7f36"
HOUR = 3600


def at(machine, folder):
    """The same machine, with its sessions in another folder."""
    other = copy.copy(machine)
    other.project, other.state = folder, folder / ".histori"
    return other


class Night:
    def __init__(self, cli):
        self.cli, machine = cli, cli.machine
        self.main, self.api = machine, at(machine, machine.home / "billing api")
        self.api.project.mkdir()
        for each in self.main, self.api:
            each.git("init", "-q", "-b", "main")
            each.git("commit", "-q", "--allow-empty", "-m", "Start")
        self.main.configure(preset="unattended")
        self.api.configure(preset="unattended", budget={"sessionUsd": 5})
        self.csv, self.search, self.docs = (
            self.worktree(*each)
            for each in (("csv", "fix/csv"), ("search", "fast-search"), ("docs", "docs-2"))
        )
        cli.now = START - 8 * HOUR
        self.stuck = self.begin(self.csv, FIRST, "Make the importer accept CSV files.")
        self.work(self.stuck, 12)
        self.work(self.stuck, 6, "pytest -q", RED)
        self.stuck.send("SessionEnd", reason="other")
        healthy = self.begin(self.search, SECOND, "Speed up the search, and keep its results the same.")
        self.work(healthy, 30)
        self.work(healthy, 5, "sleep 60", "")
        healthy.stop()
        healthy.send("SessionEnd", reason="other")
        self.spender = self.begin(self.api, OVER_BUDGET, "Move the invoices to the new tax tables.")
        self.work(self.spender, 8, output_tokens=40_000)
        for worktree, id in zip((self.docs, self.search), CODEX, strict=True):
            past_codex(worktree, id, 40_000, 60_000, at=cli.now)
            self.codex(worktree, id)
        past = PastClaude(machine, UNWATCHED, machine.home / "notes", at=cli.now)
        past.prompt("Sort these notes by date, please.").bash(input=90_000)
        cli.now = START - 1200
        asking = self.begin(self.main, ASKING, "Upgrade the dependencies and run the tests.")
        self.work(asking, 2)
        asking.before(asking.entry("Bash", command="pip install -U ."))
        asking.send("PermissionRequest", tool_name="Bash")
        cli.now = START

    def worktree(self, name, branch):
        self.main.git("worktree", "add", "-q", "-b", branch, self.main.home / name)
        return at(self.main, self.main.home / name)

    def begin(self, machine, id, prompt):
        agent = ClaudeSession(machine, id, clock=lambda: self.cli.now)
        agent.past = PastClaude(machine, id, at=self.cli.now - 10).prompt(prompt)
        agent.transcript = agent.past.path
        agent.start()
        agent.prompt(prompt)
        self.context = 0
        return agent

    def work(self, agent, calls, command="", result="", output_tokens=900):
        """Each call has its own request, whose context is 5,000 tokens larger than the last."""
        for _ in range(calls):
            self.cli.now += 60
            name = f"part{self.context}.py"
            call = (command, result) if command else (f"cat {name}", f"text of {name}")
            agent.past.at = self.cli.now - 20
            agent.past.bash(*call, input=5000, cached=self.context, output=output_tokens)
            self.context += 5000
            if agent.bash(*call).halted:
                return

    def codex(self, machine, id):
        (rollout,) = (machine.home / ".codex").rglob(f"*{id}.jsonl")
        common = {"session_id": id, "cwd": str(machine.project), "transcript_path": str(rollout)}
        for event in {"hook_event_name": "SessionStart", "source": "startup"}, {"hook_event_name": "Stop"}:
            self.cli.now += 30
            hook.respond("codex", common | event, self.cli.now)
