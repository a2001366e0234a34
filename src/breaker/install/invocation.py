"""How this person can run breaker again: after `pipx run` or `uvx` there is no `breaker` on the PATH."""

import json
import os
import re
import shutil
import sys
import sysconfig
from functools import cache
from pathlib import Path
lazy from importlib.metadata import distributions

from breaker import __version__, system
from breaker.system import programs

DISTRIBUTION = "histori-breaker"
_COMMAND = re.compile("(`(?:cd [^`]{1,300}(?:&&|;) )?)breaker(?=[ `])")
_SCRIPT = system.choose(linux="breaker", windows="breaker.exe")


def is_throwaway() -> bool:
    """pipx and uv keep one-off environments in a folder that is marked as a cache."""
    return any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).resolve().parents)


@cache
def prefix() -> str:
    """What to type in place of `breaker`."""
    if is_throwaway():
        runner = "pipx run --spec" if _by_pipx() else "uvx --from"
        return f"{runner} {_requirement()} breaker"
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    scripts = [os.path.realpath(Path(sysconfig.get_path("scripts", scheme), _SCRIPT)) for scheme in schemes]
    if (found := shutil.which("breaker")) and os.path.realpath(found) in scripts:
        return "breaker"
    return (
        programs.quote_program(scripts[0])
        if os.path.exists(scripts[0])
        else f"{programs.quote_program(sys.executable)} -m breaker"
    )


def as_typed(text: str) -> str:
    """The text, with each command that it names as this person has to type it."""
    return _COMMAND.sub(lambda found: found[1] + prefix(), text)


def outdated(runtime_version: str) -> str:
    """What to tell someone whose hooks run a later release than this command."""
    # Both tools would otherwise reuse the environment that they built the first time.
    fresh = f"{'pipx run --no-cache --spec' if _by_pipx() else 'uvx --no-cache --from'} {_requirement()}"
    remedy = f"Run `{fresh} breaker init`." if is_throwaway() else "Upgrade it."
    return f"The hooks stay on breaker {runtime_version}; this command is the older {__version__}. {remedy}"


def lasting_install(extra: str = "") -> str:
    """The command that installs this copy for good, with the tool that made its throwaway environment."""
    return f"{'pipx' if _by_pipx() else 'uv tool'} install {_requirement(extra)}"


def add_extra(extra: str) -> str:
    """The command that adds an extra to this environment."""
    if _by_pipx() or Path(sys.prefix, "uv-receipt.toml").exists():
        return f"{lasting_install(extra)} --force"
    return f"{programs.quote_program(sys.executable)} -m pip install {_requirement(extra)}"


def _by_pipx() -> bool:
    return Path(sys.prefix, "pipx_metadata.json").exists()


def _requirement(extra: str = "") -> str:
    source = _source()
    if extra:
        source = f"{DISTRIBUTION}[{extra}] @ {source}" if "://" in source else f"{source}[{extra}]"
    return programs.quote(source)


def _source() -> str:
    """The clone, wheel or git URL that this copy was installed from."""
    records = (found.read_text("direct_url.json") for found in distributions(name=DISTRIBUTION))
    origin = json.loads(next(records, None) or "{}")
    url: str = origin.get("url", DISTRIBUTION)
    if vcs := origin.get("vcs_info"):
        revision = vcs.get("requested_revision")
        return f"{vcs['vcs']}+{url}" + (f"@{revision}" if revision else "")
    return str(Path.from_uri(url)) if url.startswith("file://") else url
