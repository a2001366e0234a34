"""A run's account of itself: for the terminal, as JSON, and on the page of a GitHub Actions job."""

import json
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from breaker.describe.failures import failure_line
from breaker.errors import BreakerError
from breaker.features import notify
from breaker.model.times import format_time
from breaker.model.wording import count, dollars, duration, quote
from breaker.run.outcome import Outcome, Result, Round
from breaker.run.terminal import shell_status
from breaker.store import limits, runs
from breaker.store.paths import find_checkout

_STDOUT = Path("/dev/stdout")
_TOLD_OTHERWISE = (Outcome.PASSED, Outcome.FINISHED, Outcome.HALTED)
_MAX_FILES = 100
_MAX_ROWS = 200


def round_line(each: Round) -> str:
    facts = [dollars(each.usd), duration(each.seconds), _changes(each), _agent(each), _check(each)]
    return f"Round {each.number}: {', '.join(filter(None, facts))}"


def summary(result: Result, rounds: list[Round], seconds: float) -> str:
    return f"{result.reason} {_totals(rounds, seconds)} Outcome: {_outcome(result)}."


def announce(
    project: Path, result: Result, rounds: list[Round], seconds: float, tell: Callable[[str], None]
) -> None:
    """To a person who is away, now and in the morning."""
    about = {"event": "run", "time": format_time(time.time()), "project": str(project)}
    reason = f"breaker run: {summary(result, rounds, seconds)}"
    try:
        notify.send(
            limits.load(project).config, about | _record(result, rounds, seconds) | {"reason": reason}
        )
        why = "" if result.outcome in _TOLD_OTHERWISE else result.reason
        runs.note_ending(find_checkout(Path.cwd()), why, time.time())
    except (BreakerError, OSError) as error:
        tell(f"The notice could not be sent: {error}")


def _record(result: Result, rounds: list[Round], seconds: float) -> dict[str, Any]:
    """The run as a whole, without its rounds."""
    return {
        "outcome": result.outcome,
        "status": shell_status(result.status),
        "reason": result.reason,
        "usd": round(sum(each.usd for each in rounds), 6),
        "seconds": round(seconds, 1),
    }


def prepare_json(path: Path) -> None:
    """Fail now and not in the morning, and leave no earlier run's result to be taken for this one's."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path != _STDOUT and not path.is_fifo():  # a pipe's reader would take this for the end
            path.write_text("")
        if path.is_file() and not path.is_symlink():
            path.unlink()
    except OSError as error:
        raise BreakerError(f"Cannot write {path}: {error.strerror}. Give --json another file.") from None


def publish(
    result: Result, rounds: list[Round], seconds: float, json_file: Path | None, tell: Callable[[str], None]
) -> bool:
    """Returns False if the JSON file, which a script will look for, could not be written."""
    if page := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            _add_to_job_page(Path(page), result, rounds, seconds)
        except OSError as error:
            tell(f"The summary could not be added to the job's page: {error.strerror}.")
    if json_file:
        try:
            _write_json(json_file, result, rounds, seconds)
        except OSError as error:
            tell(f"Cannot write {json_file}: {error.strerror}. The outcome was {result.outcome}.")
            return False
    return True


def _write_json(path: Path, result: Result, rounds: list[Round], seconds: float) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)  # the agent may have cleaned it away
    whole = _record(result, rounds, seconds) | {"rounds": list(map(_round_record, rounds))}
    text = json.dumps(whole, indent=2)
    if path == _STDOUT:  # opening it anew would wipe a log that it is redirected to
        print(text)
    else:
        path.write_text(text + "\n")


def _add_to_job_page(path: Path, result: Result, rounds: list[Round], seconds: float) -> None:
    lines = [f"### breaker run: {_outcome(result)}", "", _code(result.reason), "", _totals(rounds, seconds)]
    if rounds:
        lines += ["", "| Round | Cost | Time | Work tree | Agent | Check |", "|--:|--:|--:|---|---|---|"]
    for each in rounds[-_MAX_ROWS:]:
        texts = (_code(text).replace("|", r"\|") for text in (_agent(each) or "finished", _check(each)))
        cells = [str(each.number), dollars(each.usd), duration(each.seconds), _changes(each), *texts]
        lines.append(f"| {' | '.join(cells)} |")
    if rounds and (check := rounds[-1].check) and check.lines:
        lines += ["", "From the last check:", "", *(f"    {line}" for line in check.lines.splitlines())]
    with path.open("a", encoding="utf-8", errors="replace") as page:
        page.write("\n" + "\n".join(lines) + "\n")


def _round_record(each: Round) -> dict[str, Any]:
    return {
        "round": each.number,
        "session": each.sessions[0] if each.sessions else None,
        "sessions": each.sessions,
        "usd": round(each.usd, 6),
        "seconds": round(each.seconds, 1),
        "outcome": each.result.outcome,
        "incidents": [
            {"session": trip.session, "detector": trip.detector, "action": trip.action, "fact": trip.fact}
            for trip in each.incidents
        ],
        "handoff": each.handoff or None,
        "changed": each.changed and each.changed[:_MAX_FILES],
        "check": each.check and {"status": each.check.status, "lines": each.check.lines},
    }


def _outcome(result: Result) -> str:
    return f"{result.outcome}, exit status {shell_status(result.status)}"


def _totals(rounds: list[Round], seconds: float) -> str:
    return f"{count(len(rounds), 'round')}, {dollars(sum(each.usd for each in rounds))}, {duration(seconds)}."


def _changes(each: Round) -> str:
    return "" if each.changed is None else f"{count(len(each.changed), 'file')} changed"


def _agent(each: Round) -> str:
    """Empty if it simply finished."""
    outcome, status = each.result.outcome, shell_status(each.result.status)
    if outcome == Outcome.HALTED:
        facts = [trip.fact for trip in each.incidents] or [each.result.reason]
        return f"halted ({quote(facts[-1], 120).removesuffix('.')})"
    if outcome == Outcome.FINISHED:
        return f"agent exited with {status}" if status else ""
    return {Outcome.BUDGET: "cap reached", Outcome.TIME: "out of time"}.get(outcome, outcome)


def _check(each: Round) -> str:
    if not each.check:
        return ""
    line = quote(failure_line(each.check.lines) or each.check.lines.rpartition("\n")[2]).strip("= ")
    return f"check {each.check.verdict}" + (f": {line}" if line else "")


def _code(text: str) -> str:
    """As a code span, in which nothing is a link, an image or a mention."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {' '.join(text.split())} {fence}" if text else ""
