import shutil
import subprocess
import webbrowser
from datetime import date
from html.parser import HTMLParser

import pytest

from breaker.audit.periods import spend_over_time
from breaker.spend.summary import SLOT_SECONDS, Summary
from tests.support.history import PastClaude, learn, undated
from tests.support.outside import OUTER_ENV
from tests.support.screens import SECOND, START, loop

ATTACK = '<img src=x onerror="document.title=1"></table><script>document.title=2</script>'

# It runs in a page that frames the report, since the report itself allows no script.
PROBE = """<iframe src="report.html" style="border:0;width:WIDTHpx;height:900px" onload="
const page = this.contentDocument, root = page.documentElement, style = getComputedStyle(page.body);
const heights = [...page.querySelectorAll('figure i')].map(bar => Math.round(bar.offsetHeight / 160 * 20));
document.body.textContent = [page.title, style.backgroundColor, root.scrollWidth <= root.clientWidth,
  page.querySelectorAll('img, script').length, heights.slice(11, 13),
  page.body.innerText].join('|')"></iframe>"""


@pytest.fixture
def week(machine, cli):
    for days, model in (4, "claude-opus-5-6"), (3, "claude-haiku-4-5"), (1, "claude-opus-5-6"):
        past = PastClaude(machine, f"{days}{SECOND}", at=START - days * 86400, model=model)
        past.prompt(ATTACK).bash(input=days * 250_000)
    machine.configure(preset="unattended")
    loop(cli.session())
    learn()
    learn("gpt-5.4", "258k", knee=99, sessions=5)


def test_the_terminal_report(week, cli, snapshot):
    text = undated(cli.terminal("report"))
    assert text[text.index("4 sessions") :] == snapshot


def test_with_nothing_to_report(cli, snapshot):
    assert cli("report", "--all") == snapshot


def test_since_leaves_out_older_sessions(week, cli):
    assert "2 sessions" in cli("report", "--since", "2d")


@pytest.mark.parametrize(
    ("days", "unit", "first"),
    [(30, "day", date(2026, 1, 30)), (31, "week", date(2026, 1, 26)), (200, "month", date(2025, 8, 1))],
)
def test_longer_spans_have_longer_periods(cli, days, unit, first):
    slots = {str(int((START - back * 86400) // SLOT_SECONDS)): 2.0 for back in (0, days)}
    found, periods = spend_over_time([Summary(usd_by_slot=slots)])
    assert (found, min(periods), sum(periods.values())) == (unit, first, 4)


def test_the_page_loads_nothing_and_escapes_all_text(week, machine, cli):
    learn(ATTACK)
    cli("report", "--html", "out/report.html")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = texts.append
    parser.feed((machine.project / "out" / "report.html").read_text())
    assert not {"script", "img", "link", "src", "href", "onerror"} & set(tags)
    assert sum(ATTACK in text for text in texts) >= 4


def test_the_page_replaces_only_an_earlier_report(machine, cli):
    cli("report", "--html", "report.html")
    cli("report", "--html", "report.html")
    (machine.project / "index.html").write_text("mine")
    assert "is not a breaker report" in cli.flat("report", "--html", "index.html", status=1)
    assert (machine.project / "index.html").read_text() == "mine"
    assert "is a folder" in cli.flat("report", "--html", ".", status=1)


def test_open_without_a_path_or_a_browser(machine, cli, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda url: False)
    page = machine.home / ".histori" / "report.html"
    assert page.as_uri() in cli("report", "--open")
    assert page.stat().st_mode & 0o077 == 0


@pytest.mark.browser
@pytest.mark.parametrize(
    ("scheme", "width", "background"),
    [(1, 1100, "rgb(245, 245, 242)"), (0, 380, "rgb(17, 20, 24)")],
    ids=["light", "dark"],
)
def test_the_page_in_a_browser(week, machine, cli, scheme, width, background):
    chromium = shutil.which("chromium", path=OUTER_ENV["PATH"])
    assert chromium, "This test needs Chromium: apt-get install chromium"
    cli("report", "--html", "report.html")
    (probe := machine.project / "probe.html").write_text(PROBE.replace("WIDTH", str(width)))
    flags = [
        "--headless",
        "--no-sandbox",
        "--allow-file-access-from-files",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    flags += [f"--blink-settings=preferredColorScheme={scheme}", "--dump-dom", probe.as_uri()]
    dom = subprocess.run([chromium, *flags], capture_output=True, text=True, timeout=120, check=True).stdout
    assert f"breaker report|{background}|true|0|5,20|" in dom
    assert "Knee at 120k tokens" in dom
    assert "&lt;script&gt;document.title=2" in dom
