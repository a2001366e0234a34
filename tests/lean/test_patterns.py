import re

import pytest

from breaker.lean import patterns

SOURCES = [r"(?i)(?P<word>[a-zé]+)\s(\d{2,}+)", r"(?m)^\s*#.*$", r"(?<!\w)(?:ab|abc)\b"]
TEXT = "Café 2024\n  # note\nabc ab"


@pytest.fixture
def fresh_process(monkeypatch, tmp_path):
    monkeypatch.setattr(patterns, "_cache_file", "")

    def start(folder=tmp_path):
        monkeypatch.setattr(patterns, "_programs", {})
        patterns.use_cache(str(folder))

    return start


@pytest.mark.parametrize("source", SOURCES)
def test_a_cached_pattern_is_the_one_that_re_compiles(source, fresh_process, monkeypatch):
    expected = re.compile(source)
    fresh_process()
    patterns.pattern(source)
    fresh_process()
    with monkeypatch.context() as without_compiler:
        without_compiler.setattr(patterns, "_compile", None)
        without_compiler.setattr(re, "compile", None)
        cached = patterns.pattern(source)
    assert (cached, cached.groupindex) == (expected, expected.groupindex)
    assert cached.findall(TEXT) == expected.findall(TEXT) != []


def test_a_damaged_or_unwritable_cache_costs_only_time(fresh_process, tmp_path):
    fresh_process()
    patterns.pattern("a+")
    (cache,) = tmp_path.iterdir()
    cache.write_bytes(cache.read_bytes()[:9])
    for folder in tmp_path, tmp_path / "missing":
        fresh_process(folder)
        assert patterns.pattern("a+").findall("baab") == ["aa"]
