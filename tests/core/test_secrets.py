import pytest

from breaker.core.secrets import scrub
from breaker.core.wording import quote
from tests.support.secrets import PLANTED


@pytest.mark.parametrize(("text", "secret"), PLANTED)
def test_a_secret_goes_and_the_text_around_it_stays(text, secret):
    scrubbed = scrub(f"before {text} after")
    assert secret not in scrubbed
    assert scrubbed.startswith("before ") and scrubbed.endswith(" after")
    assert scrub(scrubbed) == scrubbed


@pytest.mark.parametrize(
    "text",
    [
        "Revert 3f786850e387550fdab836ed7e6dc881de23001b and 9fceb02",
        "Fix the password reset form and the token refresh logic",
        "mkdir -p build && ssh -p 2222 host && docker run -p 80:80 web",
        "see https://example.com:8080/a@b and git@example.com:org/repo.git",
        "use sk-learn-compatible-estimators in task-1234567890123456789",
        "if token == expected: return Token::Bearer",
        "session 67a29c2a-292b-4fec-9b13-179bcf0eb37f, max_tokens=4096",
        "Add bearer authentication to the API",
        "3 tests passed: monkey=1 keyboard: on",
        "Fix the bug where token = get_token() returns None",
        "def login(user: str, password: str) -> Token:",
        "const token = await fetchToken(); self.token = token",
        'password = request.form["password"]',
        "connect(password=self.password) with PRIMARY_KEY = 'id'",
        "The secret: keep it simple. Add an authorization: header check",
        "Implement the token OAuth2 flow and the token sha256sum check",
        "SyntaxError: Unexpected token: }",
        "max_token=4096 token_count: 12 password_file=/run/db",
        "The --token flag is broken; add a --password option",
        "export TOKEN=$GITHUB_TOKEN PGPASSWORD=${DB_PASSWORD} PWD=/srv",
        "tests/test_auth: FAILED\n--- PASS: TestLogin",
        "npm install http://localhost:4873/@scope/name",
    ],
)
def test_ordinary_text_survives(text):
    assert scrub(text) == text


def test_a_cut_never_leaves_part_of_a_secret():
    assert "ghp_" not in quote("x" * 90 + " ghp_" + "Ab1" * 12)


def test_a_quote_is_one_harmless_line():
    assert quote("a\x1b[2J\r\n\tb\x9b\u202e") == "a\ufffd[2J b\ufffd\ufffd"
