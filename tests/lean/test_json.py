import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from breaker.lean import json as lean
from tests.support.strategies import json_values


@given(json_values)
def test_dumps_as_json_does(value):
    assert lean.dumps(value, sort_keys=True) == json.dumps(value, sort_keys=True, separators=(",", ":"))


@given(json_values, st.sampled_from(["", " ", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_loads_as_json_does(value, space, encoding):
    text = space + json.dumps(value, indent=1) + space
    assert lean.loads(text.encode(encoding)) == json.loads(text)


@pytest.mark.parametrize("text", ["", "{", '{"a": 1,}', "[1] 2", '"\\x"', "nope", '{"a": "\n"}'])
def test_refuses_in_the_words_of_json(text):
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(text)
    with pytest.raises(json.JSONDecodeError) as got:
        lean.loads(text)
    assert str(got.value) == str(expected.value)


@pytest.mark.parametrize("start", ["", " "])
def test_deep_nesting_is_a_value_error(start):
    with pytest.raises(ValueError, match="nested too deeply"):
        lean.loads(start + "[" * 200_000)
