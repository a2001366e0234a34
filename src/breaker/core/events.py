"""What happens in a session, in terms that every harness shares. These are the journal's lines."""

from __future__ import annotations

from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.steps import Outcome


class Call(Record):
    """A tool call, reduced to hashes and paths by `core.calls`."""

    UNSAVED = ("label",)

    tool: str
    kind: str
    """read, search, edit, run, wait, note (bookkeeping, such as a to-do list) or other."""
    key: str
    """Equal for calls that do the same thing."""
    id: str = ""
    """The harness's own id, where it has one."""
    number: int = 0
    """The call's place in the session, from 1. The engine fills it in unless a transcript did."""
    program: str = ""
    """A short hash of the program that a command runs, or of the name of any other tool."""
    paths: list[str] = []
    """The files that it reads or edits."""
    lines: list[int] = []
    """The first and last line of a partial read."""
    change: str = ""
    """Set if it changes something, and equal for equal changes. A command can both change and run."""
    reverses: str = ""
    """The `change` that this edit would take back."""
    removes: str = ""
    adds: str = ""
    """Short hashes of the first lines that an edit takes out and puts in, with spaces between."""
    whole: bool = False
    """It writes its file from scratch."""
    check: bool = False
    """It runs tests, a build or a linter."""
    sleeps: bool = False
    """It waits on purpose."""
    ignored: bool = False
    """It matches an `ignore` pattern."""
    label: str = ""
    """The command or target, unscrubbed, for messages."""


class Result(Record):
    """What a call brought, reduced to hashes by `core.results.summarise`."""

    UNSAVED = ("excerpt", "outcome")

    status: str = "ok"
    """ok, failed, refused (by a person), cancelled (by the harness), blocked (by another hook or a
    permission rule) or denied (by breaker)."""
    digest: str = ""
    """Equal for results that differ only in noise. Empty if there was no output."""
    symptom: str = ""
    """Set if the text shows a failure, whatever the status, and equal for the same failure."""
    excerpt: str = ""
    """The most telling line, unscrubbed, for messages."""
    doubtful: bool = False
    """Only words such as "error" suggest the failure: no exit code, and no test's or compiler's verdict."""
    noisy: bool = False
    """Times, ids or the like were masked."""
    timed: bool = False
    """It reports a duration, which may be the point of it."""
    confirms: bool = False
    """It says that all went well."""
    pending: bool = False
    """It says that work elsewhere is still under way."""
    final: bool = False
    """A poll found its task over."""
    outcome: Outcome | None = None
    """Set by the engine, once it has compared the result with earlier ones."""


class Event(Record):
    at: float = 0.0
    """Seconds since the epoch."""
    agent: str = ""
    """A subagent's id; empty for the main agent."""


class Opened(Event):
    """The first event of a journal or a transcript."""

    session: str
    harness: str
    format: int = 0
    """The journal's format version."""
    folder: str = ""


class Started(Event):
    source: str
    """startup, resume, fork or clear."""
    process: str = ""
    """Equal before and after a /clear in one harness process, where the harness allows."""


class Prompted(Event):
    UNSAVED = ("text",)

    human: bool = True
    """False for a background wake-up or a prompt of breaker's own."""
    id: str = ""
    """Set where a harness can deliver one prompt twice."""
    text: str = ""


class Attempted(Event):
    """A call is about to run, and can still be denied."""

    call: Call
    batched: bool = False
    """The harness reports all results of a model reply together, those of denied calls too."""
    deniable: bool = True
    """False for the attempt that the engine infers when a result comes unannounced."""
    ran: bool = False
    """It is reported only afterwards, but the harness did not turn it down."""


class Asked(Event):
    """The harness is waiting for a person's permission."""


class Errored(Event):
    """The harness flags a call as failed, ahead of a result that will not show it."""

    call_id: str


class Finished(Event):
    """A call's result."""

    UNSAVED = ("began", "looked_up")

    call: Call
    result: Result
    began: float = 0.0
    """The time of its attempt, if one was seen. The engine fills it in."""
    looked_up: bool = False
    """It was found in a log, and will be again. So it counts only for a call in flight."""


class EditsFailed(Event):
    """The edits that were in flight at this time failed, and no hook will say so."""

    result: Result


class Interrupted(Event):
    """A person stopped the turn or refused the calls in flight."""


class Spent(Event):
    """One model message's tokens. A message may be reported again; its largest counts hold."""

    message: str = ""
    model: str = ""
    input: int = 0
    """Without cache reads and writes."""
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    """The part of `cache_write` that is kept for an hour."""
    thinking_tokens: int = 0
    """The part of `output` that was thinking."""
    thinking_chars: int = 0
    """Unlike the tokens, characters are those of this report alone."""
    said_chars: int = 0
    """Characters of answers and tool arguments."""
    summed: bool = False
    """These are the counts of several requests, and so say nothing of the context's size."""
    past_turn: bool = False
    """Found only after its turn was over."""


class ModelSeen(Event):
    """The main agent's model, and its context window where the harness gives one."""

    model: str
    window: int = 0


class Compacted(Event):
    """The context was replaced by a summary."""


class Stopped(Event):
    """The agent ended its turn."""


class Ended(Event):
    reason: str = ""
    """clear, or whatever else the harness calls it."""
    process: str = ""


class Reset(Event):
    """A person cleared the session's trips and started its budgets again."""


class Held(Event):
    """The latest attempt was denied, as a halt holds."""


class Lifted(Event):
    """The halts are over without a prompt: a person paused breaker or changed its settings."""


class Bookmark(Event):
    """How far the agent's transcript has been read for `Spent` events."""

    path: str
    offset: int = 0
    until: float = 0.0
    """The time of the last message counted, for when the file is replaced."""
    modified: float = 0.0
    """The file's own time."""
    memory: dict[str, object] = {}
    """What the harness's reader needs in order to go on from `offset`."""


class Trip(Event):
    """Something that breaker said or did. Incidents, replay and messages are all made from this."""

    UNSAVED = ("fact", "reason", "excerpt")

    detector: str
    action: str
    """warn, deny or halt."""
    episode: str
    """Equal for the trips of one stretch of trouble."""
    call: int = 0
    calls: list[int] = []
    """The earlier calls that are the evidence."""
    scope: str = "loop"
    """What has to change for it to lift: the loop, the turn or the session's budget."""
    strike: bool = False
    """It counts towards a halt."""
    fact: str = ""
    reason: str = ""
    """The fact, with what breaker did and its advice, as the model reads it."""
    excerpt: str = ""
