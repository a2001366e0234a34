import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from breaker.cli.drawing import draw
from breaker.views.layout import Fields, Line, Row, Span, Table, Tone
from breaker.views.plain import text_of


def rows(block, width):
    terminal = Console(file=io.StringIO(), force_terminal=True, width=width, height=25, legacy_windows=False)
    return ["".join(segment.text for segment in row) for row in draw(block, terminal)]


def test_a_command_is_not_split_between_rows():
    text = "If it should have run, try `breaker doctor`."
    assert rows(Line(text), 38) == ["If it should have run, try", "`breaker doctor`."]
    assert rows(Fields([Line(text, label="Hooks")]), 45)[1] == "       `breaker doctor`."


@pytest.mark.parametrize("whole", ["`pipx run --spec /a/long/path/to/the/clone breaker init`", "/long" * 9])
def test_a_sentence_leaves_a_long_command_or_path_whole(whole):
    assert rows(Line(f"Run {whole} now."), 30) == ["Run", whole, "now."]


def test_spaces_that_align_are_kept():
    assert rows(Fields([Line(" 9 ok     Bash", label="Calls")]), 80) == ["Calls   9 ok     Bash"]


@given(st.text("ab 日`\n", max_size=200), st.integers(30, 60))
def test_fields_fit_the_width_and_lose_nothing(text, width):
    screen = rows(Fields([Line(text, label="Goal")]), width)
    assert max(map(cell_len, screen)) <= width
    assert "".join("".join(screen).split()) == "Goal" + "".join(text.split())


@given(st.lists(st.text(max_size=60), min_size=1, max_size=5), st.integers(1, 60))
def test_a_table_keeps_one_row_for_each_whatever_its_cells_hold(texts, width):
    screen = rows(Table([[text, text, "1"] for text in texts], flexible=0, right=[2]), width)
    assert len(screen) == len(texts) and max(map(cell_len, screen)) <= width


def test_the_flexible_column_gives_way_and_plain_text_has_the_same_table():
    table = Table(
        [["a", "one\ntwo three four", "5"], Line("across"), ["bb", "", "100"]], flexible=1, right=[2]
    )
    assert rows(table, 20) == ["a   one two th…    5", "across", "bb               100"]
    assert text_of(table).splitlines() == rows(table, 80)


@pytest.mark.parametrize(
    ("width", "shown"), [(7, "ab 日本"), (6, "ab 日…"), (5, "ab  …"), (3, "ab…"), (2, "a…"), (1, "…")]
)
def test_a_row_is_cut_by_cells_across_its_spans(width, shown):
    assert rows(Row([Span("ab", Tone.BAD), Span(" 日本")]), width) == [shown]
