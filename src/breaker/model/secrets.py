"""Taking secrets out of the little text that breaker keeps.

A secret is known by its shape (a vendor's prefix, a long random string), by its place (in a URL or
a command) or by a telling word near it. Goals and handoffs go back to the agent, so prose, code,
hashes and paths must come through unchanged.

Patterns are strings, which `re` compiles on first use: the hook pays only for those that it needs.
To keep the time linear, bound every repeat that could scan the same text from many starts.
"""

import re
from collections.abc import Iterator
from enum import Enum

REDACTED = "[redacted]"

_Span = tuple[int, int]
_MAX_ROUNDS = 8


def scrub(text: str) -> str:
    """The text with each secret replaced by `REDACTED`. Scrubbing it again changes nothing."""
    # Taking one secret out can bring another within reach of its telling word.
    for _ in range(_MAX_ROUNDS):
        spans = [*_by_pattern(text), *_random_strings(text), *_by_name(text), *_in_tables(text)]
        scrubbed = _redact(text, spans)
        if scrubbed == text:
            return text
        text = scrubbed
    return REDACTED  # only a text built for the purpose never settles


def _redact(text: str, spans: list[_Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not parts:
            parts += [text[done:start], REDACTED]
        done = max(done, end)
    return "".join(parts) + text[done:]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Shapes and places

# A value, quoted or bare. Punctuation after a bare one belongs to the sentence or to the code.
_VALUE = r"""
    (?: \$? (?P<quote> '"'"' | '\\'' | "{3} | \\?["'`] | \*\* ) | (?P<curly> [“‘] ) )?
    (?P<secret>
        (?(quote) (?! (?P=quote) ) .{1,300}? (?= (?<!\\) (?P=quote) ) | (?(curly) [^”’\n]{1,300} | (?!) ) )
      | \[redacted\] (?! \w )
      | (?(quote) \w [^\n"'`]{0,300} (?= \n | \Z ) | (?!) )  # the closing quote was cut off
      | (?: (?! [&;,][\w ]{1,30}= | </ | \\["n] ) [^\s"'`] )+ (?<! [.,;:)\]}*] )
    )
"""  # noqa: RUF001
_SAME_COMMAND = r"(?: [^\n|;&] | (?<=\\)\n ){0,200}?"
_READS_A_SECRET = r"""
    (?: --[a-z-]{0,20}(?:password|token|secret)-stdin | --with-token | --passphrase-fd | sudo[ ]-S
      | \b(?:ch)?passwd (?! [/.] ) \b (?<! /passwd ) | secret[ ](?:set|put|create) )
"""

# Each pattern is tried only on a text that has one of its cues. Its group `secret` is what goes.
_PATTERNS = [
    (  # a private key, even one that was cut short
        "-----begin",
        r"(?s) (?P<secret> -----BEGIN[ ][A-Z ]{0,30}PRIVATE[ ]KEY .*? (?: -----END[A-Z ]{0,40}----- | \Z ) )",
    ),
    (  # a vendor's prefix, which tells even in a path or before a body that is not random
        "sk- k_ ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat- xox xapp- npm_ pypi- hf_ aiza ya29. whsec_ dop_v1_ "
        "shpat_ shpss_ sg. xai- hvs. lin_api_",
        r"""
        (?<! [\w-] )
        (?P<secret>
            (?: sk- | [sr]k_(?:live|test)_ | gh[pousr]_ | (?:github|dckr)_pat_ | glpat- | xox[a-z]- | xapp-
              | npm_ | pypi- | hf_ | AIza | ya29\. | whsec_ | dop_v1_ | shp(?:at|ss)_ | SG\. | gsk_ | xai-
              | hvs\. | lin_api_ )
            (?= [\w-]{0,60}? (?: [A-Za-z0-9]{20} | [a-z0-9][A-Z][A-Za-z]{0,3}[0-9] ) )
            [\w.-]{16,} (?<! \. )
        )
        """,
    ),
    ("akia asia", r"\b (?P<secret> (?:AKIA|ASIA) [A-Z0-9]{16} )"),
    ("eyj", r"(?<! [\w-] ) (?P<secret> eyJ[\w-]{8,} \. [\w-]{4,} \. [\w-]* )"),  # a JWT
    (  # scheme://user:secret@host, but not host:port/@scope. Taken for a path, a URL loses a slash.
        "@",
        r"://? [^\s/:]{0,200} : (?P<secret> [^\s/]{1,300} | (?! \d{1,5}/ ) [^\s:@]{1,100} ) @",
    ),
    (
        "@",
        r"://? (?P<secret> (?= [\w-]{20} | [a-zA-Z]{0,20}\d+[a-zA-Z] ) [\w-]{12,300} ) (?: :[\w-]{0,20} )? @",
    ),  # scheme://secret@host
    (  # user:secret@host with no scheme, but not image:tag@sha256 or npm:name@1.2
        "@",
        r"""
        (?<! [\w.-] ) (?! (?:mailto|npm|jsr|sips?|xmpp|author|from|to|cc|email): ) [\w.-]{1,64} :
        (?P<secret> [^\s/:"'`]{3,100} ) @ (?! sha\d ) (?: (?:tcp|unix)\( | [a-z][\w.-]{0,100}[:/]\w
            | (?<= \d@ ) [a-z] | \d{1,3}(?:\.\d{1,3}){3} )
        """,
    ),
    ("sqlplus oracle", r"(?: sqlplus[ ] | oracle:thin: ) \w{1,64} / (?P<secret> [^\s@]{1,100} ) @"),
    (  # a webhook's address is its credential: the path goes from its first long part with a digit
        "hook /bot",
        r"""
        (?: ://? (?! /?git(?:hub|lab)\.com ) [^\s"'`:]{0,100}? (?: :\d{1,5}/ )? (?:web)?hook
          | \bhooks\.slack\.com | /bot(?=\d{5,15}:) )
        [^\s"'`:]{0,100}?
        (?<! [A-Z0-9] )
        (?P<secret>
            (?: T[A-Z0-9]{2,12}/B | \d{5,20}[:/][\w-]{16} | [0-9a-f]{8}-[0-9a-f]{4}-
              | (?= [A-Za-z]{0,15}\d ) [A-Za-z0-9]{16} )
            [^\s"'`<>)]* (?<! [.,] )
        )
        """,
    ),
    (
        "key= sig= signature=",
        r"(?i) [?&] (?: key | sig | [a-z-]{0,10}signature ) = (?P<secret> [\w%+/=-]{16,} )",
    ),
    ("cookie", r"""(?i) (?: \bcookie:[ ] | --cookie[ ]["']? ) (?P<secret> [\w.-]{1,100} = [^\n"'`]+ )"""),
    (  # a line of .pgpass
        ":",
        r"""
        (?<! \S ) [\w.*-]{1,100} : (?: \d{4,5} | \* )  # host and port
        : (?!\d)[\w*-]{1,64} : [\w*-]{1,64}  # database and user
        : (?P<secret> \S+ )
        """,
    ),
    (
        "identified",
        rf"(?i) \bidentified[ ] (?: with[ ]\w{{1,40}}[ ] )? by[ ] (?= ['\"] | [a-z]{{1,30}}\d ) {_VALUE}",
    ),
    (  # several words with no quotes round them
        "phrase mnemonic",
        r"""(?im) (?: (?:pass|seed[ _]|recovery[ _])phrase | mnemonic ) \**[:=]\**[ ]?
        (?P<secret> [a-z]{3,12} (?: [ ][a-z]{3,12} ){2,23} ) $""",
    ),
    (  # login("user", "secret") and auth=("user", "secret")
        "login auth credential connect",
        r"""(?i) (?: login | auth | authenticate | credentials? | connection(?=\(\w{1,30},) ) [ =]{0,3} [(\[]
        (?: \w{1,30},[ ] )?
        ["'][^"'\n]{1,100}["'] ,[ ]? ["'] (?P<secret> [^"'\n]{1,100} ) ["'] [)\]]""",
    ),
    (  # "log in as user with secret"
        "log sign",
        r"""(?i) \b (?:log|sign) [ -]? in [ ] (?:as|with) [ ] \S{1,60} [ ] (?: with | and | / ) [ ] ["'`]?
        (?P<secret> (?= [a-z]{1,30}[\d!@$%&] ) [^\s"'`]{8,} (?<! [.,] ) )""",
    ),
    (  # an option that takes user:secret
        "curl http smbclient lftp",
        rf"""\b (?: curl | https? (?=[ ]) | smbclient | lftp ) \b {_SAME_COMMAND}
        [ ] (?: -[a-zA-Z]{{0,6}}[uU][ ]? | -a[ ] | --(?:proxy-user|user|auth)[ =] )
        ["']? [^\s:%,]{{0,100}} [:%,] (?! // | \$[A-Z{{(] ) (?P<secret> [^\s"'`]+ )""",
    ),
    *(  # a short option that takes a password only in certain programs
        (
            programs,
            rf"\b (?:{'|'.join(programs.split())}) [a-z]{{0,8}} \b {_SAME_COMMAND} [ ]{option} {_VALUE}",
        )
        for programs, option in [
            ("mysql mariadb 7z unrar", "-p"),
            ("login mongo cqlsh", r"-p [ ]? (?! [\d:]{1,11}\s )"),
            ("sshpass", r"(?<=sshpass[ ]) -p [ ]?"),
            ("redis-cli", "-a[ ]"),
            ("sqlcmd zip unzip mosquitto_ ipmitool", "-P[ ]"),
            ("ldap", "-w[ ]"),
            ("ConvertTo-SecureString", r"(?: -String[ ] )? (?= ['\"] )"),
            ("openssl", "-k[ ]"),
            ("ssh-keygen", "-[NP][ ]"),
            ("htpasswd", r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} [ ] (?: \S{1,100}[ ] ){1,2}"),
        ]
    ),
    (  # a secret piped to a program that reads one
        "stdin token pass sudo secret",
        rf"""\b (?:echo|printf) [ ] (?: -[ne][ ] | ["']?%s(?:\\n)?["']?[ ] )?
        (?= [^|\n]{{1,300}} \| {_SAME_COMMAND} {_READS_A_SECRET} ) {_VALUE}""",
    ),
    ("<<<", rf"{_READS_A_SECRET} {_SAME_COMMAND} <<<[ ]? {_VALUE}"),
]


def _by_pattern(text: str) -> Iterator[_Span]:
    lowered = text.lower()
    for cues, pattern in _PATTERNS:
        if any(cue in lowered for cue in cues.lower().split()):
            for match in re.finditer(pattern, text, re.VERBOSE):
                if not _is_placeholder(match["secret"]):
                    yield match.span("secret")


# Long random strings

_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
_HASH = r"(?i)[0-9a-f]{7,}|[0-9a-f-]{36}"


def _random_strings(text: str) -> Iterator[_Span]:
    for match in re.finditer(r"[\w+/\\.~%@-]{24,}=*", text):
        run = match[0].rstrip(".")
        is_checksum = run.startswith(("sha1-", "sha256-", "sha384-", "sha512-"))
        if _is_random(run) and not _is_path(run) and not is_checksum:
            yield match.start(), match.start() + len(run)


def _is_random(text: str) -> bool:
    """Names are made of words. A random string changes case, or to a digit, every other character."""
    parts = [part for part in re.findall("[A-Za-z0-9]{8,}", text) if not re.fullmatch(_HASH, part)]
    body = "".join(parts)
    pieces = re.findall(_PIECE, body)
    if text.startswith(("test", "Test")):  # a test's name can be dense with acronyms
        return False
    if body.islower() or body.isupper():
        return any(len(part) >= 28 for part in parts) and len(pieces) >= 8
    in_words = sum(len(piece) for piece in pieces if _is_pronounceable(piece))
    return len(body) >= 16 and len(body) < 3.3 * len(pieces) and in_words < 0.5 * len(body)


def _is_pronounceable(piece: str) -> bool:
    letters = piece[1:].islower() and len(piece) >= 3
    return (
        letters and bool(re.search("(?i)[aeiouy]", piece)) and not re.search("(?i)[^aeiouy]{4}|[jq]", piece)
    )


def _is_path(text: str) -> bool:
    """Or an address. Base64 has slashes too, but no dots and no plain words between them."""
    if re.search(r"^(?:\.{0,2}|~)/|\\\w.*\\|^\w*\\|\.[a-z][a-z0-9]{0,5}$", text[:300]):
        return "+" not in text or "." in text
    return "/" in text and any(re.fullmatch(r"[a-z_.-]{3,}|[A-Z][a-z]{4,}", part) for part in text.split("/"))


# Values near a telling word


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
    {_VALUE}
"""
_NEARBY_WORD = r"""[^\s"'`“”,;|<>()=:]+"""
_NEARBY_WORDS = 10
_NEARBY_CHARS = 300


def _by_name(text: str) -> Iterator[_Span]:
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


def _split_name(name: str) -> list[str]:
    return [piece.lower() for piece in re.findall(_PIECE, name) if not piece.isdigit()]


def _kind(name: str, before: str = "") -> _Kind | None:
    """What a name such as `DB_PW` or `apiKey` says of its value. `before` is the text up to it."""
    words = _split_name(name)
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
    if _is_placeholder(value) or value.lower().strip("!?") in _ORDINARY:
        return False
    quoted = bool(match["quote"] or match["curly"])
    if link.isspace() and not _takes_an_argument(before, name, kind, match["quote"]):
        return False
    if not quoted and _is_code(value):
        return False
    if _is_path(value) and re.fullmatch(r"[\w./~\\:-]+", value):
        return False
    if kind is _Kind.HINT and re.fullmatch("[0-9a-f]{7,12}", value):
        return False  # Fix auth: 9fceb02
    if _looks_secret(value):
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


def _after(text: str, start: int, kind: _Kind) -> Iterator[_Span]:
    """The first word that reads as the secret, in the rest of the sentence."""
    words = re.compile(_NEARBY_WORD).finditer(text, start, start + _NEARBY_CHARS)
    previous, is_subject = "", True
    for index, word in zip(range(_NEARBY_WORDS), words, strict=False):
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
        elif re.fullmatch(_HASH, value):
            found = is_linked and (len(value) >= 16 or (kind is _Kind.PASSWORD and previous == "is"))
        elif _looks_secret(value):
            found = is_linked or (is_subject and kind is not _Kind.HINT and _is_strong_password(value))
        else:
            is_stated = kind is _Kind.PASSWORD and is_subject and previous == "is"
            found = is_stated and _is_plain_password(word[0], text[start : start + 2])
        if found:
            position = word.start() + word[0].index(value)
            yield position, position + len(value)
            return
        previous = word[0].lower()


def _before(before: str, end: int) -> Iterator[_Span]:
    """As in "X is the password" and "use X as the API key"."""
    match = re.search(r"""([^\s"'`]+)["'`]? (?:is|as|for) (?:the|my|our|your) (?:\w+ )?$""", before)
    if match and _looks_secret(match[1]) and not re.fullmatch(r"[0-9a-f]{7,12}", match[1]):
        offset = end - len(before)
        yield offset + match.start(1), offset + match.end(1)


def _in_tables(text: str) -> Iterator[_Span]:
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
            if kind and (_looks_secret(value) or (kind is _Kind.PASSWORD and _is_plain_password(value, ""))):
                start = row.start() + cell.start() + cell[0].index(value)
                yield start, start + len(value)


# What a value looks like

_PLACEHOLDER = r"""
    \$ (?: [({](?! \w+:- ) | [A-Z_]+\W*$ | [a-z_]+$ | \d$ )  # a shell variable with no default
  | \{\{ | \{[\w.]*\}?$ | %\(?\w+[%)]s?$ | %s$  # a template's field
  | <[\w -]+>?$ | [\WxX]*$ | (?i: your[_-] )  # <your key>, ****, xxxx, YOUR_KEY
"""
# Words with a digit that are no secret.
_TECHNICAL = r"""
    (?i: sha | md | base | b | utf | latin | cp | iso | rfc | pep | o?auth | aes | rsa | [hre]s | ed | ec
       | x | s | v | ipv | https? | tlsv? | sslv? | argon | pbkdf | pkcs | fido | u?int | float | win
       | py | python | sqlite | zip | crc | boto | log | k | i | e ) \d{1,5} (?! \d )
  | (?<! \w ) \d+ (?: [A-Za-z]{1,5} | Password ) $  # 3600s, 1Password
  | ^0x[0-9a-fA-F]{1,8}$ | ^\d{8}T\d{6}Z?$
"""


def _is_placeholder(value: str) -> bool:
    return bool(re.match(_PLACEHOLDER, value, re.VERBOSE))


def _is_code(value: str) -> bool:
    """A call, an index, an attribute or a type, where a literal would be."""
    if re.fullmatch(r"[A-Za-z_]+(?:\.[A-Za-z_]\w*)+!?", value):
        return True
    if re.fullmatch(r"[A-Za-z_][\w.]*[(\[][\w.(\[-]*", value):
        return not re.search(r"\d[A-Za-z]*[(\[]\w", value)
    if re.match(r"\w+\.[\w.]+\(|[A-Za-z_]\w+\(\w+=", value):
        return True
    return bool(re.match(r"[(\[{]|[A-Za-z_.]{2,}[(\[<]", value)) and not _is_strong_password(value)


def _looks_secret(value: str) -> bool:
    """Letters mixed with digits or symbols, and not a name, a version, a path or an address."""
    if len(value) < 6 or " " in value or _is_placeholder(value) or _is_path(value) or _is_code(value):
        return False
    if _is_random(value) or (re.fullmatch(_HASH, value) and not value.isdigit()):
        return True
    if re.search(r"[A-Za-z](?!![rsa]$)[!@#$%^&*]+[A-Za-z0-9]|[A-Za-z]\d+[!@#$%^&*]", value):
        return True
    parts = re.split(r"[\W_]+", value)
    rests = (re.sub(rf"(?<![a-z])(?:{_TECHNICAL})", "", part, flags=re.VERBOSE) for part in parts)
    return any(len(rest) >= 5 and re.search(r"[A-Za-z]\d|\d[A-Za-z]", rest) for rest in rests)


def _is_strong_password(value: str) -> bool:
    return len(value) >= 8 and all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", "[0-9]"))


def _is_plain_password(word: str, following: str) -> bool:
    """A word that ends its clause and is not one that describes a password, as "wrong" or "hashed" do."""
    value = word.rstrip(".").lower()
    ends_clause = word.endswith(".") or not re.match(r" \w", following)
    if value in _ORDINARY or value.endswith(("ed", "ing", "ly", "ble", "ive")):
        return False
    return ends_clause and bool(re.fullmatch(r"[a-z0-9][\w!-]{4,}", value))
