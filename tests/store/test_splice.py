import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from breaker.errors import BreakerError
from breaker.store.splice import MAX_DEPTH, Document
from tests.support.settings import VALUES, written

OBJECTS = st.dictionaries(st.sampled_from("abc"), VALUES, max_size=3)


def reread(document):
    return Document(document.text, "f").get()


def places(value, where=()):
    yield where, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*where, key))


def at(value, where):
    return at(value[where[0]], where[1:]) if where else value


@given(st.data(), OBJECTS, VALUES)
def test_remove_undoes_add_to_the_byte(data, value, new):
    text = data.draw(written(value, comments=True))
    containers = [where for where, inner in places(value) if isinstance(inner, dict | list)]
    where, expected = data.draw(st.sampled_from(containers)), copy.deepcopy(value)
    container = at(expected, where)
    key = "new" if isinstance(container, dict) else None
    container.update(new=new) if key else container.append(new)

    document = Document(text, "f")
    document.add(where, key, new)
    assert reread(document) == expected

    for each in (Document(document.text, "f"), document):
        each.remove(*where, key or len(container) - 1)
        assert (each.text, each.get()) == (text, value)


@given(st.data(), OBJECTS.filter(bool), VALUES, st.booleans())
def test_any_value_can_be_removed_or_replaced(data, value, new, removing):
    document = Document(data.draw(written(value, comments=True)), "f")
    where, expected = (
        data.draw(st.sampled_from([where for where, _ in places(value)][1:])),
        copy.deepcopy(value),
    )
    if removing:
        document.remove(*where)
        del at(expected, where[:-1])[where[-1]]
    else:
        document.set(where, new)
        at(expected, where[:-1])[where[-1]] = new
    assert reread(document) == expected


@given(st.lists(st.sampled_from([*'{}[],:"\\ \n1-', '"a"', "NaN", "null", '{"a":', "\ufeff"]), max_size=12))
def test_it_accepts_just_what_a_strict_parser_does(tokens):
    text = "".join(tokens)
    try:
        expected = json.loads(text.removeprefix("\ufeff"), parse_constant=int)
    except ValueError:
        expected = None
    try:
        found = Document(text, "f").get()
    except BreakerError:
        found = None
    assert found == (expected if isinstance(expected, dict) else None)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '{\n  "k": [\n    1\n  ]\n}\n'),
        ('{"a":1}', '{"a":1,"k":[1]}'),
        ('{"a": 1}', '{"a": 1, "k": [1]}'),
        ('{\r\n\t"a": 1\r\n}', '{\r\n\t"a": 1,\r\n\t"k": [\r\n\t\t1\r\n\t]\r\n}'),
        ('{\n "a": 1 // why\n}', '{\n "a": 1, // why\n "k": [\n  1\n ]\n}'),
        ('{\n    "k": []\n}', '{\n    "k": [\n        1\n    ]\n}'),
    ],
)
def test_additions_follow_the_files_style(before, after):
    document = Document(before, "f")
    document.add(("k",), None, 1)
    assert document.text == after


def test_comments_around_a_removed_value_stay():
    document = Document('{\n  // first\n  "a": 1, // second\n  "b": 2 /* third */\n}', "f")
    document.remove("b")
    assert document.text == '{\n  // first\n  "a": 1 // second\n /* third */\n}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\r\n  "a": 1,\r\n}', "line 2, column 9: a trailing comma"),
        ('\ufeff{"a" 1}', "line 1, column 6: not valid JSON"),
        ('{"a": NaN}', "line 1, column 7: NaN is not valid JSON"),
        ("{}\n/* oops", "line 2, column 1: this comment is never closed"),
        ("// only this", "line 1, column 13: not valid JSON"),
        ("\n[]", "line 2, column 1: the whole file must be an object"),
        ('{"k": 1,\n"k": 2}', 'line 2, column 1: "k" is given twice'),
        ('{"a":' + "[" * 100_000, f"limit of {MAX_DEPTH} levels"),
        ('{"a":' + "1" * 5000 + "}", "a number too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(BreakerError, match=message):
        Document(text, "f").get("k")
