"""What a command line does, as far as its words tell. It is never run, and need not be valid."""

import math
import re
from dataclasses import dataclass, field
from itertools import takewhile

_MAX_CHARS = 200_000
_MAX_PARSED_CHARS = 4000
_MAX_SCRIPT_CHARS = 20_000
_HEREDOC = re.compile(r"""(?<!<)<<-? ?['"\\]?([A-Za-z_]\w{0,40})""")
_TOKEN = re.compile(
    r"""(?s)\#[^\n]*+|\d?>&[\d-]|[\d&]?>>?|<+|[;&|\n()]"""
    r"""|(?:[^\s;&|()<>'"\\]++|\\.|'[^']*+'?|"(?>(?:[^"\\]++|\\.)*)"?)+"""
)
_SCRIPT_WRITES = re.compile(r"""\.write_text\(|writeFile|File\.write|open\([^\n()]{1,200}, ?['"][wa]b?['"]""")
_CODE = re.compile(r"^[/~.]|[{}=|$*]|\w\(")
_IN_PLACE = re.compile(r"-[0-9pnlE]{0,6}i|--in-place")
_LINE_RANGE = re.compile(r"(\d{1,9}),(\d{1,9})p")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PREFIXES = _words("sudo env time timeout nohup command exec xargs do then else if while until ! { }")
_INERT = _words("cd pushd popd set for done fi true : source .")
_READERS = _words("cat head tail nl sed less more bat get-content")
_PRINTERS = _READERS | _words("echo printf awk")
_LOOKERS = _PRINTERS | _words(
    "grep egrep fgrep rg ag ack find fd ls tree wc pwd which type stat file du sort uniq cut tr jq diff cmp "
    "test [ [[ od xxd hexdump strings get-childitem select-string select-object"
)
_GIT_LOOKS = _words("status diff log show blame grep ls-files rev-parse branch remote")
_FILE_CHANGERS = _words("mv cp rm mkdir rmdir touch chmod chown ln patch apply_patch tar unzip set-content")
_OTHER_CHANGERS = _words("export unset kill pkill killall")
_CHANGING_WORDS = _words(
    "install uninstall add remove update upgrade sync tidy generate migrate restart start stop up down clean "
    "fmt format --fix --write apply checkout switch restore reset revert stash merge rebase pull commit mv rm"
)
_CHECKERS = _words(
    "pytest unittest tox nox jest vitest mocha rspec phpunit ctest test tests build lint check vet clippy "
    "typecheck compile make mvn gradle gradlew tsc mypy pyright ruff eslint flake8 gcc g++ clang javac rustc"
)
_SLEEPERS = _words("sleep wait watch start-sleep")
_WAITING_OPTIONS = _words("--watch --wait")
_KEY_SENDERS = _words("send-keys xdotool keyevent press")
_SECONDS = re.compile(r"(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})s?")


@dataclass(kw_only=True)
class Effects:
    runs: str = ""
    """The first program that it starts, of those that may do anything."""
    changes: bool = False
    overwrites: bool = False
    looks: bool = False
    sleeps: bool = False
    seconds: float = 0.0
    """How long it sleeps. Infinite where its words do not tell."""
    check: bool = False
    keys: bool = False
    operands: set[str] = field(default_factory=set)
    """Its programs and what they work on, without options, prose, and what it only prints or sleeps."""
    prose: list[str] = field(default_factory=list)
    read: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


def effects(command: str) -> Effects:
    found, parsed = Effects(), _without_heredocs(command[:_MAX_CHARS])[:_MAX_PARSED_CHARS]
    for words, targets in _simple_commands(parsed):
        _add(found, words, targets)
    found.overwrites &= ">>" not in parsed
    if "<<" in command:  # a script on standard input says what is asked about
        found.operands.add(command)
    found.changes |= bool(found.runs and _SCRIPT_WRITES.search(command, 0, _MAX_SCRIPT_CHARS))
    return found


def _add(found: Effects, words: list[str], targets: list[str]) -> None:
    while words and (words[0] in _PREFIXES or "=" in words[0] or words[0][:1] in "-0123456789"):
        words = words[1:]
    if not words or words[0] in _INERT:
        return
    program, arguments = words[0].rpartition("/")[2].lower(), words[1:]
    operands = [word for word in arguments if not word.startswith("-")]
    leading = {program, *arguments[:3]}
    if program not in ("echo", "printf", "sleep", "export") or targets:
        found.operands.update(targets)
        for word in (program, *arguments):
            if word.count(" ") > 1 and is_prose(word):
                found.prose.append(word)
            elif word[:1] != "-" or "=" in word:
                found.operands.add(word)
    if program in ("sed", "perl") and any(map(_IN_PLACE.match, arguments)):
        found.changes = True
        found.written += operands[-1:]
    elif (program in _PRINTERS and targets) or (program == "tee" and not found.runs):
        found.changes, found.overwrites = True, "-a" not in arguments
        found.written += targets or operands
    elif program in _FILE_CHANGERS or program in _OTHER_CHANGERS:
        found.changes = True
    elif program in _READERS:
        scripts = max(arguments.count("-e"), 1) if program == "sed" else 0
        found.read += [word for word in operands[scripts:] if not word.isdigit()]
        if scripts == 1 and operands and (span := _LINE_RANGE.fullmatch(operands[0])):
            found.lines += [int(span[1]), int(span[2])]
        found.looks |= program in ("head", "tail") and bool(found.lines)  # it cuts the range short
    elif program in _LOOKERS or (program == "git" and not _GIT_LOOKS.isdisjoint(leading)):
        found.looks = True
    elif program in _SLEEPERS:
        span = _SECONDS.fullmatch(operands[0]) if program == "sleep" and operands else None
        found.sleeps, found.seconds = True, found.seconds + (float(span[1]) if span else math.inf)
    elif program != "tee":
        found.runs = found.runs or words[0]
        found.keys |= not _KEY_SENDERS.isdisjoint({program, *arguments[:4]})
        found.changes |= not _CHANGING_WORDS.isdisjoint(leading)
        found.check |= program != "git" and any(word.partition(":")[0] in _CHECKERS for word in leading)
        # Such as `kubectl wait` and `gh run watch`, but not `pytest -k wait`.
        subcommands = [] if found.check else takewhile(lambda word: not word.startswith("-"), arguments)
        if not (_SLEEPERS.isdisjoint(subcommands) and _WAITING_OPTIONS.isdisjoint(arguments)):
            found.sleeps, found.seconds = True, math.inf


def is_prose(argument: str) -> bool:
    """Such as a query or a brief, which can be reworded. A name, a path or a script cannot."""
    return " " in argument and not _CODE.search(argument, 0, _MAX_PARSED_CHARS)


def _without_heredocs(command: str) -> str:
    if "<<" not in command:
        return command
    kept, end = [], ""
    for line in command.split("\n"):
        if end:
            end = "" if line.strip() == end else end
        else:
            kept.append(line)
            end = opening[1] if (opening := _HEREDOC.search(line)) else ""
    return "\n".join(kept)


def _simple_commands(command: str) -> list[tuple[list[str], list[str]]]:
    """The words of each, and the files that its output goes to."""
    commands: list[tuple[list[str], list[str]]] = [([], [])]
    redirect = ""
    for token in _TOKEN.findall(command.replace("\\\n", " ")):
        words, targets = commands[-1]
        if token in ";&|\n()":
            commands.append(([], []))
        elif token[0] == "#" or ">&" in token[:3]:
            continue
        elif not token.strip("<>&12") and token[-1] in "<>":
            redirect = token
            continue
        elif not redirect:
            words.append(token.strip("'\""))
        elif redirect in (">", ">>") and not token.startswith("/dev/"):
            targets.append(token.strip("'\""))
        redirect = ""
    return commands
