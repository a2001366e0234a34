"""The whole set-up as a new user does it: from a wheel or a git URL, in a throwaway environment."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from breaker import __version__
from breaker.harnesses import presence
from tests.support.claude import ClaudeSession
from tests.support.outside import OUTER_ENV, REPO
from tests.support.settings import brakes, hooks_file, installed_command, tree

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """A copy of the source, and a folder with its wheel and all that it takes to build and install it."""
    source, wheels = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("wheels")
    shutil.copytree(REPO / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(REPO / name, source)
    fetch = [*PIP, "download", "--retries", "0", "--dest", wheels, "hatchling", "pip"]
    if subprocess.run(fetch, env=OUTER_ENV, capture_output=True).returncode:
        pytest.skip("pip cannot reach a package index")
    subprocess.run([*PIP, "wheel", "--wheel-dir", wheels, source], env=OUTER_ENV, check=True)
    return source, wheels


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_pipx_run_is_the_whole_set_up(machine, downloads, origin):
    source, wheels = downloads
    spec = next(wheels.glob("histori_breaker-*.whl"))
    if origin == "git":
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for arguments in (["init"], ["add", "-A"], [*identity, "commit", "-m", "Release"]):
            machine.run("git", *arguments, cwd=source).check_returncode()
        spec = f"git+file://{source}"
    env = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIP_NO_COMPILE": "0"}
    env |= {"PIPX_HOME": str(wheels / "pipx"), "PIPX_DEFAULT_BACKEND": "pip"}

    def breaker(*arguments):
        return machine.run(
            sys.executable, "-m", "pipx", "run", "--spec", spec, "breaker", *arguments, env=env
        )

    done = breaker("init", "--mcp")
    assert done.returncode == 1
    assert "pipx install " in done.stderr
    assert tree(machine.project) == {}

    done = breaker("init", "--unattended")
    assert done.returncode == 0, done.stderr
    assert f"  pipx run --spec {spec} breaker\n" in done.stdout and f"  pipx install {spec}\n" in done.stdout
    shutil.rmtree(wheels / "pipx" / ".cache")
    assert brakes(ClaudeSession(machine, command=installed_command(hooks_file(machine))))


def readme_blocks():
    return re.findall(r"```sh\n([^`]*\$CLONE[^`]*)```", (REPO / "README.md").read_text())


@pytest.mark.parametrize("block", readme_blocks(), ids=lambda block: block.split()[0])
def test_the_readmes_commands_lead_to_a_braked_loop(machine, downloads, block):
    source, wheels = downloads
    tools = Path(sys.executable).parent
    if block.startswith("pip "):
        machine.run(sys.executable, "-m", "venv", machine.root / "venv").check_returncode()
        tools = machine.root / "venv" / "bin"
    env = {"CLONE": str(source), "PATH": f"{tools}:{machine.env['PATH']}", "PIPX_DEFAULT_BACKEND": "pip"}
    env |= {
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(wheels),
        "UV_OFFLINE": "1",
        "UV_FIND_LINKS": str(wheels),
    }
    for line in block.splitlines():
        done = machine.run("sh", "-c", line, env=env | {"UV_PYTHON": sys.executable}, timeout=600)
        assert done.returncode == 0, done
        if " init " in line:
            assert brakes(ClaudeSession(machine, command=installed_command(hooks_file(machine))))
    assert hooks_file(machine).exists() == ("uninstall" not in block)


def upgrade_lines():
    section = (REPO / "docs" / "install.md").read_text().partition("## Upgrading")[2]
    return re.findall(r"^(?:pipx run|uvx) .*", section, re.MULTILINE)


@pytest.mark.parametrize("line", upgrade_lines(), ids=lambda line: line.split()[0])
def test_the_upgrade_line_gets_past_the_cache(machine, downloads, line):
    source, wheels = downloads
    clone = shutil.copytree(source, machine.root / "clone")
    env = {"CLONE": str(clone), "PATH": f"{Path(sys.executable).parent}:{machine.env['PATH']}"}
    env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIPX_DEFAULT_BACKEND": "pip"}
    env |= {"UV_OFFLINE": "1", "UV_FIND_LINKS": str(wheels), "UV_PYTHON": sys.executable}
    machine.run("sh", "-c", line.replace(" --no-cache", ""), env=env, timeout=600).check_returncode()
    start = clone / "src" / "breaker" / "__init__.py"
    start.write_text(start.read_text().replace(__version__, "99.0.0"))
    machine.run("sh", "-c", line, env=env, timeout=600).check_returncode()
    assert presence.runtime().version == "99.0.0"
    # The cache must not hand the first line's environment back later, and undo the upgrade.
    machine.run("sh", "-c", line.replace(" --no-cache", ""), env=env, timeout=600).check_returncode()
    assert presence.runtime().version == "99.0.0"
