"""Every secret here is made up, and the provider tokens are assembled so that scanners leave this file alone."""

import unittest

from input.redact import MARK, redact
from support.model import atom
from support.sandbox import InProcess

RANDOM = "q7Zr4Tm9Xc2Lp8Vb5Nw3Hd6Kf1Gs0Jy4Ua7E"
SHA = "3f786850e387550fdab836ed7e6dc881de23001b"
UUID = "123e4567-e89b-12d3-a456-426614174000"
PEM = "-----BEGIN RSA " + "PRIVATE KEY-----\n{}\n-----END RSA " + "PRIVATE KEY-----"

PREFIXES = (
    "sk- sk-ant-api03- sk-proj- sk_live_ ghp_ github_pat_ glpat- xoxb- AIza hf_ npm_ 123456789:AA eyJabcdefg.abcdefg."
)
WITH_A_TOKEN = """
export OPENAI_API_KEY={}
API_KEY_2={}
aws_secret_access_key = /{}
"client_secret": "{}"
x-api-key: {}
Authorization: Basic {}
send it as Bearer {}
Cookie: session={}; theme=dark
deploy --api-key {}
try this: {}
use token {}
the api key is {}.
https://example.com/a?token_type=x&access_token={}
https://{}@example.com/repo.git
https://hooks.slack.com/services/{}
"""
WITH_A_PASSWORD = """
DB_PASSWORD={}
PASSWORD_PROD={}
PASSWORD=$up${}
password: {}
password：{}
the password for staging is {}
log in with password {}
Server=db;Pwd={};
postgres://bob:{}@db.local/app
postgres://bob:12#a@b/{}@db.local/app
curl -u bob:{} https://example.com
mysql -u root -p{}
sshpass -p {} ssh host
<password>{}</password>
CREATE USER bob IDENTIFIED BY '{}'
before <private>one <private>two</private> {}</private> after
<private>never closed {}
DB_PW_READ_ONLY: {}
define('DB_PASSWORD', '{}');
{{\\"password\\":\\"{}\\"}}
smtp://me@example.com:{}@smtp.example.com:587
bob:{}@tcp(db:3306)/app
client.login("bob", "{}")
<add name="Password" value="{}"/>
We changed the password of the admin account to {}.
Type {} as the password.
Mein Datenbankpasswort ist {}
Пароль к базе — {}
测试环境的密码是{}，请保密
パスワードは{}です
process.env.JWT_SECRET || '{}'
secret := []byte("{}")
cqlsh -u cassandra -p {}
kubectl create secret generic app --from-literal=db={}
The keystore is protected with {}.
bob@example.com / {}
NEO4J_AUTH=neo4j/{}
Nenosiri ni {}
"""
WITH_A_WORD = """
source.setPassword("{}");
props.put("password", "{}");
AuthLDAPBindPassword {}
| Password | {} |
Password for user postgres: {}
email: bob@example.com pass: {}
X-Admin-Secret: {}
INSERT INTO users (name, password) VALUES ('bob', '{}');
Use "{}" as the password.
Le mot de passe est {}.
пароль от базы: {}
密码是{}
"""
HARMLESS = f"""
commit {SHA} fixed it
the token {SHA} is a commit
idempotency_key: {UUID}
we use risk-based-authentication-for-all-users
task-1234567890123456789012345
max_tokens=4096
TOKEN_TTL=86400000000
PASSWORD_FILE=/run/secrets/db1
PWD=/home/dev/app2
The password is stored in Vault.
The password is wrong.
The token is base64-encoded.
The password is `DB_PASSWORD` in the environment.
password = request.form["password"]
password = user.password
token = get_token()
API_KEY=$API_KEY
API_KEY=your-api-key
Authorization: Bearer GITHUB_API_TOKEN
cache_key=user:123:profile:settings
second_pass: cleanup
git@github.com:acme/api.git
http://localhost:3000/@scope/pkg
mysql -u root -p app
The file opens with -----BEGIN CERTIFICATE----- and I want tabs.
Put the host in ~/.ssh/config.
Never commit ~/.aws/credentials or ~/.ssh/id_ed25519.
The design token is color-primary-500.
test_login_with_2_wrong_passwords_locks_the_account
The password is hashed with argon2id, and the key is ed25519.
Das Passwort ist abgelaufen.
session_id: {UUID}
integrity: sha512-{RANDOM}
https://docs.example.com/d/{RANDOM}/edit
Now pass `parentJobId` to the card.
Sign up a test user and pass session cookies.
mkdir -p build2024/out && docker run -u 1000 -p 8080:80 app
fields = ["password", "username"]
password: "form.labels.password2"
The app password page does not load when they open this view.
password = getPassword("primary")
The md5 is {SHA[:32]}.
{SHA[:32]}  release.tar.gz
Le mot de passe est obligatoire.
La contraseña es incorrecta.
Write to bob@example.com, please.
| Field | Password | Notes |
See acme/Api2#1234 and Buffer#readUInt32LE.
The card number field takes 4111 1111 1111 1112 as a typo.
"""


class Patterns(unittest.TestCase):
    def test_secrets_are_removed(self):
        cases = [(f"It is {prefix}{{}} now", RANDOM) for prefix in PREFIXES.split()]
        cases += [(line, RANDOM) for line in WITH_A_TOKEN.strip().split("\n")]
        cases += [(line, "Tiger123") for line in WITH_A_PASSWORD.strip().split("\n")]
        cases += [(line, "swordfish") for line in WITH_A_WORD.strip().split("\n")]
        cases += [("try {}", secret) for secret in (SHA[:32], "xK9#mP2$vL8!q", f"$6$salt${RANDOM.lower()[:20]}")]
        cases += [("My card is {}.", "4111 1111 1111 1111")]
        cases += [("The admin password is {}.", "swordfish"), (PEM, RANDOM), (PEM.rpartition("\n")[0], RANDOM)]
        cases += [(text, "Tiger123") for text in ("Password:\n{}", "- name: DB_PASSWORD\n  value: {}")]
        cases += [
            ("| User | Password |\n|---|---|\n| bob | {} |", "Tiger123"),
            ("password={0}, so try {0}", "Tiger123"),
        ]
        cases += [("passphrase: {}", "amber window fiddle lagoon"), ("The PIN is {}.", "730914"), ("api key {}", SHA)]
        cases += [('connect(password="{}")', "Otter.Lake7"), ('sqlcmd -U sa -P "{}"', "Gr8(Heron)")]
        cases += [(text, "Tiger123") for text in ("new mysqli('h', 'u', '{}')", 'trustStore.load(file, "{}")')]
        cases += [("id | password\n---+---------\n 1 | {}", "Tiger123"), ("Enter {}", "7KQ2M-X9TB4-R3WZ8-H6NC1-P5DV0")]
        cases += [("The app password for mail: {}", "qzvt bnrk wxhd plmc")]
        cases += [("secret_key = [{}]", ", ".join(f"0x{number * 13:02x}" for number in range(16)))]
        for template, secret in cases:
            with self.subTest(template):
                cleaned = redact(template.format(secret))
                self.assertNotIn(secret[-6:], cleaned)
                self.assertIn(MARK, cleaned)
                self.assertEqual(redact(cleaned), cleaned)

    def test_what_only_looks_like_a_secret_survives(self):
        for text in HARMLESS.strip().split("\n"):
            with self.subTest(text):
                self.assertEqual(redact(text), text)

    def test_the_words_around_a_secret_survive(self):
        self.assertEqual(redact("Use postgres://bob:Tiger123@db/app."), f"Use postgres://bob:{MARK}@db/app.")


class EndToEnd(InProcess):
    def test_a_name_that_only_sounds_secret_is_remembered(self):
        said = [
            "Never commit ~/.aws/credentials.",
            "The cache key is orders_by_day.",
            "The spacing token is gap-inline-200.",
        ]
        self.transcript().user(said[0]).user(said[1]).user(said[2])
        self.backfill()
        self.assertEqual(self.texts(), said)

    def test_no_secret_is_stored_or_sent_even_across_the_edge_of_a_chunk(self):
        model = self.model(pages={"/v1/models": {"data": [{"id": "small", "meta": {"n_ctx": 2048}}]}})
        chat = self.transcript().user(f"The release is commit {SHA}, and its checks are risk-based.")
        chat.user(f"The key is sk-ant-api03-{RANDOM} and the db is postgres://bob:Tiger123@db/app today.")
        chat.user("The certificate is this:\n" + PEM.format("\n".join([RANDOM * 2] * 200)))
        self.backfill(backend="local")
        for secret in (RANDOM, "Tiger123"):
            self.assertEqual((self.files_holding(secret), secret in model.sent()), ([], False))
        self.assertIn(f"The release is commit {SHA}, and its checks are risk-based.", self.texts())

    def test_a_secret_in_a_models_reply_is_not_stored(self):
        self.model(extract=lambda asked: {"atoms": [atom([1], f"The cache is Redis, with ghp_{RANDOM}.")]})
        self.transcript().user("The cache is Redis.")
        self.backfill(backend="local")
        self.assertEqual((self.files_holding(RANDOM), len(self.facts())), ([], 1))
