from breaker.core.events import Attempted, Call
from breaker.lean.record import decode, encode


def test_a_record_comes_back_without_its_raw_text():
    call = Call(tool="Bash", kind="run", key="k", paths=["/é"], label="echo secret")
    line = encode(Attempted(at=1.5, call=call))
    assert b"secret" not in line
    assert decode(line) == Attempted(at=1.5, call=call.but(label=""))


def test_list_defaults_are_not_shared():
    Call(tool="a", kind="run", key="k").paths.append("x")
    assert Call(tool="b", kind="run", key="k").paths == []


def test_a_record_of_an_unknown_class_stays_a_dict():
    assert decode(b'{"@": "Later", "x": 1}') == {"@": "Later", "x": 1}
