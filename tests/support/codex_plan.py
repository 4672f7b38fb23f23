"""A dummy ChatGPT login for the real Codex client."""

import base64
import json


def token(**claims):
    account = {"https://api.openai.com/auth": {"chatgpt_plan_type": "plus", "chatgpt_account_id": "dummy"}}
    parts = ({"alg": "none"}, {"exp": 4102444800, **account, **claims}, "unsigned")
    return ".".join(base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts)


def log_in(test):
    """For a RealClient. The user's config.toml sends the login to `test.api`. Returns Codex's folder."""
    folder, url = test.folder("home/.codex"), test.api.url
    tokens = {"id_token": token(), "access_token": token(), "refresh_token": "dummy", "account_id": "dummy"}
    (folder / "auth.json").write_text(json.dumps({"tokens": tokens, "last_refresh": "2099-01-01T00:00:00Z"}))
    (folder / "config.toml").write_text(
        f'model_provider = "proxy"\nchatgpt_base_url = "{url}/backend-api"\n\n'
        f'[model_providers.proxy]\nname = "proxy"\nbase_url = "{url}/v1"\nrequires_openai_auth = true\n'
    )
    test.env.update(HTTPS_PROXY=url, NO_PROXY="127.0.0.1")
    test.link("codex")
    return folder
