"""Turning a caller's reports into events, and the engine's verdict into an `Assessment`."""

import contextlib
import os
import time
import warnings
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, NamedTuple, cast

from breaker.detect import fatigue
from breaker.errors import BreakerError
from breaker.features.context import Context
from breaker.model import events
from breaker.model.calls import Result, Status
from breaker.model.request import Request
from breaker.model.tokens import Tokens
from breaker.session import handle
from breaker.store import config
from breaker.store.logs import add_error
from breaker.store.paths import find_project
from breaker.track import _tools
from breaker.track._tools import Kind

HARNESS = "tracker"
_MAX_CHECKED = 64

Verdict = Literal["pass", "warn", "deny", "halt"]


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """What breaker makes of the session after one report."""

    verdict: Verdict = "pass"
    """`warn`: go on. `deny`: skip this call. `halt`: end the turn. The last two need brake mode."""
    score: float = 0.0
    """Fatigue, from 0 to 1. It stays 0 until the context's size is reported."""
    break_suggested: bool = False
    """A fresh context would help. True once for each nudge, not for as long as the score is high."""
    message: str = ""
    """Text for the model: the evidence and advice, a nudge or a reminder of the goal. Usually empty."""

    @property
    def allowed(self) -> bool:
        """Whether the call may run, or the loop go on."""
        return self.verdict in ("pass", "warn")

    def as_dict(self) -> dict[str, Any]:
        """The four fields, ready for JSON."""
        return asdict(self)


class _Checked(NamedTuple):
    id: str
    at: float
    allowed: bool


class Tracker:
    """Watches one session of an agent loop.

    Its state is in the project's `.histori/`, so another `Tracker` with the same id goes on where this one
    left off, in any process, and `breaker status` and `log` show the session. If that state cannot be
    read or written later on, methods issue a `RuntimeWarning`, and at worst answer `pass`.

    Args:
        session_id: Names the session. A new id starts new budgets and a new fatigue score.
        model: The model's id, for its prices and its knee. Assign to `model` after a switch.
        project: Any folder of the project. By default the current one.

    Raises:
        breaker.errors.BreakerError: The project is not a folder, or its config is invalid.
    """

    def __init__(
        self, session_id: str, model: str = "", *, project: str | os.PathLike[str] | None = None
    ) -> None:
        if not isinstance(session_id, str) or not session_id:
            raise ValueError("session_id must be a string that is not empty.")
        self.session_id, self.model = session_id, model
        self._folder = os.path.abspath(os.path.expanduser(project or "."))
        if not os.path.isdir(self._folder):
            raise BreakerError(f"{self._folder} is not a folder. Give the project's folder.")
        self._project = find_project(self._folder)
        config.load(self._project)
        self._checked: dict[str, _Checked] = {}

    def check(
        self,
        tool: str,
        args: object = None,
        *,
        kind: Kind | None = None,
        path: str | os.PathLike[str] | None = None,
    ) -> Assessment:
        """Ask before a call. If it is not `allowed`, skip it and give the model the `message` instead.

        A check that passes leaves no trace, so it need not be followed by `record`. The arguments are
        those of `record`.
        """
        call = _tools.call(tool, args, kind, os.fspath(path or ""), self._folder)
        call.id = os.urandom(8).hex()
        answer = self._deliver(events.Attempted(call=call), tentative=True)
        self._checked[call.key] = _Checked(call.id, time.time(), answer.allowed)
        for oldest in list(self._checked)[:-_MAX_CHECKED]:
            self._checked.pop(oldest, None)
        return answer

    def record(
        self,
        tool: str,
        ok: bool,
        args: object = None,
        output: object = None,
        kind: Kind | None = None,
        path: str | os.PathLike[str] | None = None,
        exit_code: int | None = None,
        context_tokens: int | None = None,
    ) -> Assessment:
        """Report a call that has run. With or without a `check` before it, it counts once.

        It is too late to deny this call, so in brake mode a loop gets `warn` twice and then `halt`.

        Args:
            tool: The tool's name.
            ok: Whether the call succeeded.
            args: Its arguments: a dict, JSON text or a command line. Equal arguments make an equal call.
            output: What it returned: text, bytes, content blocks or JSON data. Progress is a result not
                seen before, so without this, equal calls are taken to have equal results.
            kind: What the tool does, if its name does not say.
            path: The file that it reads or changes, if `args` has no `path` or `file_path`.
            exit_code: A command's exit code. Any but 0 is a failure, whatever `ok` says.
            context_tokens: The size of the model's context, cached tokens included, for the fatigue score.
        """
        _require_counts(context_tokens=context_tokens or 0)
        call = _tools.call(tool, args, kind, os.fspath(path or ""), self._folder)
        checked = self._checked.pop(call.key, None) or _Checked(os.urandom(8).hex(), time.time(), True)
        call.id = checked.id
        if ok and args is None and output is None and not path:
            call.key = call.id  # nothing says that it is like any other call
        result = _tools.result(call, ok, output, exit_code)
        if not checked.allowed and result.status != "ok":
            result = Result(status=Status.DENIED)  # the denial itself, which is no progress
        return self._deliver(
            *([events.ContextSeen(tokens=int(context_tokens))] if context_tokens else []),
            events.Attempted(at=checked.at, call=call, deniable=False, ran=True),
            events.Finished(call=replace(call), result=result),
        )

    def prompt(self, text: str = "") -> Assessment:
        """Report that a person has spoken. That starts a new turn, and clears a loop's halt.

        Args:
            text: What they said. The first prompt of 20 characters or more is stored, without secrets, as
                the session's goal, and comes back in the `message` of every fifth prompt.
        """
        self._checked.clear()
        return self._deliver(events.Prompted(text=text))

    def spend(
        self, *, input_tokens: int = 0, output_tokens: int = 0, cache_read: int = 0, cache_write: int = 0
    ) -> None:
        """Report one model request's tokens. The next `check` or `record` holds them against the budgets.

        Their sum, less the output, is also taken as the size of the context.

        Args:
            input_tokens: Input that was neither read from nor written to a cache. OpenAI's count includes
                the cached tokens: subtract them.
            output_tokens: Output, thinking included.
            cache_read: Input tokens read from the cache.
            cache_write: Input tokens written to the cache.
        """
        counts = {"cache_read": cache_read, "cache_write": cache_write}
        _require_counts(input_tokens=input_tokens, output_tokens=output_tokens, **counts)
        tokens = Tokens(input_tokens, output_tokens, cache_read, cache_write)
        self._deliver(events.Spent(model=self.model, tokens=tokens), model_hears=False)

    def _deliver(self, *found: events.Event, tentative: bool = False, model_hears: bool = True) -> Assessment:
        now = time.time()
        found = (events.ModelSeen(model=self.model), *found) if self.model else found
        request = Request(
            harness=HARNESS,
            session=self.session_id,
            folder=self._folder,
            events=[replace(event, at=event.at or now) for event in found],
            tentative=tentative,
            model_hears=model_hears,
        )
        try:
            context = handle(self._project, request, now)
        except (BreakerError, OSError) as error:
            with contextlib.suppress(BreakerError, OSError):
                add_error(self._project, HARNESS, self.session_id, error, now)
            warnings.warn(f"breaker is off until this is mended: {error}", RuntimeWarning, stacklevel=3)
            return Assessment()
        for problem in context.problems if context else []:
            warnings.warn(problem, RuntimeWarning, stacklevel=3)
        return _assess(context) if context else Assessment()


def _assess(context: Context) -> Assessment:
    verdict = context.verdict
    return Assessment(
        verdict=cast(Verdict, verdict.action.value),
        score=fatigue.reading(context.session, context.config).score,
        break_suggested=any(isinstance(each, events.Nudged) and each.shown for each in context.records),
        message="\n\n".join(filter(None, dict.fromkeys([verdict.reason, *verdict.context]))),
    )


def _require_counts(**counts: object) -> None:
    for name, count in counts.items():
        if not isinstance(count, int) or not 0 <= count < 1 << 40:
            raise ValueError(f"{name} must be a whole number of tokens, not {count!r}.")
