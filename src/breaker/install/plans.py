"""`init` and `uninstall`: every change is drafted and checked, and only then is anything written."""

from dataclasses import dataclass, field
from pathlib import Path

from breaker import harnesses
from breaker.edit import git_exclude, installs
from breaker.edit.drafts import Draft, exclusive
from breaker.errors import BreakerError
from breaker.harnesses import hook_entries, hook_files, person
from breaker.harnesses.command import DATA_FOLDER
from breaker.harnesses.presence import has_hooks, scopes, setup
from breaker.harnesses.setup_protocol import hooks_root
from breaker.install import mcp_entries, preset, runtime, versions
from breaker.install.versions import Versions
from breaker.store import files, limits
from breaker.store.paths import find_checkout, main_checkout


@dataclass(frozen=True)
class Place:
    checkout: Path
    """The main checkout, or the linked worktree that the command was run in."""
    user: bool

    @classmethod
    def here(cls, *, user: bool) -> Place:
        """In the home folder, a project's settings files are the user's own."""
        checkout = find_checkout(Path.cwd())
        return cls(checkout, user or main_checkout(checkout).resolve() == Path.home().resolve())

    @property
    def project(self) -> Path:
        return main_checkout(self.checkout)

    @property
    def scope(self) -> Path | None:
        return None if self.user else hooks_root(self.checkout)

    def hooks_files(self, names: list[str]) -> list[Path]:
        return [file for name in names for file in setup(name).own_files(self.scope)]

    def git_rules(self, name: str) -> tuple[Path, Path] | None:
        """The harness's private file, if it has one in a repository, and the file that tells git so."""
        private = setup(name).private_file(self.scope) if self.scope else None
        rules = git_exclude.rules_file(private) if private else None
        return (private, rules) if private and rules else None


@dataclass
class Plan:
    place: Place
    drafts: list[Draft] = field(default_factory=list)
    loosened: list[str] = field(default_factory=list)
    """The limits that became looser when init accepted the config files."""
    versions: Versions = field(default_factory=dict)
    refusals: dict[str, str] = field(default_factory=dict)
    """Why, for each harness that init left out."""

    def open(self, path: Path) -> Draft:
        """One draft a file, however many harnesses or features use it."""
        for draft in self.drafts:
            if draft.target == path.resolve():
                return draft
        # A harness may go on to keep account data in a file of the user's that init made.
        self.drafts.append(Draft(path, mode=0o600 if self.place.user else 0o666))
        return self.drafts[-1]

    @property
    def changes(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.changed]

    def save(self) -> None:
        for change in self.changes:
            change.save()
        for change in self.changes:
            change.remove_spare_folders()


def set_up_here(place: Place) -> list[str]:
    """Harnesses that have our hooks in this place, or have lost them."""
    recorded = installs.recorded()
    return [
        name
        for name in harnesses.NAMES
        if any(has_hooks(name, file) or file.resolve() in recorded for file in place.hooks_files([name]))
    ]


def others_in_use(place: Place) -> list[str]:
    """Harnesses that lack our hooks, but have a settings folder here or in the home folder."""
    return [
        name
        for name in harnesses.NAMES
        if not scopes(name, place.project)
        and any(setup(name).own_folder(scope).is_dir() for scope in (place.project, None))
    ]


def init(place: Place, names: list[str], *, unattended: bool, strict: bool, mcp: bool, dry_run: bool) -> Plan:
    """A harness that is too old gets nothing, and does not cost the others their hooks."""
    found_versions = versions.ask(names)
    reasons = {name: versions.too_old(name, found_versions.get(name), place.checkout) for name in names}
    refusals = {name: f"{why} Init wrote nothing for it." for name, why in reasons.items() if why}
    names = [name for name in names if name not in refusals]
    if not names:
        raise BreakerError(" ".join(refusals.values()))

    def draft() -> Plan:
        # The config goes first, so that no hook runs in a milder mode than was asked for.
        plan = Plan(place, preset.draft(place.project, user=place.user, unattended=unattended, strict=strict))
        plan.versions, plan.refusals = found_versions, refusals
        for name in names:
            if found := place.git_rules(name):
                private, rules = found
                git_exclude.add(plan.open(rules), private)
            for file in place.hooks_files([name]):
                hook_files.add(plan.open(file), name, versions.unknown_events(name, found_versions.get(name)))
            if mcp and (servers := setup(name).mcp_file(place.scope)):
                mcp_entries.add(plan.open(servers), comments=setup(name).COMMENTS)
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
    if not dry_run:
        with exclusive():
            plan = draft()  # afresh, as another init may have held the lock
            # Someone who is about to walk away has not read a stranger's limits.
            unread = unattended and not _was_set_up(place) and preset.came_with_the_clone(place.project)
            prepare()
            plan.save()
            installs.add(place.hooks_files(names))
            if person.is_person():
                plan.loosened = preset.accept(None if place.user or unread else place.project)
            limits.load(place.project)  # notes what has tightened, which then outlasts the file
    return plan


def uninstall(place: Place, names: list[str], *, dry_run: bool) -> Plan:
    def draft() -> Plan:
        plan = Plan(place)
        staying = [setup(name) for name in harnesses.NAMES if name not in names]
        shared = [each.mcp_file(place.scope) for each in staying if mentions_us(each.hooks_file(place.scope))]
        for name in names:
            # A file without our entries is none of our business, even if it is broken.
            if (path := setup(name).mcp_file(place.scope)) and mentions_us(path) and path not in shared:
                mcp_entries.remove(plan.open(path))
            for path in filter(mentions_us, place.hooks_files([name])):
                hook_files.remove(plan.open(path), name)
            if found := place.git_rules(name):
                private, rules = found
                git_exclude.remove(plan.open(rules), private)
        return _checked(plan)

    if not dry_run:
        person.require(place.project, "uninstall")
    plan = draft()
    if not dry_run and (plan.changes or installs.recorded()):
        with exclusive():
            plan = draft()
            installs.remove(place.hooks_files(names))  # first, or a running session would defend its hooks
            plan.save()
    return plan


def mentions_us(path: Path) -> bool:
    """By a tag or a launcher, not by the name alone, which may be that of a clone. Unreadable is an error."""
    if not path.is_file():
        return False
    data = path.read_bytes().replace(b"\0", b"")  # also after it was saved as UTF-16
    return any(mark.encode() in data for mark in (f'"{hook_entries.TAG}":', f"$HOME/{DATA_FOLDER}/"))


def _was_set_up(place: Place) -> bool:
    return any(file.resolve() in installs.recorded() for file in place.hooks_files(list(harnesses.NAMES)))


def _checked(plan: Plan) -> Plan:
    for draft in plan.drafts:
        draft.check_writable()
    return plan
