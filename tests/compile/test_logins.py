"""A credential goes only where the user pointed it. tests/real_clients tries the clients themselves."""

import json
import sys

from support.fake_claude import FakeClaude
from support.formats import write
from support.sandbox import InProcess

URL, OTHER = "ANTHROPIC_BASE_URL", "https://other.example/v1"
_CODEX = """#!{python} -S
import json, os, sys
if sys.argv[1] == "login":
    sys.exit(print(os.environ.get("FAKE_LOGIN", "Logged in using ChatGPT")))
with open({log!r}, "w") as log:
    json.dump([sys.argv, dict(os.environ), os.listdir(os.environ["CODEX_HOME"])], log)
print(json.dumps(dict(item=dict(type="agent_message", text='{{"atoms": []}}'))))
print(json.dumps(dict(type="turn.completed", usage=None)))
"""


class Logins(FakeClaude, InProcess):
    def call(self, backend, code=0, **env):
        self.transcript().user(f"The cache listens on port {4000 + len(list(self.user_home.rglob('*.jsonl')))}.")
        self.name_backend("rules")
        self.configure(model={"extract": {"backend": backend}})
        return self.mem("backfill", "--adopt", "--yes", env=env, code=code)


class Claude(Logins):
    def destination(self, settings=None, project=None, **env):
        """The URL that the client ends up with: `--settings` outranks its files, and those its environment."""
        self.fake_claude()
        write(self.user_home / ".claude/settings.json", json.dumps(settings or {}))
        write(self.project / ".claude/settings.json", json.dumps(project or {}))
        self.call("subscription", **env)
        call = self.calls()[-1]
        given = json.loads(call["arguments"][call["arguments"].index("--settings") + 1])
        self.assertNotIn("their-key", json.dumps(call))
        return {**call["env"], **(settings or {}).get("env", {}), **given["env"]}.get(URL, "")

    def test_a_url_with_a_credential_of_its_own_never_gets_the_login(self):
        found = [
            self.destination(**{URL: OTHER, "ANTHROPIC_AUTH_TOKEN": "their-key"}),
            self.destination({"env": {URL: OTHER, "ANTHROPIC_API_KEY": "their-key"}}),
            self.destination({"apiKeyHelper": "print-key"}, **{URL: OTHER}),
            self.destination({"env": {URL: OTHER, "ANTHROPIC_CUSTOM_HEADERS": "Authorization: their-key"}}),
            self.destination(project={"env": {URL: OTHER}}, **{URL: OTHER}),
        ]
        self.assertEqual(found, [""] * 5)

    def test_a_proxy_that_the_users_own_client_sends_the_login_to_is_kept(self):
        self.assertEqual([self.destination(**{URL: OTHER}), self.destination({"env": {URL: OTHER}})], [OTHER] * 2)


class Codex(Logins):
    def setUp(self):
        super().setUp()
        self.log = self.root / "codex.log"
        write(self.root / "bin/codex", _CODEX.format(python=sys.executable, log=str(self.log))).chmod(0o755)
        write(self.user_home / ".codex/auth.json", "{}")

    def started_with(self, provider, **env):
        config = f'model_provider = "p"\n[model_providers.p]\nbase_url = "{OTHER}"\n{provider}\n'
        write(self.user_home / ".codex/config.toml", config)
        self.call("codex", **env)
        return self.log.read_text()

    def test_only_a_provider_that_takes_the_login_gets_it(self):
        self.assertIn(OTHER, self.started_with("requires_openai_auth = true"))
        for provider in ('env_key = "THEIR_KEY"', 'requires_openai_auth = true\nhttp_headers.x = "their-key"'):
            started = self.started_with(provider, THEIR_KEY="their-key", OPENAI_BASE_URL=OTHER)
            self.assertEqual((OTHER in started, "their-key" in started), (False, False))
            self.assertEqual(json.loads(started)[2], ["auth.json"])

    def test_a_stored_key_is_never_used(self):
        done = self.call("codex", code=1, FAKE_LOGIN="Logged in using an API key")
        self.assertEqual(("bills each call" in done.stderr, self.log.exists()), (True, False))
