"""`init` and `uninstall`: every change is drafted and checked, and only then is anything written."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from breaker import harnesses
from breaker.edit.drafts import Draft, exclusive
from breaker.harnesses.presence import DATA_FOLDER, scopes, setup
from breaker.install import hook_entries, mcp_entries, preset, runtime
from breaker.store import files
from breaker.store.paths import find_project


@dataclass(frozen=True)
class Place:
    project: Path
    user: bool

    @classmethod
    def here(cls, *, user: bool) -> "Place":
        """In the home folder, a project's settings files are the user's own."""
        project = find_project(os.getcwd())
        return cls(project, user or Path(project).resolve() == Path.home().resolve())

    @property
    def scope(self) -> Path | None:
        return None if self.user else self.project


@dataclass
class Plan:
    place: Place
    drafts: list[Draft] = field(default_factory=list)

    def open(self, path: str) -> Draft:
        """One draft a file, however many harnesses or features use it."""
        for draft in self.drafts:
            if draft.target == Path(os.path.realpath(path)):
                return draft
        # A harness may go on to keep account data in a file of the user's that init made.
        self.drafts.append(Draft(path, mode=0o600 if self.place.user else 0o666))
        return self.drafts[-1]

    @property
    def changes(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.changed]


def others_in_use(place: Place) -> list[str]:
    """Harnesses that lack our hooks, but have a settings folder here or in the home folder."""

    def has_folder(name: str, scope: Path | None) -> bool:
        # Copilot's hooks folder is optional, and a project's .github/ is no sign of it.
        return Path(setup(name).hooks_file(scope) if scope else setup(name).mcp_file(None)).parent.is_dir()

    return [
        name
        for name in harnesses.NAMES
        if not scopes(name, place.project) and (has_folder(name, place.project) or has_folder(name, None))
    ]


def init(place: Place, names: list[str], *, unattended: bool, strict: bool, mcp: bool, dry_run: bool) -> Plan:
    def draft() -> Plan:
        # The config goes first, so that no hook runs in a milder mode than was asked for.
        plan = Plan(place, preset.draft(place.project, user=place.user, unattended=unattended, strict=strict))
        for name in names:
            hook_entries.add(plan.open(setup(name).hooks_file(place.scope)), name)
            if mcp:
                mcp_entries.add(plan.open(setup(name).mcp_file(place.scope)), comments=setup(name).COMMENTS)
        return _checked(plan)

    def prepare() -> None:
        runtime.install()
        if mcp:
            mcp_entries.install_launcher()
        if not place.user:
            files.prepare(place.project)

    if mcp:
        mcp_entries.require_lasting_environment()
    plan = draft()
    return plan if dry_run else _carry_out(draft, prepare)


def uninstall(place: Place, names: list[str], *, dry_run: bool) -> Plan:
    def draft() -> Plan:
        plan = Plan(place)
        staying = [setup(name) for name in harnesses.NAMES if name not in names]
        shared = [each.mcp_file(place.scope) for each in staying if mentions_us(each.hooks_file(place.scope))]
        for name in names:
            # A file without our entries is none of our business, even if it is broken.
            if mentions_us(path := setup(name).mcp_file(place.scope)) and path not in shared:
                mcp_entries.remove(plan.open(path))
            if mentions_us(path := setup(name).hooks_file(place.scope)):
                hook_entries.remove(plan.open(path), name)
        return _checked(plan)

    plan = draft()
    return plan if dry_run or not plan.changes else _carry_out(draft, lambda: None)


def mentions_us(path: str) -> bool:
    """By a tag or a launcher, not by the name alone, which may be that of a clone. Unreadable is an error."""
    if not os.path.isfile(path):
        return False
    data = Path(path).read_bytes().replace(b"\0", b"")  # also after it was saved as UTF-16
    return any(mark.encode() in data for mark in (f'"{hook_entries.TAG}":', f"$HOME/{DATA_FOLDER}/"))


def _checked(plan: Plan) -> Plan:
    for draft in plan.drafts:
        draft.check_writable()
    return plan


def _carry_out(draft: Callable[[], Plan], prepare: Callable[[], None]) -> Plan:
    with exclusive():
        plan = draft()  # afresh, as another init may have held the lock
        prepare()
        for change in plan.changes:
            change.save()
    return plan
