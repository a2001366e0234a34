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


@pytest.fixture(params=["wheel", "git"])
def spec(request, machine, downloads):
    source, wheels = downloads
    if request.param == "wheel":
        return next(wheels.glob("histori_breaker-*.whl"))
    for arguments in (["init"], ["add", "-A"], ["commit", "--allow-empty", "-m", "Release"]):
        machine.git(*arguments, cwd=source)
    return f"git+file://{source}"


def test_pipx_run_is_the_whole_set_up(machine, downloads, spec):
    _, wheels = downloads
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


@pytest.mark.parametrize(
    "block", readme_blocks(), ids=lambda block: "-".join(re.findall("[a-z]+", block)[:5])
)
def test_the_readmes_commands_work_in_a_fresh_home(machine, downloads, spec, block):
    _, wheels = downloads
    (tools := machine.root / "tools").mkdir()
    for name in ("pipx", "uv", "uvx"):  # and not the `breaker` that lies beside them
        (tools / name).symlink_to(Path(sys.executable).with_name(name))
    env = {"CLONE": str(spec), "PATH": f"{tools}:{machine.home}/.local/bin:{machine.env['PATH']}"}
    env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIPX_DEFAULT_BACKEND": "pip"}
    env |= {"UV_OFFLINE": "1", "UV_FIND_LINKS": str(wheels), "UV_PYTHON": sys.executable}

    def run(script):
        done = machine.run("sh", "-ec", script, env=env, timeout=600)
        assert done.returncode == 0, done
        return done.stdout + done.stderr

    assert run(block)
    is_for_user = "--user" in block
    if " init " in block:
        assert brakes(
            ClaudeSession(machine, command=installed_command(hooks_file(machine, user=is_for_user)))
        )
    if is_for_user:
        assert "$50.00" in run(
            re.search(r"```sh\n(breaker config [^`]*)", (REPO / "README.md").read_text())[1]
        )
        run("breaker doctor; breaker allow; breaker reset; breaker uninstall --user")
        assert not hooks_file(machine, user=True).exists()


def upgrade_lines():
    section = (REPO / "docs" / "install.md").read_text().partition("## Upgrade")[2]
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
