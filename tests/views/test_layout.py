from hypothesis import given
from hypothesis import strategies as st

from breaker.views.layout import Line, lay_out, paragraph, text_of, width_of


def test_a_command_is_not_split_between_rows():
    text = "If it should have run, try `breaker doctor`."
    assert text_of(paragraph(text, 38)) == "If it should have run, try\n`breaker doctor`."
    assert text_of(lay_out([Line(label="Hooks", text=text)], 45)).endswith("try\n       `breaker doctor`.")


def test_a_paragraph_leaves_a_long_command_whole():
    command = "`pipx run --spec /a/long/path/to/the/clone breaker init`"
    assert text_of(paragraph(f"Run {command} now.", 30)).splitlines() == ["Run", command, "now."]


def test_spaces_that_align_are_kept():
    assert text_of(lay_out([Line(label="Calls", text=" 9 ok     Bash")], 80)) == "Calls   9 ok     Bash"


@given(st.text("ab 日`\n", max_size=200), st.integers(30, 60))
def test_lines_fit_the_width_and_lose_nothing(text, width):
    screen = text_of(lay_out([Line(label="Goal", text=text)], width))
    assert all(width_of(row) <= width for row in screen.split("\n"))
    assert "".join(screen.split()) == "Goal" + "".join(text.split())
