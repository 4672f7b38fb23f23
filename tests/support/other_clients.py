"""Each real client but Claude Code, pointed at the stand-in API."""

import json
import os
from pathlib import Path

from support.clients import CLIENTS, DUMMY_KEY, RealClaude


class OtherClients(RealClaude):
    """Each method configures a client, and returns its headless command and the variables that it needs."""

    def write(self, name, content):
        path = self.user_home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    def sent_by(self, *command, **options):
        before = len(self.api.requests)
        self.client(*command, **options)
        return self.api.requests[before:]

    def codex(self):
        provider = f'name = "m"\nbase_url = "{self.api.url}/v1"\nenv_key = "M_KEY"\nwire_api = "responses"\n'
        self.write(".codex/config.toml", f'model = "m"\nmodel_provider = "m"\n\n[model_providers.m]\n{provider}')
        # The last flag stands in for the person, who trusts the hooks at an interactive start.
        return ["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"], {"M_KEY": DUMMY_KEY}

    def gemini(self):
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "model": {"name": "gemini-2.5-flash"}}
        self.write(".gemini/settings.json", settings)
        self.write(".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})
        env = {"GOOGLE_GEMINI_BASE_URL": self.api.url, "GEMINI_API_KEY": DUMMY_KEY}
        # Headless, it offers the model only the tools that need no approval.
        return ["gemini", "--approval-mode", "yolo", "-p", ""], env

    def copilot(self):
        env = {"COPILOT_PROVIDER_BASE_URL": f"{self.api.url}/v1", "COPILOT_MODEL": "m", "COPILOT_OFFLINE": "true"}
        return ["copilot", "-s", "--allow-all-tools"], env

    def opencode(self, version=1):
        options = {"baseURL": f"{self.api.url}/v1", "apiKey": DUMMY_KEY}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"x": {}}}
        self.write(".config/opencode/opencode.json", {"model": "m/x", "provider": {"m": provider}})
        if version == 2:
            if not (program := os.environ.get("MEM_TEST_OPENCODE_2")):
                self.skipTest("opencode 2 is not installed")
            self.link("opencode", program)
        env = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "PWD": str(self.project)}
        return ["opencode", "run", *["--standalone"] * (version == 2)], env

    def pi(self):
        if not Path(CLIENTS, "node_modules/.bin/pi").exists():
            self.skipTest("pi is not installed")
        provider = {"baseUrl": f"{self.api.url}/v1", "api": "openai-completions", "apiKey": "k"}
        self.write(".pi/agent/models.json", {"providers": {"m": {**provider, "models": [{"id": "x"}]}}})
        return ["pi", "-p", "--model", "m/x"], {"PI_OFFLINE": "1"}
