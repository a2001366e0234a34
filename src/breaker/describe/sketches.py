"""Small, lossy summaries that tell how alike two texts are. No text can be recovered from them."""

import re
import string
from zlib import crc32

from breaker.model.hashes import digest

_MAX_WORDED_CHARS = 600
_WORD_BITS = 256
_END_CHARS = 1600
_MAX_LINES = 48
_LINE_CODES = 1 << 16
_SEPARATORS = (string.punctuation + string.whitespace).encode()
_TO_WORDS = bytes.maketrans(
    _SEPARATORS + string.ascii_uppercase.encode(), b" " * len(_SEPARATORS) + string.ascii_lowercase.encode()
)
_NOT_LETTERS = _SEPARATORS + string.digits.encode()
# Without the path and the number that a search or a read puts in front.
_LINE = re.compile(rb"(?m)^(?:[^\s:]*+:(?=\d))?(?: *+\d++(?:[-:\t]|\xe2\x86\x92))?[ \t]*+([^\r\n]{8,})")


def words(text: str) -> list[bytes]:
    """Those at its beginning, in lower case."""
    return _bytes(text[:_MAX_WORDED_CHARS]).translate(_TO_WORDS).split()


def of_words(text: str) -> int:
    """A set of 256 bits, in which each word sets one. Hundreds of common words share each bit."""
    return sum({1 << code % _WORD_BITS for code in map(crc32, set(words(text)))})


def likeness(one: int, other: int) -> float:
    """From 0 to 1, for two of `of_words`."""
    return (one & other).bit_count() / ((one | other).bit_count() or 1)


def of_lines(text: str) -> list[int]:
    """16 bits for each of a sample of the whole lines at its two ends."""
    if len(text) > 2 * _END_CHARS:
        text = f"{text[:_END_CHARS]}\n{text[-_END_CHARS:]}"
    # JSON comes on one line, and has its line breaks escaped.
    lines = _LINE.findall(_bytes(text).replace(b"\\n", b"\n").replace(b"},", b"\n"))
    return sorted({code % _LINE_CODES for code in map(crc32, lines)})[:_MAX_LINES]


def without_numbers(text: str) -> str:
    """A hash that is equal for texts with the same letters. Empty if there are none."""
    letters = _bytes(text[:_END_CHARS]).translate(None, _NOT_LETTERS)
    return digest(letters.decode("latin-1")) if letters else ""


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
