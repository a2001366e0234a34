"""What happens in a session, in terms that every harness shares. These are the journal's lines."""

from dataclasses import dataclass, field
from typing import Any

from breaker.model.calls import Call, Result
from breaker.model.incidents import Action, Detector, Scope, Trouble
from breaker.model.records import UNSAVED
from breaker.model.tokens import Tokens


@dataclass(kw_only=True)
class Event:
    at: float = 0.0
    """Seconds since the epoch."""
    agent: str = ""
    """A subagent's id; empty for the main agent."""


@dataclass(kw_only=True)
class Opened(Event):
    """The first event of a journal or a transcript."""

    session: str
    harness: str
    format: int = 0
    """The journal's format version."""
    folder: str = ""


@dataclass(kw_only=True)
class Started(Event):
    source: str
    """startup, resume, fork or clear."""
    process: str = ""
    """Equal before and after a /clear in one harness process, where the harness allows."""


@dataclass(kw_only=True)
class Prompted(Event):
    human: bool = True
    """False for a background wake-up, a scheduled prompt or one of breaker's own."""
    id: str = ""
    """Set where a harness can deliver one prompt twice."""
    text: str = field(default="", metadata=UNSAVED)


@dataclass(kw_only=True)
class Attempted(Event):
    """A call is about to run, and can still be denied."""

    call: Call
    batched: bool = False
    """The harness reports all results of a model reply together, those of denied calls too."""
    deniable: bool = True
    """False for the attempt that the engine infers when a result comes unannounced."""
    ran: bool = False
    """It is reported only afterwards, but the harness did not turn it down."""


@dataclass(kw_only=True)
class Asked(Event):
    """The harness is waiting for a person's permission."""


@dataclass(kw_only=True)
class Errored(Event):
    """The harness flags a call as failed, ahead of a result that will not show it."""

    call_id: str


@dataclass(kw_only=True)
class Finished(Event):
    """A call's result."""

    call: Call
    result: Result
    began: float = field(default=0.0, metadata=UNSAVED)
    """The time of its attempt, if one was seen. The engine fills it in."""
    looked_up: bool = field(default=False, metadata=UNSAVED)
    """It was found in a log, and will be again. So it counts only for a pending call."""


@dataclass(kw_only=True)
class EditsFailed(Event):
    """The edits that were pending at this time failed, and no hook will say so."""

    result: Result


@dataclass(kw_only=True)
class Interrupted(Event):
    """A person stopped the turn or refused the pending calls."""


@dataclass(kw_only=True)
class Spent(Event):
    """One model message's tokens. A message may be reported again; its largest counts hold."""

    message: str = ""
    model: str = ""
    tokens: Tokens = field(default_factory=Tokens)
    thinking_chars: int = 0
    """Unlike the tokens, characters are those of this report alone."""
    said_chars: int = 0
    """Characters of answers and tool arguments."""
    summed: bool = False
    """These are the counts of several requests or of a side request, and so are not the context's size."""
    tier: str = ""
    """fast, ultrafast or flex; empty for the standard one."""
    regional: bool = False
    """It was kept within one region, at a surcharge."""
    past_turn: bool = False
    """Found only after its turn was over."""


@dataclass(kw_only=True)
class SpentElsewhere(Event):
    """What has been spent of the caps that this session shares with others."""

    run_usd: float = 0.0
    """By the other sessions of its run."""
    day_usd: float = 0.0
    """By all, this one included."""
    day_frees_at: float = 0.0


@dataclass(kw_only=True)
class Rerun(Event):
    """The same prompt has ended the same way several times, with nothing changed."""

    key: str
    times: int
    usd: float = 0.0
    stop: bool = False
    """A machine keeps starting it, and no good can come of that."""
    ending: str = field(default="", metadata=UNSAVED)


@dataclass
class PlanWindow:
    """One of a subscription's usage limits."""

    minutes: int
    percent: float
    resets_at: float = 0.0

    @property
    def label(self) -> str:
        return "weekly" if self.minutes == 7 * 24 * 60 else f"{self.minutes / 60:g}-hour"


@dataclass(kw_only=True)
class PlanUsed(Event):
    """How much of the subscription's limits the account has used, in all its sessions."""

    windows: list[PlanWindow] = field(default_factory=list)


@dataclass(kw_only=True)
class Scheduled(Event):
    """The harness will submit a prompt by itself, and it will look like a person's."""

    prompt: str
    """Its `prompts.fingerprint`."""


@dataclass(kw_only=True)
class ModelSeen(Event):
    """The main agent's model, and its context window where the harness gives one."""

    model: str
    window: int = 0


@dataclass(kw_only=True)
class Compacted(Event):
    """The context was replaced by a summary."""


@dataclass(kw_only=True)
class Stopped(Event):
    """The agent ended its turn."""

    said: str = field(default="", metadata=UNSAVED)


@dataclass(kw_only=True)
class Ended(Event):
    reason: str = ""
    """clear, or whatever else the harness calls it."""
    process: str = ""


@dataclass(kw_only=True)
class Reset(Event):
    """A person cleared the session's incidents and started its budgets again."""


@dataclass(kw_only=True)
class Loosened(Event):
    """Something that no person accepted would have loosened a limit, and was kept from it."""

    fact: str = field(default="", metadata=UNSAVED)


@dataclass(kw_only=True)
class Held(Event):
    """The latest attempt was denied, as a halt holds."""


@dataclass(kw_only=True)
class Lifted(Event):
    """The halts are over without a prompt: a person paused breaker or changed its settings."""


@dataclass(kw_only=True)
class TranscriptPosition(Event):
    """How far the agent's transcript has been read for `Spent` events."""

    path: str
    offset: int = 0
    until: float = 0.0
    """The time of the last message counted, for when the file is replaced."""
    modified: float = 0.0
    """The file's own time."""
    memory: dict[str, Any] = field(default_factory=dict)
    """What the harness's reader needs in order to go on from `offset`."""


@dataclass(kw_only=True)
class Incident(Event):
    """Something that breaker said or did. The log, replay and messages are all made from this."""

    detector: Detector
    action: Action
    trouble: Trouble
    call: int = 0
    calls: list[int] = field(default_factory=list)
    """The earlier calls that are the evidence."""
    scope: Scope = Scope.LOOP
    counts_to_halt: bool = False
    fact: str = field(default="", metadata=UNSAVED)
    reason: str = field(default="", metadata=UNSAVED)
    """The fact, with what breaker did and its advice, as the model reads it."""
    excerpt: str = field(default="", metadata=UNSAVED)
    denied: Call | None = field(default=None, metadata=UNSAVED)
    """For a loop, the call that was stopped."""
    urgent: bool = field(default=False, metadata=UNSAVED)
    """It is worth a notice to a person who is away."""


@dataclass(kw_only=True)
class ContextSeen(Event):
    """The size of the context, where no transcript gives it."""

    tokens: int


@dataclass(kw_only=True)
class KneeLookedUp(Event):
    curve: str
    knee: int = 0
    """0 where none has been learned."""


@dataclass(kw_only=True)
class Nudged(Event):
    score: float
    shown: bool = True
    """False in observe mode."""
    for_price: bool = False
    """For what the context costs, and not for signs of fatigue."""


@dataclass(kw_only=True)
class Tallied(Event):
    """The session's counts so far have been added to the user's curves."""


@dataclass(kw_only=True)
class Restartable(Event):
    """This session's context can be cleared without a person."""

    in_place: bool = False
    """By the reply to `Stopped`, keeping the session. Otherwise by a plugin that asks with `TurnOver`."""


@dataclass(kw_only=True)
class TurnOver(Event):
    """A plugin asks whether to clear the context and go on."""


@dataclass(kw_only=True)
class HandoffSaved(Event):
    name: str
    halt_call: int = 0
    """Set if breaker wrote it, for a halt at that call."""


@dataclass(kw_only=True)
class HandoffRestored(Event):
    digest: str


@dataclass(kw_only=True)
class Restarted(Event):
    """Auto mode is clearing the context."""

    in_place: bool = False


@dataclass(kw_only=True)
class Inherited(Event):
    """This session follows another's /clear. After an automatic one, the budgets carry over."""

    session: str
    restarts: int = 0
    tokens: int = 0
    usd: float = 0.0
    turn_tokens: int = 0
    turn_calls: int = 0


KINDS: list[type[Event]] = Event.__subclasses__()
