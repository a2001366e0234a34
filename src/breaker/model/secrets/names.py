"""Secrets known by a telling word near them, such as `DB_PW` or "the password is"."""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import islice

from breaker.model.secrets import values
from breaker.model.secrets.values import HASH, PIECE, REDACTED, VALUE, Span


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class _Kind(Enum):
    PASSWORD = "can be any word or number"
    TOKEN = "is rarely a plain word"
    HINT = "is a secret only if it looks like one"


_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "requirepass", "sshpass", "storepass")
_PASSWORD_WORDS = _words("pw pwd pass psk pgpass dbpass keypass")
_TOKEN_ENDINGS = ("secret", "token", "credential", "credentials", "authorization", "apikey", "accesskey")
_HINTS = _words(
    "key keys auth bearer creds login pat pin salt pepper signing passwords secrets tokens hmac sessionid"
)
_CUES = ("pass", "pw", "psk", "secret", "token", "cred", "authorization", "key", *_HINTS)
# The word before "key" says whether it opens something or looks something up.
_SECRET_KEYS = _words(
    "api access secret private account signing encryption master license client shared auth"
)
_LOOKUP_KEYS = _words(
    "sort primary foreign cache partition public pub unique index group row object s3 idempotency lookup hash"
)
# After a telling word, these name the secret itself. Others name something about it: `token_count`.
_SUFFIXES = _words("prod production dev staging test live local old new value base hash data string b64")
_ABOUT = _words("count type name file path dir len length limit size usage field ttl expiry id url env ref")

# What people and programs say in the place of a value.
_ORDINARY = _words(
    """
    str string bytes int bool boolean number any text varchar none null nil undefined true false yes no on
    off await new not lambda function async return yield if self this that it its they we you i a an the my
    your our to is are was be and or in for of from with by at as see use ask must should can cannot will do
    does add fix flag option argument parameter header field value error ok todo tbd done fail optional same
    default wrong right correct incorrect valid invalid empty blank bad good fine weak strong short long too
    here there set unset sent reset kept shown hidden known unknown given present absent safe unsafe secure
    insecure plain plaintext public private secret visible stale old random mandatory necessary sensitive
    different below above broken lost gone read write inherit include omit always never only now also still
    just
    """
)
_LINKS = _words("is was be to as are use using with try now its s")  # the "s" of "it's"
# After these the telling word is what the sentence is about: "password for", but not "password reset".
_CLAUSE_STARTS = _LINKS | _words("for of on in at from i we you that which has should will changed set here")

_ASSIGNMENT = rf"""
    (?: \\?["'`] | \*{{1,2}} | \] | [ ]\([\w ]{{1,30}}\) ){{0,3}}  # the end of the name
    (?: :[ ](?:str|string|String) (?=[ ]=) )?
    (?P<link>
        # the second half of a pair, as in Kubernetes's `name:` and `value:`
        \W{{1,60}} (?: value | default | body ) (?: ["']?[ ]{{0,8}}[:=>][ ]{{0,8}} | [ ](?=["']) )
      | [ \t]{{0,40}} (?: => | [:?]= | =(?!=) | :(?!:) ) (?: \*\*(?=\s) )? [ \t]{{0,40}}
        (?: [|>]-?\n[ ]{{1,40}} )?  # a YAML block
      | > (?= [^<\n]{{1,300}}</ )  # an XML element
      | [ \t]{{1,40}} (?! - )
    )
    (?: (?P<scheme> ["']? (?i: bearer | basic | token | digest | bot ) [ ] ) | [bN](?=["']) )?
    {VALUE}
"""
_NEARBY_WORD = r"""[^\s"'`“”,;|<>()=:]+"""
_NEARBY_WORDS = 10
_NEARBY_CHARS = 300


def near_names(text: str) -> Iterator[Span]:
    if not _has_cue(text):
        return
    done = 0
    for name in re.finditer(r"[A-Za-z0-9_-]+", text):
        if name.start() < done or not _has_cue(name[0]):
            continue
        before = text[max(0, name.start() - 60) : name.start()]
        if not (kind := _kind(name[0], before)) or _is_verb(name[0], text[name.end() : name.end() + 14]):
            continue
        match = re.compile(_ASSIGNMENT, re.VERBOSE).match(text, name.end())
        if match and _assigns_a_secret(before, name[0], kind, match):
            done = match.end()
            yield match.span("secret")
        else:
            yield from _after(text, name.end(), kind)
            yield from _before(before, name.start())


def _is_verb(name: str, following: str) -> bool:
    """As in "pass <commit> to git show", or Python's statement."""
    return name.lower() == "pass" and bool(re.match(r"\r?\n| [0-9a-f]{13}| [a-z]+_", following))


def _has_cue(text: str) -> bool:
    lowered = text.lower()
    return any(cue in lowered for cue in _CUES)


def _kind(name: str, before: str = "") -> _Kind | None:
    """What a name such as `DB_PW` or `apiKey` says of its value. `before` is the text up to it."""
    words = [piece.lower() for piece in re.findall(PIECE, name) if not piece.isdigit()]
    while words and words[-1] in _SUFFIXES:
        words.pop()
    is_a_test = len(words) > 3 and words[0] == "test" and not name.isupper()
    if not words or words[-1] in _ABOUT or is_a_test:
        return None
    last = words[-1]
    previous = [*before.lower().split()[-1:], *words[:-1]][-1:]
    if last == "key" and _LOOKUP_KEYS.intersection(previous):
        return None
    if last == "key" and (_SECRET_KEYS.intersection(previous) or name.endswith("_KEY")):
        return _Kind.TOKEN
    if last.endswith(_PASSWORD_ENDINGS):
        return _Kind.PASSWORD
    if last in _PASSWORD_WORDS:  # "pass" is also a verb, and what a test does
        return _Kind.PASSWORD if name.isupper() and len(words) > 1 else _Kind.TOKEN
    if last.endswith(_TOKEN_ENDINGS):
        return _Kind.TOKEN
    if last in _HINTS or any(word.endswith(_PASSWORD_ENDINGS + _TOKEN_ENDINGS) for word in words):
        return _Kind.HINT
    return None


def _assigns_a_secret(before: str, name: str, kind: _Kind, match: re.Match[str]) -> bool:
    value, link = match["secret"], match["link"]
    if value == REDACTED or len(value) > _NEARBY_CHARS:  # sparing a long one would mean reading it again
        return True
    if values.is_placeholder(value) or value.lower().strip("!?") in _ORDINARY:
        return False
    quoted = bool(match["quote"] or match["curly"])
    if link.isspace() and not _takes_an_argument(before, name, kind, match["quote"]):
        return False
    if not quoted and values.is_code(value):
        return False
    if values.is_path(value) and re.fullmatch(r"[\w./~\\:-]+", value):
        return False
    if kind is _Kind.HINT and re.fullmatch("[0-9a-f]{7,12}", value):
        return False  # Fix auth: 9fceb02
    if values.looks_secret(value):
        return True
    if kind is _Kind.HINT:
        return name.lower().endswith("pin") and value.isdigit() and len(value) >= 4
    if match["scheme"] or (name.isupper() and link == "="):
        return True
    if _kind(value) and re.fullmatch(r"[A-Za-z_]+", value) and (not quoted or value.lower() == name.lower()):
        return False  # password=new_password
    if value.endswith(("ed", "ED", "ing")) and value.isalpha() and not quoted and link != "=":
        return False  # token: expired
    following = match.string[match.end() : match.end() + 40]
    is_sentence = not quoted and ":" in link and value.isalpha() and re.match(r",? [a-z]+ [a-z]", following)
    if kind is _Kind.PASSWORD:  # a plain word stays only in mid-sentence: "Reset password: users get a 500"
        return not (is_sentence and len(value) < 7 and re.search(r"[A-Za-z] $", before))
    if len(value) < 6 or name == "PASS" or re.search(r" |^\d+/\d+$", value):
        return False
    is_variable = not quoted and link == " = " and len(value) < 16
    return not is_variable and not is_sentence


def _takes_an_argument(before: str, name: str, kind: _Kind, quote: str | None) -> bool:
    """Whether a mere space after the name leads to its value, as in an option, a Dockerfile or .netrc."""
    if name.startswith("-") or name == "requirepass" or before.endswith(("ENV ", "setx ", "setenv ")):
        return True
    return kind is _Kind.PASSWORD and (
        (quote == "'" and name.isupper())
        or bool(re.search(r"\blogin \S+\s+$", before) and name == "password")
    )


def _after(text: str, start: int, kind: _Kind) -> Iterator[Span]:
    """The first word that reads as the secret, in the rest of the sentence."""
    words = re.compile(_NEARBY_WORD).finditer(text, start, start + _NEARBY_CHARS)
    previous, is_subject = "", True
    for index, word in enumerate(islice(words, _NEARBY_WORDS)):
        gap, start = text[start : word.start()], word.end()
        if previous.endswith(".") or ("\n" in gap and index > 0 and ":" not in gap):
            return
        if word[0].startswith(REDACTED) or (index == 0 and not gap and word[0][0] in "./"):
            return
        value = word[0].lstrip("*_[{").rstrip("*_]}.?\\")
        if index == 0:
            is_subject = gap != " " or value.lower() in _CLAUSE_STARTS or not value.isalpha()
        is_linked = previous in _LINKS or not previous.isalnum() or bool(gap.strip(" ,("))
        is_linked = index == 0 or (is_subject and is_linked)
        if text.startswith(("(", "="), start) and not text.startswith("==", start) and len(value) < 16:
            found = False  # a function or a parameter
        elif kind is _Kind.HINT and index > 0 and len(value) < 10:
            found = False  # "rename the key to userId2"
        elif re.fullmatch(HASH, value):
            found = is_linked and (len(value) >= 16 or (kind is _Kind.PASSWORD and previous == "is"))
        elif values.looks_secret(value):
            found = is_linked or (is_subject and kind is not _Kind.HINT and values.is_strong_password(value))
        else:
            is_stated = kind is _Kind.PASSWORD and is_subject and previous == "is"
            found = is_stated and _is_plain_password(word[0], text[start : start + 2])
        if found:
            position = word.start() + word[0].index(value)
            yield position, position + len(value)
            return
        previous = word[0].lower()


def _before(before: str, end: int) -> Iterator[Span]:
    """As in "X is the password" and "use X as the API key"."""
    match = re.search(r"""([^\s"'`]+)["'`]? (?:is|as|for) (?:the|my|our|your) (?:\w+ )?$""", before)
    if match and values.looks_secret(match[1]) and not re.fullmatch(r"[0-9a-f]{7,12}", match[1]):
        offset = end - len(before)
        yield offset + match.start(1), offset + match.end(1)


def in_tables(text: str) -> Iterator[Span]:
    """The cells under a telling heading, in a Markdown table."""
    if "|" not in text:
        return
    headings: list[_Kind | None] = []
    above: list[re.Match[str]] = []
    for row in re.finditer(r"(?m)^.*$", text):
        cells = list(re.finditer(r"[^|]+", row[0].rstrip())) if "|" in row[0] else []
        if not row[0].strip("|-: \r"):  # the rule under the headings, or a blank line
            headings = [_kind(cell[0]) for cell in above] if cells else []
        above = cells
        for kind, cell in zip(headings, cells, strict=False):
            value = cell[0].strip(" `*")
            if kind and (
                values.looks_secret(value) or (kind is _Kind.PASSWORD and _is_plain_password(value, ""))
            ):
                start = row.start() + cell.start() + cell[0].index(value)
                yield start, start + len(value)


def _is_plain_password(word: str, following: str) -> bool:
    """A word that ends its clause and is not one that describes a password, as "wrong" or "hashed" do."""
    value = word.rstrip(".").lower()
    ends_clause = word.endswith(".") or not re.match(r" \w", following)
    if value in _ORDINARY or value.endswith(("ed", "ing", "ly", "ble", "ive")):
        return False
    return ends_clause and bool(re.fullmatch(r"[a-z0-9][\w!-]{4,}", value))
