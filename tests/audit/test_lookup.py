import pytest

from breaker.audit.lookup import by_prefix, short_ids
from breaker.errors import BreakerError

IDS = ["019b7c3e-11aa-4000", "019b7c3e-12bb-4000", "3f2a9c1e-0d4b-4c57", "s1", "s10"]


def test_short_ids_lead_back_to_their_sessions():
    short = short_ids(IDS)
    assert list(short.values()) == ["019b7c3e-11", "019b7c3e-12", "3f2a9c1e", "s1", "s10"]
    assert [by_prefix(name, IDS) for name in short.values()] == IDS


def test_an_ambiguous_prefix_lists_the_choices():
    with pytest.raises(BreakerError, match="019b7c3e-11, 019b7c3e-12"):
        by_prefix("019b", IDS)


def test_a_name_that_a_person_chose_stays_whole():
    assert short_ids(["nightly-42"]) == {"nightly-42": "nightly-42"}
