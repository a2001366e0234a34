"""`breaker run` where breaker was never set up, or where something keeps its hooks from running."""

import json
import shlex
import sys

import pytest

from tests.real import pinned, work
from tests.real.programs import CLAUDE, COPILOT, Codex
from tests.real.steps import Reply, Shell, Usage

pytestmark = pytest.mark.real


class DistrustfulCodex(Codex):
    trust = ()


CODEX = DistrustfulCodex()
BOTH = pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
RUN = [sys.executable, "-m", "breaker", "run"]
CAPPED = [*RUN, "--max-usd", "1", "--"]
# A model takes its time, and `run` looks ten times a second.
COSTLY = [
    Reply([Shell(f"basename step-{number}")], usage=Usage(output=20_000), delay=0.3) for number in range(30)
]
ONLY_ROLLOUTS_ID = "$(ls ~/.codex/sessions/*/*/*/* | tail -c 43 | head -c 36)"


def in_script(script, prefix=CAPPED):
    """In the script, "$0" is the harness's full path and "$@" its arguments."""
    return [*prefix, "sh", "-c", script]


def with_harnesses(machine):
    return {"PATH": f"{pinned.binary('claude').parent}:{pinned.node_folder()}:{machine.env['PATH']}"}


def settings(machine):
    names = ".claude/settings*.json", ".codex/hooks.json", ".codex/config.toml"
    files = [file for top in (machine.home, machine.project) for name in names for file in top.glob(name)]
    return {file: file.read_bytes() for file in files}


def assert_capped(run):
    assert (run.returncode, "$1.00" in run.stderr) == (3, True), run
    assert len(run.requests) <= 7, run


@BOTH
@pytest.mark.parametrize("installed", [False, True], ids=["fresh home", "installed and untrusted"])
def test_it_brings_its_own_hooks_and_changes_no_settings(program, installed, machine):
    if installed:
        work.init(machine, "--harness", program.harness)
    before = settings(machine)
    assert_capped(program.run(machine, COSTLY, prefix=CAPPED))
    assert settings(machine) == before


@BOTH
def test_a_scripts_agent_gets_them_too(program, machine):
    prefix = in_script(f'timeout 100 {program.harness} "$@"')
    assert_capped(program.run(machine, COSTLY, prefix=prefix, env=with_harnesses(machine)))


@pytest.mark.parametrize("args", [[], ["--setting-sources", "user"]], ids=["subfolder", "fewer sources"])
def test_installed_hooks_that_claude_code_would_not_read(machine, args):
    work.init(machine, "--harness", "claude")
    (inner := machine.project / "inner").mkdir()
    assert_capped(CLAUDE.run(machine, COSTLY, prefix=CAPPED, args=args, cwd="" if args else inner))


def test_the_users_own_settings_option_still_counts(machine):
    (machine.project / "own.json").write_text(json.dumps({"env": {"MINE": "kept"}}))
    run = CLAUDE.run(machine, [Shell("echo $MINE"), *COSTLY], prefix=CAPPED, args=["--settings", "own.json"])
    assert_capped(run)
    assert run.results()[0] == "kept"


def test_codex_trusts_no_more_and_no_less_of_other_hooks(machine):
    def add_hook(name):
        groups.append({"hooks": [{"type": "command", "command": f"touch {name}", "timeout": 10}]})
        (own / "hooks.json").write_text(json.dumps({"hooks": {"SessionStart": groups}}))

    groups, own = [], machine.home / ".codex"
    own.mkdir()
    add_hook("trusted")
    digest = "sha256:572d577f1fb4943a232d4e1bfb685048adc04aebe746e0e124fc6160eb42e78e"
    (own / "config.toml").write_text(
        f'[hooks.state."{own}/hooks.json:session_start:0:0"]\ntrusted_hash = "{digest}"\n'
    )
    add_hook("untrusted")
    assert CODEX.run(machine, ["Done."], prefix=CAPPED).returncode == 0
    assert [path.name for path in machine.project.glob("*trusted")] == ["trusted"]


@pytest.mark.parametrize(
    ("program", "args", "cause", "requests"),
    [
        (CLAUDE, ["--bare"], "--bare", 1),
        (CLAUDE, ["--safe-mode"], "--safe-mode", 1),
        (CLAUDE, ["--no-session-persistence"], "--no-session-persistence", 1),
        (CODEX, ["--ephemeral"], "--ephemeral", 1),
        (CLAUDE, [], "none of breaker's hooks", 3),
        (CODEX, [], "none of breaker's hooks", 3),
        (COPILOT, [], "none of breaker's hooks", 3),
    ],
    ids=str,
)
def test_one_that_a_script_starts_by_its_path_is_ended_at_the_first_sign(
    machine, program, args, cause, requests
):
    run = program.run(machine, COSTLY, prefix=in_script('"$0" "$@"; sleep 100'), args=args)
    assert (run.returncode, cause in run.stderr) == (4, True), run
    assert len(run.requests) <= requests, run


@BOTH
def test_one_short_unprotected_session_among_protected_ones(program, machine):
    prefix = in_script(f'{program.harness} "$@"; "$0" "$@"; sleep 100')
    run = program.run(
        machine, ["One.", Reply(text="Two.", delay=0.3)], prefix=prefix, env=with_harnesses(machine)
    )
    assert (run.returncode, len(run.requests)) == (4, 2), run


@pytest.mark.parametrize(
    ("program", "again"),
    [
        (CLAUDE, '"$@" --continue'),
        (CLAUDE, '"$@" --continue --fork-session'),
        (CODEX, "exec --profile scripted --skip-git-repo-check resume --last more"),
        (CODEX, f"exec --profile scripted --skip-git-repo-check fork {ONLY_ROLLOUTS_ID} more"),
    ],
    ids=["claude resume", "claude fork", "codex resume", "codex fork"],
)
def test_the_replies_of_an_earlier_session_are_no_sign(program, again, machine):
    prefix = in_script(f'{program.harness} "$@" && {program.harness} {again}')
    steps = [*work.errands(3), "One.", *work.errands(1), "Two."]
    run = program.run(machine, steps, prefix=prefix, env=with_harnesses(machine))
    assert (run.returncode, len(run.requests), "breaker:" in run.stderr) == (0, 6, False), run


@pytest.mark.parametrize(
    ("program", "file", "text"),
    [
        (CLAUDE, "claude-code/managed-settings.json", '{"allowManagedHooksOnly": true}'),
        (CODEX, "codex/requirements.toml", "allow_managed_hooks_only = true"),
    ],
    ids=["claude", "codex"],
)
def test_managed_settings_that_forbid_our_hooks(program, file, text, machine):
    etc = machine.root / "etc"
    (etc / file).parent.mkdir(parents=True)
    (etc / file).write_text(text)
    private = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        f'mount --bind {shlex.quote(str(etc))} /etc && exec "$@"',
        "sh",
    ]
    run = program.run(machine, COSTLY, prefix=[*private, *CAPPED])
    assert (run.returncode, len(run.requests), file in run.stderr) == (4, 0, True), run


@pytest.mark.parametrize(
    ("program", "option"), [(CLAUDE, "--no-session-persistence"), (CODEX, "--ephemeral")], ids=str
)
def test_with_no_cap_a_session_without_a_transcript_is_braked_and_the_gap_said(program, option, machine):
    run = program.run(machine, work.loop(machine, 30), prefix=[*RUN, "--"], args=[option])
    assert (run.returncode, "no budget holds" in run.stderr) == (3, True), run
    assert work.laps(machine) <= 6
