"""Taking secrets out of the little text that breaker keeps. Every pattern runs in linear time."""

from __future__ import annotations

from breaker.lean.patterns import pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

REDACTED = "[redacted]"

_START = r"(?<![A-Za-z0-9_-])"
_VALUE = (
    r"""(?>\$?'(?:"'"'|\\'')|[\\$]?["'`]|)"""
    r"""((?<=")(?:\\.|[^"\n]){1,500}|(?<=')[^'\n]{1,500}+|(?<=`)[^`\n]{1,500}+|[^\s"'`]++)"""
)
_NAME = (
    r"(?:pass(?:word|wd|phrase)|(?<![a-z])(?:pass(?!: (?-i:Test))|pwd(?!=/))|secret|token|credentials?|[_-]auth"
    r"|(?:api|access|secret|private|account|signing|encryption|master)[_-]?key|(?-i:_KEY))"
)
_WITH_DIGIT = r"((?=[^\s0-9]{0,40}[0-9])\S{6,}+)"
_SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n){0,200}?"
_PREFIXES = (
    r"[sr]k[-_](?:ant|proj|live|test|or)[-_]|sk-|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|npm_|pypi-|"
    r"hf_|AIza|ya29\.|whsec_|dop_v1_|shp(?:at|ss)_|SG\.|gsk_|xai-|hvs\.|dckr_pat_|lin_api_"
)

_NAME_CUES = "pass pwd secret token credential auth key"

# A pattern is compiled only for a text with one of its cues. In each, the last group is the secret.
_SECRETS = [
    ("-----begin", r"(?s)(-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z))"),
    (
        "_ - aiza ya29. sg. hvs.",
        rf"{_START}((?:{_PREFIXES})(?=[a-z_-]{{0,40}}[A-Z0-9]|[a-z]{{20}})[A-Za-z0-9_.-]{{16,}}+)",
    ),
    ("akia asia", rf"{_START}((?:AKIA|ASIA)[A-Z0-9]{{16}})"),
    ("eyj", rf"{_START}(eyJ[A-Za-z0-9_-]{{8,}}+\.[A-Za-z0-9_-]{{4,}}+\.[A-Za-z0-9_-]*+)"),
    ("@", r"://?[^\s/:@]{0,200}+:([^\s/]{1,500}|(?!\d{1,5}/)[^\s:@]{1,100}+)(?=@)"),
    ("@", r"://([A-Za-z0-9_-]{20,500}+)(?=@)"),
    ("slack", r"hooks\.slack\.com/services/(\S++)"),
    ("key= sig= signature=", r"(?ai)[?&](?:key|sig|(?:x-amz-)?signature)=([^\s&\"'`]{8,}+)"),
    ("bearer", r"(?ai)\bbearer ((?=[a-z]{0,19}[0-9_.~+/=-][a-z0-9]|[a-z]{20})[a-z0-9_.~+/=-]{8,}+)"),
    ("cookie:", r"(?ai)\bcookie: ([^\s=]{1,100}+=[^\n\"']++)"),
    ("</", rf"(?ai)<[a-z]{{0,20}}?{_NAME}>([^<\n]{{1,500}}+)(?=</)"),
    (
        "password passphrase _secret _token _key",
        rf"(?ai)(?:\b(?:password|passphrase)|_(?:password|secret|token|key)) (?:is )?{_WITH_DIGIT}",
    ),
    ("secret token key", rf"(?ai)\b(?:secret|token|api key) (?:is |(?=\S{{12}})){_WITH_DIGIT}"),
    ("mysql mariadb", rf"\b(?:mysql[a-z]{{0,8}}|mariadb)\b{_SAME_COMMAND} -p{_VALUE}"),
    ("sshpass login mongo", rf"\b(?:sshpass|login|mongo[a-z]{{0,8}})\b{_SAME_COMMAND} -p ?{_VALUE}"),
    ("redis-cli", rf"\bredis-cli\b{_SAME_COMMAND} -a {_VALUE}"),
    ("curl", rf"\bcurl\b{_SAME_COMMAND} (?:-u ?|--(?:proxy-)?user[ =])[\"']?[^\s:]{{0,100}}+:([^\s\"']++)"),
]
# A name, what follows it, and a value. Code and prose have these shapes too.
_ASSIGNMENTS = [
    (
        "authorization",
        r"(?ai)(authorization)[\"']?([:=][ \t]{0,8}+[\"']?(?>(?:bearer|basic|token|digest) |))([^\s\"'`]++)",
    ),
    (
        _NAME_CUES,
        rf"(?ai)({_NAME}(?:(?:_[a-z0-9]{{1,20}}+){{1,3}}|hash)?)\\?[\"']?"
        rf"([ \t]{{0,8}}(?:=>|:=|=(?!=)|:(?!:))[ \t]{{0,8}}+){_VALUE}",
    ),
    (_NAME_CUES, rf"(?ai){_START}(--?(?:[a-z]{{1,20}}-){{0,3}}{_NAME})([ \t]{{1,8}}+)(?!-){_VALUE}"),
]
_ABOUT_A_SECRET = "count type name file path dir len length limit size usage field ttl expiry"
_NO_VALUE = (
    r"(?a)\$(?:\(|\{\{|\{?[A-Z_]++\W{0,3}$)|\W{1,3}$|[A-Za-z_.]{2,80}+(?:[(\[]$|\(\))"
    r"|(?:self|this|os|process|config|settings|request|req|args)\.[A-Za-z_.]{1,80}+\W{0,3}$"
    r"|(?i:str|string|bytes|int|bool|none|null|nil|undefined|true|false|await|new|failed|passed|error"
    r"|flag|option|argument|parameter|header|to|is|and|or|in|for)\W{0,3}$"
)
_EXPRESSION = r"[A-Za-z_.]{2,80}+[(\[]"
_PROSE = r"(?<= )(?:[A-Za-z]?[a-z]{1,7}|[0-9]{1,5}),? [a-z]"


def scrub(text: str) -> str:
    lowered = text.lower()
    for rules, replacement in (_SECRETS, _redact), (_ASSIGNMENTS, _redact_unless_ordinary):
        for cues, source in rules:
            if any(cue in lowered for cue in cues.split()):
                text = pattern(source).sub(replacement, text)
    return text


def _redact(match: re.Match[str]) -> str:
    return match.string[match.start() : match.start(match.re.groups)] + REDACTED


def _redact_unless_ordinary(match: re.Match[str]) -> str:
    if not _is_ordinary(match):
        return _redact(match)
    # What is spared can hold a secret of its own, as in `token_file=a&token=b`.
    return match.string[match.start() : match.start(3)] + match.re.sub(_redact, match[3])


def _is_ordinary(match: re.Match[str]) -> bool:
    name, between, value = match[1].lower(), match[2], match[3]
    if name.rpartition("_")[2] in _ABOUT_A_SECRET.split() or pattern(_NO_VALUE).match(value):
        return True
    if between == " = " and pattern(_EXPRESSION).match(value):
        return True
    if any(word in name for word in ("passw", "passp", "pwd")):
        return False  # a password can be any word or number
    if value == name or len(value) < 3 or (name == "token" and value.isdigit() and len(value) < 6):
        return True
    return between == ": " and bool(pattern(_PROSE).match(match.string, match.start(3)))
