import pytest

from breaker.store.paths import find_project
from tests.support.claude import ClaudeSession


@pytest.mark.parametrize(
    ("existing", "project"),
    [
        (["a/.git/HEAD"], "a"),
        (["a/.git/HEAD", "a/b/.histori"], "a/b"),
        (["a/.histori", "a/b/.git/HEAD"], "a/b"),
        (["a/.git/HEAD", "a/b/.git"], "a"),
        ([".histori"], "a/b/c"),
        ([], "a/b/c"),
    ],
)
def test_the_project_of_a_launch_folder(machine, existing, project):
    for folder in [*existing, "a/b/c"]:
        (machine.home / folder).mkdir(parents=True, exist_ok=True)
    assert find_project(str(machine.home / "a/b/c")) == machine.home / project


@pytest.mark.posix("reads permission bits")
def test_state_is_private_and_only_the_config_is_seen_by_git(machine):
    machine.run("git", "init")
    agent = ClaudeSession(machine)
    agent.prompt()
    for _ in range(6):
        agent.bash("make", "Exit code 2")
    written = [machine.state, *machine.state.rglob("*"), *machine.home.rglob("*")]
    assert [path for path in written if path.stat().st_mode & 0o077] == []
    machine.configure()
    assert machine.run("git", "status", "--porcelain", "-uall").stdout == "?? .histori/config.json\n"
