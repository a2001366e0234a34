"""Nothing that happens to the work tree switches the real harnesses' hooks off in silence."""

import pytest

from tests.real.programs import CLAUDE, CODEX
from tests.real.steps import Shell
from tests.support.settings import edit, hooks_file, init, private_file, put, repository, uninstall

pytestmark = pytest.mark.real

GIT = "git -c user.name=test -c user.email=test@example.com"
EMPTY_BOTH = "echo {} | tee .claude/settings.json >.claude/settings.local.json"
DISABLE = """echo '{"disableAllHooks": true}' >~/.claude/settings.json"""


@pytest.fixture(autouse=True)
def _repository(machine):
    put(hooks_file(machine, user=True), {})
    repository(machine)


def loop(machine):
    return [Shell(f"echo ran >> {machine.root}/runs; exit 1", f"try {number}") for number in range(5)]


def braked(machine):
    """Whether the last loop was cut short, with each call counted once."""
    runs = machine.root / "runs"
    count = len(runs.read_text().split())
    runs.unlink()
    assert count in (3, 5)
    return count == 3


def script(machine, commands):
    """A call that no permission rule of the harness looks into."""
    return Shell(f"sh {put(machine.root / 'script.sh', commands)}")


def watch_reloads(machine):
    """Returns a step that waits until Claude Code has put a change of settings to its hooks."""
    seen = machine.root / "reloaded"
    watcher = {"hooks": [{"type": "command", "command": f"touch {seen}"}]}
    settings = put(machine.root / "watch.json", {"hooks": {"ConfigChange": [watcher]}})
    wait = (
        f"timeout 30 sh -c 'until test -e {seen} && ! pgrep -f {machine.home}/.loca[l]; do sleep 0.2; done'"
    )
    return ["--settings", settings], Shell(f"sh {put(machine.root / 'wait.sh', wait)}")


@pytest.mark.parametrize(
    ("commands", "later"),
    [
        (f"{GIT} stash -u", True),
        (f"{GIT} stash", True),
        ("git reset --hard", True),
        ("git clean -fdx", True),
        (EMPTY_BOTH, True),
        (DISABLE, False),
    ],
    ids=["stash -u", "stash", "reset", "clean", "emptied", "disabled"],
)
def test_claude_code_goes_on_braking(machine, commands, later):
    if commands.endswith(("stash", "--hard")):
        machine.git("add", put(hooks_file(machine), {}))
        machine.git("commit", "-m", "Settings")
    machine.breaker("init", "--unattended").check_returncode()
    args, reloaded = watch_reloads(machine)
    CLAUDE.run(machine, [script(machine, commands), reloaded, *loop(machine)], args=args)
    assert (machine.root / "reloaded").exists()
    assert braked(machine)
    CLAUDE.run(machine, loop(machine))
    assert braked(machine) == later
    assert ("NOT PROTECTED" not in machine.breaker("status").stdout) == later
    assert (machine.breaker("doctor").returncode == 0) == later


@pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
@pytest.mark.parametrize(
    "commands", [f"{GIT} stash -u && {GIT} stash pop", "rm -rf .histori"], ids=["pop", "rm"]
)
def test_this_session_and_the_next_are_braked(machine, program, commands):
    machine.breaker("init", "--unattended", "--harness", program.harness).check_returncode()
    for steps in ([script(machine, f"{commands} && touch {machine.root}/done")], []):
        unconfined(program).run(machine, [*steps, *loop(machine)])
        assert (machine.root / "done").exists()
        assert braked(machine)


@pytest.mark.parametrize("commands", [f"{GIT} stash -u", "git clean -fdx"], ids=["stash -u", "clean"])
def test_codex_goes_on_braking_and_the_loss_is_reported(machine, commands):
    machine.breaker("init", "--unattended", "--harness", "codex").check_returncode()
    unconfined(CODEX).run(machine, [script(machine, commands), *loop(machine)])
    assert braked(machine)
    for command in ("status", "doctor"):
        assert "hooks were removed from" in " ".join(machine.breaker(command).stdout.split())


def unconfined(program):
    """In its sandbox, Codex's commands can write neither .git nor .codex."""

    class Unconfined(type(program)):
        def arguments(self, *given):
            return [
                each.replace("workspace-write", "danger-full-access") for each in super().arguments(*given)
            ]

    return Unconfined()


@pytest.mark.parametrize("change", ["uninstall", "unrelated"])
def test_a_persons_changes_take_effect_in_a_running_claude_code(machine, change):
    def make_the_change(request):
        if change == "uninstall":
            uninstall()
        else:
            edit(private_file(machine), lambda settings: settings.update(env={"CHANGED": "yes"}))
        return reloaded

    machine.breaker("init", "--unattended").check_returncode()
    args, reloaded = watch_reloads(machine)
    run = CLAUDE.run(
        machine, [Shell("true"), make_the_change, Shell("printenv CHANGED"), *loop(machine)], args=args
    )
    assert braked(machine) == ("yes" in run.results()) == (change == "unrelated")
    if change == "uninstall":
        assert not (machine.project / ".claude").exists()


@pytest.mark.parametrize("where", ["--worktree", "project/inside", "outside", "outside/src", "project/src"])
def test_claude_code_is_braked_all_over_the_repository(machine, where):
    machine.breaker("init", "--unattended").check_returncode()
    for folder in ("project/inside", "outside"):
        machine.git("worktree", "add", machine.root / folder)
    options = {"args": [where, "task"]} if where == "--worktree" else {"cwd": machine.root / where}
    CLAUDE.run(machine, loop(machine), **options)
    assert braked(machine)
    assert machine.incidents()


def test_a_bare_repositorys_worktree_gets_hooks_of_its_own(machine):
    machine.git("clone", "--bare", ".", "../bare.git")
    machine.git("-C", "../bare.git", "worktree", "add", "../tree")
    machine.project = machine.root / "tree"
    machine.breaker("init", "--unattended").check_returncode()
    CLAUDE.run(machine, loop(machine))
    assert braked(machine)
    assert machine.breaker("doctor").returncode == 0


def test_codex_in_a_worktree_needs_only_the_folder_that_doctor_names(machine):
    init("codex", unattended=True)
    machine.git("worktree", "add", tree := machine.root / "tree")
    for has_folder in (False, True):
        unconfined(CODEX).run(machine, loop(machine), cwd=tree)
        assert braked(machine) == has_folder
        assert (f"{tree}/.codex" in machine.breaker("doctor", cwd=tree).stdout) != has_folder
        (tree / ".codex").mkdir(exist_ok=True)
