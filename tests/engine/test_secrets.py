import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from breaker.model.secrets import REDACTED, scrub
from breaker.model.wording import quote
from tests.support.secrets import CERTAIN_FORMS, LIKELY_FORMS, PASSWORDS, PLANTED, TOKEN_FORMS, TOKENS


@pytest.mark.parametrize(("text", "secret"), PLANTED)
def test_a_secret_goes_and_the_text_around_it_stays(text, secret):
    scrubbed = scrub(f"before {text} after")
    assert secret not in scrubbed
    assert scrubbed.startswith("before ") and scrubbed.endswith(" after")
    assert scrub(scrubbed) == scrubbed


@pytest.mark.parametrize(
    ("form", "values"),
    [
        *((form, [*PASSWORDS, "letmein"]) for form in CERTAIN_FORMS),
        *((form, PASSWORDS) for form in LIKELY_FORMS),
        *((form, TOKENS) for form in TOKEN_FORMS),
    ],
)
def test_a_form_hides_each_style_of_value(form, values):
    for value in values:
        scrubbed = scrub(form.replace("%", value))
        assert REDACTED in scrubbed and value[:5] not in scrubbed and value[-5:] not in scrubbed
        assert scrubbed != REDACTED and scrub(scrubbed) == scrubbed


@pytest.mark.parametrize("extra", ["", "-_", "+/"])
def test_nearly_every_long_random_string_goes(extra):
    draw = random.Random(1)
    keys = ["".join(draw.choices(string.ascii_letters + string.digits + extra, k=40)) for _ in range(300)]
    assert sum(scrub(f"try {key} now") == f"try {REDACTED} now" for key in keys) >= 285


FRAGMENTS = [*"\"'`:=|@/ \n", " is ", " -p", "password", "key", "TOKEN", "mysql", "://", REDACTED, *PASSWORDS]


@given(st.lists(st.sampled_from(FRAGMENTS + CERTAIN_FORMS + LIKELY_FORMS) | st.text(max_size=3), max_size=20))
def test_scrubbing_twice_is_scrubbing_once(fragments):
    scrubbed = scrub("".join(fragments))
    assert scrub(scrubbed) == scrubbed


@pytest.mark.parametrize(
    "path",
    [
        ".histori/handoffs/20260301-093000-3f2a9c1e.md",
        "/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/tmp8fk2_x9q/a.py",
        "/tmp/tmp.Xk3Lq9ZbT2/token/a1b2c3d4.json",
        "/nix/store/b6gvzjyb2pg0kjfwrjmg1vfhh54ad73z-hello-2.1/bin/hello",
        "dist/assets/password-reset-Bx7Kq2Lm.js",
        "chunk-Xk3Lq9ZbT2Wm8Rv5Yc1Nd7Hs.min.js",
        "build/Xk3Lq9ZbT2Wm8Rv5Yc1Nd7Hs/manifest",
        "C:\\Users\\me\\AppData\\Local\\Temp\\Xk3Lq9ZbT2Wm8Rv5Yc1Nd7Hs",
        "src/auth/oauth2/token.py",
        "secrets/prod2/api_key",
        "models/hf_llama3_8b_instruct_v2/config.json",
        "node_modules/.pnpm/js-tokens@4.0.0/node_modules/js-tokens/index.js",
        "docs/API key rotation 2026Q1.md",
    ],
)
def test_a_path_survives(path):
    assert scrub(path) == path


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
        "Fix the password reset flow",
        "the token count is 500",
        "sort_key=name, primary key: id, cache_key=user42abc",
        "The password is wrong. The password is hashed. The token is expired",
        "Move password hashing to argon2id and sign the token with RS256",
        "Fix the token refresh bug from 9fceb02d0ae5",
        "The token leak is in 3f786850e387550fdab836ed7e6dc881de23001b",
        "test_password_reset_sends_1_email_when_2fa_is_on AbstractSingletonProxyFactoryBean2Impl",
        "https://docs.example.com/document/d/1Xk3Lq9ZbT2Wm8Rv5Yc1Nd7HsXk3Lq9ZbT2/edit",
        "https://example.com/docs/webhooks/getting-started",
        "docker run -u 1000:1000 python:3.11@sha256:" + "9c1f4e7a" * 8,
        "| Key | Default |\n|---|---|\n| `window` | 20 |",
        "password: ${{ secrets.DB_PASSWORD }} api_key=<your-key>",
        'fields = ["password", "email"]',
        "all tests pass: 120/120, so pass 3f786850e387550fdab836ed7e6dc881de23001b to git show",
        "Fix auth: 9fceb02 broke it. Rename the key to userId2",
        "Reset password: users get a 500",
        "password = models.CharField(max_length=128)",
        "TestHTTP2ServerTLS13WithIPv6AndALPN",
        "cat: /etc/passwd: No such file",
    ],
)
def test_ordinary_text_survives(text):
    assert scrub(text) == text


def test_only_the_secret_goes():
    text = "Server=db;Pwd=letmein;Port=1 (token: k3v9x0q7m2). passphrase: plum orchard window"
    assert scrub(text) == f"Server=db;Pwd={REDACTED};Port=1 (token: {REDACTED}). passphrase: {REDACTED}"


def test_a_cut_never_leaves_part_of_a_secret():
    assert "ghp_" not in quote("x" * 90 + " ghp_" + "Ab1" * 12)


def test_a_quote_is_one_harmless_line():
    assert quote("a\x1b[2J\r\n\tb\x9b\u202e") == "a\ufffd[2J b\ufffd\ufffd"
