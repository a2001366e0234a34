"""What a value looks like: a random string, a path, code, a placeholder or a password."""

import re
from collections.abc import Iterator

REDACTED = "[redacted]"

Span = tuple[int, int]

# A value, quoted or bare. Punctuation after a bare one belongs to the sentence or to the code.
VALUE = r"""
    (?: \$? (?P<quote> '"'"' | '\\'' | "{3} | \\?["'`] | \*\* ) | (?P<curly> [“‘] ) )?
    (?P<secret>
        (?(quote) (?! (?P=quote) ) .{1,300}? (?= (?<!\\) (?P=quote) ) | (?(curly) [^”’\n]{1,300} | (?!) ) )
      | \[redacted\] (?! \w )
      | (?(quote) \w [^\n"'`]{0,300} (?= \n | \Z ) | (?!) )  # the closing quote was cut off
      | (?: (?! [&;,][\w ]{1,30}= | </ | \\["n] ) [^\s"'`] )+ (?<! [.,;:)\]}*] )
    )
"""  # noqa: RUF001
PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
HASH = r"(?i)[0-9a-f]{7,}|[0-9a-f-]{36}"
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


def random_strings(text: str) -> Iterator[Span]:
    for match in re.finditer(r"[\w+/\\.~%@-]{24,}=*", text):
        run = match[0].rstrip(".")
        is_checksum = run.startswith(("sha1-", "sha256-", "sha384-", "sha512-"))
        if _is_random(run) and not is_path(run) and not is_checksum:
            yield match.start(), match.start() + len(run)


def _is_random(text: str) -> bool:
    """Names are made of words. A random string changes case, or to a digit, every other character."""
    parts = [part for part in re.findall("[A-Za-z0-9]{8,}", text) if not re.fullmatch(HASH, part)]
    body = "".join(parts)
    pieces = re.findall(PIECE, body)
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


def is_path(text: str) -> bool:
    """Or an address. Base64 has slashes too, but no dots and no plain words between them."""
    if re.search(r"^(?:\.{0,2}|~)/|\\\w.*\\|^\w*\\|\.[a-z][a-z0-9]{0,5}$", text[:300]):
        return "+" not in text or "." in text
    return "/" in text and any(re.fullmatch(r"[a-z_.-]{3,}|[A-Z][a-z]{4,}", part) for part in text.split("/"))


def is_placeholder(value: str) -> bool:
    return bool(re.match(_PLACEHOLDER, value, re.VERBOSE))


def is_code(value: str) -> bool:
    """A call, an index, an attribute or a type, where a literal would be."""
    if re.fullmatch(r"[A-Za-z_]+(?:\.[A-Za-z_]\w*)+!?", value):
        return True
    if re.fullmatch(r"[A-Za-z_][\w.]*[(\[][\w.(\[-]*", value):
        return not re.search(r"\d[A-Za-z]*[(\[]\w", value)
    if re.match(r"\w+\.[\w.]+\(|[A-Za-z_]\w+\(\w+=", value):
        return True
    return bool(re.match(r"[(\[{]|[A-Za-z_.]{2,}[(\[<]", value)) and not is_strong_password(value)


def looks_secret(value: str) -> bool:
    """Letters mixed with digits or symbols, and not a name, a version, a path or an address."""
    if len(value) < 6 or " " in value or is_placeholder(value) or is_path(value) or is_code(value):
        return False
    if _is_random(value) or (re.fullmatch(HASH, value) and not value.isdigit()):
        return True
    if re.search(r"[A-Za-z](?!![rsa]$)[!@#$%^&*]+[A-Za-z0-9]|[A-Za-z]\d+[!@#$%^&*]", value):
        return True
    parts = re.split(r"[\W_]+", value)
    rests = (re.sub(rf"(?<![a-z])(?:{_TECHNICAL})", "", part, flags=re.VERBOSE) for part in parts)
    return any(len(rest) >= 5 and re.search(r"[A-Za-z]\d|\d[A-Za-z]", rest) for rest in rests)


def is_strong_password(value: str) -> bool:
    return len(value) >= 8 and all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", "[0-9]"))
