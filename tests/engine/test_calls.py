"""What a call is taken for, and which results are the same."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from breaker.describe.calls import edit_call, patch_call, shell_call
from breaker.describe.results import summarise


@pytest.mark.parametrize(
    ("command", "kind", "paths", "changes"),
    [
        ("cat a.py b.py", "read", ["/p/a.py", "/p/b.py"], False),
        ("nl -ba a.py | sed -n '10,20p'", "read", ["/p/a.py"], False),
        ("sed -n -e 1,5p -e 9,12p a.py", "read", ["/p/a.py"], False),
        ("tail -n 20 'my log.txt' 2>/dev/null", "read", ["/p/my log.txt"], False),
        ("cd src && rg -n 'a > b; rm x' | head", "search", [], False),
        ("git status --short", "search", [], False),
        ("sed -i 's/a/b/' a.py", "edit", ["/p/a.py"], True),
        ("cat > a.py <<'EOF'\nsleep 5\npytest\nEOF", "edit", ["/p/a.py"], True),
        ("echo x | tee -a a.py", "edit", ["/p/a.py"], True),
        ("cat <<EOF > t.py\nprint(1)\nEOF\npython t.py", "run", ["/p/t.py"], True),
        ("python - <<EOF\nopen('a.py', 'w').write('x')\nEOF", "run", [], True),
        ("git checkout main", "run", [], True),
        ("CI=1 timeout 60 pytest 2>&1 | tee out.log", "run", [], False),
        ("make > build.log 2>&1", "run", [], False),
        ("sleep 30", "wait", [], False),
    ],
)
@pytest.mark.posix("expects POSIX paths")
def test_shell_commands(command, kind, paths, changes):
    call = shell_call("Bash", command, cwd="/p")
    assert (call.kind, call.paths, bool(call.change)) == (kind, paths, changes)


@pytest.mark.parametrize(
    ("command", "check"),
    [
        ("python -m pytest -q", True),
        ("npm run test:unit", True),
        ("cat test", False),
        ("git add tests", False),
    ],
)
def test_checks(command, check):
    assert shell_call("Bash", command).check == check


@pytest.mark.posix("expects POSIX paths")
def test_an_edit_and_a_patch_know_their_reverse():
    patch = "*** Begin Patch\n*** Update File: a.py\n@@\n keep\n-{}\n+{}\n*** End Patch"
    there, back = (patch_call("apply_patch", patch.format(*pair), cwd="/p") for pair in ("ab", "ba"))
    assert (back.reverses, back.paths) == (there.change, ["/p/a.py"])
    there, back = (edit_call("Edit", path, [pair], cwd="/p") for path, pair in [("a", "xy"), ("/p/a", "yx")])
    assert back.reverses == there.change


def digest_of(text):
    return summarise(shell_call("Bash", "./job"), text).digest


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        ("at {} refused", "2026-03-01T10:00:01.123Z", "2026-03-02T11:30:09.5Z"),
        ("[{}] refused", "10:01:02", "9:59:59"),
        ("1 failed in {}", "0.21s", "1m 3.5s"),
        ("took {}", "12 ms", "340 ms"),
        ("pid {} died", "41", "5723"),
        ("<Cart at {}>", "0x7f3a2c001d90", "0x10ab44f10"),
        ("request {}", "0b0e6c4e-1111-4222-8333-444455556666", "ffee6c4e-aaaa-4bbb-8ccc-444455556666"),
        ("in /tmp/{}/a.py", "tmpab12cd34", "tmp_9zz81qx"),
        ("{}boom", "\x1b[31m", ""),
    ],
)
def test_noise_is_masked(template, one, other):
    assert digest_of(template.format(one)) == digest_of(template.format(other))


@pytest.mark.parametrize(
    "template",
    ["{} failed", "{}% done", "line {}", "got 1.{}", "INVALID: {}", "idx{}", "{} steps", "port 808{}"],
)
def test_other_numbers_count(template):
    assert digest_of(template.format(5)) != digest_of(template.format(3))


def test_a_long_output_differs_in_its_middle_and_not_in_the_noise_at_its_ends():
    filler = "a line of output\n" * 5000
    assert digest_of(f"{filler}one\n{filler}") != digest_of(f"{filler}two\n{filler}")
    assert digest_of(f"{filler}done in 1.20s") == digest_of(f"{filler}done in 3.45s")


@pytest.mark.parametrize(
    ("text", "failure"),
    [
        ("Tests: 1 failed, 2 passed\nTime: 1 s\nRan all test suites.", True),
        ("a.c:3:1: error: expected ';'\ndone", True),
        ("Traceback (most recent call last):\n  ...\nKeyError: 1", True),
        ("test result: ok. 5 passed; 0 failed", False),
        ("✓ reports a file that is not found", False),
        ("Found 0 errors", False),
    ],
)
def test_a_failure_shows_without_an_exit_code(text, failure):
    assert bool(summarise(shell_call("Bash", "./job | tail"), text).symptom) == failure


@given(
    st.lists(st.sampled_from([*"'\"\\<>|&;()#\n =-1", "<<A", "sed", "-i", "cat", "tee", "\0"])).map("".join)
)
def test_any_text_is_a_command(text):
    assert shell_call("Bash", text).key == shell_call("Bash", f" {text}\n").key
