"""Taking secrets out of the little text that breaker keeps. Every pattern runs in linear time."""

from __future__ import annotations

from breaker.lean.patterns import pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

REDACTED = "[redacted]"

_START = r"(?<![A-Za-z0-9_-])"
_VALUE = r"""(?>\\?["']|)((?<=")(?:\\.|[^"\n]){1,500}|(?<=')[^'\n]{1,500}+|[^\s"'`]++)"""
_NAME = r"(?:pass(?:word|wd|phrase)|[_.-]pass|[_-]pwd|secret|token|credentials?|[_-]auth|(?:api|access|secret|private|account|signing|encryption|master)[_-]?key|(?-i:_KEY))"
_PREFIXES = (
    r"[sr]k[-_](?:ant|proj|live|test|or)[-_]|sk-|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|npm_|pypi-|"
    r"hf_|AIza|ya29\.|whsec_|dop_v1_|shp(?:at|ss)_|SG\.|gsk_|xai-|hvs\.|dckr_pat_|lin_api_"
)

# In each, the last group is the secret.
_SECRETS = [
    pattern(source)
    for source in (
        r"(?s)(-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z))",
        rf"{_START}((?:{_PREFIXES})(?=[a-z_-]{{0,40}}[A-Z0-9]|[a-z]{{20}})[A-Za-z0-9_.-]{{16,}}+)",
        rf"{_START}((?:AKIA|ASIA)[A-Z0-9]{{16}})",
        rf"{_START}(eyJ[A-Za-z0-9_-]{{8,}}+\.[A-Za-z0-9_-]{{4,}}+\.[A-Za-z0-9_-]*+)",
        r"://[^\s/:@]{0,200}+:([^\s/]{1,500})(?=@)",
        r"://([A-Za-z0-9_-]{20,500}+)(?=@)",
        r"hooks\.slack\.com/services/(\S++)",
        r"(?ai)authorization[\"']?[:=] ?[\"']?(?>(?:bearer|basic|token|digest) |)([^\s\"'`]++)",
        r"(?ai)\bbearer ((?=[a-z]{0,19}[0-9_.~+/=-][a-z0-9]|[a-z]{20})[a-z0-9_.~+/=-]{8,}+)",
        r"(?ai)\bcookie: ([^\s=]{1,100}+=[^\n\"']++)",
        rf"(?ai){_NAME}(?:_[a-z0-9]{{1,20}})?\\?[\"']?[ \t]{{0,8}}(?:=>|:=|=(?!=)|:(?!:))[ \t]{{0,8}}{_VALUE}",
        rf"(?ai){_START}--?(?:[a-z]{{1,20}}-){{0,3}}(?:pass(?:word|wd|phrase)?|token|secret|api-?key) (?!-){_VALUE}",
        r"(?ai)\b(?:password|passphrase|secret|token|api key) (?:is )?((?=[^\s0-9]{0,40}[0-9])\S{6,}+)",
        rf"\b(?:mysql[a-z]{{0,8}}|mariadb)\b[^\n|;&]{{0,200}}? -p{_VALUE}",
        rf"\b(?:sshpass|login|mongo[a-z]{{0,8}})\b[^\n|;&]{{0,200}}? -p ?{_VALUE}",
        rf"\bredis-cli\b[^\n|;&]{{0,200}}? -a {_VALUE}",
        r"\bcurl\b[^\n|;&]{0,300}? (?:-u ?|--user[ =])[\"']?[^\s:]{0,100}+:([^\s\"']++)",
    )
]


def scrub(text: str) -> str:
    for secret in _SECRETS:
        text = secret.sub(_redact, text)
    return text


def _redact(match: re.Match[str]) -> str:
    return match.string[match.start() : match.start(1)] + REDACTED
