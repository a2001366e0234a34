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
    ('"secret": "letmein"', "letmein"),
    ("secret: letmein\n", "letmein"),
    ("TOKEN=${OTHER:-letmein}", "letmein"),
    *(
        (form + "letmein", "letmein")
        for form in ("password: ", "TOKEN=", "--token ", "Authorization: Basic ")
    ),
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
            "Server=db;Pwd=%;",
            "PASS=%",
            "pass: %",
            "tool --password \t %",
            "tool --access-key %",
            "postgres://me:a/%@db",
            "<password>%</password>",
            "password=`%`",
            "PGPASSWORD=$'%'",
            "localhost/a?key=%",
            "openssl rsa -passin pass:%",
            "ENV DB_PASSWORD %",
            "aws configure set aws_secret_access_key %",
            "DB_PASSWORD_PROD_2=%",
            "curl --proxy-user me:%",
            "mysql -u root \\\n  -p%",
            "token_type=bearer&token=%",
            "token = fetch(password=%)",
        )
    ),
]
