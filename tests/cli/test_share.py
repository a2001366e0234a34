import io
import json
import webbrowser
from urllib.parse import parse_qs, urlsplit

import pytest

from breaker import __version__
from breaker.audit import curves as shared
from breaker.errors import BreakerError
from breaker.state.fatigue import Curve
from breaker.store import curves
from tests.support.history import learn


@pytest.fixture
def opened(monkeypatch):
    urls = []
    monkeypatch.setattr(webbrowser, "open", lambda url: urls.append(url) or True)
    return urls


def shown(text):
    return json.JSONDecoder().raw_decode(text)[0]


def test_without_a_repo_it_only_prints(cli, snapshot, opened):
    learn()
    assert cli("share").replace(__version__, "VERSION") == snapshot
    assert not opened


def test_with_nothing_to_share(cli, opened):
    assert "no curve to share yet" in cli.flat("share", "--repo", "a/b")
    assert not opened


def test_the_issue_holds_exactly_what_was_shown(machine, cli, opened, monkeypatch):
    learn()
    machine.configure(share={"repo": "some-one/curves"})
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    text = cli("share")
    [url] = map(urlsplit, opened)
    [body] = parse_qs(url.query)["body"]
    assert (url.netloc, url.path) == ("github.com", "/some-one/curves/issues/new")
    assert shown(body.removeprefix("```json\n")) == shown(text)
    assert "CC0" in body


@pytest.mark.parametrize(
    ("answer", "args", "status"), [("\n", [], 0), ("", [], 1), ("y\n", ["--dry-run"], 0)]
)
def test_nothing_opens_without_a_yes(cli, opened, monkeypatch, answer, args, status):
    learn()
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    cli("share", "--repo", "a/b", *args, status=status)
    assert not opened


def test_private_names_stay_out(cli):
    for model in "acme-coder", "claude-opus-5-6-acme", "ft:gpt-5.4:acme::x1", "acme-proxy/gpt-5.4-2026-03-05":
        learn(model)
    learn("claude-opus-5-6", "acme")
    text = cli("share")
    assert [curve["model"] for curve in shown(text)["curves"]] == ["gpt-5.4"]
    assert "acme" not in text
    assert "Left out: 4 curves" in text


@pytest.mark.parametrize(
    "leak", [{"path": "/home"}, {"model": "acme"}, {"knee": "x"}, {"buckets": {"x": [1, 1]}}]
)
def test_the_allowlist_refuses_anything_else(leak):
    learn()
    payload, _ = shared.shareable()
    payload["curves"][0] |= leak
    with pytest.raises(BreakerError, match="allowlist"):
        shared.check(payload)


@pytest.mark.parametrize("repo", ["", "a", "a/b/c", "a/b?x=1", "a/..", "a b/c"])
def test_a_bad_repo_is_refused(cli, repo):
    assert "OWNER/NAME" in cli.flat("share", "--repo", repo, status=1)


def test_curves_too_long_for_a_link_are_left_to_paste(cli, opened, monkeypatch):
    for model in "claude-opus-5-6", "claude-opus-5-5", "claude-sonnet-5-6":
        buckets = {str(n): [1000, 100.25] for n in range(100)}
        curves.add([Curve(model=model, window="1M", sessions=1, buckets=buckets)])
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert "paste it into the issue" in cli.flat("share", "--repo", "a/b")
    assert len(opened[0]) < 500
