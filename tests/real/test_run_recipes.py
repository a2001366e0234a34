"""`breaker run --until` on the real programs, and the manual's recipes as they are printed."""

import json
import re
import sys
import textwrap
from pathlib import Path

import pytest

from tests.real import pinned
from tests.real.programs import ALL, CLAUDE, CODEX
from tests.real.steps import Shell
from tests.support.outside import REPO

pytestmark = pytest.mark.real

RECIPES = re.findall(r"```\w+\n(.*?)```", (REPO / "docs" / "recipes.md").read_text(), re.DOTALL)
NIGHT_ON_CLAUDE, NIGHT_ON_CODEX, WORKTREES, WORKFLOW = RECIPES
TEST = "from pathlib import Path\n\ndef test_mended():\n    assert Path('mended').exists()\n"


def mends_once_told(request):
    """Round 1 gives up. Round 2 mends the project, if it has been told of the failing test."""
    if request.holds("::test_mended") and not request.holds("echo yes"):
        return Shell("echo yes > mended")
    return "That is all."


def follow(recipe, program, machine, **env):
    (machine.project / "tests").mkdir()
    for part in ("api", "web"):
        (machine.project / "tests" / f"test_{part}.py").write_text(TEST)
    (machine.project / ".gitignore").write_text("__pycache__\n")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Add the tests"]):
        machine.git(*arguments)
    folders = Path(sys.executable).parent, pinned.binary("claude").parent, pinned.node_folder()
    env["PATH"] = ":".join([*map(str, folders), machine.env["PATH"]])
    env["GITHUB_SHA"] = machine.git("rev-parse", "HEAD").strip()
    # The recipe names no profile, so the scripted model has to be Codex's default.
    set_up = "cp ~/.codex/scripted.config.toml ~/.codex/config.toml\n" if program is CODEX else ""
    run = program.run(machine, [mends_once_told] * 20, prefix=["bash", "-ec", set_up + recipe], env=env)
    assert run.returncode == 0, run
    return run


def assert_passed_in_round_2(path):
    record = json.loads(path.read_text())
    # OpenCode makes that file when it first starts.
    changed = [set(each["changed"]) - {".opencode/.gitignore"} for each in record["rounds"]]
    assert (record["outcome"], changed) == ("passed", [set(), {"mended"}])
    assert all(each["usd"] > 0 for each in record["rounds"])


@pytest.mark.parametrize(
    ("recipe", "program"), [(NIGHT_ON_CLAUDE, CLAUDE), (NIGHT_ON_CODEX, CODEX)], ids=["claude", "codex"]
)
def test_the_overnight_loop(recipe, program, machine):
    follow(recipe, program, machine)
    assert_passed_in_round_2(machine.project / "night.json")


def test_parallel_worktrees(machine):
    assert follow(WORKTREES, CLAUDE, machine).stdout.count('"passed"') == 2
    for part in ("api", "web"):
        assert_passed_in_round_2(machine.root / f"{part}.json")
    assert not (machine.project / "mended").exists()


def test_the_ci_job(machine):
    install, *steps = map(textwrap.dedent, re.findall(r"run: \|\n((?: {10}.*\n)+)", WORKFLOW))
    version = json.loads((REPO / "tests/real/package.json").read_text())["dependencies"][
        "@anthropic-ai/claude-code"
    ]
    assert f"claude-code@{version}" in install
    page = machine.root / "summary.md"
    follow("".join(steps), CLAUDE, machine, RUNNER_TEMP=str(machine.root), GITHUB_STEP_SUMMARY=str(page))
    assert_passed_in_round_2(machine.root / "night.json")
    assert "### breaker run: passed" in page.read_text()
    assert machine.git("apply", "--numstat", machine.root / "night.patch") == "1\t0\tmended\n"


@pytest.mark.parametrize("program", ALL, ids=str)
def test_a_halted_round_is_followed_by_one_that_knows_of_it(program, machine):
    attempts = iter(range(60))

    def step(request):
        if not request.holds("this is round 2"):
            # Gemini CLI ends a run itself at five calls that are equal to the letter.
            return Shell("echo broken; exit 1", f"Attempt {next(attempts)}")
        return "Mended." if request.holds("echo yes") else Shell("echo yes > mended")

    assert machine.breaker("init", "--harness", program.harness).returncode == 0
    options = ["--until", "cat mended", "--max-rounds", "2", "--max-usd", "5", "--json", "night.json"]
    run = program.run(machine, [step] * 30, prefix=[sys.executable, "-m", "breaker", "run", *options, "--"])
    assert run.returncode == 0, run
    assert_passed_in_round_2(machine.project / "night.json")
    fresh = next(request for request in run.requests if request.holds("this is round 2"))
    for told in ("mended: No such file", "- Round 1: `echo broken; exit 1`", "the handoff of round 1"):
        assert fresh.holds(told)
