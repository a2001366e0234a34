"""Secrets known by their shape, such as a vendor's prefix, or by their place in a URL or a command."""

import re
from collections.abc import Iterator

from breaker.model.secrets.values import VALUE, Span, is_placeholder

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
        rf"(?i) \bidentified[ ] (?: with[ ]\w{{1,40}}[ ] )? by[ ] (?= ['\"] | [a-z]{{1,30}}\d ) {VALUE}",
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
            rf"\b (?:{'|'.join(programs.split())}) [a-z]{{0,8}} \b {_SAME_COMMAND} [ ]{option} {VALUE}",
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
        (?= [^|\n]{{1,300}} \| {_SAME_COMMAND} {_READS_A_SECRET} ) {VALUE}""",
    ),
    ("<<<", rf"{_READS_A_SECRET} {_SAME_COMMAND} <<<[ ]? {VALUE}"),
]
_BY_CUE = [(cue, pattern) for cues, pattern in _PATTERNS for cue in cues.lower().split()]


def matches(text: str) -> Iterator[Span]:
    lowered = text.lower()
    for pattern in dict.fromkeys(pattern for cue, pattern in _BY_CUE if cue in lowered):
        for match in re.finditer(pattern, text, re.VERBOSE):
            if not is_placeholder(match["secret"]):
                yield match.span("secret")
