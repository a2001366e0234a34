import time

import pytest

from breaker.errors import BreakerError
from breaker.views.times import ago, moment, parse_duration, parse_since
from tests.support.screens import START


@pytest.fixture
def two_hours_east(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EET-2")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("1h30m", 5400), ("1.5H", 5400), (" 2 days ", 172800), ("1h 5min", 3900)],
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "30", "0s", "-5m", "5 months", "1h30", "9" * 400 + "d", "infh"])
def test_what_is_no_duration(text):
    with pytest.raises(BreakerError, match="not a duration"):
        parse_duration(text)


@pytest.mark.parametrize(
    ("text", "hours_back"),
    [("12h", 12), ("today", 11.5), ("Yesterday", 35.5), ("2026-03-01", 11.5), ("2026-03-01T09:00Z", 0.5)],
)
@pytest.mark.posix("changes the time zone")
def test_since_is_local_unless_it_has_a_zone(two_hours_east, text, hours_back):
    assert parse_since(text, START) == START - hours_back * 3600


@pytest.mark.posix("changes the time zone")
def test_times_as_they_are_read(two_hours_east):
    assert moment(START, START) == "Mar 01 11:30"
    assert moment(START, START + 366 * 86400) == "2026-03-01"
    assert [ago(START, START + gap) for gap in (-5, 61)] == ["just now", "1 minute ago"]
