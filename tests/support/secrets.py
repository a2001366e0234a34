"""Made-up secrets as people paste them, built in pieces so that no scanner takes them as real."""

_BODY = "Qx7Lm2Vb9Kd4Ws8Zr1Tn5Yc3Hf6Jg0Pa"
_WORD = "hunter2swordfish"
_JWT = ".".join(["eyJ" + "hbGciOiJIUzI1NiJ9", "eyJ" + "zdWIiOiIxMjMifQ", _BODY])
_KEY = "PRIVATE " + "KEY-----"

PLANTED = [
    *((prefix + _BODY, _BODY) for prefix in ("sk-ant-api03-", "sk-", "ghp_", "github_pat_", "xoxb-", "AIza")),
    ("sk-ant-api03-" + "x" * 40, "x" * 20),
    ("AKIA" + "Q7LM2VB9KD4WS8ZR", "Q7LM2VB9KD4WS8ZR"),
    (_JWT, _BODY),
    (f"-----BEGIN RSA {_KEY}\n{_BODY}\n-----END RSA {_KEY}", _BODY),
    *(
        (form.replace("%", _WORD), _WORD)
        for form in (
            "PGPASSWORD=% psql",
            "export DB_PASS='two %'",
            "MYSQL_PWD=%",
            "AWS_SECRET_ACCESS_KEY=%",
            "SECRET_KEY_BASE=%",
            "STRIPE_KEY=%",
            '{"apiKey": "%"}',
            '"{\\"password\\": \\"%\\"}"',
            "password: %",
            "the password is %",
            "tool --password %",
            "tool --db-password=%",
            "tool --token '%'",
            "mysql -u root -p% shop",
            "sshpass -p % ssh host",
            "docker login -u me -p %",
            "redis-cli -a %",
            "curl -u me:% localhost",
            "postgres://me:%@db/shop",
            "redis://:p@%@db",
            "localhost/a?access_token=%",
            "-H 'Authorization: Basic %'",
            "-H 'X-Api-Key: %'",
            "Bearer %",
        )
    ),
]
